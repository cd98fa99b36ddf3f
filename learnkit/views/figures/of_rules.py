"""The figures of rules."""

from copy import copy

from sklearn.utils.validation import check_is_fitted

from learnkit.core.arithmetic import plural
from learnkit.rules import RuleModel
from learnkit.views.figures.plain_svg import Figure, parse
from learnkit.views.figures.subjects import class_chips, figure, main_drawing, meanings
from learnkit.views.rules.covering_board import Covering
from learnkit.views.rules.rule_tables import rule_table
from learnkit.views.rules.scatter import MOST_NUMBERS, Scatter


@figure.register
def _rules(model: RuleModel) -> Figure:
    check_is_fitted(model)
    title = f"{plural(len(model.rules_), 'rule')} for {model.target_}"
    order = "The first rule that fires decides" if model.ordered_ else "All rules that fire vote"
    about = f"Routine {model.treatment_.name}. {order}."
    return Figure(title, about, parse(rule_table(model)), class_chips(model.classes_))


@figure.register
def _covering(board: Covering, at: int) -> Figure:
    if not board.scatter:
        raise ValueError(
            "Rules are drawn as boxes on two numeric attributes. Name them with axes=, or save "
            "the list of rules: lk.save_figure(trace.model, ...)."
        )
    board = copy(board)  # with a plot that fills a slide
    board.scatter = Scatter(board.pool, board.plotted, 620, 400)
    plot = main_drawing(board.frame(at))._replace(title="Rules as boxes")
    rules = [catch.rule for catch in board.standings[at].catches if catch.rule.selectors]
    key = meanings({"lk-shadow": "A faded point has been covered."}, plot.body)
    key += meanings(
        {"lk-current": "The bold box is the step's complex, and rings its points."}, plot.body
    )
    if len(board.table.attributes) > 2:
        key.append("A dashed box also tests other attributes.")
    listed = [f"{n}. {rule.text}" for n, rule in enumerate(rules, 1) if len(rules) <= MOST_NUMBERS]
    notes = [" ".join(key), *listed]
    return plot._replace(legend=class_chips(board.table.classes), notes=notes)
