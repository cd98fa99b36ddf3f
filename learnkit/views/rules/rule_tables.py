"""Rules, and the fitted model that holds them."""

from collections.abc import Iterable, Sequence
from typing import Any

from markupsafe import Markup
from sklearn.utils.validation import check_is_fitted

from learnkit.core.arithmetic import TOLERANCE, Floats, amount, first_max, fixed, plural
from learnkit.rules import RuleModel
from learnkit.rules.rule import Rule, Selector, conditions
from learnkit.views import (
    badge,
    chip,
    class_counts,
    count_bar,
    data_table,
    el,
    heading,
    join,
    muted,
    note,
    stack,
    view,
)

MOST_RULES = 150
AND = join(" ", muted("and"), " ")


def keyword(word: str) -> Markup:
    return el("span.lk-keyword.lk-muted", word)


def complex_html(selectors: Sequence[Selector], newest: Selector | None = None) -> Markup:
    """A conjunction of selectors, with the newest in bold."""
    older = conditions([s for s in selectors if s != newest])
    parts = [el("span.lk-whole" if t in older else "b.lk-whole", t) for t in conditions(selectors)]
    return join(parts, between=AND) or muted("the empty complex")


def rule_html(rule: Rule, classes: Any = None) -> Markup:
    """A rule on one line, in the colour that its class has among `classes`."""
    classes = rule.treatment.classes if classes is None else classes
    label = chip(classes.tolist().index(rule.label), classes)
    if not rule.selectors:
        return join(keyword("OTHERWISE"), " ", label)
    then = el("span.lk-whole", keyword("THEN"), " ", label)
    return join(keyword("IF"), complex_html(rule.selectors), then, between=" ")


def cover(counts: Floats, target: int, classes: Any, full: float) -> Markup:
    """What a complex covers, over a bar that a weight of `full` would fill."""
    text = el("span.lk-chip", f"{amount(counts[target])} of {amount(counts.sum())}")
    text = class_counts(counts, classes) if len(classes) <= 3 else text
    return el("div.lk-cover", text, count_bar(counts, classes, full, width=84))


def outweighed(rule: Rule, voting: bool, classes: Any = None) -> Markup | None:
    """The mark of a rule whose counts favour another class, and what follows from that."""
    if not rule.outweighed:
        return None
    classes = rule.treatment.classes if classes is None else classes
    other = chip(classes.tolist().index(rule.treatment.classes[first_max(rule.tally)]), classes)
    so = "so it votes more for that class" if voting else "but it decides as written"
    return el("div.lk-caveat", badge(["its counts favour ", other], "bad"), " ", muted(so))


def rule_cells(number: int | None, rule: Rule, full: float, voting: bool = False) -> list[Any]:
    """A rule's number, text and counts. `voting` says that it is one of unordered rules."""
    counts = cover(rule.tally, rule.target, rule.treatment.classes, full)
    caveat = outweighed(rule, voting and bool(rule.selectors))
    return [muted(number), join(rule_html(rule), caveat), counts]


def widest(rules: Iterable[Rule]) -> float:
    """The largest cover among rules."""
    return max((float(rule.tally.sum()) for rule in rules), default=0.0)


def rule_table(model: RuleModel, scores: bool = True) -> Markup:
    """The rules of a model and its default rule."""
    full, voting = widest(model.rules_), not model.ordered_
    rows = (
        [*rule_cells(number, rule, full, voting), fixed(rule.score) if scores and number else ""]
        for number, rule in [*enumerate(model.rules_[:MOST_RULES], 1), (None, model.default_rule_)]
    )
    header = ["no.", "rule", "covers", "score"] if scores else None
    more = len(model.rules_) > MOST_RULES and note(
        f"The first {MOST_RULES} rules are shown. print() and to_frame() give them all."
    )
    return join(el("div.lk-ruled.lk-rules", data_table(header, rows, [0, 3])), more)


@view.register
def rules_view(model: RuleModel, pick: str = "") -> Markup:
    """A fitted rule learner."""
    check_is_fitted(model)
    order = "the first that fires decides" if model.ordered_ else "all that fire vote"
    about = f"routine {type(model.routine_).__name__} · {order}"
    if model.dropped_weight_ > TOLERANCE:
        about += f" · weight {amount(model.dropped_weight_)} dropped"
    title = f"{type(model).__name__}: {plural(len(model.rules_), 'rule')} for {model.target_}"
    return stack(heading(title, about), el("div.lk-scroll.lk-long", rule_table(model)))


@view.register
def _rule(rule: Rule, pick: str = "") -> Markup:
    counts = cover(rule.tally, rule.target, rule.treatment.classes, 0)
    return el("div.lk-rules", data_table(None, [["", rule_html(rule), counts]]))
