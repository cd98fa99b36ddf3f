"""The page that compares learners on the same folds."""

import numpy as np
import pandas as pd
from markupsafe import Markup
from scipy.stats import binomtest

from learnkit import views
from learnkit.assessing import Assessment
from learnkit.core.arithmetic import plural
from learnkit.core.reporting import wilson
from learnkit.views import badge, el, muted, percent


def comparison(rivals: dict[int, tuple[str, Assessment]], chosen: str, balanced: bool) -> Markup:
    """The best first: by accuracy or, if the classes were `balanced`, by the mean recall."""
    scores = {n: standing(assessment, balanced) for n, (_, assessment) in rivals.items()}
    order = sorted(rivals, key=lambda n: -round(scores[n][0], 9))
    (_, top), (best, least, _) = rivals[order[0]], scores[order[0]]
    baselines = top.baseline, top.verdict.balanced_baseline
    baseline, measure = baselines[balanced], "balanced accuracy" if balanced else "accuracy"

    def row(n: int) -> Markup:
        (name, assessment), (score, low, high) = rivals[n], scores[n]
        place = Markup()
        if least > baseline and np.isclose(score, best):
            place = badge("best", "good")
        elif least > baseline and not balanced:
            place = badge("worse", "bad") if beaten(assessment.hits, top.hits) else badge("close")
        accuracies = assessment.accuracy, assessment.verdict.balanced_accuracy
        cells = [name, _size(assessment), *(percent(share, 1) for share in accuracies)]
        cells += [views.join(views.meter(score), f" {percent(low)} to {percent(high)}"), place]
        marks = {"data_click": f"rival:{n}", "cls": name == chosen and "lk-picked"}
        return views.table_row(cells, [1, 2, 3], **marks)

    always = ["Always the most common class", "", *(percent(b, 1) for b in baselines), "", ""]
    header = ["learner", "size", "accuracy", "balanced", f"95% interval of the {measure}", ""]
    verdict = "" if least > baseline else " No learner is clearly above that, so none is the best."
    return views.join(
        views.narration(
            f"The highest {measure} on unseen rows is {percent(best, 1)}. Always predicting one "
            f"class gives {percent(baseline, 1)}.{verdict}"
        ),
        views.panel(
            top.method,
            el("div.lk-dense", views.data_table(header, [*map(row, order), always], [1, 2, 3])),
            aside=el("span.lk-live", "click a learner to choose it"),
            foot=muted(
                "Close means that a sign test at 0.05, on the rows where the two disagree, cannot "
                "tell it from the best. The best of several scores is a little too high."
            ),
            main=True,
        ),
    )


def standing(assessment: Assessment, balanced: bool) -> tuple[float, ...]:
    """The score by which a learner is ranked, and its 95% interval."""
    if not balanced:
        return assessment.accuracy, *assessment.interval
    score, sizes = assessment.verdict.balanced_accuracy, np.bincount(assessment.table.y)
    # A mean of recalls is as sure as a share of so many rows.
    return score, *map(float, wilson(np.array(score), len(sizes) ** 2 / sum(1 / sizes)))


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
