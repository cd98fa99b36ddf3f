"""What the meta-object builder asks. Each answer takes one click, and is read from the trace."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from markupsafe import Markup

from learnkit.combiner.model.reasons import own_reasons
from learnkit.combiner.model.wording import title
from learnkit.combiner.steps import Examined
from learnkit.core.arithmetic import TOLERANCE, Floats, amount, plural
from learnkit.rules import CN4
from learnkit.views import StepQuestion, chip, note, panel
from learnkit.views.combiner import levels
from learnkit.views.combiner.drawing import BothLevels
from learnkit.views.combiner.journey import NEW, Journey, Moment

MOST_RULES = 30  # with more, nobody would work out a decision by hand


Asking = Callable[[Journey, int], StepQuestion]


def of_run(journey: Journey) -> Iterator[tuple[int, Asking]]:
    """By frame: who trains for each fold, one learner's work on it, and the second level's."""
    model, names = journey.model, journey.names
    for at, (kind, fold, _) in enumerate(journey.moments):
        if kind in ("fold", "refit"):
            yield at, _who_trains
        if fold is not None and kind == "fold":
            step = journey.examined[fold, names[fold % len(names)]]  # another one in each fold
            if 0 < len(step.dropped) < len(step.genuine):
                yield at + 1, partial(_who_is_kept, step=step)
            elif _is_workable(step.classifier):
                cells = step.classifier._cells(step.table.X.iloc[step.examining])
                for i in step.examining[~np.isnan(cells).any(axis=1)][:1]:
                    yield at + 1, partial(_base_decision, step=step, i=i)
        elif kind == "meta" and model.meta in ("select", "weighted") and len(names) > 1:
            yield at, _most_trusted
        elif kind == "classify" and (_is_workable(model.meta_) or model.meta == "vote"):
            yield at, _final_decision


def _is_workable(classifier: object) -> bool:
    return isinstance(classifier, CN4) and len(classifier.rules_) <= MOST_RULES


def _on(journey: Journey, at: int, moment: Moment | None = None) -> Markup:
    """The drawing, as it stood before the frame that is asked about."""
    drawing = BothLevels(journey, at - 1, moment or journey.moments[at - 1])
    return panel("Both levels", drawing.draw(), main=True)


def _who_trains(journey: Journey, at: int) -> StepQuestion:
    fold = journey.moments[at].fold
    held_out = journey.order[journey.fold_of[journey.order] == fold]
    folds = [band.start for band in journey.bands(fold or 0) if len(band) == 1]
    i = NEW if fold is None else held_out[0]
    return StepQuestion(
        prompt=f"Next comes {journey.name(i)}. From which examples do its classifiers learn?",
        picture=_on(journey, at, Moment("partition", fold, i)),
        choices=[
            *(f"all but those of fold {s + 1}" for s in folds),
            "all of them",
            "only one fold",
        ],
        right=[*folds, None].index(fold),
        reply=f"{len(held_out)} examples are held out, and the others train.",
        width=32,
    )


def _who_is_kept(journey: Journey, at: int, step: Examined) -> StepQuestion:
    """One example that is held out, one that is dropped and one that is kept."""
    kept, unknown = np.setdiff1d(step.genuine, step.dropped), np.isnan(journey.cells).sum(axis=1)
    groups = {"held out": step.examining, "dropped": step.dropped, "kept": kept}
    rows, roles = zip(
        *sorted((min(of, key=unknown.item), role) for role, of in groups.items()), strict=True
    )
    return StepQuestion(
        prompt=f"From which of these examples has {title(step.name)} learned?",
        picture=_on(journey, at),
        choices=[
            f"{journey.name(i)} of fold {step.fold_of[i] + 1}, with {plural(unknown[i], 'unknown')}"
            for i in rows
        ],
        right=roles.index("kept"),
        workings=roles,
        reply=str(step),
        width=42,
    )


def _base_decision(journey: Journey, at: int, step: Examined, i: int) -> StepQuestion:
    rules, case = step.classifier, journey.row(i)
    values = ", ".join(f"{name} = {case[name].item()}" for name in case if name in rules._tested())
    asked = f"What does {title(step.name)} say for {journey.name(i)}?"
    return _which_class(journey, at, asked, [note(values), levels.picture(rules)], rules, case)


def _final_decision(journey: Journey, at: int) -> StepQuestion:
    model, asked = journey.model, "What does level 2 say for the new case?"
    evidence = levels.second_level(model)
    return _which_class(journey, at, asked, evidence, model.meta_, journey.case.decisions)


def _which_class(
    journey: Journey, at: int, asked: str, evidence: object, rules: CN4 | None, case: pd.DataFrame
) -> StepQuestion:
    """The classes, with the counts of the rules that fire or, with no rules, the votes."""
    classes = journey.table.classes
    how, terms = "Each decision is one vote", np.eye(len(classes))[journey.decisions[NEW]]
    if rules:
        how = "The first rule that fires decides" if rules.ordered_ else "All rules that fire vote"
        fired = (reason.detail for reason in own_reasons(rules, case) if reason.detail)
        terms = np.array([rule.counts.reindex(classes, fill_value=0) for rule in fired])
    return _highest(
        terms.sum(axis=0),
        prompt=asked,
        picture=[_on(journey, at), panel(how, evidence, height=150)],
        choices=[chip(r, classes) for r in range(len(classes))],
        workings=[" + ".join(map(amount, counts)) for counts in terms.T],
        reply="The counts are added up, and the highest total wins.",
    )


def _most_trusted(journey: Journey, at: int) -> StepQuestion:
    model = journey.model
    return _highest(
        model.accuracy_.to_numpy(),
        prompt=f"Level 2 is {model.meta!r}. Which base learner gets the highest weight?",
        picture=_on(journey, at),
        choices=list(map(title, journey.names)),
        workings=[f"{share:.1%} right" for share in model.accuracy_],
        reply=str(model.judge_),
    )


def _highest(scores: Floats, **question: Any) -> StepQuestion:
    best, *tied = np.flatnonzero(scores > scores.max() - TOLERANCE).tolist()
    return StepQuestion(
        right=best, tied=tied, tie_rule="A tie goes to the first.", width=32, **question
    )
