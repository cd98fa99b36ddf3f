"""The worksheet of CN4: the unknown cells, one search in full, the rule list and a new case."""

from collections.abc import Iterator

import numpy as np

from learnkit.core.arithmetic import amount
from learnkit.core.table import Table
from learnkit.core.tracing import Trace
from learnkit.course.homework.sheets import parts
from learnkit.course.homework.sheets import rules_in_words as words
from learnkit.course.homework.sheets.paper import NONE, Blank, Part
from learnkit.course.homework.sheets.parts import (
    ask,
    grid,
    numbered,
    rows_of,
    score,
    steps_of,
    weights,
)
from learnkit.rules import CN4
from learnkit.rules.holes import Holes
from learnkit.rules.rule import complex_text
from learnkit.rules.steps import BeamLevel, Prepared, RuleAdded, SearchStarted

MOST_SELECTORS = 16  # with more, the sheet asks only for those that the trace recorded


def rule_parts(trace: Trace) -> Iterator[Part]:
    """The tasks, in the order in which CN4 meets them."""
    searches: list[list[BeamLevel]] = []
    for step in trace:
        if isinstance(step, SearchStarted):
            searches.append([])
        elif isinstance(step, BeamLevel):
            searches[-1].append(step)
    [prepared], start = steps_of(Prepared, trace), steps_of(SearchStarted, trace)[0]
    if prepared.holes:
        yield _unknown_cells(trace, prepared)
    yield _first_level(trace.model, start, searches[0][0])
    yield _search(trace.model, searches[0])
    yield _rule_list(trace, [levels for levels in searches if levels[-1].best.path])
    yield _new_case(trace.model, trace.table)


def _unknown_cells(trace: Trace, prepared: Prepared) -> Part:
    """The question follows from what the routine did, and is asked only if it says how."""
    routine, examples = prepared.routine, prepared.examples
    task = routine.describe(trace.model.class_sensitive)
    if routine.in_learning and all(holes.dropped for holes in prepared.holes.values()):
        kept = rows_of(examples.shares(), str(prepared))
        return Part("Unknown cells", task, [ask(("The rows that are left", kept))])

    def question(holes: Holes, hole: int, row: int) -> tuple[str, Blank | str]:
        known, values = holes.frequencies, list(map(parts.written, holes.frequencies.values))
        counts = zip(values, known.by_class[trace.table.y[row]], known.overall, strict=True)
        working = "; ".join(f"{v}: {amount(F)} in its class of {amount(N)}" for v, F, N in counts)
        # Nobody can repeat a draw, and a number that is filled in would take too long.
        if not routine.in_learning or (holes.filling is not None and holes.attribute.numeric):
            return "what the routine does", holes.outcome(hole) or examples.treatment.left_unknown
        if holes.spread:
            pieces = parts.shares_text(holes.spread[0][holes.spread[1][hole]], values)
            return "its pieces, as x (0.25), y (0.75)", Blank(pieces, "shares", working)
        if holes.filling is not None:
            value = holes.attribute.text(holes.filling[hole])
            return "the value filled in", Blank(value, "word", working)
        on_it = [s for s in examples.language.selectors if s.attribute == holes.attribute.name]
        met = [str(s) for s in on_it if examples.shares([s])[row]]
        if routine.tests_unknown:
            return "its selectors that the row satisfies", Blank(" and ".join(met), "complex", task)
        return "how many of its selectors the row satisfies", Blank(str(len(met)), "number", task)

    lines, headings = [], set()
    for holes in prepared.holes.values():
        for hole, row in enumerate(holes.rows.tolist()):
            heading, cell = question(holes, hole, row)
            headings.add(heading)
            lines.append([row + 1, holes.attribute.name, cell])
    return Part("Unknown cells", task, [grid(["row", "attribute", min(headings)], lines)])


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
        f"{evaluation.formula} A complex that covers nothing has no score."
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
    model, default = trace.model, trace.model.default_rule_

    def row(step: RuleAdded, levels: list[BeamLevel]) -> list[Blank]:
        left = parts.shares_text(step.before.shares())
        found = "\n".join([f"The search runs on rows {left}.", *map(str, levels)])
        return [
            Blank(complex_text(step.rule.selectors), "complex", found),
            Blank(str(step.rule.label), "word", found),
            score(step.score, levels[-1].best.arithmetic),
            *weights(step.rule.tally, str(step.rule)),
            rows_of(step.shares, str(step)),
        ]

    task = (
        f"{words.covering(model)}\nGive the score that the search found. Write the rows removed "
        "as 1, 4, 7 (0.25), with the share in brackets where only a part of a row is removed."
    )
    kinds = ["complex", "word", *["number"] * (1 + len(model.classes_)), "shares"]
    rows = numbered(
        list(map(row, steps_of(RuleAdded, trace), searches)), len(trace.table) - 2, kinds
    )
    why = str(trace[-1])
    label = Blank(str(default.label), "word", why)
    rows.append(["", "otherwise", label, "", *weights(default.tally, why), ""])
    header = ["rule", "IF", "THEN", "score", *model.classes_, "rows removed"]
    return Part("Covering", task, [grid(header, rows)])


def _new_case(model: CN4, table: Table) -> Part:
    """It has an unknown if the routine says what that does, or fills in a value to be given."""
    why = model.explain(parts.new_case(table))
    reasons = (reason.text for top in why.reasons for _, reason in top.walk())
    filled = next((text for text in reasons if " fills in " in text), "")
    if not model.routine_.in_classifying:
        why = why if filled else model.explain(parts.new_case(table, with_unknown=False))
    elif table.attributes[parts.hidden_column(table)].values:
        filled = ""  # a symbol is easily found by hand
    return parts.classify(why, f"{words.classifying(model)} {filled}")
