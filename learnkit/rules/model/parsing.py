"""Reading rules as `print(model)` writes them. The text is parsed, and never run.

Names and values print with no quotes, and may hold any words, such as "and". So the parser tries
the table's own names and values at each place, and keeps every reading that fits.
"""

import math
import re
from collections.abc import Hashable, Iterable, Iterator
from difflib import get_close_matches
from typing import NamedTuple

from learnkit.core.arithmetic import exact
from learnkit.core.messages import listed
from learnkit.core.table import Attribute, Table
from learnkit.rules.model.heading import HEADING
from learnkit.rules.rule import BOUNDS, KNOWN, UNKNOWN, Selector

NO_RULE = r"(?:\s|\ufeff|#.*)*"  # empty lines and comments
NUMBER = r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+]?[0-9]+)?"
SPELLINGS = {"=": "==?", "!=": "!=|≠|<>", "<=": "<=|≤", ">": ">(?!=)"}
END_OF_WORD = re.compile(r"\s+(?:and|then|is)\b|\s*(?:[=<>!≤≠[#\n]|\Z)", re.IGNORECASE)


class WrittenRule(NamedTuple):
    """A rule as it was written. The default rule has no selectors."""

    selectors: tuple[Selector, ...]
    label: Hashable
    place: str  # where it stood, for messages


def parse(text: str, table: Table) -> list[WrittenRule]:
    """The rules of a text, whose names, values and classes must be the table's."""
    strict, lenient = _Reader(text, table, strict=True), _Reader(text, table, strict=False)
    rules, at = [], heading.end() if (heading := HEADING.match(text)) else 0
    while (at := strict.skip(at, NO_RULE) or at) < len(text):
        place = f"Line {text.count(chr(10), 0, at) + 1}"
        # Spaces may belong to a value, so they are first taken exactly as they print.
        readings = strict.rule(at) or lenient.rule(at)
        if not readings:
            raise ValueError(f"{place}: {lenient.mistake()}")
        if len(readings) > 1:
            raise ValueError(
                f"{place} can be read in two ways, since a name or a value looks like a part of a "
                "rule, or like another value. Rename it, or give Rule objects."
            )
        selectors, label, at = readings[0]
        rules.append(WrittenRule(selectors, label, place))
    return rules


