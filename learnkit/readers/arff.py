"""Weka's ARFF: declared attributes, then dense or sparse rows."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from learnkit.core.cells import PLAIN
from learnkit.core.messages import listed, warn
from learnkit.readers.layout import ragged
from learnkit.readers.sheet import Sheet, check_size, numbered

KINDS = dict.fromkeys(["numeric", "real", "integer"], "numeric")
KINDS |= {"string": "symbolic", "{": "symbolic", "date": "date"}
# A quoted value, a brace, a comment, a bare word or a stray quote. Commas count as spaces.
TOKEN = re.compile(r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|[{}]|%.*|[^ \t\n,{}%'"]+|['"]""")
ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}


@dataclass(frozen=True)
class Declared:
    """One @attribute line."""

    name: str
    kind: str
    values: dict[str, str] | None  # of a nominal attribute, each under its own text

    @property
    def omitted(self) -> str:
        """What a sparse row means by leaving it out."""
        return "0" if self.kind == "numeric" else next(iter(self.values or ()), "")

    def cell(self, token: str, line: int) -> str | None:
        """The value of a token. Only a bare ? is unknown."""
        if token == "?":
            return None
        value = _unquoted(token)
        if self.values is not None:
            if value not in self.values:
                raise ValueError(
                    f"Line {line}: {value!r} is not among the declared values of {self.name!r} "
                    f"({listed(self.values)}). Correct it, or add it to the @attribute line."
                )
            return self.values[value]
        if self.kind == "numeric" and not PLAIN.fullmatch(value) and value != "NaN":
            raise ValueError(
                f"Line {line}: {self.name!r} is declared numeric, but holds {value!r}. "
                "Write a number, or ? for an unknown."
            )
        return value


def recognises(text: str) -> bool:
    """Whether the first line that is no comment is an ARFF declaration."""
    first = re.search(r"(?:\A|[\r\n])[ \t]*([^%\s].{0,10})", text)
    return bool(first and re.match(r"@(relation|attribute)\s", first[1], re.IGNORECASE))


def parse(text: str) -> Sheet:
    """The table of an ARFF file."""
    lines = (
        (number, line)
        for number, line in enumerate(io.StringIO(text, newline=None), start=1)
        if line.strip(" \t\n,\x1a")[:1] not in ("", "%")
    )
    attributes = list(_declarations(lines))
    body = list(lines)
    check_size(len(body), len(attributes))  # before sparse rows are filled out

    cells = np.empty((len(body), len(attributes)), dtype=object)
    cells[:] = [attribute.omitted for attribute in attributes]
    weighted = False
    for row, (number, line) in zip(cells, body, strict=True):
        tokens = _tokens(line, number)
        if len(tokens) > 3 and tokens[-3] == "{":
            tokens, weighted = tokens[:-3], True
        for a, token in _places(tokens, len(attributes), number):
            row[a] = attributes[a].cell(token, number)
    if weighted:
        warn("The file gives its rows weights, which are left out: every row counts once.")
    names = numbered([attribute.name for attribute in attributes])
    kinds = {name: attribute.kind for name, attribute in zip(names, attributes, strict=True)}
    return Sheet(names, cells, [number for number, _ in body], kinds, markers=())


def _declarations(lines: Iterator[tuple[int, str]]) -> Iterator[Declared]:
    """Read up to and including the @data line."""
    for number, line in lines:
        if line.lower().split()[:1] == ["@relation"]:
            continue
        keyword, *rest = _tokens(line, number)
        if keyword.lower() == "@data":
            return
        kind = KINDS.get(rest[1].lower().partition("[")[0]) if len(rest) > 1 else None
        if keyword.lower() != "@attribute" or kind is None:
            raise ValueError(
                f"Line {number} ({listed([line.strip()])}) is not @data, nor an @attribute with "
                "a name and one of the types numeric, {a, b}, string or date. Correct it; a name "
                "with spaces needs quotes."
            )
        values = None
        if rest[1] == "{":
            while "}" not in rest:  # a long list may go on over several lines
                more = next(lines, (0, "@"))[1]
                if more.lstrip().startswith("@"):
                    raise ValueError(f"Line {number} opens a list of values. Close it with }}.")
                rest += _tokens(more, number)
            values = {value: value for value in map(_unquoted, rest[2 : rest.index("}")])}
        yield Declared(_unquoted(rest[0]), kind, values)
    raise ValueError("The ARFF file has no @data line. Put one above its rows.")


def _places(tokens: list[str], width: int, line: int) -> list[tuple[int, str]]:
    """Each value of a row, with the position of its attribute."""
    if tokens[0] != "{":
        if len(tokens) != width:
            raise ragged(line, [*map(_unquoted, tokens)], width)
        return list(enumerate(tokens))
    places, values = tokens[1:-1:2], tokens[2:-1:2]
    valid = all(place.isdecimal() and int(place) < width for place in places)
    if not (valid and tokens[-1] == "}" and len(places) == len(values)):
        raise ValueError(
            f"Line {line} is not a sparse row. Write {{position value, ...}}, "
            f"with positions from 0 to {width - 1}."
        )
    return list(zip(map(int, places), values, strict=True))


def _tokens(line: str, number: int) -> list[str]:
    tokens = TOKEN.findall(line)
    if "'" in tokens or '"' in tokens:
        raise ValueError(f"Line {number} has a quote that is never closed. Close or remove it.")
    return tokens[:-1] if tokens[-1].startswith("%") else tokens


def _unquoted(token: str) -> str:
    if token[0] not in "'\"":
        return token
    return re.sub(r"\\(.)", lambda match: ESCAPES.get(match[1], match[1]), token[1:-1])
