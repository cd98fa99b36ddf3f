"""The worksheet of CN4: the unknown cells, one search in full, the rule list and a new case.

A student needs nothing but the sheet. The routine and the score give their own words.
"""

from collections.abc import Iterator

from learnkit.core.arithmetic import amount, fixed
from learnkit.core.tracing import Trace
from learnkit.course.homework.sheets import parts
from learnkit.course.homework.sheets.paper import Blank, Part
from learnkit.rules import CN4
from learnkit.rules.evaluation import critical_value
from learnkit.rules.holes import Holes
from learnkit.rules.rule import complex_text
from learnkit.rules.steps import BeamLevel, Prepared, RuleAdded

MOST_SELECTORS = 16  # with more, the sheet asks only for those that the trace recorded


def rule_parts(trace: Trace) -> Iterator[Part]:
    """The tasks, in the order in which CN4 meets them."""
    searches: list[list[BeamLevel]] = []
    for level in parts.steps_of(BeamLevel, trace):
        if level.level == 1:
            searches.append([])
        searches[-1].append(level)
    [prepared] = parts.steps_of(Prepared, trace)
    if prepared.holes:
        yield _unknown_cells(trace.model, prepared)
    yield _first_level(trace.model, searches[0][0])
    yield _search(trace.model, searches[0])
    yield _rule_list(trace, [levels for levels in searches if levels[-1].best.path])
    yield _new_case(trace)


def _unknown_cells(model: CN4, prepared: Prepared) -> Part:
    """The question follows from what the routine did, and is asked only if it says how."""
    routine, examples = prepared.routine, prepared.examples
    task = routine.describe(model.class_sensitive)
    if routine.in_learning and all(holes.dropped for holes in prepared.holes.values()):
        kept = parts.shares(examples.shares(), str(prepared))
        return Part("Unknown cells", task, [parts.ask({"The rows that are left": kept})])

    def question(holes: Holes, hole: int) -> tuple[str, Blank | str]:
        F = holes.frequencies
        counts = zip(F.values, F.by_class[holes.classes[hole]], F.overall, strict=True)
        working = "; ".join(f"{v}: {amount(n)} in its class of {amount(N)}" for v, n, N in counts)
        # Nobody can repeat a draw, and a number that is filled in would take too long.
        if not routine.in_learning or (holes.filling is not None and holes.attribute.numeric):
            return "what the routine does", holes.outcome(hole) or examples.treatment.left_unknown
        if holes.spread:
            spreads, spread_of = holes.spread
            return "its pieces", parts.shares(spreads[spread_of[hole]], working, F.values)
        if holes.filling is not None:
            value = holes.attribute.text(holes.filling[hole])
            return "the value filled in", Blank(value, "word", working)
        on_it = [s for s in examples.language.selectors if s.attribute == holes.attribute.name]
        met = [str(s) for s in on_it if examples.shares([s])[holes.rows[hole]]]
        if routine.tests_unknown:
            return "its selectors that the row satisfies", Blank(" and ".join(met), "complex", task)
        return "how many of its selectors the row satisfies", Blank(str(len(met)), "number", task)

    lines, headings = [], set()
    for holes in prepared.holes.values():
        for hole, row in enumerate(holes.rows):
            heading, cell = question(holes, hole)
            headings.add(heading)
            lines.append([row + 1, holes.attribute.name, cell])
    return Part("Unknown cells", task, [parts.grid(["row", "attribute", min(headings)], lines)])


def _first_level(model: CN4, level: BeamLevel) -> Part:
    examples, target, evaluation = level.examples, level.target, level.best.search.evaluation
    task, selectors = language(model), examples.language.selectors
    bounds = [str(s) for s in selectors if s.operator == "<="]
    if bounds and model.max_thresholds and model.max_thresholds < len(examples.whole) - 1:
        task += f" Of the thresholds, use only these: {'; '.join(bounds)}."
    complexes = [(selector,) for selector in selectors]
    if len(complexes) > MOST_SELECTORS:
        task += " The table lists only the best selectors."
        complexes = [path for path in complexes if any(c.path == path for c in level.candidates)]
    if target is None:
        task += "\nA complex's class is the most common one that it covers."
    else:
        task += f"\nThe first rule is for class {model.classes_[target]}."
    task += (
        f" Count the examples of each class that each complex covers. {evaluation.formula} "
        "A complex that covers nothing has no score."
    )
    rows = []
    for path in [(), *complexes]:
        counts = examples.counts(examples.cover(path))
        working = f"It covers these rows: {parts.shares(examples.shares(path)).answer}. "
        if counts.any():
            working += evaluation.working(counts, counts.argmax() if target is None else target)
        score = parts.number(evaluation.of(counts, target), working)
        name = complex_text(path) if path else "the empty complex"
        rows.append([name, *parts.weights(counts, working), score])
    header = ["complex", *model.classes_, "score"]
    return Part("The first selector", task, [parts.grid(header, rows)])


