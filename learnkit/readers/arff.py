"""Weka's ARFF: declared attributes, then dense or sparse rows."""

import re
from collections.abc import Iterable, Iterator
from io import StringIO
from typing import NamedTuple

import numpy as np

from learnkit.core.cells import PLAIN
from learnkit.core.messages import listed, warn
from learnkit.readers.layout import check_widths
from learnkit.readers.sheet import Sheet, check_size, numbered

KINDS = dict.fromkeys(["numeric", "real", "integer"], "numeric")
KINDS |= {"string": "symbolic", "{": "symbolic", "date": "date"}
# A quoted value, a brace, a comment, a bare word or a stray quote. Commas count as spaces.
TOKEN = re.compile(r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|[{}]|%.*|[^ \t\n,{}%'"]+|['"]""")
ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}


class Declared(NamedTuple):
    """One @attribute line."""

    name: str
    kind: str
    values: dict[str, str]  # of a nominal attribute, each under its own text

    def cell(self, token: str, line: int) -> str | None:
        """The value of a token. Only a bare ? is unknown."""
        if token == "?":
            return None
        value = _unquoted(token)
        if self.values and value not in self.values:
            raise ValueError(
                f"Line {line}: {value!r} is not among the declared values of {self.name!r} "
                f"({listed(self.values)}). Correct it, or declare it."
            )
        if self.kind == "numeric" and not PLAIN.fullmatch(value) and value != "NaN":
            raise ValueError(
                f"Line {line}: {self.name!r} is declared numeric, but holds {value!r}. "
                "Write a number, or ? for an unknown."
            )
        return self.values.get(value, value)


def recognises(text: str) -> bool:
    """Whether the first line that is no comment is an ARFF declaration."""
    return bool(re.match(r"(?i)(\s|%[^\r\n]*)*+@(relation|attribute)\s", text))


def parse(text: str) -> Sheet:
    """The table of an ARFF file."""
    lines = (
        (number, line)
        for number, line in enumerate(StringIO(text, newline=None), 1)
        if line.strip(" \t\n,\x1a")[:1] not in "%"  # neither empty nor a comment
    )
    attributes = list(_declarations(lines))
    body, weighted = dict(lines), False
    check_size(len(body), len(attributes))  # before sparse rows are filled out

    cells = np.empty((len(body), len(attributes)), object)
    # What a sparse row means by leaving a cell out.
    cells[:] = ["0" if a.kind == "numeric" else next(iter(a.values), "") for a in attributes]
    for row, (number, line) in zip(cells, body.items(), strict=True):
        tokens = _tokens(line, number)
        if len(tokens) > 3 and tokens[-3] == "{":
            tokens, weighted = tokens[:-3], True
        for a, token in _places(tokens, len(attributes), number):
            row[a] = attributes[a].cell(token, number)
    if weighted:
        warn("The file gives its rows weights, which are left out: every row counts once.")
    names = numbered([a.name for a in attributes])
    kinds = {name: a.kind for name, a in zip(names, attributes, strict=True)}
    return Sheet(names, cells, list(body), kinds, markers=())


def _declarations(lines: Iterator[tuple[int, str]]) -> Iterator[Declared]:
    """Read up to and including the @data line."""
    for number, line in lines:
        if line.lower().lstrip().startswith("@relation"):
            continue
        keyword, *rest = _tokens(line, number)
        if keyword.lower() == "@data":
            return
        kind = rest[1:] and KINDS.get(rest[1].lower().partition("[")[0])
        if keyword.lower() != "@attribute" or not kind:
            raise ValueError(
                f"Line {number} is not @data, nor an @attribute with a name and one of the types "
                "numeric, {a, b}, string or date. A name with spaces needs quotes."
            )
        while rest[1] == "{" and "}" not in rest:  # a long list may go on over several lines
            more = next(lines, (0, "@"))[1]
            if more.lstrip().startswith("@"):
                raise ValueError(f"Line {number} opens a list of values. Close it with }}.")
            rest += _tokens(more, number)
        values = map(_unquoted, rest[2 : rest.index("}")] if rest[1] == "{" else [])
        yield Declared(_unquoted(rest[0]), kind, {value: value for value in values})
    raise ValueError("The ARFF file has no @data line. Put one above its rows.")


def _places(tokens: list[str], width: int, line: int) -> Iterable[tuple[int, str]]:
    """Each value of a row, with the position of its attribute."""
    if tokens[0] != "{":
        check_widths([(line, [*tokens])], width)
        return enumerate(tokens)
    places, values = tokens[1:-1:2], tokens[2:-1:2]
    valid = all(place.isdecimal() and int(place) < width for place in places)
    if not (valid and tokens[-1] == "}" and len(places) == len(values)):
        raise ValueError(
            f"Line {line} is not a sparse row of positions, from 0 to {width - 1}, and values."
        )
    return zip(map(int, places), values, strict=True)


def _tokens(line: str, number: int) -> list[str]:
    tokens = TOKEN.findall(line)
    if "'" in tokens or '"' in tokens:
        raise ValueError(f"Line {number} has a quote that is never closed.")
    return tokens[:-1] if tokens[-1].startswith("%") else tokens


def _unquoted(token: str) -> str:
    if token[0] not in "'\"":
        return token
    return re.sub(r"\\(.)", lambda match: ESCAPES.get(match[1], match[1]), token[1:-1])