class _Reader:
    """Each method takes a position in the text, and gives every way to go on from there."""

    def __init__(self, text: str, table: Table, strict: bool) -> None:
        self.text, self.table = text, table
        self.gap, self.space = (" ", " ") if strict else (r"[^\S\n]*", r"\s+")
        classes = "|".join(re.escape(str(label)) for label in table.classes)
        count = rf"(?:{classes}): [-+.e0-9]++"
        counts = rf"\[{count}(?:, {count})*+\]|\[[^\n]*\]"  # `++` and `*+` never go back.
        ending = (
            rf"(?:  (?:{counts}))?" if strict else rf"[^\S\n]*(?:(?:{counts})[^\S\n]*)?(?:#.*)?"
        )
        self.ending = ending + r"(?:\r?\n|\Z)"
        self.failure: tuple[int, str, list[str]] = (-1, "", [])  # the furthest that it came

    def rule(self, at: int) -> list[tuple[tuple[Selector, ...], Hashable, int]]:
        """The readings of one rule: its selectors, its class and its end."""
        self.failure = (-1, "", [])
        readings: list[tuple[tuple[Selector, ...], Hashable, int]] = []
        at = self.skip(at, rf"(?:[0-9]+\.{self.gap})?") or at
        if start := self.skip(at, f"OTHERWISE{self.space}"):
            readings += [((), label, end) for label, end in self.conclusion(start)]
        start = self.skip(at, f"IF{self.space}", "IF or OTHERWISE")
        complexes: dict[int, list[tuple[Selector, ...]]] = {start: [()]} if start else {}
        while complexes:
            so_far = complexes.pop(start := min(complexes))[:2]  # two show that it is ambiguous
            for selectors, end in self.condition(start):
                longer = [earlier + selectors for earlier in so_far]
                if after := self.skip(end, f"{self.space}and{self.space}"):
                    complexes.setdefault(after, []).extend(longer)
                if after := self.skip(end, f"{self.space}THEN{self.space}", "and or THEN"):
                    readings += [(c, *rest) for rest in self.conclusion(after) for c in longer]
        return readings

    def conclusion(self, at: int) -> Iterator[tuple[Hashable, int]]:
        """`target = class` or the class alone, and then the end of the line. Counts are skipped."""
        named = self.skip(at, "[^=\n]*=")
        target = self.choose(at, [self.table.target], "the class column" if named else "")
        starts = [self.skip(end, f"{self.gap}==?{self.gap}", "=") for _, end in target]
        for start in [*filter(None, starts)] or [at]:
            for label, end in self.choose(start, self.table.classes.tolist(), "a class"):
                if after := self.skip(end, self.ending, "the end of the line"):
                    yield label, after

    def condition(self, at: int) -> Iterator[tuple[tuple[Selector, ...], int]]:
        """One selector, or the two of an interval such as `3 < x <= 5`."""
        for attribute, end in self.attributes(at):
            yield from (((s,), after) for s, after in self.selector(attribute, end))
        for attribute in self.table.attributes:
            for low, end in self.value(attribute, at, quiet=True) if attribute.numeric else ():
                if start := self.skip(end, f"{self.gap}<(?!=){self.gap}"):
                    lower = Selector(attribute.name, ">", low)
                    for named, end in self.attributes(start):
                        uppers = self.selector(attribute, end, ["<="]) if named is attribute else ()
                        yield from (((lower, upper), after) for upper, after in uppers)

    def attributes(self, at: int) -> Iterator[tuple[Attribute, int]]:
        by_name = {attribute.name: attribute for attribute in self.table.attributes}
        for name, end in self.choose(at, by_name, "a column"):
            yield by_name[name], end

    def selector(
        self, attribute: Attribute, at: int, only: list[str] | None = None
    ) -> Iterator[tuple[Selector, int]]:
        """What follows a column's name."""
        if not attribute.testable:
            self.fail(
                at, f"{attribute.name!r} holds identifiers or no value, so no rule can test it"
            )
            return
        symbols = ("=", "!=") if attribute.values else ()
        bounds = BOUNDS if attribute.numeric else ()
        operators = only or [*symbols, *bounds, UNKNOWN, KNOWN]
        expected = f"one of {', '.join(operators)} after {attribute.name!r}"
        for operator in operators:
            if operator in (UNKNOWN, KNOWN):
                if end := self.skip(at, self.space + operator.replace(" ", self.space), expected):
                    yield Selector(attribute.name, operator), end
            elif start := self.skip(at, f"{self.gap}(?:{SPELLINGS[operator]}){self.gap}", expected):
                for value, end in self.value(attribute, start):
                    yield Selector(attribute.name, operator, value), end

    def value(
        self, attribute: Attribute, at: int, quiet: bool = False
    ) -> list[tuple[Hashable, int]]:
        if attribute.values:
            what = "" if quiet else f"a value of {attribute.name!r}"
            return self.choose(at, attribute.values, what)
        if (end := self.skip(at, NUMBER)) and math.isfinite(number := float(self.text[at:end])):
            return [(number, end)]
        if not quiet:
            self.fail(at, f"expected a number, but found {self.rest(at)}")
        return []

    def choose(self, at: int, choices: Iterable[Hashable], what: str) -> list[tuple[Hashable, int]]:
        """Those of some names or values that stand here, as whole words."""
        words = [(choice, str(choice)) for choice in choices]
        # A bound prints the category 1.0 as 1.
        words += [(c, exact(c)) for c, word in words if isinstance(c, float) and exact(c) != word]
        found = [(c, at + len(word)) for c, word in words if self.text.startswith(word, at)]
        found = [(c, end) for c, end in found if not re.match(r"[\w.-]", self.text[end : end + 1])]
        if what and not found:
            self.fail(at, what, [word for _, word in words])
        return found

    def skip(self, at: int, pattern: str, expected: str = "") -> int | None:
        """Where a pattern ends, if it stands here."""
        if match := re.compile(pattern, re.IGNORECASE).match(self.text, at):
            return match.end()
        if expected:
            self.fail(at, f"expected {expected}, but found {self.rest(at)}")
        return None

    def fail(self, at: int, what: str, choices: list[str] | None = None) -> None:
        if at > self.failure[0]:
            self.failure = at, what, [*(choices or ())]

    def rest(self, at: int) -> str:
        rest = self.text[at : at + 200].strip().partition("\n")[0].strip()
        return listed([rest]) if rest else "nothing more"

    def mistake(self) -> str:
        """What is wrong at the furthest place that any reading reached."""
        at, what, choices = self.failure
        if not choices:
            return f"{what}."
        word = END_OF_WORD.split(self.text[at : at + 200])[0]
        by_case = {choice.casefold(): choice for choice in choices}
        nearest = get_close_matches(word.casefold(), by_case, n=1, cutoff=0.5)
        advice = f"Did you mean {by_case[nearest[0]]!r}?" if nearest else f"Use {listed(choices)}."
        return f"{listed([word])} is not {what}. {advice}"
