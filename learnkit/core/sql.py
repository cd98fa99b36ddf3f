"""Writing rules or leaves as one SELECT, in SQL that SQLite, DuckDB and PostgreSQL all read."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple
from unicodedata import normalize

import numpy as np

from learnkit.core.arithmetic import TOLERANCE, Floats, exact, first_max
from learnkit.core.cells import tidy
from learnkit.core.table import Attribute

MOST_CONDITIONS = 50_000  # some 3 MB of text

# The three databases share no regular expressions, and SQLite casts any word to 0.
IS_NUMBER = (
    "LTRIM(s, '0123456789+-.eE') = '' AND s = RTRIM(s, '+-eE') AND s NOT LIKE '%.%.%' "
    "AND SUBSTR(LTRIM(s, '+-.'), 1, 1) BETWEEN '0' AND '9' "
    "AND REPLACE(LOWER(s), 'e-', '') NOT LIKE '_%-%'"
)
AMOUNT = "CAST(s AS DOUBLE PRECISION)"
TRUTH = "CASE LOWER(w) WHEN 'true' THEN '1' WHEN 'false' THEN '0' ELSE w END"
# Nor do they share typeof. The first part tells text in DuckDB and PostgreSQL, the other in SQLite.
SIGNS = {",": ".", "−": "-"} | dict.fromkeys(" \xa0\u202f'’", "")  # as numbers are typeset
IS_TEXT = "CAST(COALESCE(NULLIF({0}, {0}), '00') AS TEXT) = '00' AND COALESCE({0}, {0}) > '-0'"


class Condition(NamedTuple):
    """What a rule, or one test on the way to a leaf, asks of one attribute."""

    attribute: Attribute
    comparisons: list[tuple[str, Any]]  # operators and values, which a known value must all satisfy
    if_unknown: float  # the share of a case that passes if its value is unknown


class Voter(NamedTuple):
    """A rule or a leaf: its conditions, and what it adds for each class."""

    conditions: list[Condition]
    vote: Floats


class Program(NamedTuple):
    """A model as SQL can say it."""

    voters: list[Voter]
    default: int  # the position of the class if nothing votes
    first_decides: bool  # otherwise the votes add up, each times the share that passes


def select(program: Program, classes: list[Any], table: str | Sequence[str], column: str) -> str:
    """The statement. `t` is the user's table, and `k` its cells as the model reads them."""
    voters, default, first_decides = program
    tested = [c.attribute for voter in voters for c in voter.conditions]
    if len(tested) > MOST_CONDITIONS:
        raise ValueError(
            f"The SQL would have {len(tested):,} conditions, past the limit of "
            f"{MOST_CONDITIONS:,}. Fit with prune=True."
        )
    decide = _first_rule if first_decides else _most_votes
    labels = list(map(_literal, classes))
    decision = labels[default]
    if any(voter.vote.any() for voter in voters):
        decision = f"COALESCE({decide(voters, labels)}, {decision})"
    if tested:
        cells = _lines(f"{_known(a)} AS {_alias(a)}" for a in dict.fromkeys(tested))
        # The LIMIT keeps the database from reading a cell again for each condition.
        decision = f"(SELECT {decision}\nFROM (SELECT{cells}LIMIT 1) AS k)"
    source = ".".join(map(_name, [table] if isinstance(table, str) else table))
    return f"SELECT t.*, {decision} AS {_name(column)}\nFROM {source} AS t"


def _first_rule(voters: list[Voter], labels: list[str]) -> str:
    whens = (f"WHEN {_passes(v.conditions)} THEN {labels[first_max(v.vote)]}" for v in voters)
    return f"CASE{_lines(whens, '')}END"


def _most_votes(voters: list[Voter], labels: list[str]) -> str:
    """Join each voter's share of the case to its votes. A tie goes to the first class."""
    shares = _lines(f"({v}, {_share(voter.conditions)})" for v, voter in enumerate(voters))
    votes = _lines(
        ", ".join(f"({v}, {r}, {_double(voter.vote[r])})" for r in np.flatnonzero(voter.vote))
        for v, voter in enumerate(voters)
        if voter.vote.any()
    )
    names = " ".join(f"WHEN {r} THEN {label}" for r, label in enumerate(labels))
    # Each database has its own names for the columns of VALUES, so a first row gives ours.
    return f"""(SELECT CASE class {names} END FROM (
SELECT class, SUM(share * vote) AS votes FROM
(SELECT -1 AS voter, 0 AS share UNION ALL VALUES{shares}) AS shares JOIN
(SELECT -2 AS voter, 0 AS class, 0 AS vote UNION ALL VALUES{votes}) AS ballots
USING (voter) WHERE share > 0 GROUP BY class) AS totals
ORDER BY votes + {TOLERANCE} * SUM(votes) OVER () < MAX(votes) OVER (), class LIMIT 1)"""


