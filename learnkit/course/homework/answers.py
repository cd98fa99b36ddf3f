"""Is what a student wrote the answer in the key, however it is written?"""

from learnkit.course.answers import agree
from learnkit.course.homework.sheets.paper import Blank
from learnkit.course.typed import CLOSE, is_nothing, read_number, read_rules, read_shares, tidy

READERS = {"number": read_number, "shares": read_shares}


def is_right(written: str, blank: Blank) -> bool:
    """Compare by the blank's kind. A spare line may be left empty, or struck out with a dash.

    >>> [is_right(text, Blank("0.375", "number")) for text in ("3/8", "0,375", "0.38", "0.4")]
    [True, True, True, False]
    >>> is_right("2,5 ≥ B & a=x", Blank("a = x and b <= 2.5", "complex"))
    True
    """
    given, wanted = tidy(written), tidy(blank.answer)
    if not given:
        return not wanted
    if wanted in ("", "-"):
        return is_nothing(given) or (blank.kind, given) == ("complex", "true")
    if blank.kind == "word":
        return wanted in (given, tidy(given, "word"))
    read = READERS.get(blank.kind, read_rules)
    return agree(read(given), read(wanted), CLOSE)
