"""The marks of one sheet: each blank earns one."""

import re
from dataclasses import dataclass
from itertools import groupby

from scipy.optimize import linear_sum_assignment

from learnkit.course.homework.answers import is_right
from learnkit.course.homework.sheets.paper import Paper, Place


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
    in_any_order = "(rule|branch|node)" if paper.title.startswith("Unordered") else "(branch|node)"

    def block_of(place: Place) -> object:
        return place.task if re.fullmatch(rf"{in_any_order} \d+", place.line) else place.line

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
