"""A package is three letters: one answer to each of the three problems of unknown values."""

from copy import deepcopy
from itertools import product
from typing import Any, NamedTuple

from learnkit.trees.classifying import Classifying
from learnkit.trees.evaluating import Evaluating
from learnkit.trees.partitioning import Partitioning


class Package(NamedTuple):
    """The letters themselves. It prints as the three characters."""

    evaluating: Evaluating
    partitioning: Partitioning
    classifying: Classifying

    def __str__(self) -> str:
        return "".join(each.letter for each in self)


PROBLEMS = dict(zip(Package._fields, (Evaluating, Partitioning, Classifying), strict=True))
# Each class in the file of a problem is one of its letters.
LETTERS: dict[str, dict[str, Any]] = {
    problem: {each.letter: each for each in kind.__subclasses__()}
    for problem, kind in PROBLEMS.items()
}
PACKAGES = tuple(
    first.letter + second.letter + third.letter
    for first, second, third in product(*(letters.values() for letters in LETTERS.values()))
    if second.unknown_branch == third.unknown_branch
)


def as_package(package: object) -> Package:
    """The letters that a text or a tuple stands for. Anything else is told what would be valid."""
    if isinstance(package, str | tuple) and len(package) == 3:
        letters = [as_letter(*pair) for pair in zip(PROBLEMS, package, strict=True)]
        if all(letters) and letters[1].unknown_branch == letters[2].unknown_branch:
            return Package(*letters)
    lines = [f"package={package!r} is not valid. Give three letters, such as 'rff'."]
    for place, problem in zip(("First", "Second", "Third"), LETTERS, strict=True):
        lines.append(f"{place} letter, for {problem}:")
        lines += [f"  {letter}  {each.sentence}" for letter, each in LETTERS[problem].items()]
    lines.append("The second and third letters are u together or not at all.")
    lines.append("A letter of your own goes at its place in a tuple, such as ('r', Mine, 'f').")
    raise ValueError("\n".join(lines))


def as_letter(problem: str, given: object) -> Any:
    """A new letter from its character, its class or an instance, or None if it is none."""
    ours, kind = LETTERS[problem], PROBLEMS[problem]
    given = ours.get(given) if isinstance(given, str) else given
    letter = given() if isinstance(given, type) and issubclass(given, kind) else deepcopy(given)
    if not isinstance(letter, kind):
        return None
    words = [getattr(letter, word, None) for word in ("letter", "name", "sentence")]
    own = type(letter)
    if not all(isinstance(w, str) for w in words) or len(letter.letter) != 1:
        raise ValueError(f"Give {own.__name__} a letter (one character), a name and a sentence.")
    if ours.get(letter.letter, own) is not own:
        raise ValueError(f"The letter {letter.letter!r} is taken. Give {own.__name__} another.")
    return letter