def _share(conditions: list[Condition]) -> str:
    """The share of a case that passes all the conditions."""
    parts = [
        f"CASE WHEN {_alias(attribute)} IS NULL THEN {_double(if_unknown)} ELSE 1 END"
        for attribute, _, if_unknown in conditions
        if 0 < if_unknown < 1
    ]
    return f"CASE WHEN {_passes(conditions)} THEN {' * '.join(parts) or 1} ELSE 0 END"


def _passes(conditions: list[Condition]) -> str:
    """Whether any of a case passes. A comparison with NULL is never true."""
    tests = []
    for attribute, comparisons, if_unknown in conditions:
        cell = _alias(attribute)
        known = " AND ".join(f"{cell} {_test(attribute.values, *each)}" for each in comparisons)
        tests.append(f"({cell} IS NULL OR {known})" if if_unknown else known)
    return " AND ".join(tests) or "1 = 1"


def _test(values: tuple[Any, ...], operator: str, value: Any) -> str:
    if operator.startswith("is"):
        return "IS NULL" if operator == "is unknown" else "IS NOT NULL"
    if values and operator in ("<=", ">"):
        lower = ", ".join(map(_text, values[: values.index(value) + 1]))
        return f"{'IN' if operator == '<=' else 'NOT IN'} ({lower})"
    return f"{operator} {_text(value) if values else _double(value)}"


def _known(attribute: Attribute) -> str:
    """A cell as a double or as a value's own text, however it is stored. Unknown is NULL.

    `r` is the cell as text, `w` that text trimmed, and `s` is ready to be taken for a number.
    """
    stored = f"t.{_name(attribute.name)}"
    plain, known = _symbol(attribute) if attribute.values else _number(attribute, stored)
    text = f"CAST({stored} AS TEXT)"
    written = f"(SELECT {text} AS r, TRIM({text}, ' \t\r\n\xa0') AS w) AS written"
    return f"(SELECT {known} FROM (SELECT r, w, {plain} AS s FROM {written}) AS plain)"


def _number(attribute: Attribute, stored: str) -> tuple[str, str]:
    """What `cells.number` does: drop the thousands' separators, and make the mark a point."""
    mark, other = ".," if attribute.decimal == "." else ",."
    grouped = (
        f"w LIKE '%{other}___' AND SUBSTR(LTRIM(w, '-'), 1, 4) LIKE '%{other}%' "
        f"AND LTRIM(w, '-') NOT LIKE '0%' AND w NOT LIKE '%{other}_{other}%'"
    )
    if other == ".":  # the text 1.234 is a thousand, but the number 1.234 is not
        grouped += f" AND {IS_TEXT.format(stored)}"
    grouped += f" OR w LIKE '%{other}%{mark}%'"
    plain = f"CASE WHEN {grouped} THEN REPLACE(w, '{other}', '') ELSE w END"
    # As text, a stored number may have lost digits.
    amount = f"CASE WHEN s = r THEN CAST({stored} AS DOUBLE PRECISION) ELSE {AMOUNT} END"
    for code in attribute.unknown_numbers:
        amount = f"NULLIF({amount}, {_double(code)})"
    for sign, plain_sign in SIGNS.items():
        plain = f"REPLACE({plain}, {_text(sign)}, '{plain_sign}')"
    return plain, f"CASE WHEN {IS_NUMBER} THEN {amount} END"


def _symbol(attribute: Attribute) -> tuple[str, str]:
    """What `Attribute.position` does: look up the text, the trimmed text, and then its number."""
    amount = f"CASE WHEN {IS_NUMBER} THEN {AMOUNT} END"
    whens = dict.fromkeys(["r", "w", amount], "")
    for spelling, j in attribute.positions.items():
        if isinstance(spelling, float):
            way, key = amount, _double(spelling)
        else:
            way, key = "w" if spelling == tidy(spelling) else "r", _text(spelling)
        for form in dict.fromkeys([key, normalize("NFD", key)]):  # An accent may stand apart.
            whens[way] += f" WHEN {form} THEN {_text(attribute.values[j])}"
    cases = ", ".join(f"CASE {way}{each} END" for way, each in whens.items() if each)
    return TRUTH, f"COALESCE({cases}, NULL)"


def _alias(attribute: Attribute) -> str:
    return _name(f"_{attribute.name}")  # SQLite renames a subquery's column if it is called true


def _name(name: object) -> str:
    return _text(name, '"')


def _text(value: object, quote: str = "'") -> str:
    return quote + str(value).replace(quote, quote * 2) + quote


def _double(number: float) -> str:
    """With no exponent, DuckDB would take it for a DECIMAL, which rounds and overflows."""
    return text if "e" in (text := exact(number)) else f"{text}e0"


def _literal(label: object) -> str:
    if isinstance(label, bool):
        return f"(1 = {label:d})"  # to SQLite, TRUE may be the name of a column
    return str(label) if isinstance(label, int | float) else _text(label)


def _lines(lines: Iterable[str], comma: str = ",") -> str:
    return "\n  " + f"{comma}\n  ".join(lines) + "\n"
