"""The workbench's pages on learners: their comparison, a model, a row and new cases."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from markupsafe import Markup
from scipy.stats import binomtest

from learnkit import views
from learnkit.assessing.validation import Verdict
from learnkit.core.arithmetic import Bools, plural
from learnkit.views import el, join, muted, percent
from learnkit.views.assessing.confusion import accuracies, confusion_table
from learnkit.views.combiner.levels import summary
from learnkit.views.kit.actions import action, choice, copyable

SCALE = 220  # pixels from 0% to 100%
FIRST_CASES = 100


def paged(above: Any, pages: Sequence[str], current: str, doubts: int, body: Any) -> Markup:
    """A page below its tabs. The first tab counts the warnings about the file."""
    labels: dict[str, Any] = {page: page for page in pages}
    if doubts:
        labels[pages[0]] = join(pages[0], " ", el("span.lk-marked", plural(doubts, "warning")))
    page = el("div", views.stack(body), data_page=current)
    return views.stack(above, choice("tabs", labels, current, "page"), page)


def invitation(text: Any, button: str, click: str) -> Markup:
    """What some long work will do, and the button that starts it."""
    return el("div.lk-offers", el("span", text), action(button, click))


def offers(name: str, ways: Iterable[str]) -> Markup:
    """Other ways to read a file that was refused."""
    buttons = (action(way, f"offer:{n}") for n, way in enumerate(ways))
    return el("div.lk-offers", el("span", "Try ", el("b", name), " again:"), buttons)


class Rival(NamedTuple):
    """A learner with its model of all the rows, and its predictions by cross-validation."""

    name: str
    model: Any
    predicted: Any


def comparison(
    rivals: Sequence[Rival], chosen: str, y: pd.Series, folds: int, balanced: bool
) -> Markup:
    """The best first: by accuracy or, if the classes were `balanced`, by the mean recall."""
    verdicts = [Verdict.of(y, rival.predicted) for rival in rivals]
    scores = [v.balanced_accuracy if balanced else v.accuracy for v in verdicts]
    order = np.argsort(-np.round(scores, 12), kind="stable")
    top, hits = verdicts[order[0]], [np.asarray(y == rival.predicted) for rival in rivals]
    baseline = top.balanced_baseline if balanced else top.baseline

    def row(n: int) -> Markup:
        (name, model, _), verdict = rivals[n], verdicts[n]
        place: Any = views.badge("best", "good") if np.isclose(scores[n], max(scores)) else ""
        if not (place or balanced):
            worse = beaten(hits[n], hits[order[0]])
            place = views.badge("worse", "bad") if worse else views.badge("close")
        size = " + ".join(map(summary, model.base_.values())) if hasattr(model, "base_") else ""
        cells = [
            name,
            el("span", plural(len(model.base_), "model"), title=size) if size else summary(model),
            percent(verdict.accuracy, 1),
            percent(verdict.balanced_accuracy, 1),
            _bar(scores[n], None if balanced else hits[n], baseline),
            place,
        ]
        marks = {"data_click": f"rival:{n}", "cls": name == chosen and "lk-picked"}
        return views.table_row(cells, [1, 2, 3], **marks)

    always = [percent(top.baseline, 1), percent(top.balanced_baseline, 1)]
    rows = [*map(row, order), ["Always the most common class", "", *always, "", "baseline"]]
    said = (
        f"The best learner gets {hits[order[0]].sum()} of {plural(len(y), 'unseen row')} right. "
        f"Always predicting the most common class gets {y.value_counts().max()}."
    )
    bar, note = (
        "accuracy, with its 95% interval",
        (
            "Close means that a sign test at 0.05, on the rows where the two disagree, cannot tell "
            "it from the best. "
        ),
    )
    if balanced:
        said = (
            f"The best learner finds {percent(max(scores), 1)} of the rows of a class, on average. "
            f"Always predicting one class finds {percent(baseline, 1)}."
        )
        bar, note = "balanced accuracy", ""
    header = ["learner", "size", "accuracy", "balanced", bar, "beside the best"]
    return join(
        views.narration(said),
        views.panel(
            f"{folds}-fold cross-validation",
            el("div.lk-dense", views.data_table(header, rows, numeric=[1, 2, 3])),
            aside=el("span.lk-live", "click a learner to choose it"),
            foot=muted(note, "The best of several scores is a little too high."),
        ),
    )


def beaten(right: Bools, best: Bools) -> bool:
    """Whether one learner loses to another by more than chance, where just one of them is right."""
    disagree = int((right != best).sum())
    return disagree > 0 and binomtest(int((best & ~right).sum()), disagree).pvalue < 0.05


def _bar(score: float, right: Bools | None, baseline: float) -> Markup:
    whisker = ""
    if right is not None:
        low, high = np.multiply(binomtest(int(right.sum()), len(right)).proportion_ci(), SCALE)
        whisker = f"M{views.short(low)} 4v10m0-5H{views.short(high)}m0-5v10"
    return views.svg(
        SCALE + 1,
        18,
        el("rect.lk-track", y=3, width=SCALE, height=12),
        el("rect.lk-score", y=3, width=SCALE * float(score), height=12),
        el("path.lk-axis", d=f"M{views.short(SCALE * baseline)} 0v18", stroke_dasharray="2 2"),
        el("path", d=whisker, fill="none", stroke="currentColor"),
        label=percent(score),
    )


def errors(title: str, verdict: Verdict, classes: Sequence[Any], aside: str) -> Markup:
    """The confusion matrix of some predictions."""
    classes = list(dict.fromkeys([*classes, *verdict.confusion.index]))
    table = confusion_table(verdict, classes)
    meaning = views.note(
        "Recall is the share of a class's rows that the model finds. Precision is the share of "
        "its predictions of a class that are right. Balanced accuracy is the mean of the recalls."
    )
    return views.panel(title, table, meaning, aside=aside, foot=accuracies(verdict))


def beside(main: Markup, side: Markup | None) -> Markup:
    """A page's subject, with the confusion matrix at its side."""
    return views.columns(main, side, widths=(60, 40)) if side else main


