"""A file in memory with the choices for reading it, and the examples that those give."""

import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import compress
from pathlib import Path
from typing import Any

import pandas as pd

from learnkit.core.datasets import bundled, catalog, load
from learnkit.core.limits import MAX_CLASSES
from learnkit.core.messages import (
    DataWarning,
    Message,
    listed,
    message_of,
    options_of,
    quietly,
    warn,
)
from learnkit.readers.meaning import interpret
from learnkit.readers.sheet import Sheet
from learnkit.readers.source import content, open_sheet
from learnkit.readers.workbook import sheet_names

OPENING = ("header", "sheet", "separator", "encoding")  # the options that find a file's cells
MOST_ORDERED = 30  # values that one can put in order by clicks


@dataclass(frozen=True)
class File:
    """A choice about a column that the file lacks waits until the column is back."""

    name: str
    label: str  # in the list of files, where two uploads may have one name
    data: bytes = field(repr=False)
    stamp: float | None = None  # when a file that was opened by its path was last changed
    options: dict[str, Any] = field(default_factory=dict)  # those of `read` that were chosen
    kinds: dict[str, Any] = field(default_factory=dict)  # an option such as "ignore", or an order
    heir_of: str = ""  # the file for which these choices were made, if it is another

    @classmethod
    def named(cls, name: str) -> "File":
        """The file at a path, or a bundled set with the kinds that its file would not reveal."""
        if name not in catalog().index:
            return cls(name, name, content(name), Path(name).expanduser().stat().st_mtime)
        X = load(name)[0].select_dtypes(exclude=float)
        kinds = {str(n): "symbolic" for n, cells in X.items() if cells.dropna().str.isdigit().all()}
        return cls(name, name, content(bundled("data") / f"{name}.csv"), kinds=kinds)

    def refreshed(self) -> "File | None":
        """The file as its path now holds it, if it has changed. If it is gone, it has not."""
        with suppress(OSError, ValueError):
            if self.stamp and self.stamp != (now := Path(self.name).expanduser().stat().st_mtime):
                warn(f"{self.name} has changed, and was read again.")
                return replace(self, data=content(self.name), stamp=now)
        return None

    def but(self, **options: Any) -> "File":
        """The same with other options. The empty text is an option's default."""
        return replace(self, options={k: v for k, v in (self.options | options).items() if v != ""})

    def with_kind(self, column: str, kind: Any) -> "File":
        """The same, but for one column's kind."""
        return replace(self, kinds=self.kinds | {column: kind})

    @property
    def is_bundled(self) -> bool:
        """Whether it is neither an upload nor a file at a path."""
        return self.label in catalog().index

    @property
    def is_model(self) -> bool:
        """Whether it is meant as a saved model, and not as a table."""
        return self.name.lower().endswith(".json")

    @cached_property
    def sheets(self) -> list[str]:
        """Those of a workbook. Any other file, or a damaged one, has none."""
        with suppress(ValueError):
            return sheet_names(self.data)
        return []

    @property
    def reading(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """The options that find the cells, and those that say what the cells mean."""
        meaning = dict(self.options)
        if "unknown" in meaning:
            meaning["unknown"] = [text.strip() for text in meaning["unknown"].split(";")]
        return {name: meaning.pop(name) for name in OPENING if name in meaning}, meaning

    def cells(self) -> tuple[Sheet, list[Message]]:
        """The cells of a training file, and the warnings about them."""
        return _open(self.data, **self.reading[0])

    def inheriting(self, earlier: Iterable["File"]) -> "File":
        """The file with the choices of the first earlier one that has most of its columns."""
        for old in earlier:
            heir = replace(self, options=old.options, kinds=old.kinds, heir_of=old.label)
            if old.options.get("sheet") not in self.sheets:
                heir = heir.but(sheet="")
            # A mended file may have been saved in another way, so its own form is tried first.
            for file in (heir.but(separator="", encoding=""), heir):
                with suppress(ValueError):
                    (was, _), (now, doubts) = old.cells(), file.cells()
                    alike = 2 * len(set(now.names) & set(was.names)) >= len(was.names)
                    if now.headerless:  # any two such files have the same names
                        alike = (self.name, now.names) == (old.name, was.names)
                    asked = {option.name for doubt in doubts for option in options_of(doubt)}
                    if alike and not asked & (heir.options.keys() - file.options.keys()):
                        return file
        return self.but(header=False) if self.name.lower().endswith(".data") else self


@lru_cache(maxsize=2)  # for the next change of mind
def _open(data: bytes, **options: Any) -> tuple[Sheet, list[Message]]:
    with heard() as doubts:
        return open_sheet(data, **options), doubts


@contextmanager
def heard() -> Iterator[list[Message]]:
    """Collect the warnings about the data, each once, to show them for as long as they hold."""
    doubts: list[Message] = []
    with warnings.catch_warnings(record=True, action="always", category=DataWarning) as caught:
        yield doubts
    said = (w.message for w in caught or () if w.category is DataWarning)
    doubts += dict.fromkeys(map(message_of, said))


class TrainingSet:
    """A file as `lk.read` reads it, as far as that went. `problem` says why no learner takes it."""

    def __init__(self, file: File) -> None:
        self.file, self.problem = file, ""
        self.X, self.y = pd.DataFrame(), pd.Series()
        self.names: list[str] = []  # of all its columns
        self.doubts: list[Message] = []
        self.options: dict[str, Any] = {}  # of `read`, but for those that find the cells
        try:
            if not file.is_model:
                self._read()
        except ValueError as error:
            self.problem = message_of(error)

    def _read(self) -> None:
        self.sheet, self.doubts = self.file.cells()
        self.names = self.sheet.names
        with heard() as doubts:
            self.options = self._options()
            self.X, self.y = interpret(self.sheet, **self.options)
        self.doubts = self.doubts + doubts
        if self.y.dtype == float or self.y.nunique() > MAX_CLASSES:
            raise ValueError(
                f"{self.y.name} holds amounts, or over {MAX_CLASSES} values. Choose another in "
                "the list “Class” or, if these are grades, click its kind “symbolic”."
            )

    def _options(self) -> dict[str, Any]:
        """The choices that apply to these columns, as options of `read`."""
        options = self.file.reading[1]
        if options.get("target") not in self.names:
            options.pop("target", None)
        for name, kind in self.file.kinds.items():
            if name not in self.names:
                continue
            if isinstance(kind, str):
                options.setdefault(kind, []).append(name)
            else:
                options.setdefault("order", {})[name] = self._order(name, kind, options)
        return options

    def _order(self, name: str, chosen: list[str], options: dict[str, Any]) -> list[str]:
        """The values of an ordered column. Those that have no place yet stand last."""
        with quietly():
            X, _ = interpret(self.sheet, False, unknown=options.get("unknown"), symbolic=name)
        new = sorted(set(X[name].dropna()) - set(chosen))
        if chosen and new:
            warn(f"Column {name!r} has new values, {listed(new)}. They stand last.")
        elif len(new) > MOST_ORDERED:
            raise ValueError(f"An order takes at most {MOST_ORDERED} values.")
        amounts = pd.to_numeric(pd.Series(new, new), errors="coerce")
        return [*chosen, *amounts.sort_values(kind="stable").index]

    def equals(self, other: "TrainingSet") -> bool:
        """Whether a learner would learn the same from both, and take the same for unknown."""
        same = self.options.get("unknown") == other.options.get("unknown")
        return self is other or (same and self.X.equals(other.X) and self.y.equals(other.y))

    @cached_property
    def lines(self) -> list[int]:
        """The examples' numbers in the file, which may also have rows with no class."""
        with quietly():
            _, labels = interpret(self.sheet, self.y.name, like=self.X)
        return list(compress(self.sheet.lines, pd.notna(labels)))
