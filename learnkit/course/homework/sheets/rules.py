"""The worksheet of CN4: the unknown cells, one search in full, the rule list and a new case.

A student needs nothing but the sheet. The routine and the score give their own words.
"""

from collections.abc import Iterator
from itertools import pairwise

from learnkit.core.table import counts_text
from learnkit.core.tracing import Trace
from learnkit.course.homework.sheets.paper import Blank, Part
from learnkit.course.homework.sheets.parts import (
    NONE,
    ask,
    classify,
    hidden_column,
    new_case,
    number,
    numbered,
    shares,
    steps_of,
    tabulate,
    weights,
    word,
)
from learnkit.rules import CN4
from learnkit.rules.evaluation import critical_value
from learnkit.rules.rule import complex_text
from learnkit.rules.steps import BeamLevel, Prepared, RuleAdded

MOST_SELECTORS = 16  # with more, the sheet asks only for those that the trace recorded


def rule_parts(trace: Trace) -> Iterator[Part]:
    """The tasks, in the order in which CN4 meets them."""
    model, [prepared] = trace.model, steps_of(Prepared, trace)
    levels = steps_of(BeamLevel, trace)
    if prepared.holes:
        yield _unknown_cells(prepared, prepared.routine.describe(model.class_sensitive))
    yield _first_level(model, levels[0])
    yield _search(model, [level for n, level in enumerate(levels, 1) if level.level == n])
    yield _rule_list(trace)
    yield _new_case(trace)


def _unknown_cells(prepared: Prepared, task: str) -> Part:
    """The question follows from what the routine did, and is asked only if it says how."""
    routine, examples, lines = prepared.routine, prepared.examples, []
    for holes in prepared.holes.values():
        if holes.dropped and routine.in_learning:
            return ask("Unknown cells", task, {"The rows that are left": shares(examples.shares())})
        attribute, F = holes.attribute, holes.frequencies
        on_it = [s for s in examples.language.selectors if s.attribute == attribute.name]
        for hole, row in enumerate(holes.rows):
            own = counts_text(F.by_class[holes.classes[hole]], F.values)
            why = f"Its class has {own}. All the examples have {counts_text(F.overall, F.values)}."
            met = [str(s) for s in on_it if examples.shares([s])[row]]
            heading = "what it becomes"
            # Nobody can repeat a draw, and a number that is filled in would take too long.
            if not routine.in_learning or (holes.filling is not None and attribute.numeric):
                cell: Blank | str = holes.outcome(hole) or examples.treatment.left_unknown
            elif holes.spread:
                spreads, spread_of = holes.spread
                heading, cell = "its pieces", shares(spreads[spread_of[hole]], why, F.values)
            elif holes.filling is not None:
                cell = word(attribute.text(holes.filling[hole]), why)
            elif routine.tests_unknown:
                heading, cell = "selectors it satisfies", Blank(" and ".join(met), "complex")
            else:
                heading, [cell] = "how many selectors it satisfies", weights([len(met)])
            lines.append([row + 1, attribute.name, cell])
    return tabulate("Unknown cells", task, ["row", "attribute", heading], lines)


def _first_level(model: CN4, level: BeamLevel) -> Part:
    examples, target, evaluation = level.examples, level.target, level.best.search.evaluation
    task, selectors = language(model), examples.language.selectors
    bounds = [str(s) for s in selectors if s.operator == "<="]
    if bounds and model.max_thresholds and model.max_thresholds < len(examples.whole) - 1:
        task += f" Of the thresholds, use only these: {'; '.join(bounds)}."
    paths = [(s,) for s in selectors]
    if len(paths) > MOST_SELECTORS:
        task += " The table lists only the best selectors."
        paths = [path for path in paths if path in (c.path for c in level.candidates)]
    if target is None:
        task += "\nA complex's class is the most common one that it covers."
    else:
        task += f"\nThe first rule is for class {model.classes_[target]}."
    task += f" {evaluation.formula} A complex that covers nothing has no score."
    rows = []
    for path in [(), *paths]:
        counts = examples.counts(examples.cover(path))
        why = f"It covers these rows: {shares(examples.shares(path)).answer}. "
        if counts.any():
            why += evaluation.working(counts, int(counts.argmax() if target is None else target))
        name = complex_text(path) if path else "the empty complex"
        rows.append([name, *weights(counts, why), number(evaluation.of(counts, target), why)])
    return tabulate("The first selector", task, ["complex", *model.classes_, "score"], rows)


def _search(model: CN4, levels: list[BeamLevel]) -> Part:
    rows = []
    for level in levels:
        why = "\n".join(f"{c}: {c.arithmetic}. {level.verdict(c)}" for c in level.candidates)
        best = Blank(str(level.best) if level.best.path else NONE, "complex", why)
        star = Blank("; ".join(map(str, level.star)) or NONE, "star", why)
        rows.append([best, number(level.best.score, why), star])
    lines = numbered(rows, len(model.attributes_) + 1, ["complex", "number", "star"])
    task = f"{searching(model)} Write the empty complex as –, and ; between complexes."
    header = ["level", "best complex so far", "score", "the next star"]
    return tabulate("The first rule", task, header, lines)


