"""The beam search: its candidates as a tree and as a table, and why each won or lost."""

from collections.abc import Sequence
from typing import NamedTuple

from markupsafe import Markup

from learnkit.core.arithmetic import TOLERANCE, amount, fixed, proportions
from learnkit.core.table import counts_text
from learnkit.rules.pruning import Savings
from learnkit.rules.rule import Selector
from learnkit.rules.steps import BeamLevel, Candidate, RuleAdded, RuleStep, SearchStarted
from learnkit.views import chip, data_table, el, join, muted, table_row
from learnkit.views.rules.rule_tables import complex_html, cover

Path = tuple[Selector, ...]
FATES = {"star": "stays", "hopeless": "no hope", "outranked": "outranked", "": ""}
KEY = join(
    "Only the best tries are shown. ",
    [el("b", "stays"), ": may still beat the best. "],
    [el("b", "no hope"), ": cannot, even if it lost its errors."],
)


class Offer(NamedTuple):
    """A candidate that can be clicked, with what became of it in a word and in a sentence."""

    click: str
    candidate: Candidate
    best: bool
    fate: str
    verdict: str


def offers(steps: Sequence[RuleStep], at: int) -> list[Offer]:
    """The candidates of a step. For a new rule, they are the best complexes that led to it."""
    step, found = steps[at], []
    if isinstance(step, SearchStarted):
        found = [(step.best, "stays", "A rule must score higher than covering everything does.")]
    elif isinstance(step, BeamLevel):
        found = [(c, FATES[c.fate], step.verdict(c)) for c in step.candidates]
        if not step.improved:
            found.append((step.best, "", "It is still the best complex."))
    elif isinstance(step, RuleAdded):
        while isinstance(level := steps[at := at - 1], BeamLevel):
            if level.improved:
                verdict = "A later level beat it." if found else "No later level beat it."
                found.insert(0, (level.best, f"level {level.level}", verdict))
    best = getattr(step, "best", found and found[-1][0])
    return [Offer(f"candidate:{n}", c, c is best, *said) for n, (c, *said) in enumerate(found)]


def candidate_name(c: Candidate) -> Markup:
    """Its complex with the newest selector in bold, and its class."""
    text = complex_html(c.selectors, c.path[-1] if c.path else None)
    return join(text, " ", el("span.lk-whole", muted("→ "), chip(c.target, c.examples.classes)))


def beam(offered: Sequence[Offer], chosen: Offer) -> Markup:
    """The leaders as a tree, in which a child has one more selector. Other branches are cut."""
    shown = {o.candidate.path: o for o in offered if o.best or o.fate != "outranked"}

    def branch(path: Path, start: int) -> Markup:
        depth = len(path)
        children = list({p[: depth + 1]: 0 for p in shown if p[:depth] == path and p != path})
        if len(children) == 1 and not {(), *shown} & {path, *children}:
            return branch(children[0], start)  # a chain of old selectors is one node
        words = str(path[-1]) if path else "all"
        if depth > start + 1:
            words = f"+{depth - start} selectors"
        node = el("span.lk-bud", words)
        if offer := shown.get(path):
            name = el("s", words) if offer.fate == "no hope" and not offer.best else words
            look = "lk-leader" if offer.best else "lk-stays" if offer.fate == "stays" else ""
            node = el(
                "span.lk-bud",
                name,
                muted(f" {fixed(offer.candidate.score)} {'best' if offer.best else offer.fate}"),
                look == "lk-stays" and muted(f", could reach {fixed(offer.candidate.potential)}"),
                cls=f"{look} lk-lit" if offer is chosen else look,
                data_click=offer.click,
            )
        below = children and el("div.lk-twigs", (branch(child, depth) for child in children))
        return el("div.lk-twig", node, below, data_key=str(path))

    return branch((), 0)


def candidate_table(offered: Sequence[Offer], chosen: Offer) -> Markup:
    """A clickable row for each candidate: its complex, counts, score and fate."""
    full = max(offer.candidate.cover for offer in offered)

    def row(offer: Offer) -> Markup:
        c = offer.candidate
        counts = cover(c.counts, c.target, c.examples.classes, full)
        cells = [candidate_name(c), counts, fixed(c.score), [offer.best and "best ", offer.fate]]
        return table_row(cells, [2], data_click=offer.click, cls=offer is chosen and "lk-picked")

    return data_table(["complex", "covers", "score", "fate"], map(row, offered), [2])


def working(offer: Offer) -> Markup:
    """A candidate's arithmetic, why it won or lost, and where the numbers come from."""
    c = offer.candidate
    classes, evaluation = c.examples.classes, c.search.evaluation
    sources = [f"It covers {counts_text(c.counts, classes)}."]
    if isinstance(evaluation, Savings):
        sources.append(_bits(c, evaluation))
    if (critical := c.search.critical) is not None:
        by_chance = counts_text(c.cover * proportions(c.population), classes)
        sources.append(
            f"G = {fixed(c.G, 2)} against {fixed(critical, 2)}; chance gives {by_chance}."
        )
    arithmetic = el(
        "div", complex_html(c.selectors), ": ", muted(evaluation.name), " ", el("b", c.arithmetic)
    )
    return el("div.lk-working", arithmetic, offer.verdict, " ", muted(" ".join(sources)))


def _bits(c: Candidate, savings: Savings) -> str:
    """Where a pruned search gets the number to beat, the bits saved and the price."""
    share, expected = savings.prior[c.target], savings.expected(c.cover, c.target)
    demanded = f"({share:.4f} + {savings.demand} × {1 - share:.4f})"
    text = f"To beat: {amount(c.cover)} × {demanded if savings.demand else f'{share:.4f}'}."
    if c.hits > expected + TOLERANCE:
        sides = (c.hits, expected), (c.cover - c.hits, c.cover - expected)
        terms = (f"{amount(n)} × log2({amount(n)}/{amount(e)})" for n, e in sides if n > TOLERANCE)
        text += f" Saved: {' + '.join(terms)}."
    if len(c.selectors) > 1:
        text += f" Selectors: {' + '.join(fixed(savings.price([s])) for s in c.selectors)}."
    return text
