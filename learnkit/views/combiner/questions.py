"""What the meta-object builder asks. Each answer takes one click, and is read from the trace."""

from collections.abc import Callable
from functools import partial

import numpy as np
from markupsafe import Markup

from learnkit.combiner.model.wording import title
from learnkit.combiner.steps import Examined
from learnkit.core.arithmetic import Floats, amount, first_max, plural
from learnkit.core.explanation import Explanation
from learnkit.rules import CN4
from learnkit.views import StepQuestion, chip, panel
from learnkit.views.combiner import levels
from learnkit.views.combiner.drawing import BothLevels
from learnkit.views.combiner.journey import NEW, Journey, Moment

MOST_RULES = 30  # with more, nobody would work out a decision by hand


def of_run(journey: Journey) -> dict[int, Callable[[], StepQuestion]]:
    """By frame: who trains for each fold, one learner's work on it, and the second level's."""
    asked, model, names = {}, journey.model, journey.names
    for at, (kind, fold, _) in enumerate(journey.moments):
        if kind in ("fold", "refit"):
            asked[at] = partial(_who_trains, journey, at)
        if kind == "fold":
            step = journey.examined[fold, names[fold % len(names)]]  # another one in each fold
            if len(step.dropped):
                asked[at + 1] = partial(_who_is_kept, journey, at, step)
            elif _is_workable(step.classifier):
                cells = step.classifier._cells(step.table.X.iloc[step.examining])
                for i in step.examining[~np.isnan(cells).any(axis=1)][:1]:
                    asked[at + 1] = partial(_base_decision, journey, step, i)
        elif kind == "meta" and model.meta in ("select", "weighted") and len(names) > 1:
            asked[at] = partial(_most_trusted, journey)
        elif kind == "classify" and (_is_workable(model.meta_) or model.meta == "vote"):
            asked[at] = partial(_final_decision, journey)
    return asked


def _is_workable(classifier: object) -> bool:
    return isinstance(classifier, CN4) and len(classifier.rules_) <= MOST_RULES


def _on(drawing: BothLevels) -> Markup:
    return panel("Both levels", drawing.draw(), main=True)


def _who_trains(journey: Journey, at: int) -> StepQuestion:
    drawing, fold = BothLevels(journey, at, Moment("partition")), journey.moments[at].fold
    choices = {s: f"all but those of fold {s + 1}" for s, *more in drawing.bands if not more}
    choices |= {NEW: "only those of one fold", None: "all of them"}
    held_out = journey.order[journey.fold_of[journey.order] == fold]
    i, K = held_out[0] if len(held_out) else NEW, len(journey.table)
    return StepQuestion(
        prompt=f"Next to be classified is {journey.name(i)}. From which examples do its "
        "classifiers learn?",
        picture=_on(drawing),
        choices=list(choices.values()),
        right=list(choices).index(fold),
        reply=f"Only what is to be classified is held out: {K} − {len(held_out)} = {K - len(held_out)} train.",
        width=32,
    )


def _who_is_kept(journey: Journey, at: int, step: Examined) -> StepQuestion:
    """One example that is held out, one that is dropped and, if there is any, one that is kept."""
    kept, unknown = np.setdiff1d(step.genuine, step.dropped), np.isnan(journey.cells).sum(axis=1)
    groups = {"held out": step.examining, "dropped": step.dropped, "kept": kept}
    offered = sorted(
        (min(rows, key=unknown.item), role) for role, rows in groups.items() if len(rows)
    )
    choices = [
        f"{journey.name(i)} of fold {step.fold_of[i] + 1}, with {plural(unknown[i], 'unknown')}"
        for i, _ in offered
    ]
    roles = [role for _, role in offered] + [""]
    return StepQuestion(
        prompt=f"From which of these examples has {title(step.name)} learned? Its routine is "
        f"{step.classifier.treatment_.name}.",
        picture=_on(BothLevels(journey, at, journey.moments[at])),
        choices=[*choices, "none of them"],
        right=roles.index("kept" if len(kept) else ""),
        workings=roles,
        reply="It drops examples for their unknown values: "
        f"{len(step.genuine)} − {len(step.dropped)} = {len(kept)} remain.",
        width=42,
    )


def _base_decision(journey: Journey, step: Examined, i: int) -> StepQuestion:
    rules, cells = step.classifier, zip(step.table.attributes, journey.cells[i], strict=True)
    values = [f"{a.name} = {a.text(cell)}" for a, cell in cells if a.name in rules._tested()]
    why = rules.explain(step.table.X.iloc[[i]])
    return _which_class(journey, title(step.name), i, values, levels.picture(rules), rules, why)


def _final_decision(journey: Journey) -> StepQuestion:
    model, said = journey.model, journey.table.classes[journey.decisions[NEW]]
    values = [
        f"{title(name)} says {label}" for name, label in zip(journey.names, said, strict=True)
    ]
    picture = levels.second_level(model)
    return _which_class(journey, "Level 2", NEW, values, picture, model.meta_, journey.why)


def _which_class(
    journey: Journey,
    who: str,
    i: int,
    values: list[str],
    picture: Markup,
    rules: CN4 | None,
    why: Explanation,
) -> StepQuestion:
    """The classes, with the counts of the rules that fire or, with no rules, the votes."""
    classes = journey.table.classes
    if rules is None:
        how, terms = "Each decision is one vote.", np.eye(len(classes))[journey.decisions[i]]
        fired = []
    else:
        how = (
            "The first rule that fires decides."
            if rules.ordered_
            else "The rules that fire add up their counts."
        )
        fired = [reason for reason in why.reasons if reason.detail]
        terms = np.array([reason.detail.counts.reindex(classes, fill_value=0) for reason in fired])
    return _highest(
        terms.sum(axis=0),
        prompt=f"{how} What does {who} say for {journey.name(i)}?",
        picture=[panel(journey.name(i), ", ".join(values)), panel(who, picture, main=True)],
        choices=[chip(r, classes) for r in range(len(classes))],
        workings=[" + ".join(map(amount, counts)) for counts in terms.T],
        reply=[*(f"{reason.headline}. " for reason in fired), "The highest total wins."],
    )


def _most_trusted(journey: Journey) -> StepQuestion:
    model, table = journey.model, journey.table
    wrong = table.weights @ (journey.decisions[:NEW] != table.y[:, None])
    return _highest(
        -wrong,
        prompt=f"The judge is {model.meta!r}. Which base learner gets the highest weight?",
        picture=panel(
            "Meta-database", levels.objects_table(model, journey.order, table), main=True
        ),
        choices=[
            f"{title(name)}: {amount(n)} wrong"
            for name, n in zip(journey.names, wrong, strict=True)
        ],
        workings=[f"weight {weight:.2f}" for weight in model.weights_],
        reply="It has the highest accuracy out of fold.",
    )


def _highest(scores: Floats, **question: object) -> StepQuestion:
    best = int(first_max(scores))
    tied = [n for n in np.flatnonzero(np.isclose(scores, scores[best])) if n != best]
    return StepQuestion(
        right=best, tied=tied, tie_rule="A tie goes to the first.", width=42, **question
    )
