"""The covering stepper: examples leave a pool, and come to rest beside the rule that takes them."""

from collections.abc import Collection, Hashable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import cast

import numpy as np
from markupsafe import Markup

from learnkit.core.arithmetic import TOLERANCE, amount, fixed, plural
from learnkit.core.tracing import Trace
from learnkit.rules import CN4, steps
from learnkit.views import (
    StepQuestion,
    Storyboard,
    badge,
    class_counts,
    el,
    join,
    muted,
    note,
    panel,
    scene,
    storyboard_of,
)
from learnkit.views.kit.examples import sample_note
from learnkit.views.rules import details, questions, star
from learnkit.views.rules.catches import Catch, standings
from learnkit.views.rules.pool import SIGNS, Lot, Pool
from learnkit.views.rules.rule_tables import outweighed, rule_html
from learnkit.views.rules.scatter import Scatter, plotted_columns

LATEST_RULES = 100
LATEST_OF_MANY = 6  # while covering a long table, whose heaps would make each step slow


@storyboard_of(CN4)
class Covering(Storyboard):
    """CN4 at work.

    `axes` names the two numeric attributes of a scatter plot, and `about` the kinds of question.
    """

    title, unit, big = "Covering", "rule", True

    def __init__(
        self,
        trace: Trace,
        axes: Sequence[Hashable] | None = None,
        about: Collection[str] = questions.KINDS,
    ) -> None:
        super().__init__(trace)
        self.steps = cast(Sequence[steps.RuleStep], trace.steps)
        self.table, self.model = trace.table, trace.model
        self.pool = Pool(cast(steps.Prepared, trace[0]), self.table)
        self.standings = list(standings(self.steps, self.pool))
        self.questions = questions.plan(self.steps, self.pool, about)
        self.plotted = plotted_columns(self.table, axes)
        self.scatter = self.plotted and Scatter(self.pool, self.plotted, 350, 310)
        self._holdings = cache(partial(_holdings, pool=self.pool, voting=not self.model.ordered_))
        self._rule_html = cache(rule_html)

    def stops(self) -> list[int]:
        return [at for at, step in enumerate(self.steps) if step.kind in ("rule", "prune")]

    def poster(self) -> int:
        """The third rule: some examples have moved, and others have not."""
        return max(self.stops()[:3], default=len(self) - 1)

    def asks(self) -> list[int]:
        return list(self.questions)

    def question(self, at: int) -> StepQuestion:
        before = panel("Examples", self._pool(at - 1, self.pool.nothing), height=340, main=True)
        return replace(self.questions[at](), picture=before)

    def draw(self, at: int, pick: str) -> Markup:
        step, offered = self.steps[at], star.offers(self.steps, at)
        picked = next((offer for offer in offered if offer.click == pick), None)
        chosen = picked or next((offer for offer in offered if offer.best), None)
        lit, word = self.pool.nothing, "covered"
        if step.kind == "rule" and not picked:
            lit, word = self.standings[at].catches[-1].taken, "just taken"
        elif chosen:
            lit = self.pool.lot(chosen.candidate.examples, chosen.candidate.path)
        routine = bool(self.pool.holes) and muted(f" under routine {self.model.treatment_.name}")
        title = el("b", "The pool of examples", routine)
        pool = el("div.lk-scroll.lk-side", title, self._pool(at, lit, word, chosen))
        forming = chosen and step.kind != "rule" and self._forming(at, offered, chosen)
        lines = self._lines(at), forming
        rules = el("div.lk-catches", el("b", "The rules, and the examples that each took"), lines)
        working = chosen and star.working(chosen)
        on_request = {
            "Arithmetic": working or details.arithmetic(step),
            "Star": chosen and star.candidate_table(offered, chosen),
            "Algorithm": details.algorithm(self.model, step),
        }
        foot = working if picked else self._key(step)
        return scene(el("div.lk-covering", pool, rules), foot=foot, details=on_request)

    def _pool(self, at: int, lit: Lot, word: str = "", chosen: star.Offer | None = None) -> Markup:
        step, (catches, left) = self.steps[at], self.standings[at]
        searching = step.target is not None and step.kind != "prune"
        playing = self.pool.lot(step.examples) if searching else left
        later = self.standings[next((n for n in self.stops() if n > at), -1)].left
        parts = [self.pool.draw(left, playing, lit, word, step.target, bool(self.scatter), later)]
        if self.scatter:
            rules = [catch.rule for catch in catches if catch.rule.selectors]
            plot = self.scatter.draw(rules, chosen and chosen.candidate, left, lit)
            # A table comes first only if it shows more attributes than the plot does.
            parts.insert(self.pool.small and len(self.table.attributes) > 2, plot)
        return el("div.lk-pool", parts, sample_note(len(self.table)))

    def _lines(self, at: int) -> Iterator[Markup]:
        """The examples that the routine dropped, and then each rule with its own."""
        step, catches = self.steps[at], self.standings[at].catches
        if (dropped := self.pool.dropped).counts.any():
            words = f"Dropped before the first rule: {plural(dropped.counts.sum(), 'example')}"
            yield _line(None, muted(words), self.pool.heap(dropped, None), data_key="dropped")
        if not catches and step.kind in ("prepare", "class"):
            yield note("None yet. Each rule will take the examples that it covers out of the pool.")
        whole_list = self.pool.small or step.kind in ("prune", "default")
        latest = LATEST_RULES if whole_list else LATEST_OF_MANY
        if len(catches) > latest:
            yield note(f"Only the latest {latest} rules are shown at this step.")
        for n, catch in list(enumerate(catches, 1))[-latest:]:
            words, click = self._rule_html(catch.rule), f"step:{catch.found_at}"
            current = catch.found_at == at
            if isinstance(step, steps.RuleCut) and n == step.number:
                words, current = _struck(step), True
            marks = {"cls": "lk-lit", "data_reveal": ""} if current else {}
            number = n if catch.rule.selectors else None
            heap = self._holdings(catch)
            yield _line(number, words, heap, data_key=click, data_click=click, **marks)

    def _forming(self, at: int, offered: list[star.Offer], chosen: star.Offer) -> Markup:
        """The rule that is being searched for: the best complex so far, and the beam."""
        step = cast(steps.SearchStarted | steps.BeamLevel, self.steps[at])
        best, number = step.best, len(self.standings[at].catches) + 1
        score = f"{amount(best.hits)} of {amount(best.cover)}, score {fixed(best.score)}"
        words = join(muted("best so far: "), star.candidate_name(best), " ", muted(f"({score})"))
        beam = star.beam(offered, chosen)
        return _line(number, words, beam, cls="lk-forming", data_key="forming", data_reveal="")

    def _key(self, step: steps.RuleStep) -> Markup:
        """What the words of the beam mean or, outside a search, the signs on the examples."""
        if step.kind == "level":
            return star.KEY
        signs = sorted(set(self.pool.signs.values()))
        keys = (el("span", el("span.lk-unknown", sign), " ", SIGNS[sign]) for sign in signs)
        return el("div.lk-legend", keys)


