"""Are new cases like the training table? A warning where they differ by more than chance.

Any test split has a few values that training lacked, and a few more unknowns in some column.
So each count is held against its like in training, by Fisher's exact test.
"""

import re
from collections import Counter
from collections.abc import Collection, Hashable, Sequence
from difflib import get_close_matches
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import hypergeom

from learnkit.core.coding import code_like, in_fold
from learnkit.core.messages import listed, warn
from learnkit.core.table import Attribute, Table

Profile = dict[str, Any]
FEW_ROWS = 5  # fewer cases may well all lack a value


def profile(table: Table) -> Profile:
    """The counts that a model keeps of its training table. They hold none of its values.

    Values that were seen once tell how often to expect one that was never seen (Good, 1953).
    """
    columns = zip(table.attributes, table.cells.T, strict=True)
    return {
        "rows": len(table),
        "unknown": np.isnan(table.cells).sum(axis=0).tolist(),
        "seen_once": [_seen_once(cells) if a.values else 0 for a, cells in columns],
        "classes_seen_once": _seen_once(table.y),
    }


def check_cases(
    cases: pd.DataFrame,
    attributes: Sequence[Attribute],
    tested: Collection[Hashable],
    training: Profile,
) -> None:
    """One warning for unseen values and one for blank columns, among those that a model tests."""
    unseen, blank, rows, trained = [], [], len(cases), training["rows"]
    for a, attribute in enumerate(attributes):
        name, values = attribute.name, attribute.values
        if name not in tested or attribute.fingerprints:
            continue
        cells = code_like(column := cases.iloc[:, a], attribute)
        lost = np.asarray(column.values[np.isnan(cells)])
        written = Counter(lost[pd.notna(lost)].tolist())
        strange = Counter({c: n for c, n in written.items() if not attribute.means_unknown(c)})
        if count := strange.total():
            chance = _chance(count, rows, training["seen_once"][a], trained)
            # A respelt value is common, and its old spelling has gone.
            respelt = count >= 0.2 * rows and len(set(cells[cells >= 0])) < len(values)
            if (respelt and chance < 0.05) or _suspect(strange, values, chance):
                unseen.append(f"{name!r} holds {_named(strange, values, rows)}")
        now, before = len(lost) - count, training["unknown"][a]
        mostly = rows >= FEW_ROWS and now / rows >= max(0.5, before / trained + 0.3)
        if mostly and _chance(now, rows, before, trained) < 1e-4:
            was = f"against {before / trained:.0%} in training"
            blank.append(f"{name!r} is unknown in {_share(now, rows)}, {was}")
    _warn_of(unseen, "A value that training never saw counts as unknown.")
    _warn_of(blank, "Check that the values were not lost.")


def check_labels(labels: Sequence[Any], classes: Sequence[Any], training: Profile) -> None:
    """Speak up if a score is low only because the labels are not those of training."""
    strange, rows = Counter(label for label in labels if label not in classes), len(labels)
    if (count := strange.total()) and not in_fold():
        chance = _chance(count, rows, training["classes_seen_once"], training["rows"])
        if count >= 0.15 * rows or _suspect(strange, classes, chance):
            warn(
                f"y holds {_named(strange, classes, rows)}. The model knows only the classes "
                f"{listed(classes)}, so those rows count as wrong."
            )


def _warn_of(columns: list[str], advice: str) -> None:
    # Folds are cut from one table. They differ if it is sorted, but nothing is wrong with them.
    if columns and not in_fold():
        more = f"; and {len(columns) - 5} more" if columns[5:] else ""
        warn(f"Column {'; column '.join(columns[:5])}{more}. {advice}")


def _seen_once(codes: Any) -> int:
    return np.bincount(codes[codes >= 0].astype(int)).tolist().count(1)


def _chance(count: int, rows: int, before: int, trained: int) -> float:
    """How often a random split of all the rows would put so many among the new ones."""
    return hypergeom.sf(count - 1, rows + trained, count + before, rows)


def _suspect(strange: Counter[Any], values: Sequence[Any], chance: float) -> bool:
    """Whether unseen values are a mistake. The more like a known value, the less proof it takes."""
    if chance < 1e-4 or {*map(_plain, strange)} & {"?", *map(_plain, values)}:
        return True
    return chance < 0.05 and any(_nearest(value, values) for value, _ in strange.most_common(3))


def _plain(value: Any) -> str:
    return re.sub(r"\.0?$", "", str(value).strip().casefold())


def _nearest(value: Any, values: Sequence[Any]) -> list[Any]:
    """The training value of which this may be another spelling. 20-29 is not one of 20-24."""
    digits = re.findall(r"\d", _plain(value))
    alike = {_plain(v): v for v in values if re.findall(r"\d", _plain(v)) == digits}
    return [alike[text] for text in get_close_matches(_plain(value), alike, n=1, cutoff=0.8)]


def _named(strange: Counter[Any], values: Sequence[Any], rows: int) -> str:
    words = [
        repr(value) + "".join(f" where training had {v!r}" for v in _nearest(value, values))
        for value, _ in strange.most_common(3)
    ]
    more = f" and {len(strange) - 3:,} more new values" if len(strange) > 3 else ""
    return f"{', '.join(words)}{more}, in {_share(strange.total(), rows)}"


def _share(count: int, rows: int) -> str:
    return f"{count / rows:.0%} of the rows ({count:,} of {rows:,})"
