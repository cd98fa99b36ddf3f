"""What the covering stepper asks: which candidate wins or stays, which examples go, what is cut."""

from collections.abc import Callable, Collection, Sequence
from functools import partial

import numpy as np
from markupsafe import Markup

from learnkit.core.arithmetic import TOLERANCE, amount, fixed, plural
from learnkit.core.parameters import check_choice
from learnkit.core.table import counts_text
from learnkit.rules.pruning import Savings
from learnkit.rules.steps import BeamLevel, Candidate, RuleAdded, RuleCut, RuleStep
from learnkit.views import StepQuestion, chip, class_counts, join, muted
from learnkit.views.rules import details
from learnkit.views.rules.pool import Pool
from learnkit.views.rules.rule_tables import rule_html
from learnkit.views.rules.star import candidate_name

Ask = Callable[[], StepQuestion]
KINDS = ("winner", "star", "removal", "pruning")
MOST_EXAMPLES = 14
RANKING = (
    "Equal scores rank by the larger cover, then by the newest selector's column, value and "
    "operator, and then by the parent's rank."
)


def plan(steps: Sequence[RuleStep], pool: Pool, about: Collection[str]) -> dict[int, Ask]:
    """The question of each step that holds a decision which a student can make, and get wrong."""
    kinds = [about] if isinstance(about, str) else about
    for kind in kinds:
        check_choice("about", kind, KINDS)
    asked, searches = {}, 0
    for at, step in enumerate(steps):
        searches += step.kind == "search"
        possible: dict[str, Ask] = {}
        if isinstance(step, BeamLevel) and step.candidates:
            if step.improved and not all(_ties(c, step.best) for c in step.candidates):
                possible["winner"] = partial(_winner, step)
            # Every second search is about the complexes that stay. The others are about the
            # winner, and the end. So "none of them" is right only sometimes.
            if searches % 2 == 0 and step.star:
                possible = {"star": partial(_survivors, step)} | possible
            elif searches % 2:
                possible["star"] = partial(_survivors, step)
        elif isinstance(step, RuleAdded):
            possible["removal"] = partial(_removal, step, pool)
        elif isinstance(step, RuleCut):
            possible["pruning"] = partial(_cut, step)
        if wanted := [ask for kind, ask in possible.items() if kind in kinds]:
            asked[at] = wanted[0]
    return asked


def _ties(c: Candidate, best: Candidate) -> bool:
    return c.significant and abs(c.score - best.score) <= TOLERANCE


def _facts(c: Candidate, pure: bool = False) -> dict[str, Markup | str]:
    """A candidate with all that its score follows from, or the score that it could reach."""
    evaluation, classes = c.search.evaluation, c.examples.classes
    covers = (
        class_counts(c.counts, classes) if len(classes) <= 3 else counts_text(c.counts, classes)
    )
    if len(classes) > 3 and evaluation.method == "laplace":
        covers = f"{amount(c.hits)} of {amount(c.cover)}"
    shown = {"complex": candidate_name(c), "covers": covers}
    if isinstance(evaluation, Savings):
        saved = evaluation.if_pure(c.hits, c.target) if pure else evaluation.of(c.counts, c.target)
        shown["saves if pure" if pure else "saves"] = fixed(saved)
        shown["price"] = fixed(evaluation.price(c.selectors))
    elif evaluation.method == "m-estimate":
        shown["prior"] = amount(evaluation.prior[c.target])
    if c.search.critical is not None and not pure:
        shown["G"] = fixed(c.G, 2)
    return shown


def _winner(step: BeamLevel) -> StepQuestion:
    candidates, best = sorted(step.candidates, key=str), step.best
    critical, evaluation = best.search.critical, best.search.evaluation
    among = "" if critical is None else f" among those with G above {fixed(critical, 2)}"
    short = evaluation.method not in ("laplace", "m-estimate")
    return StepQuestion(
        prompt=f"Which of these complexes scores highest{among}? {evaluation.formula}",
        header=list(_facts(best)),
        choices=[list(_facts(c).values()) for c in candidates],
        right=candidates.index(best),
        tied=[n for n, c in enumerate(candidates) if c is not best and _ties(c, best)],
        tie_rule=RANKING,
        workings=[fixed(c.score) if short else c.arithmetic for c in candidates],
        reply=f"{best} wins: {best.arithmetic}.",
    )


def _survivors(step: BeamLevel) -> StepQuestion:
    leaders = sorted((c for c in step.candidates if c.fate != "outranked"), key=str)
    best = fixed(step.best.score)
    return StepQuestion(
        prompt=f"The best complex so far scores {best}. Which of these stay in the star, because "
        f"they would beat it if they covered one class only? {step.best.search.evaluation.formula}",
        header=list(_facts(step.best, pure=True)),
        choices=[list(_facts(c, pure=True).values()) for c in leaders],
        right=[n for n, c in enumerate(leaders) if c in step.star],
        none="None of them: the search ends",
        workings=[f"pure: {fixed(c.potential)}" for c in leaders],
        reply=f"Made pure, {len(step.star) or 'none'} of them would score more than {best}.",
    )


def _removal(step: RuleAdded, pool: Pool) -> StepQuestion:
    table, rule, left = pool.table, step.rule, pool.lot(step.before)
    holds = {s: pool.lot(step.before, [s]).shares > TOLERANCE for s in rule.selectors}
    goes = left.shares - pool.lot(step.examples).shares > TOLERANCE
    units = np.flatnonzero(left.shares > TOLERANCE).tolist()
    if len(units) > MOST_EXAMPLES:
        # Some that go, and the nearest misses: those that satisfy the most selectors.
        units.sort(key=lambda u: sum(not held[u] for held in holds.values()))
        going, staying = [u for u in units if goes[u]], [u for u in units if not goes[u]]
        units = sorted(going[: 3 + step.number % 3] + staying[:7])
    columns = list(dict.fromkeys(step.before.language.column[s.attribute] for s in rule.selectors))

    def why(u: int) -> Markup | str:
        failed = [s for s in rule.selectors if not holds[s][u]]
        return "" if goes[u] else muted(f"fails {failed[0]}" if failed else "another class")

    unknown = np.isnan(table.cells[pool.rows[units]][:, columns]).any()
    which = "all that it covers" if step.target is None else "only what it covers of its own class"
    return StepQuestion(
        prompt=join(
            f"Rule {step.number} is ",
            rule_html(rule),
            ". Which of these examples does it remove",
            f", even in part? {pool.prepared}" if unknown else "?",
        ),
        header=["example", *(str(table.attributes[a].name) for a in columns), str(table.target)],
        choices=[
            [pool.name(u), *(pool.cell(u, a) for a in columns), chip(pool.y[u], table.classes)]
            for u in units
        ],
        right=np.flatnonzero(goes[units]).tolist(),
        none="None of them",
        workings=list(map(why, units)),
        reply=f"It removes {which}: {plural(step.removed.sum(), 'example')}.",
    )


def _cut(step: RuleCut) -> StepQuestion:
    bits = [length.bits for length in step.lengths.values()]
    right = list(step.lengths).index(step.chosen)
    return StepQuestion(
        prompt=f"Pruning looks at rule {step.number}, {step.rule.text}. "
        "Which option gives the list of fewest bits?",
        header=details.LENGTH_HEADER,
        choices=[details.option_cells(step, option) for option in step.lengths],
        right=right,
        tied=[n for n, each in enumerate(bits) if n != right and each - bits[right] <= TOLERANCE],
        tie_rule="A tie goes to the option that drops more, and then to the earlier selector.",
        workings=[f"{fixed(each, 1)} bits" for each in bits],
        reply=str(step),
    )