def explained(why: Any, line: int, names: Mapping[str, str], label: Any, pick: str) -> Markup:
    """One training row's explanation. Its `names` are cells that the model does not test."""
    named = ", ".join(f"{name} = {cell[:40]}" for name, cell in list(names.items())[:3])
    right = why.prediction == label
    return join(
        el(
            "p.lk-plain-line",
            f"Row {line} of the file{f' ({named})' * bool(named)} has the class ",
            el("b", str(label)),
            ". ",
            views.badge("the model agrees", "good") if right else views.badge("it is wrong", "bad"),
            muted(" It learned from this row, so new cases will be harder."),
        ),
        views.view(why, pick),
    )


def predictions(name: str, learner: str, table: pd.DataFrame, classes: Sequence[Any]) -> Markup:
    """The first new cases, by their rows in the file, and how many go to each class."""
    counts = table["prediction"].value_counts().reindex(classes, fill_value=0).to_numpy()
    rows = (
        [muted(line), views.chip(list(classes).index(label), classes), percent(chance), reason]
        for line, label, chance, reason in table.head(FIRST_CASES).itertuples()
    )
    more = len(table) > FIRST_CASES and f" The first {FIRST_CASES} rows are shown."
    return views.panel(
        f"{name}: {plural(len(table), 'row')}",
        el("div.lk-ruled.lk-reasons", views.data_table(["row", *table.columns], rows, [0, 2])),
        aside=learner,
        foot=join("Predicted: ", join(_tally(counts, classes), between=", "), ".", more),
    )


def _tally(counts: Any, classes: Sequence[Any]) -> Iterable[Markup]:
    return (join(views.chip(r, classes), f"\xa0{n:,}") for r, n in enumerate(counts) if n)


def python(code: str, uploaded: bool) -> Markup:
    """The code, which one click selects."""
    return views.panel(
        "The same in Python",
        copyable(code),
        aside=el("span.lk-live", "click to select it, copy, and paste it into a cell"),
        foot=uploaded
        and muted("Your upload was saved beside this notebook, for the code to read."),
    )