def _rule_list(trace: Trace) -> Part:
    model, rows = trace.model, []
    for before, step in pairwise(trace):
        if isinstance(step, RuleAdded) and isinstance(before, BeamLevel):
            rule, left = step.rule, shares(step.before.shares()).answer
            why = f"On rows {left}, the search finds {before.best}: {before.best.arithmetic}."
            row = [
                Blank(complex_text(rule.selectors), "complex", why),
                word(rule.label, why),
                number(step.score, why),
                *weights(rule.tally, str(rule)),
                shares(step.shares, str(step)),
            ]
            rows.append(row)
    kinds = ["complex", "word", "number", *["number"] * len(model.classes_), "shares"]
    lines, default = numbered(rows, len(trace.table) - 2, kinds), model.default_rule_
    lines.append(["", "otherwise", word(default.label), "", *weights(default.tally), ""])
    task = f"{covering(model)} Give the score that the search found, and each row's removed share."
    header = ["rule", "IF", "THEN", "score", *model.classes_, "rows removed"]
    return tabulate("Covering", task, header, lines)


def _new_case(trace: Trace) -> Part:
    """It has an unknown if the routine says what that does, or fills in a value to be given."""
    model, table = trace.model, trace.table
    why = model.explain(new_case(table))
    reasons = (reason.text for top in why.reasons for _, reason in top.walk())
    filled = next((text for text in reasons if " fills in " in text), "")
    if not model.routine_.in_classifying:
        why = why if filled else model.explain(new_case(table, with_unknown=False))
    elif table.attributes[hidden_column(table)].values:
        filled = ""  # a symbol is easily found by hand
    return classify(why, f"{classifying(model)} {filled}")


def language(model: CN4) -> str:
    """Which selectors there are."""
    forms = "a = v and a != v" if model.negation else "a = v"
    text = f"A symbolic attribute a has the selectors {forms} for each value v."
    if numeric := any(attribute.numeric for attribute in model.attributes_):
        text += (
            " A number has a <= t and a > t for each midpoint t between its neighbouring known "
            "values in the whole table."
        )
    if model.routine_.tests_unknown:
        text += " An attribute with an unknown also has “a is unknown”"
        text += ", and a number also “a is known”." if numeric else "."
    return text + " Their order is by column, then by value or threshold, then as named here."


def searching(model: CN4) -> str:
    """The beam search."""
    top = "The top one"
    if model.significance:
        like = "the examples left" if model.ordered_ else "all the examples"
        top = (
            "One is significant if G = 2 Σ f ln(f / e) is above "
            f"{critical_value(model.significance, len(model.classes_)):.3f}, where f are its "
            f"class counts and e the same total spread like {like}. The top significant one"
        )
    whose = "any one class" if model.ordered_ else "its class"
    end = f", or after level {model.max_length}" if model.max_length else ""
    return (
        "At first, the best complex and the star are the empty complex. At each level, add "
        "each selector to each complex of the star, its parent. Drop a candidate if it covers as "
        "much as its parent, if no known value can satisfy all its selectors on one attribute "
        f"(“is unknown” apart), or if it covers a weight below {model.min_cover:g} of its "
        "class. Leave out a selector that a later one implies.\n"
        "Rank the candidates by higher score, then larger cover, then the earlier new selector, "
        "then the parent that ranked higher. Of candidates that say the same, keep the first. "
        f"{top} becomes the best complex only if its score is higher.\nThe next star is the top "
        f"{model.star_size}, without any that would not score higher than the best complex even if "
        f"it kept only the examples of {whose}. The search ends when the star is empty{end}."
    )


def covering(model: CN4) -> str:
    """The covering loop, and how its rules are counted."""
    loop = (
        "The best complex becomes a rule. Remove the examples {}that it covers, and search again, "
        "until none of those is left or no complex beats the empty one. Count each rule on"
    )
    if model.ordered_:
        return (
            f"{loop.format('')} the examples that reach it. The default rule counts those left "
            "over (all, if none is left), and gives their majority."
        )
    return (
        "Take the classes in order, each starting from all the examples. "
        f"{loop.format('of its class ')} all the examples, also the default rule, which gives the "
        "majority."
    )


def classifying(model: CN4) -> str:
    """How the rules decide."""
    how = "Add up the counts of the rules that fire; if none does, take the default's."
    if model.ordered_:
        how = "The first rule that fires adds its counts, as shares of 1."
    return f"{how} The highest share of this vote wins.\n{model.routine_.in_classifying}"
