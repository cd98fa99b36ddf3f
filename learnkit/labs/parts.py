"""What several labs need: stock controls, pages of a long list, and samples of a table."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from math import ceil
from typing import Any

import numpy as np
from ipywidgets import Checkbox, Dropdown, Layout
from markupsafe import Markup
from numpy.typing import ArrayLike
from sklearn.model_selection import train_test_split

from learnkit.core.arithmetic import Ints
from learnkit.core.coding import code_table
from learnkit.core.messages import listed
from learnkit.core.table import Table
from learnkit.rules import BRUHAS_SIX, ROUTINES, Routine
from learnkit.rules.routines import as_routine
from learnkit.rules.rule import Selector
from learnkit.views import el, note
from learnkit.views.kit.actions import action

PAGE = 40  # lines of a list at one time. Each one makes a repaint a little slower.
TEST_SIZE = 0.3


def look(word: str, width: str = "auto") -> dict[str, Any]:
    """The options that make a stock control as narrow as its word and its value allow."""
    return {
        "description": word,
        "layout": Layout(width=width, margin="2px 8px 2px 2px"),
        "style": {"description_width": "auto"},
    }


def menu(word: str, options: Any = (), **more: Any) -> Dropdown:
    """A list to choose from."""
    dropdown = Dropdown(options=options, **look(word), **more)
    dropdown.layout.max_width = "220px"
    return dropdown


def box(word: str, ticked: bool = False) -> Checkbox:
    """A box to tick."""
    return Checkbox(ticked, indent=False, **look(word))


def paged(count: int, at: int, verb: str) -> tuple[slice, Markup | None]:
    """The page of a list that holds line `at`, and buttons that report `verb` and another line."""
    start = min(at, max(count - 1, 0)) // PAGE * PAGE
    others = {"First": 0, "Earlier": start - PAGE, "Later": start + PAGE, "Last": count - 1}
    page = slice(start, min(start + PAGE, count))
    buttons = [
        action(word, f"{verb}:{line}")
        for word, line in others.items()
        if 0 <= line < start or page.stop <= line < count
    ]
    place = note(f"{start + 1:,} to {page.stop:,} of {count:,}")
    return page, el("div.lk-offers", place, buttons) if buttons else None


def sampled(X: ArrayLike, y: ArrayLike, most: int) -> tuple[Table, Markup | None]:
    """A table that is small enough to refit at each gesture, and a line if it had to be cut."""
    table = code_table(X, y)
    if len(table) < 4:
        raise ValueError("The lab needs at least 4 rows, to train on some and test on others.")
    if len(table) <= most:
        return table, None
    rows = np.random.default_rng(0).permutation(len(table))[:most]
    return table.take(rows), note(f"The lab uses a random {most:,} of the {len(table):,} rows.")


def hold_out(y: Ints, share: float, seed: int) -> Sequence[Ints]:
    """Training and test positions, with the same mix of classes if each class is large enough."""
    rows, counts = np.arange(len(y)), np.unique_counts(y).counts
    size = min(ceil(share * len(y)), len(y) - 1)
    if not size:
        return rows, rows[:0]
    enough = counts.min() > 1 and min(size, len(y) - size) >= len(counts)
    parts = train_test_split(
        rows, test_size=size, stratify=y if enough else None, random_state=seed
    )
    return [np.sort(part) for part in parts]


def selectors_named(texts: Sequence[str], language: Iterable[Selector]) -> list[Selector]:
    """The selectors that one text or several name, such as "outlook = sunny"."""
    known = {str(selector): selector for selector in language}
    wanted = np.ravel(texts).astype(str).tolist()
    for text in wanted:
        if text not in known:
            near = listed(get_close_matches(text, known, cutoff=0))
            raise ValueError(f"This table has no selector {text!r}. The nearest are {near}.")
    return [known[text] for text in wanted]


def routines_with(own: str | Routine | type[Routine] | None) -> dict[str, Routine]:
    """The six routines by name, and after them a student's own."""
    routines = {name: as_routine(name) for name in BRUHAS_SIX}
    if own is not None:
        routine = as_routine(own)
        name = type(routine).__name__
        if name.lower() in routines:
            name = f"your {name}"
        elif name.lower() in ROUTINES:
            name = name.lower()
        routines[name] = routine
    return routines
