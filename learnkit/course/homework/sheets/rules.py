"""The worksheet of CN4: the unknown cells, one search in full, the rule list and a new case."""

from collections.abc import Iterator
from itertools import takewhile
from typing import Any

import numpy as np

from learnkit.core.arithmetic import amount
from learnkit.core.table import Table, counts_text
from learnkit.core.tracing import Trace
from learnkit.course.homework.sheets import parts
from learnkit.course.homework.sheets import rules_in_words as words
from learnkit.course.homework.sheets.paper import NONE, Blank, Part
from learnkit.course.homework.sheets.parts import ask, grid, numbered, rows_of, score, weights
from learnkit.rules import CN4, routines
from learnkit.rules.holes import Holes
from learnkit.rules.rule import complex_text
from learnkit.rules.steps import BeamLevel, SearchStarted

MOST_SELECTORS = 16  # with more, the sheet asks only for those that the trace recorded


def rule_parts(trace: Trace) -> Iterator[Part]:
    """The tasks, in the order in which CN4 meets them."""
    steps: Any = trace.steps
    searches = [
        (step, list(takewhile(lambda later: later.kind == "level", steps[at + 1 :])))
        for at, step in enumerate(steps)
        if step.kind == "search"
    ]
    start, levels = searches[0]
    if steps[0].holes:
        yield _unknown_cells(trace)
    yield _first_level(trace.model, start, levels[0])
    yield _search(trace.model, levels)
    yield _rule_list(trace, [levels for _, levels in searches if levels[-1].best.path])
    yield _new_case(trace.model, trace.table)


def listing(model: CN4, counts: bool = False) -> str:
    """The rules as a student writes them."""
    return "\n".join(
        f"{f'IF {complex_text(rule.selectors)} THEN' if rule.selectors else 'OTHERWISE'} "
        f"{rule.label}{f' [{counts_text(rule.tally, model.classes_)}]' * counts}"
        for rule in [*model.rules_, model.default_rule_]
    )


def _unknown_cells(trace: Trace) -> Part:
    prepared: Any = trace[0]
    routine, examples = type(prepared.routine), prepared.examples
    task = words.treating(trace.model)
    if routine is routines.Ignore:
        kept = rows_of(examples.shares(), str(prepared))
        return Part("Unknown cells", task, [ask(("The rows that are left", kept))])

    def cell(holes: Holes, hole: int, row: int) -> Any:
        known, values = holes.frequencies, list(map(parts.written, holes.frequencies.values))
        counts = zip(values, known.by_class[trace.table.y[row]], known.overall, strict=True)
        working = "; ".join(f"{v}: {amount(F)} in its class of {amount(N)}" for v, F, N in counts)
        if routine in (routines.Missing, routines.Anyvalue):
            on_it = [s for s in examples.language.selectors if s.attribute == holes.attribute.name]
            satisfied = [str(s) for s in on_it if examples.shares([s])[row]]
            if routine is routines.Anyvalue:
                return Blank(str(len(satisfied)), "number", "; ".join(satisfied))
            return Blank(" and ".join(satisfied), "complex", task)
        if routine is routines.Fraction and holes.spread:
            shares = holes.spread[0][holes.spread[1][hole]]
            return Blank(parts.shares_text(shares, values), "shares", working)
        if routine is routines.Common and holes.filling is not None and not holes.attribute.numeric:
            return Blank(holes.attribute.text(holes.filling[hole]), "word", working)
        # Nobody can repeat a draw, or a routine that the sheet cannot describe.
        return holes.outcome(hole) or "leaves it unknown"

    rows = (
        [row + 1, holes.attribute.name, cell(holes, hole, row)]
        for holes in prepared.holes.values()
        for hole, row in enumerate(holes.rows.tolist())
    )
    question = {
        routines.Missing: "the selectors on it that the row satisfies",
        routines.Anyvalue: "how many selectors on it the row satisfies",
        routines.Fraction: "its pieces, as x (0.25), y (0.75)",
        routines.Common: "the value filled in",
    }.get(routine, "what the routine does")
    return Part("Unknown cells", task, [grid(["row", "attribute", question], rows)])


