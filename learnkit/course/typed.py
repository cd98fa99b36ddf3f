"""Reading what a student typed, for `lk.check`, the site and homework. The text is never run.

Most of the reading is a list of rewritings, which bring every way to write an answer to one form.
`typed.js` applies the same list in a browser, and one table of examples tests both.
"""

import json
import math
import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache, reduce
from operator import truediv
from pathlib import Path
from types import SimpleNamespace

CLOSE = 0.0051  # two decimals are enough
LONGEST = 4_000  # characters; a longer text is not read
COUNTS = r" ?\[[^\[\]]*: [\d.]+\]"  # that a printed rule ends with
BRACKETS = r"\(((?:[^()]|\([^()]*\))*)\)"  # and what they hold, which may have brackets too
SIDE = "([^&;<>=]+)"  # of a comparison

# For each kind of text, patterns and what replaces them, in order.
REWRITINGS = {
    "any": {
        "[\"'`“”„‘’]": "",
        "[–—−]": "-",
        r"\b0·": "0.",
        "[×·]": "*",
        "[÷⁄]": "/",
        "≤|=<(?= )": "<=",
        "≥": ">=",
        "≠|<>": "!=",
        "==|≈": "=",
        "[\r\n]+": ";",
        r"\s+": " ",
        r"\.? ?(;|$) ?": r"\1",  # a full stop at the end of a line
        "^[ ;]+|;$": "",
    },
    "number": {
        "^.*= ?": "",  # 3/8 = 0.375
        ",": ".",
        "%": "/100",
        r"^(-?)(\d+) (\d+/\d+)$": r"\1(\2+\3)",  # 2 1/4
        r" ?([-+*/()]) ?": r"\1",
        r"(?<=[\d)])\(": "*(",
        r"--": "+",
        r"\+-": "-",
    },
    # THEN play = no  [no: 3, yes: 0]
    "word": {COUNTS: "", r"^\[(.*=.*)\]$": r"\1", "^[^<>=!]+(= ?|: )|^then ": ""},
    "list": {
        rf"^[\[{{](.*)[\]}}]$|^{BRACKETS}$": r"\1\2",  # brackets around all of it
        r"(\d) ?(?:-|\.\.|to) ?(?=\d)": r"\1-",
        r"(?<=[\d)]),? (and|&) |\brows?:? (?=\d)": ", ",
    },
    "rules": {
        COUNTS: "",
        r"\b\d+[.)]? (?=if )|(?<![^;])(\d+[.)]|[-*•]) ": "",  # a rule's number or bullet
        r"(\b(then|otherwise|else)\b:?|-+>|=> |→|: (?![^;]*=))([^;<>=!]+=)?": "&→",
        r"( is |= ?)unknown\b": "=?",
        " says ": "=",
        r"\b(if|and)\b|[∧^]|[\])] ?[\[(]|,(?!\d)|(?<!\d),": "&",
        r"[ ()\[\]{}]": "",
        "(?<![^&;])true(?![^&;])": "",  # the empty complex
        f"([<>]=?){SIDE}(?=[<>])": r"\1\2&\2",  # an interval is two comparisons
        f"(?<![^&;]){SIDE}>(=?){SIDE}": r"\3<\2\1",  # the smaller side comes first
    },
}
PATTERNS = SimpleNamespace(
    nothing="^(-*|none|(the )?empty.*|∅)$",
    sum=r"^[-+*/()\d.e ]{1,400}$",
    bracket=r"\(([^()]*)\)",
    term=r"(?<=[\d.])(?=[-+])",
    outside=r"(?![^(\[]*[)\]])",  # of brackets
    gap=r"(?: and |(?<![-+*/:=]) (?![-+*/:=] ))",  # between entries that have no commas
    range=r"^(\d\d?)-(\d\d?)$",
    share=f"([^ ,;()]+) ?(?:{BRACKETS})?",
    bound=r"[\d.,/]*\d(?:e[-+]?\d+)?",
)


