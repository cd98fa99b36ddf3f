"""The marks of one sheet: each blank earns one."""

import re
from dataclasses import dataclass
from functools import cache
from itertools import groupby

from scipy.optimize import linear_sum_assignment

from learnkit.course import typed
from learnkit.course.answers import Comparison
from learnkit.course.homework.sheets.paper import Blank, Paper, Place


@dataclass
class Score:
    """What a student wrote, by the number of the blank, and whether each that counts is right."""

    paper: Paper
    written: dict[str, str]
    verdicts: dict[Place, bool]

    @property
    def wrong(self) -> list[Place]:
        return [place for place, right in self.verdicts.items() if not right]

    @property
    def right(self) -> int:
        return sum(self.verdicts.values())

    def percent(self, task: str | None = None) -> int:
        """The share of right answers, in one task or in all."""
        marks = [right for place, right in self.verdicts.items() if task in (None, place.task)]
        return int(100 * sum(marks) / len(marks) + 0.5)

    def __str__(self) -> str:
        return f"{self.right} of {len(self.verdicts)} answers are right"


def score(paper: Paper, answers: dict[str, str]) -> Score:
    """Compare each line with the key's. Where order means nothing, with the one that suits it."""

    def block_of(place: Place) -> str:
        movable = re.fullmatch(r"(rule|branch|node) \d+", place.line)
        return place.task if movable and not paper.title.startswith("Ordered") else place.line

    result = Score(paper, {}, {})
    for _, block in groupby(paper.places, block_of):
        lines = [list(line) for _, line in groupby(block, lambda place: place.line)]
        texts = [[answers.get(place.number, "") for place in line] for line in lines]
        # The small bonus keeps a line where it stands, unless it earns more elsewhere.
        merits = [
            [_merit(_verdicts(line, text)) + 0.01 * (i == j) for j, text in enumerate(texts)]
            for i, line in enumerate(lines)
        ]
        for line, j in zip(lines, linear_sum_assignment(merits, maximize=True)[1], strict=True):
            result.written |= zip((place.number for place in line), texts[j], strict=True)
            result.verdicts |= _verdicts(line, texts[j])
    return result


def _verdicts(line: list[Place], texts: list[str]) -> dict[Place, bool]:
    """The blanks that count. A spare line counts once, as wrong, if it was filled in."""
    right = {
        place: is_right(text, place.blank)
        for place, text in zip(line, texts, strict=True)
        if place.blank.kind != "notes"
    }
    if any(place.blank.asked for place in line):
        return right
    return dict.fromkeys([place for place in right if not right[place]][:1], False)


def _merit(verdicts: dict[Place, bool]) -> float:
    return sum(verdicts.values()) - 0.1 * len(verdicts)


@cache  # each line is tried against each line of the key
def is_right(written: str, blank: Blank) -> bool:
    """Compare by the blank's kind. A spare line may be left empty, or struck out with a dash.

    >>> [is_right(text, Blank("0.375", "number")) for text in ("3/8", "0,375", "0.38", "0.4")]
    [True, True, True, False]
    >>> is_right("2,5 ≥ B & a=x", Blank("a = x and b <= 2.5", "complex"))
    True
    """
    key, given = blank.answer, written.strip()
    if given in ("", key) or len(given) > 200 + 10 * len(key):  # No upload takes long to mark.
        return given == key
    if key in ("", "–"):
        is_empty = blank.kind != "number" and not typed.read_rules(given)  # the complex `true`
        return is_empty or bool(re.match(typed.PATTERNS.nothing, typed.tidy(given)))
    if blank.kind == "shares":
        return Comparison().agree(typed.read_shares(given), typed.read_shares(key))
    return Comparison().agree(given, typed.read_number(key) if blank.kind == "number" else key)
