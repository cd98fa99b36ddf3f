"""The panels of the meta-object builder, besides the meta-database."""

from collections.abc import Sequence
from typing import Any

from markupsafe import Markup

from learnkit.combiner import MetaCombiner
from learnkit.combiner.model.reasons import own_reasons
from learnkit.combiner.steps import Examined, FoldsChosen
from learnkit.core.arithmetic import Ints, amount, plural
from learnkit.core.explanation import Explanation
from learnkit.core.table import Table
from learnkit.studies.words import cut
from learnkit.views.combiner.levels import judge_picture, size_of, summary
from learnkit.views.explanations.chain import because, case_table, chain, verdict
from learnkit.views.kit.markup import el, join, percent
from learnkit.views.kit.palette import chip
from learnkit.views.kit.pieces import (
    badge,
    columns,
    data_table,
    meter,
    muted,
    note,
    panel,
    table_row,
)


def of_one_fold(
    names: Sequence[str], fold: int | None, made: list[Examined], now: Examined | None, height: int
) -> Markup:
    """Each base learner's classifier for one fold, if it has been `made`, and its score there."""
    by_name = {step.name: step for step in made}

    def row(name: str) -> Markup:
        if not (step := by_name.get(name)):
            return table_row([cut(name, 12), "", muted("·")], [2])
        cells = [cut(name, 12), muted(size_of(step.classifier))]
        score = f"{step.right.sum()} of {len(step.right)}"
        lit = step is now
        return table_row([*cells, score], [2], cls=lit and "lk-lit", data_reveal=lit and "")

    aside = fold is not None and f"right on fold {fold + 1}"
    body = el("div.lk-learners", data_table(None, map(row, names)))
    return panel("Base learners", body, aside=aside, height=height)


def over_all_folds(
    table: Table, names: Sequence[str], decisions: Ints, final: Any, height: int
) -> Markup:
    """Each base learner's score on the meta-database, or else its `final` classifier."""
    whole, weighted = table.weights.sum(), (table.weights != 1).any()

    def row(j: int, name: str) -> list[Any]:
        right = table.weights @ (decisions[:, j] == table.y)
        about = size_of(final[name]) if final else f"{amount(right)} of {amount(whole)}"
        return [cut(name, 12), muted(about), percent(right / whole, 1)]

    rows = (row(j, name) for j, name in enumerate(names))
    aside = "weight right, out of fold" if weighted else "right out of fold"
    body = el("div.lk-learners", data_table(None, rows, [2]))
    return panel("Base learners", body, aside=aside, height=height)


def decision(step: Examined, i: int, height: int, focus: bool) -> Markup:
    """Who decided on example i, from which examples, and why."""
    table, classes = step.table, step.table.classes
    r, truth = step.decisions[step.examining == i].item(), table.y[i]
    outcome = badge("right", "good") if r == truth else badge("✗ wrong", "bad")
    given = f"the {plural(len(step.genuine), 'example')} outside fold {step.fold + 1}"
    if len(step.dropped):
        given = f"{len(step.genuine) - len(step.dropped)} of {given} ({len(step.dropped)} dropped)"
    story = el(
        "div",
        [f"Trained on {given}, it decides ", chip(r, classes)],
        ["; the true class is ", chip(truth, classes), "."],
    )
    reasons = own_reasons(step.classifier, table.X.iloc[[i]])
    why = reasons and chain(reasons, classes, label=classes[r])
    why = why or note(f"{summary(step.classifier)} gives no reasons.")
    title = join(f"{step.name} on example {table.index[i]}\u2002", outcome)
    body = el("div.lk-decision", story, why, aria_live="polite")
    hint = el("span.lk-live", "click any decision")
    return panel(title, body, aside=hint, height=height, focus=focus)


def second_level(model: MetaCombiner, fired: Sequence[Any], height: int, focus: bool) -> Markup:
    title, body = judge_picture(model, fired)
    return panel("Second level", body, aside=title, height=height, focus=focus)


def choice_of_folds(step: FoldsChosen, height: int) -> Markup:
    rows = (
        [
            f"S = {S}",
            meter(a, width=160),
            percent(a, 1),
            step.folds == S and badge("chosen", "good") or "",
        ]
        for S, a in step.accuracy.items()
    )
    table = data_table(None, rows, [2])
    return panel("Accuracy in the outer folds", table, height=height, focus=True)


def meta_object(why: Explanation, names: Sequence[str]) -> Markup:
    """The base decisions on a case, as its explanation has them."""
    classes = why.proba.index.tolist()
    heard = {r.attribute: r for top in why.reasons for _, r in top.walk() if r.kind == "decision"}
    said = [
        chip(classes.index(heard[n].label), classes) if n in heard else "not asked" for n in names
    ]
    return el("div.lk-dense", data_table(names, [said]))


def both_levels(why: Explanation, names: Sequence[str], made_up: bool, height: int) -> Markup:
    """An unseen case, its meta-object, and what the second level makes of it."""
    origin = made_up and note("It is made up from the values of several examples.")
    levels = meta_object(why, names), verdict(why), because(why)
    return columns(
        panel("An unseen case", case_table(why.row), origin, height=height),
        panel("Its meta-object, and what follows", levels, height=height, focus=True),
        widths=(25, 75.6),
        least=(215, 300),
    )