def _holdings(catch: Catch, pool: Pool, voting: bool) -> Markup:
    """What lies beside a rule: its examples, and then how many they are."""
    rule, taken, spared = catch.rule, catch.taken.counts, catch.spared.counts.sum()
    facts = [muted(f"takes {amount(taken.sum())}")]
    if (errors := taken.sum() - taken[rule.target]) > TOLERANCE:
        facts.append(badge(f"✗ wrong on {amount(errors)} of another class", "bad"))
    if spared > TOLERANCE:
        facts.append(badge(f"✗ wrong on {amount(spared)} of another class too", "bad"))
    if voting and not np.allclose(rule.tally, taken):
        facts.append(muted("· its votes: ", class_counts(rule.tally, pool.table.classes)))
    heaps = pool.heap(catch.taken, rule.target), pool.heap(catch.spared, rule.target, keyed=False)
    return join(heaps, el("div.lk-facts", join(facts, between=" "), outweighed(rule, voting)))


def _line(number: int | None, words: Markup, beside: Markup, **marks: object) -> Markup:
    """One line of the list: a rule, and what lies beside it."""
    body = el("div", el("div", words), el("div.lk-heap", beside))
    return el("div.lk-catch", el("b", number), body, **marks)


def _struck(step: steps.RuleCut) -> Markup:
    """The rule that is being pruned, as it was, with what goes struck out."""
    if not step.chosen:
        return join(el("s", step.rule.text), " ", badge("pruned", "bad"))
    [gone] = set(step.rule.selectors) - set(step.chosen)
    return join(rule_html(step.rules[step.number - 1]), " ", el("s.lk-bad", f"and {gone}"))