def script() -> str:
    """The same reading in JavaScript, for a page."""
    forms = json.dumps([REWRITINGS, vars(PATTERNS)])
    return f"const [REWRITINGS, PATTERNS] = {forms};" + Path(__file__).with_name(
        "typed.js"
    ).read_text("utf-8")


@lru_cache(4096)  # A class hands in the same few texts many times.
def tidy(text: str, kind: str = "any") -> str:
    """Text without its letter case and typographic signs, in the one form of its kind.

    >>> tidy("THEN sprouts = “No”.", "word")
    'no'
    """
    if len(text) > LONGEST:
        return "…"
    text = unicodedata.normalize("NFKC", re.sub("([¼-¾⅐-⅞])", r" \1", text)).lower()
    for pattern, replacement in (REWRITINGS["any"] | REWRITINGS[kind]).items():
        text = re.sub(pattern, replacement, text, flags=re.ASCII)
    return text


def mean_the_same(given: str, wanted: str) -> bool:
    """Are these one word, or the same complexes or rules?"""
    return tidy(given, "word") == tidy(wanted) or read_rules(given) == read_rules(wanted)


def read_number(text: str) -> float:
    """The value of a number, or of arithmetic on numbers. Anything else is NaN.

    >>> [read_number(text) for text in ("0,5", "50 %", "(7+1)/(14+2)", "1/2 = .5", "half")]
    [0.5, 0.5, 0.5, 0.5, nan]
    """
    text = tidy(text, "number")
    if not re.match(PATTERNS.sum, text):
        return math.nan
    if inner := re.search(PATTERNS.bracket, text):
        return read_number(text.replace(inner[0], f" {read_number(inner[1])} "))
    try:
        value = sum(map(_product, re.split(PATTERNS.term, text)))
    except (ValueError, ZeroDivisionError):
        return math.nan
    return value if math.isfinite(value) else math.nan


def _product(term: str) -> float:
    return math.prod(reduce(truediv, map(float, part.split("/"))) for part in term.split("*"))


def read_shares(text: str) -> list[tuple[str, float]]:
    """Rows or values in any order, each with its weight in brackets unless that is 1.

    >>> read_shares("7 (1/4), 2-3")
    [('2', 1.0), ('3', 1.0), ('7', 0.25)]
    """
    return sorted(
        (name, weight)
        for names, share in re.findall(PATTERNS.share, tidy(text, "list"))
        if (weight := read_number(share or "1")) != 0
        for name in _range(names)
    )


def read_entries(text: str, count: int = 0) -> list[str]:
    """The entries of a list. Unless it has `count` of them as it stands, `6-9` is a range.

    >>> read_entries("[3, 6-8]"), read_entries("0,5; (1, 2)")
    (['3', '6', '7', '8'], ['0,5', '(1, 2)'])
    """
    text = tidy(text, "list")
    comma = "," if re.search(r"[^\d. ]", text) else " "
    if ";" in text:
        comma = ";"
    elif count > 1 and "," not in text:
        comma = PATTERNS.gap
    entries = list(filter(None, map(str.strip, re.split(comma + PATTERNS.outside, text))))
    return entries if len(entries) == count else [n for entry in entries for n in _range(entry)]


def _range(text: str) -> list[str]:
    ends = re.match(PATTERNS.range, text)
    numbers = range(int(ends[1]), int(ends[2]) + 1) if ends else ()
    return list(map(str, numbers)) or [text]


def read_rules(text: str) -> str:
    """Complexes or rules, written in one way whatever their order and their signs.

    >>> read_rules("IF [b > 2,5] & [a = x] THEN play = yes")
    '2.5<b&a=x&→yes'
    """
    lines = (line.split("&") for line in tidy(text, "rules").split(";"))
    return _joined(";", (_joined("&", map(_selector, line)) for line in lines))


def _selector(text: str) -> str:
    """A threshold is a number, however it is written. A value is only text."""
    if "<" not in text:
        return text
    return re.sub(PATTERNS.bound, lambda bound: f"{read_number(bound[0]):.15g}", text)


def _joined(sign: str, parts: Iterable[str]) -> str:
    return sign.join(sorted(set(parts) - {""}))