def _search(model: CN4, levels: list[BeamLevel]) -> Part:
    rows = []
    for level in levels:
        working = "\n".join(f"{c}: {c.arithmetic}. {level.verdict(c)}" for c in level.candidates)
        best = Blank(str(level.best) if level.best.path else parts.NONE, "complex", working)
        star = Blank("; ".join(map(str, level.star)) or parts.NONE, "star", working)
        rows.append([best, parts.number(level.best.score, working), star])
    header = ["level", "best complex so far", "score", "the next star"]
    lines = min(len(model.attributes_) + 1, model.max_length or parts.MOST_LINES)
    grid = parts.numbered(header, rows, lines, ["complex", "number", "star"])
    task = f"{searching(model)} Write the empty complex as –, and ; between complexes."
    return Part("The first rule", task, [grid])


def _rule_list(trace: Trace, searches: list[list[BeamLevel]]) -> Part:
    model, rows = trace.model, []
    for step, levels in zip(parts.steps_of(RuleAdded, trace), searches, strict=True):
        left = parts.shares(step.before.shares()).answer
        found = "\n".join([f"The search runs on rows {left}.", *map(str, levels)])
        row = [
            Blank(complex_text(step.rule.selectors), "complex", found),
            Blank(str(step.rule.label), "word", found),
            parts.number(step.score, levels[-1].best.arithmetic),
            *parts.weights(step.rule.tally, str(step.rule)),
            parts.shares(step.shares, str(step)),
        ]
        rows.append(row)
    header = ["rule", "IF", "THEN", "score", *model.classes_, "rows removed"]
    kinds = ["complex", "word", *["number"] * (1 + len(model.classes_)), "shares"]
    grid = parts.numbered(header, rows, len(trace.table) - 2, kinds)
    default, why = model.default_rule_, str(trace[-1])
    label = Blank(str(default.label), "word", why)
    grid.rows.append(["", "otherwise", label, "", *parts.weights(default.tally, why), ""])
    task = f"{covering(model)} Give the score that the search found, and each row's removed share."
    return Part("Covering", task, [grid])


def _new_case(trace: Trace) -> Part:
    """It has an unknown if the routine says what that does, or fills in a value to be given."""
    model, table = trace.model, trace.table
    why = model.explain(parts.new_case(table))
    reasons = (reason.text for top in why.reasons for _, reason in top.walk())
    filled = next((text for text in reasons if " fills in " in text), "")
    if not model.routine_.in_classifying:
        why = why if filled else model.explain(parts.new_case(table, with_unknown=False))
    elif table.attributes[parts.hidden_column(table)].values:
        filled = ""  # a symbol is easily found by hand
    return parts.classify(why, f"{classifying(model)} {filled}")


def language(model: CN4) -> str:
    """Which selectors there are."""
    forms = "a = v and a != v" if model.negation else "a = v"
    text = f"A symbolic attribute a has the selectors {forms} for each value v."
    if numeric := any(attribute.numeric for attribute in model.attributes_):
        text += (
            " A number has a <= t and a > t for each of the midpoints t between its neighbouring "
            "known values in the whole table."
        )
    if model.routine_.tests_unknown:
        text += " An attribute with an unknown also has “a is unknown”"
        text += ", and a number also “a is known”." if numeric else "."
    return (
        text + " Selectors are ordered by column, then by value or threshold, then as named here."
    )


def searching(model: CN4) -> str:
    """The beam search."""
    top = "The top one"
    if model.significance:
        like = "the examples left" if model.ordered_ else "all the examples"
        top = (
            "One is significant if G = 2 Σ f ln(f / e) is above "
            f"{fixed(critical_value(model.significance, len(model.classes_)))}, where f are its "
            f"class counts and e the same total spread like {like}. The top significant one"
        )
    whose = "any one class" if model.ordered_ else "its class"
    end = f", or after level {model.max_length}" if model.max_length else ""
    return (
        "At first, the best complex and the whole star are the empty complex. At each level, add "
        "each selector to each complex of the star, its parent. Drop a candidate if it covers as "
        "much as its parent, if no known value can satisfy all its selectors on one attribute "
        f"(“is unknown” apart), or if it covers a weight below {amount(model.min_cover)} of its "
        "class. Leave out a selector that a later one implies.\n"
        "Rank the candidates by higher score, then larger cover, then the earlier new selector, "
        "then the parent that ranked higher. Of candidates that say the same, keep the first. "
        f"{top} becomes the best complex only if its score is higher. The next star is the top "
        f"{model.star_size}, without any that would not score higher than the best complex even if "
        f"it kept only the examples of {whose}. The search ends when the star is empty{end}."
    )


def covering(model: CN4) -> str:
    """The covering loop, and how its rules are counted."""
    loop = (
        "The best complex becomes a rule. Remove {} that it covers, and search again, "
        "until none of those is left or no complex beats the empty one."
    )
    if model.ordered_:
        return (
            f"{loop.format('the examples')} Count each rule on the examples that reach it. The "
            "default rule counts those left over (all, if none is left), and gives their majority."
        )
    return (
        "Take the classes in order, each starting from all the examples. "
        f"{loop.format('the examples of its class')} Count each rule on all the examples. "
        "So does the default rule, which gives the majority."
    )


def classifying(model: CN4) -> str:
    """How the rules decide."""
    how = "Add up the counts of the rules that fire; if none does, take the default's."
    if model.ordered_:
        how = "The first rule that fires adds its counts, as shares of 1."
    return f"{how} The highest share of this vote wins.\n{model.routine_.in_classifying}"
