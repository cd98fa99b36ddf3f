"""The page that compares learners on the same folds."""

import numpy as np
import pandas as pd
from markupsafe import Markup
from scipy.stats import binomtest

from learnkit.assessing.assessment import SPREAD, Assessment
from learnkit.core.arithmetic import plural
from learnkit.core.reporting import wilson
from learnkit.labs.workbench_lab.desk import Desk
from learnkit.views import badge, data_table, el, join, narration, panel, percent, table_row

KEY = (
    "Close means that a sign test at 0.05 cannot tell it from the best. The best of several scores "
    "is a little too high. The page “Model” repeats the folds, so its figure differs."
)


def comparison(desk: Desk) -> Markup | None:
    """The best first: by accuracy or, if the classes were balanced, by the mean recall."""
    balanced, recipes = desk.recipe.balanced, [*desk.compared]
    rivals = {recipe: of.assessment for recipe, of in desk.compared.items() if of.assessment}
    if not rivals:
        return None
    scores = {recipe: standing(assessment, balanced) for recipe, assessment in rivals.items()}
    order = sorted(rivals, key=lambda recipe: -round(scores[recipe][0], 9))
    top, (best, least, _) = rivals[order[0]], scores[order[0]]
    baseline = top.verdict.balanced_baseline if balanced else top.baseline
    measure = "balanced accuracy" if balanced else "accuracy"

    rows = []
    for recipe in order:
        assessment, (score, low, high), place = rivals[recipe], scores[recipe], Markup()
        if least > baseline and np.isclose(score, best):
            place = badge("best", "good")
        elif least > baseline and not balanced:
            place = badge("worse", "bad") if beaten(assessment.hits, top.hits) else badge("close")
        interval = f"{percent(low)} to {percent(high)}"
        cells = [str(recipe), _size(assessment), percent(score, 1), interval, place]
        picked, click = recipe == desk.recipe and "lk-picked", f"rival:{recipes.index(recipe)}"
        rows.append(table_row(cells, [1, 2, 3], cls=picked, data_click=click))

    sentence = narration(
        f"The highest {measure} on unseen rows is {percent(best, 1)}. Always predicting one class "
        f"gives {percent(baseline, 1)}.",
        least <= baseline and " No learner is clearly above that, so none is the best.",
    )
    table = data_table(["learner", "size", measure, "95% interval", ""], rows, [1, 2, 3])
    hint = "click a learner to choose it"
    return join(
        sentence, panel(top.method, el("div.lk-dense", table), aside=hint, foot=KEY, main=True)
    )


def standing(assessment: Assessment, balanced: bool) -> tuple[float, ...]:
    """The score by which a learner is ranked, and its 95% interval."""
    if not balanced:
        return assessment.accuracy, *assessment.interval
    score, sizes = assessment.verdict.balanced_accuracy, np.bincount(assessment.table.y)
    # A mean of recalls is as sure as a share of so many rows.
    return score, *map(float, wilson(score, len(sizes) ** 2 / sum(1 / sizes) / SPREAD))


def beaten(right: pd.Series, best: pd.Series) -> bool:
    """Whether one learner loses to another by more than chance, where just one of them is right."""
    disagree = sum(right != best)
    return disagree > 0 and binomtest(sum(best > right), disagree).pvalue < 0.05


def _size(assessment: Assessment) -> str:
    model = assessment.model
    if hasattr(model, "base_"):
        return plural(len(model.base_), "model")
    if hasattr(model, "rules_"):
        return plural(len(model.rules_), "rule")
    return plural(model.n_nodes_, "node")
