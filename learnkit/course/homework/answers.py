"""Is what a student wrote the answer in the key, however it is written?"""

import re

from learnkit.course import typed
from learnkit.course.answers import Comparison
from learnkit.course.homework.sheets.paper import Blank


def is_right(written: str, blank: Blank) -> bool:
    """Compare by the blank's kind. A spare line may be left empty, or struck out with a dash.

    >>> [is_right(text, Blank("0.375", "number")) for text in ("3/8", "0,375", "0.38", "0.4")]
    [True, True, True, False]
    >>> is_right("2,5 ≥ B & a=x", Blank("a = x and b <= 2.5", "complex"))
    True
    """
    key, given = blank.answer, typed.tidy(written)
    if not given or len(written) > 200 + 10 * len(key):  # No upload takes long to mark.
        return given == key
    if typed.tidy(key) in ("", "-"):
        is_empty = blank.kind != "number" and not typed.read_rules(given)  # the complex `true`
        return is_empty or bool(re.match(typed.PATTERNS.nothing, given))
    if blank.kind == "shares":
        return Comparison().agree(typed.read_shares(given), typed.read_shares(key))
    return Comparison().agree(given, typed.read_number(key) if blank.kind == "number" else key)
