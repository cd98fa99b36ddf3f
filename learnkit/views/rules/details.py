"""What opens on request outside a search: the algorithm, and the arithmetic of a step."""

from textwrap import shorten

from markupsafe import Markup

from learnkit.core.arithmetic import TOLERANCE, amount, fixed
from learnkit.rules import CN4, steps
from learnkit.rules.holes import Holes
from learnkit.rules.rule import Selector, complex_text
from learnkit.views import data_table, el, join, note, pseudocode, table_row

Option = tuple[Selector, ...] | float  # what stays of a rule, or a demand on precision
LENGTH_HEADER = ["option", "errors", "bits of errors", "of selectors"]

# Each line of pseudocode stands after the kind of step that lights it.
ORDERED = """\
done    while examples are left:
search    star ← the empty complex
level     while the star is not empty: specialise it, score, and keep the best few
stop      if no complex beat the empty one, stop
rule      add the best as a rule; remove all that it covers"""
BY_CLASS = """\
class   for each class{}:
done      while examples of the class are left:
search      star ← the empty complex
level       while the star is not empty: specialise it, score, and keep the best few
stop        if {}, stop
rule        add the best as a rule; remove {}"""
UNORDERED = BY_CLASS.format(
    ", starting from all the examples",
    "no complex beat the empty one",
    "what it covers of the class",
)
PRUNED = BY_CLASS.format(
    " but the largest, rarest first",
    "no rule for the class saves bits",
    "all that it covers",
)
PRUNED += "\nprune   drop each rule or selector that costs bits"
PREPARE, DEFAULT = "prepare treat the unknown cells by the routine", "default add the default rule"


def algorithm(model: CN4, step: steps.RuleStep) -> Markup:
    """The lines that this learner follows, lit at that of a step."""
    loop = PRUNED if model.prune else ORDERED if model.ordered_ else UNORDERED
    lines = [PREPARE, *loop.splitlines(), DEFAULT]
    kind = "done" if step.kind == "stop" and step.left <= TOLERANCE else step.kind
    lit = [at for at, line in enumerate(lines) if line.startswith(kind)]
    return pseudocode([line[8:] for line in lines], lit)


def arithmetic(step: steps.RuleStep) -> Markup | None:
    """How a step comes about, if there is anything to work out."""
    if isinstance(step, steps.Prepared) and step.holes:
        return unknown_cells(step)
    return lengths(step) if isinstance(step, steps.Pruned) else None


def unknown_cells(step: steps.Prepared) -> Markup:
    """What the routine did with each attribute's unknown cells."""
    treatment = step.examples.treatment

    def row(holes: Holes) -> list[object]:
        found = (holes.outcome(h) or treatment.left_unknown for h in range(min(len(holes), 200)))
        said = shorten(", or ".join(dict.fromkeys(found)), 200)
        return [str(holes.attribute.name), len(holes), said]

    header = ["attribute", "unknown", f"routine {treatment.name}"]
    return data_table(header, map(row, step.holes.values()), [1])


def option_cells(step: steps.Pruned, option: Option) -> list[str]:
    """One of the lists that pruning chooses among, under `LENGTH_HEADER`."""
    if isinstance(step, steps.RuleCut) and isinstance(option, tuple):
        gone = [s for s in step.rule.selectors if s not in option]
        name = f"drop {complex_text(gone)}" if gone else "keep it as it is"
    else:
        name = f"grown with demand {option:.0%}"
    errors, bits, price = step.lengths[option]
    name = "drop the whole rule" if option == () else name
    return [name, amount(errors), fixed(bits, 1), fixed(price, 1)]


def lengths(step: steps.Pruned) -> Markup:
    """The description length of the whole list under each option, and how errors become bits."""

    def row(option: Option) -> Markup:
        cells = [*option_cells(step, option), el("b", fixed(step.lengths[option].bits, 1))]
        return table_row(cells, range(1, 5), cls=option == step.chosen and "lk-lit")

    n, others = amount(step.examples.class_counts.sum()), len(step.examples.classes) - 1
    formula = f"e × log2({n}/e) + ({n} − e) × log2({n}/({n} − e))"
    if others > 1:
        formula += f" + e × log2({others})"
    fixed_classes = isinstance(step, steps.RuleCut) and " Here every rule keeps its class."
    table = data_table([*LENGTH_HEADER, "in all"], map(row, step.lengths), range(1, 5))
    return join(table, note(f"e errors among {n} examples take {formula} bits.", fixed_classes))
