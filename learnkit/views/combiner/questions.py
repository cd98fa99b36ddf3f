"""What the meta-object builder asks. Each answer takes one click, and is read from the trace."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from markupsafe import Markup

from learnkit.combiner.model.wording import title
from learnkit.combiner.steps import Examined
from learnkit.core.arithmetic import TOLERANCE, Floats, amount, plural
from learnkit.core.explanation import Explanation
from learnkit.rules import CN4
from learnkit.views import StepQuestion, chip, note, panel
from learnkit.views.combiner import levels
from learnkit.views.combiner.drawing import BothLevels
from learnkit.views.combiner.journey import NEW, Journey, Moment

MOST_RULES = 30  # with more, nobody would work out a decision by hand


def of_run(journey: Journey) -> dict[int, Callable[[Journey, int], StepQuestion]]:
    """By frame: who trains for each fold, one learner's work on it, and the second level's."""
    asked, model, names = {}, journey.model, journey.names
    for at, (kind, fold, _) in enumerate(journey.moments):
        if kind in ("fold", "refit"):
            asked[at] = _who_trains
        if kind == "fold":
            step = journey.examined[fold, names[fold % len(names)]]  # another one in each fold
            if len(step.dropped):
                asked[at + 1] = partial(_who_is_kept, step=step)
            elif _is_workable(step.classifier):
                cells = step.classifier._cells(step.table.X.iloc[step.examining])
                for i in step.examining[~np.isnan(cells).any(axis=1)][:1]:
                    asked[at + 1] = partial(_base_decision, step=step, i=i)
        elif kind == "meta" and model.meta in ("select", "weighted") and len(names) > 1:
            asked[at] = _most_trusted
        elif kind == "classify" and (_is_workable(model.meta_) or model.meta == "vote"):
            asked[at] = _final_decision
    return asked


def _is_workable(classifier: object) -> bool:
    return isinstance(classifier, CN4) and len(classifier.rules_) <= MOST_RULES


def _on(journey: Journey, at: int, moment: Moment | None = None) -> Markup:
    """The drawing, as it stood before the frame that is asked about."""
    drawing = (
        BothLevels(journey, at, moment)
        if moment
        else BothLevels(journey, at - 1, journey.moments[at - 1])
    )
    return panel("Both levels", drawing.draw(), main=True)


def _who_trains(journey: Journey, at: int) -> StepQuestion:
    fold, K = journey.moments[at].fold, len(journey.table)
    held_out = journey.order[journey.fold_of[journey.order] == fold]
    choices = {
        s: f"all but those of fold {s + 1}" for s, *more in journey.bands(fold or 0) if not more
    }
    choices |= {NEW: "only those of one fold", None: "all of them"}
    i = NEW if fold is None else held_out[0]
    return StepQuestion(
        prompt=f"Next comes {journey.name(i)}. From which examples do its classifiers learn?",
        picture=_on(journey, at, Moment("partition", None, i)),
        choices=list(choices.values()),
        right=list(choices).index(fold),
        reply=f"Of the {K} examples, {len(held_out)} must be held out. The others train.",
        width=32,
    )


def _who_is_kept(journey: Journey, at: int, step: Examined) -> StepQuestion:
    """One example that is held out, one that is dropped and, if there is any, one that is kept."""
    kept, unknown = np.setdiff1d(step.genuine, step.dropped), np.isnan(journey.cells).sum(axis=1)
    groups = {"held out": step.examining, "dropped": step.dropped, "kept": kept}
    roles = {min(rows, key=unknown.item): role for role, rows in groups.items() if len(rows)}
    choices = [
        f"{journey.name(i)} of fold {step.fold_of[i] + 1}, with {plural(unknown[i], 'unknown')}"
        for i in sorted(roles)
    ]
    workings = [roles[i] for i in sorted(roles)] + [""]
    return StepQuestion(
        prompt=f"From which of these examples has {title(step.name)} learned?",
        picture=_on(journey, at),
        choices=[*choices, "none of them"],
        right=workings.index("kept" if len(kept) else ""),
        workings=workings,
        reply=f"Routine {step.classifier.treatment_.name} drops {len(step.dropped)} of its "
        f"{len(step.genuine)} examples for their unknown values.",
        width=42,
    )


def _base_decision(journey: Journey, at: int, step: Examined, i: int) -> StepQuestion:
    rules, cells = step.classifier, zip(step.table.attributes, journey.cells[i], strict=True)
    values = ", ".join(
        f"{a.name} = {a.text(cell)}" for a, cell in cells if a.name in rules._tested()
    )
    asked = f"What does {title(step.name)} say for {journey.name(i)}?"
    why = rules.explain(step.table.X.iloc[[i]])
    return _which_class(journey, at, asked, [note(values), levels.picture(rules)], rules, why)


def _final_decision(journey: Journey, at: int) -> StepQuestion:
    model, asked = journey.model, "What does level 2 say for the new case?"
    return _which_class(journey, at, asked, levels.second_level(model), model.meta_, journey.why)


def _which_class(
    journey: Journey, at: int, asked: str, evidence: object, rules: CN4 | None, why: Explanation
) -> StepQuestion:
    """The classes, with the counts of the rules that fire or, with no rules, the votes."""
    classes, fired = journey.table.classes, [reason for reason in why.reasons if reason.detail]
    how, terms = "Each decision is one vote", np.eye(len(classes))[journey.decisions[NEW]]
    if rules:
        how = (
            "The first rule that fires decides"
            if rules.ordered_
            else "The rules that fire add up their counts"
        )
        terms = np.array([reason.detail.counts.reindex(classes, fill_value=0) for reason in fired])
    return _highest(
        terms.sum(axis=0),
        prompt=asked,
        picture=[_on(journey, at), panel(how, evidence, height=150)],
        choices=[chip(r, classes) for r in range(len(classes))],
        workings=[" + ".join(map(amount, counts)) for counts in terms.T],
        reply=[*(f"{reason.headline}. " for reason in fired), "The highest total wins."],
    )


def _most_trusted(journey: Journey, at: int) -> StepQuestion:
    model, table = journey.model, journey.table
    wrong = table.weights @ (journey.decisions[:NEW] != table.y[:, None])
    return _highest(
        -wrong,
        prompt=f"Level 2 is {model.meta!r}. Which base learner gets the highest weight?",
        picture=_on(journey, at),
        choices=[
            f"{title(name)}: {amount(wrong[j])} wrong" for j, name in enumerate(journey.names)
        ],
        workings=[f"weight {weight:.2f}" for weight in model.weights_],
        reply="It has the highest accuracy out of fold.",
    )


def _highest(scores: Floats, **question: Any) -> StepQuestion:
    best, *tied = np.flatnonzero(scores > scores.max() - TOLERANCE).tolist()
    return StepQuestion(
        right=best, tied=tied, tie_rule="A tie goes to the first.", width=32, **question
    )
