"""The arithmetic of the steps that belong to no search: treating unknowns, and pruning."""

from markupsafe import Markup

from learnkit.core.arithmetic import amount, fixed
from learnkit.rules import steps
from learnkit.rules.holes import Holes
from learnkit.rules.rule import Selector, complex_text
from learnkit.views.kit.markup import el, join
from learnkit.views.kit.pieces import data_table, note, table_row

Option = tuple[Selector, ...] | float  # what stays of a rule, or a demand on precision
LENGTH_HEADER = ["option", "errors", "bits of errors", "of selectors"]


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
        outcomes = list(dict.fromkeys(found))
        said = ", or ".join(outcomes[:2]) + (", or …" if outcomes[2:] else "")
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
    return join(
        el(
            "div.lk-star",
            data_table([*LENGTH_HEADER, "in all"], map(row, step.lengths), range(1, 5)),
        ),
        note(f"e errors among {n} examples take {formula} bits.", fixed_classes),
    )
