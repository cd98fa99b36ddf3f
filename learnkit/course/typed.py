"""Reading what a student typed, for `lk.check`, the site and homework. The text is never run.

Most of the reading is a list of rewritings, which bring every way to write an answer to one form.
`typed.js` applies the same list in a browser, and one table of examples tests both.
"""

import ast
import json
import math
import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path

CLOSE = 0.0051  # two decimals are enough
LONGEST = 4_000  # characters; a longer text is not read
COUNTS = r" ?\[[^\[\]]*: [\d.]+\]"  # that a printed rule ends with
SIDE = "([^&;<>=]+)"  # of a comparison

# For each kind of text, patterns and what replaces them, in order.
REWRITINGS = {
    "any": {
        "[\"'`“”„‘’]": "",
        "[–—−]": "-",
        "[×·]": "*",
        "[÷⁄]": "/",
        "≤": "<=",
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
        r"(?<![\d.])0+(?=\d)": "",
    },
    "word": {COUNTS: "", "^[^<>=!]+= ?|^then ": ""},  # THEN play = no  [no: 3, yes: 0]
    "list": {
        r"^[\[{](.*)[\]}]$|^\(((?:[^()]|\([^()]*\))*)\)$": r"\1\2",  # brackets around all of it
        r"(\d) ?(?:-|\.\.|to) ?(?=\d)": r"\1-",
        r"(?<=[\d)]),? and |^rows? ": ", ",
    },
    "rules": {
        COUNTS: "",
        r"\b\d+\.? (?=if )": "",  # a printed rule's number
        r"(\b(then|otherwise|else)\b:?|->|=> |→|: (?![^;]*=))([^;<>=!]+=)?": "&→",
        " is unknown": "=?",
        " says ": "=",
        r"\b(if|and)\b|∧|[\])] ?[\[(]|,(?!\d)|(?<!\d),": "&",
        r"[ ()\[\]{}]": "",
        "(?<![^&;])true(?![^&;])": "",  # the empty complex
        f"([<>]=?){SIDE}(?=[<>])": r"\1\2&\2",  # an interval is two comparisons
        f"(?<![^&;]){SIDE}>(=?){SIDE}": r"\3<\2\1",  # the smaller side comes first
    },
}
PATTERNS = {
    "nothing": r"^(-*|none|(the )?empty( complex| star)?|∅|\{\}|\[\])$",
    "sum": r"^[-+*/()\d.e ]{1,200}$",
    "range": r"^(\d\d?)-(\d\d?)$",
    "share": r"([^ ,;()]+) ?(?:\(((?:[^()]|\([^()]*\))*)\))?",
    "bound": r"[\d.,/]*\d(?:e[-+]?\d+)?",
    "complex": "[^<>=][<>=]+[^<>=&]",
}


def script() -> str:
    """The same reading in JavaScript, for a page."""
    forms = json.dumps({"rewritings": REWRITINGS, "longest": LONGEST, **PATTERNS})
    return f"const FORMS = {forms};\n" + Path(__file__).with_name("typed.js").read_text("utf-8")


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


def is_nothing(text: str) -> bool:
    """Is this empty, a dash or another way to say "none"?"""
    return bool(re.match(PATTERNS["nothing"], tidy(text)))


def can_read(text: str, kind: str) -> bool:
    """Could this be an answer of its kind? That is known without the right answer.

    >>> can_read("3/8", "number"), can_read("3/", "number"), can_read("sunny", "complex")
    (True, False, False)
    """
    if is_nothing(text) or kind in ("word", "notes"):
        return True
    if kind == "number":
        return not math.isnan(read_number(text))
    if kind == "shares":
        return not any(math.isnan(weight) for _, weight in read_shares(text))
    needed = "→." if kind == "rules" else PATTERNS["complex"]
    return all(re.search(f"{needed}|^$", line) for line in read_rules(text).split(";"))


def read_number(text: str) -> float:
    """The value of a number, or of arithmetic on numbers. Anything else is NaN.

    >>> [read_number(text) for text in ("0,5", "50 %", "(7+1)/(14+2)", "1/2 = .5", "half")]
    [0.5, 0.5, 0.5, 0.5, nan]
    """
    text = tidy(text, "number")
    if not re.match(PATTERNS["sum"], text):
        return math.nan
    try:
        value = _value(ast.parse(text, mode="eval").body)
    except (SyntaxError, ArithmeticError):
        return math.nan
    return value if math.isfinite(value) else math.nan


def _value(node: ast.expr) -> float:
    match node:
        case ast.Constant(int(number) | float(number)):
            return float(number)
        case ast.UnaryOp(sign, operand):
            return -_value(operand) if isinstance(sign, ast.USub) else _value(operand)
        case ast.BinOp(left, ast.Div(), right):
            return _value(left) / _value(right)
        case ast.BinOp(left, sign, right):
            a, b = _value(left), _value(right)
            return {ast.Add: a + b, ast.Sub: a - b, ast.Mult: a * b}.get(type(sign), math.nan)
    return math.nan


def read_shares(text: str) -> list[tuple[str, float]]:
    """Rows or values in any order, each with its weight in brackets unless that is 1.

    >>> read_shares("7 (1/4), 2-3")
    [('2', 1.0), ('3', 1.0), ('7', 0.25)]
    """
    return sorted(
        (name, weight)
        for names, share in re.findall(PATTERNS["share"], tidy(text, "list"))
        if (weight := read_number(share or "1")) != 0
        for name in _range(names)
    )


def read_entries(text: str, count: int | None = None) -> list[str]:
    """The entries of a list. Unless it has `count` of them as it stands, `6-9` is a range.

    >>> read_entries("[3, 6-8]"), read_entries("0,5; (1, 2)")
    (['3', '6', '7', '8'], ['0,5', '(1, 2)'])
    """
    text = tidy(text, "list")
    comma = ";" if ";" in text else "," if re.search(r"[^\d. ]", text) else " "
    entries, depth = [""], 0
    for sign in text:
        depth += (sign in "([{") - (sign in ")]}")
        if sign == comma and not depth:
            entries.append("")
        else:
            entries[-1] += sign
    entries = list(filter(None, map(str.strip, entries)))
    return entries if len(entries) == count else [n for entry in entries for n in _range(entry)]


def _range(text: str) -> list[str]:
    ends = re.match(PATTERNS["range"], text)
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
    return re.sub(PATTERNS["bound"], lambda bound: f"{read_number(bound[0]):.15g}", text)


def _joined(sign: str, parts: Iterable[str]) -> str:
    return sign.join(sorted(set(parts) - {""}))
