"""Is what a student wrote the answer in the key, however it is written?"""

import math
import re
import unicodedata
from typing import Any

from learnkit.course.homework.sheets.paper import Blank

CLOSE = 0.0051  # two decimals are enough
SIGNS = {"≤": "<=", "≥": ">=", "≠": "!=", "<>": "!=", "==": "=", "⁄": "/"}
SIGNS |= dict.fromkeys("–—−", "-")
NOTHING = re.compile(r"-+|none|(the )?empty( complex| star)?|∅|\{\}")
NUMBER = re.compile(r"(?:(\d+) (?=\d+ ?/))?([-+]?[\d.]+(?:e[-+]?\d+)?)(?: ?/ ?([\d.]+))? ?(%)?")
SHARE = re.compile(r"([^\s,;()]+) ?(?:\(([^()]*)\))?")
JOINT = re.compile(r"\b(?:if|and|then|otherwise)\b|[&∧:→]|[-=]>|,(?!\d)|(?<!\d),")
INTERVAL = re.compile(r"([^<>=]+)<([^<>=]+)<=([^<>=]+)")
BOUND = re.compile(r"([^<>=]+)(<=|>)([^<>=]+)")


def is_right(written: str, blank: Blank) -> bool:
    """Compare by the blank's kind. A spare line may be left empty, or struck out with a dash.

    >>> [is_right(text, Blank("0.375", "number")) for text in ("3/8", "0,375", "0.38", "0.4")]
    [True, True, True, False]
    >>> is_right("B ≤ 2,5 & a=x", Blank("a = x and b <= 2.5", "complex"))
    True
    """
    given, wanted = _plain(written), _plain(blank.answer)
    if given == wanted:
        return True
    if wanted in ("", "-"):
        return bool(NOTHING.fullmatch(given))
    if blank.kind == "number":
        return abs(_number(given) - _number(wanted)) <= CLOSE
    if blank.kind == "shares":
        ours, theirs = _shares(wanted), _shares(given)
        return len(ours) == len(theirs) and all(
            a == b and abs(x - y) <= CLOSE for (a, x), (b, y) in zip(ours, theirs, strict=True)
        )
    return blank.kind != "word" and _complexes(given) == _complexes(wanted)


def _plain(text: str) -> str:
    """Text without its letter case, spare spaces, final full stop and typographic signs."""
    text = unicodedata.normalize("NFKC", re.sub("[¼-¾⅐-⅞]", r" \g<0>", text)).casefold()
    for sign, typed in SIGNS.items():
        text = text.replace(sign, typed)
    lines = (" ".join(line.split()).removesuffix(".") for line in text.splitlines())
    return ";".join(filter(None, lines))


def _number(text: str) -> float:
    """The value of 0.375, 0,375, 3/8, 37.5%, 2 1/4 or 3/8 = 0.375. Anything else is NaN."""
    if not (found := NUMBER.fullmatch(re.split("[=≈]", text)[-1].strip().replace(",", "."))):
        return math.nan
    whole, top, bottom, percent = found.groups()
    try:
        return (float(whole or 0) + float(top) / float(bottom or 1)) / (100 if percent else 1)
    except (ValueError, ZeroDivisionError):
        return math.nan


def _shares(text: str) -> list[tuple[str, float]]:
    """Rows or values in any order, each with its weight in brackets unless that is 1."""
    shares = ((name, _number(weight or "1")) for name, weight in SHARE.findall(text))
    return sorted((name, weight) for name, weight in shares if weight != 0 and name != "and")


def _complexes(text: str) -> set[frozenset[Any]]:
    """Lines in any order, each with its selectors, and perhaps its class, in any order."""
    lines = (
        frozenset(s for piece in JOINT.split(line) for s in _selectors(piece.replace(" ", "")))
        for line in text.split(";")
    )
    return set(filter(None, lines))


def _selectors(text: str) -> list[Any]:
    if interval := INTERVAL.fullmatch(text):
        low, name, high = interval.groups()
        return _selectors(f"{name}>{low}") + _selectors(f"{name}<={high}")
    if (bound := BOUND.fullmatch(text)) and not math.isnan(threshold := _number(bound[3])):
        return [(bound[1], bound[2], threshold)]
    return [text] if text else []
