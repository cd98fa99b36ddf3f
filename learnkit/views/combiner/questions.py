"""What the meta-object builder asks. Every right answer is read from a recorded step."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from markupsafe import Markup

from learnkit.combiner import steps
from learnkit.combiner.judges import Weighing
from learnkit.core.arithmetic import TOLERANCE, Floats, Ints, amount, first_max, fixed
from learnkit.core.explanation import Explanation
from learnkit.core.messages import quietly
from learnkit.core.table import Table
from learnkit.core.tracing import Trace
from learnkit.rules import CN4
from learnkit.rules.model.fitted import Fired
from learnkit.views.combiner.levels import judge_picture
from learnkit.views.combiner.panels import meta_object
from learnkit.views.explanations.chain import case_table
from learnkit.views.kit.asking import StepQuestion
from learnkit.views.kit.examples import example_cells, example_header, sample
from learnkit.views.kit.markup import el, join, percent
from learnkit.views.kit.palette import chip
from learnkit.views.kit.pieces import data_table, note, panel
from learnkit.views.rules.rule_tables import rule_table

Questions = dict[int, Callable[[], StepQuestion]]  # by step; each is made when it is asked
MOST_CHOICES = 14
MOST_RULES = 30  # with more, nobody would work out a decision by hand
CLASS_TIE = "A tie goes to the first class."


def of_run(trace: Trace, unseen: Callable[[], Explanation]) -> Questions:
    """Who trains for each fold, one learner's work on it, and then the second level's."""
    asked: Questions = {}
    for at, step in enumerate(trace):
        if isinstance(step, steps.FoldStarted):
            asked[at] = partial(_who_trains, step)
        elif isinstance(step, steps.Examined) and _has_its_turn(step):
            if len(step.dropped):
                asked[at] = partial(_who_is_kept, step)
            elif _is_workable(step.classifier) and len(rows := _complete(step)):
                asked[at] = partial(_base_decision, step, rows[0])
        elif isinstance(step, steps.MetaLearned) and _weighs_by_accuracy(step.judge):
            asked[at] = partial(_most_trusted, step, trace.table)
        elif isinstance(step, steps.Refitted):
            asked[at] = partial(_who_trains_at_last, step, trace.model.folds_)
    if _is_workable(trace.model.meta_) or trace.model.meta == "vote":
        asked[len(trace)] = lambda: _final_decision(trace.model, unseen())
    return asked


def _has_its_turn(step: steps.Examined) -> bool:
    """Each fold asks about another base learner."""
    return step.name == list(step.learners)[step.fold % len(step.learners)]


def _is_workable(classifier: Any) -> bool:
    return isinstance(classifier, CN4) and len(classifier.rules_) <= MOST_RULES


def _weighs_by_accuracy(judge: Any) -> bool:
    return isinstance(judge, Weighing) and judge.method != "vote" and len(judge.accuracy) > 1


def _complete(step: steps.Examined) -> Ints:
    """The examining examples whose every value is known to the classifier."""
    cells = step.table.cells
    known = ~np.isnan(cells[step.examining])
    for a, attribute in enumerate(step.table.attributes):
        if not attribute.numeric:
            known[:, a] &= np.isin(cells[step.examining, a], cells[step.genuine, a])
    return step.examining[known.all(axis=1)]


def _offered(*groups: Ints) -> list[int]:
    """All the examples or, of many, some from each group."""
    if sum(map(len, groups)) > MOST_CHOICES:
        groups = tuple(rows[sample(len(rows), 12 // len(groups))] for rows in groups)
    return sorted(np.concatenate(groups).tolist())


def _examples(step: steps.FoldStep, rows: list[int]) -> Markup:
    table = step.table
    lines = ([step.fold_of[i] + 1, *example_cells(table, i)] for i in rows)
    body = el("div.lk-dense.lk-offered", data_table(["fold", *example_header(table)], lines))
    aside = len(rows) < len(table) and f"{len(rows)} of {len(table)}"
    return panel("Examples", body, aside=aside, height=395)


def _about_rows(step: steps.FoldStep, rows: list[int], right: Any, **words: Any) -> StepQuestion:
    rows = sorted(rows, key=step.fold_of.__getitem__)

    def why(i: int) -> str:
        return "trains" if i in right else "examined" if i in step.examining else "dropped"

    return StepQuestion(
        picture=_examples(step, rows),
        header=["", "example"],
        choices=[[f"fold {step.fold_of[i] + 1}", f"example {step.table.index[i]}"] for i in rows],
        right=[n for n, i in enumerate(rows) if i in right],
        workings=list(map(why, rows)),
        width=48,
        **words,
    )


def _who_trains(step: steps.FoldStarted) -> StepQuestion:
    K, held = len(step.table), len(step.examining)
    return _about_rows(
        step,
        _offered(step.examining, step.genuine),
        step.genuine,
        prompt=f"Next, base classifiers will decide on fold {step.fold + 1}. Which of these "
        "examples are given to the base learners to train them?",
        reply=f"All those outside fold {step.fold + 1} train: {K} − {held} = {len(step.genuine)}.",
    )


def _who_is_kept(step: steps.Examined) -> StepQuestion:
    kept, routine = np.setdiff1d(step.genuine, step.dropped), step.classifier.routine_
    sum_ = f"{len(step.genuine)} − {len(step.dropped)} = {len(kept)}"
    return _about_rows(
        step,
        _offered(step.examining, kept, step.dropped),
        kept,
        prompt=f"Fold {step.fold + 1} is held out, and {step.name} uses the routine "
        f"{type(routine).__name__}. From which of these examples does its classifier learn?",
        reply=f"Its routine drops examples for their unknown values: {sum_} remain.",
    )


def _who_trains_at_last(step: steps.Refitted, S: int) -> StepQuestion:
    return StepQuestion(
        prompt="Now come the base classifiers that will decide on unseen cases. Which examples "
        "are given to the base learners to train them?",
        picture=panel("So far", note(f"Each of the {S} folds has been examined once."), height=395),
        choices=[f"those outside fold {S}", f"those of fold {S}", "all the examples", "none"],
        right=2,
        reply=f"No example needs to be held out any more, so all {len(step.table)} train.",
    )


def _base_decision(step: steps.Examined, i: int) -> StepQuestion:
    with quietly():
        why = step.classifier.explain(step.table.X.iloc[[i]])
    classes = step.table.classes
    rules = rule_table(step.classifier, scores=False)
    return _which_class(
        why,
        classes,
        step.decisions[step.examining == i].item(),
        prompt=f"{step.name} has learned these rules without fold {step.fold + 1}. "
        f"{_how_rules_decide(step.classifier)} What does it decide for example "
        f"{step.table.index[i]}?",
        picture=[
            panel(f"Example {step.table.index[i]}", case_table(why.row), height=90),
            panel(f"The rules of {step.name}", rules, height=266),
        ],
    )


def _final_decision(model: Any, why: Explanation) -> StepQuestion:
    title, judge = judge_picture(model)
    how = _how_rules_decide(model.meta_) if model.meta_ else "Each decision is one vote."
    return _which_class(
        why,
        model.classes_,
        model.classes_.tolist().index(why.prediction),
        prompt=f"The base classifiers have decided on an unseen case. {how} What does the second "
        "level conclude?",
        picture=[
            panel("Its meta-object", meta_object(why, list(model.base_)), height=48),
            panel("Second level", judge, aside=title, height=308),
        ],
    )


def _how_rules_decide(rules: CN4) -> str:
    if rules.ordered_:
        return "The first rule that fires decides."
    return "All the rules that fire add up their counts; if none fires, the last line decides."


def _which_class(why: Explanation, classes: Any, right: int, **words: Any) -> StepQuestion:
    """The classes, with the counts of the rules that fire or the number of votes."""
    shares = why.proba.reindex(classes, fill_value=0).to_numpy()
    rules = [reason.detail for reason in why.reasons if isinstance(reason, Fired)]
    terms = [rule.counts.reindex(classes, fill_value=0).to_numpy() for rule in rules]
    terms = terms or [classes == reason.label for reason in why.reasons]
    offered = sorted(np.argsort(-shares.round(9), kind="stable")[:MOST_CHOICES].tolist())
    fired = "".join(f"{reason.headline}. " for reason in why.reasons if isinstance(reason, Fired))
    return StepQuestion(
        choices=[chip(r, classes) for r in offered],
        right=offered.index(right),
        tied=_ties(shares[offered], offered.index(right)),
        tie_rule=CLASS_TIE,
        workings=[_sum([term[r] for term in terms]) for r in offered],
        reply=join(fired, "The highest total is that of ", chip(right, classes), "."),
        width=42,
        **words,
    )


def _most_trusted(step: steps.MetaLearned, table: Table) -> StepQuestion:
    accuracy, weights, whole = step.accuracy, step.judge.weights, table.weights.sum()
    best = int(first_max(weights.to_numpy()))
    wrong = ([name, amount(whole * (1 - share))] for name, share in accuracy.items())
    errors = data_table(["base learner", f"wrong, of {amount(whole)}"], wrong, [1])
    return StepQuestion(
        prompt=f"The meta-database is full, and the judge is {step.judge.method!r}. Which base "
        "learner gets the highest weight?",
        picture=panel("Decisions out of fold", errors, height=395),
        choices=list(accuracy.index),
        right=best,
        tied=_ties(accuracy.to_numpy(), best),
        tie_rule="Under 'select', a tie goes to the first base learner."
        if step.judge.method == "select"
        else "Equal accuracies get equal weights.",
        workings=[
            f"{percent(a, 1)} right, weight {fixed(weights[n], 2)}" for n, a in accuracy.items()
        ],
        reply=f"{accuracy.index[best]} has the highest accuracy out of fold.",
    )


def _ties(scores: Floats, best: int) -> list[int]:
    return [n for n, score in enumerate(scores) if n != best and score > scores[best] - TOLERANCE]


def _sum(terms: Sequence[float]) -> str:
    total = amount(sum(terms))
    return f"{' + '.join(map(amount, terms))} = {total}" if 1 < len(terms) <= 8 else total