def _first_level(model: CN4, start: SearchStarted, level: BeamLevel) -> Part:
    examples, evaluation, classes = start.examples, start.best.search.evaluation, model.classes_
    selectors, which = list(examples.language.selectors), "each selector"
    language, bounds = words.language(model), [str(s) for s in selectors if s.operator == "<="]
    if bounds and (model.max_thresholds or np.inf) < len(examples.whole) - 1:
        language += f" Of the thresholds, use only these: {'; '.join(bounds)}."
    if len(selectors) > MOST_SELECTORS:
        which = f"each of these, the best of the {len(selectors)} selectors,"
        selectors = [s for s in selectors if any(c.path == (s,) for c in level.candidates)]
    rows = []
    for complex_ in [(), *((selector,) for selector in selectors)]:
        counts = examples.counts(examples.cover(complex_))
        label = int(counts.argmax()) if start.target is None else start.target
        covers = f"It covers these rows: {parts.shares_text(examples.shares(complex_))}."
        sums = evaluation.working(counts, label) if counts.any() else "So it has no score."
        name = complex_text(complex_) if complex_ else "the empty complex"
        scored = score(evaluation.of(counts, start.target), f"{covers} {sums}")
        rows.append([name, *weights(counts, covers), scored])
    goal = "A complex's class is the most common one that it covers."
    if start.target is not None:
        goal = f"The first rule is for class {classes[start.target]}."
    task = (
        f"{language}\n{goal} Count the examples of each class that {which} covers. "
        f"{words.scoring(model)} A complex that covers nothing has no score."
    )
    return Part("The first selector", task, [grid(["complex", *classes, "score"], rows)])


def _search(model: CN4, levels: list[BeamLevel]) -> Part:
    def row(level: BeamLevel) -> list[Blank]:
        ranked = (f"{c}: {c.arithmetic}. {level.verdict(c)}" for c in level.candidates)
        working = "\n".join([str(level), *ranked])
        return [
            Blank(str(level.best) if level.best.path else NONE, "complex", working),
            score(level.best.score, working),
            Blank("; ".join(map(str, level.star)) or NONE, "star", working),
        ]

    task = (
        f"{words.searching(model)}\nWrite a complex as a = x and b > 2, the empty complex as "
        f"{NONE}, and a semicolon between the complexes of a star."
    )
    lines = min(len(model.attributes_) + 1, model.max_length or parts.MOST_LINES)
    rows = numbered(list(map(row, levels)), lines, ["complex", "number", "star"])
    header = ["level", "best complex so far", "score", "the next star"]
    return Part("The first rule", task, [grid(header, rows)])


def _rule_list(trace: Trace, searches: list[list[BeamLevel]]) -> Part:
    model, default, table = trace.model, trace.model.default_rule_, trace.table
    counted = "the rows that reach it" if model.ordered_ else "all the examples"

    def row(step: Any, levels: list[BeamLevel]) -> list[Blank]:
        rule, shares = step.rule, step.before.shares(step.rule.selectors)
        left = parts.shares_text(step.before.shares())
        found = "\n".join([f"The search runs on rows {left}.", *map(str, levels)])
        return [
            Blank(complex_text(rule.selectors), "complex", found),
            Blank(str(rule.label), "word", found),
            score(step.score, levels[-1].best.arithmetic),
            *weights(rule.tally, f"Count on {counted}: {rule}"),
            rows_of(
                shares if step.target is None else shares * (table.y == step.target), str(step)
            ),
        ]

    task = (
        f"{words.covering(model)}\nGive the score that the search found. Write the rows removed "
        "as 1, 4, 7 (0.25), with the share in brackets where only a part of a row is removed."
    )
    kinds = ["complex", "word", *["number"] * (1 + len(model.classes_)), "shares"]
    rows = numbered(list(map(row, trace.filter("rule"), searches)), parts.lines_for(table), kinds)
    why = str(trace[-1])
    label = Blank(str(default.label), "word", why)
    rows.append(["", "otherwise", label, "", *weights(default.tally, why), ""])
    header = ["rule", "IF", "THEN", "score", *model.classes_, "rows removed"]
    return Part("Covering", task, [grid(header, rows)])


def _new_case(model: CN4, table: Table) -> Part:
    how, unknowns = words.classifying(model)
    known = type(model.routine_) in routines.ROUTINES.values()
    why = model.explain(parts.new_case(table, with_unknown=known))
    if not unknowns:  # the routine fills in a value that cannot be worked out by hand
        cells = (r for top in why.reasons for _, r in top.walk() if r.kind == "unknown")
        unknowns = " ".join(dict.fromkeys(reason.text for reason in cells))
    return parts.classify(why, f"{how} {unknowns}")
