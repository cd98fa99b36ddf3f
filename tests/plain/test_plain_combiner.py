"""The engine builds the same meta-database and meta-classifier as the plain combiner."""

import ast
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from plain_tables import rows_of
from random_tables import random_table

import learnkit as lk
from learnkit import plain
from learnkit.combiner.folds import partition
from learnkit.plain.examples import Example

pytestmark = pytest.mark.filterwarnings("ignore::learnkit.DataWarning")


@pytest.mark.parametrize("seed", range(8))
def test_the_engine_is_the_plain_combiner(seed, monkeypatch):
    X, y = random_table(seed, rows=24)
    y, train = (y.map("xyz".index) if seed % 3 == 0 else y), 10 if seed < 2 else 18
    S = train if seed < 2 else 2 + seed % 3
    monkeypatch.delitem(plain.rules.ROUTINES, "random")
    base = [(name, lk.CN4(name, min_piece=0)) for name in plain.rules.ROUTINES]
    engine = lk.MetaCombiner(base, folds=S).fit(X[:train], y[:train])
    if train > S:  # With one example in each fold, no draw matters.
        fold_of = partition(np.unique(y[:train], return_inverse=True)[1], S, 0)
        members = [np.flatnonzero(fold_of == s) for s in range(S)]
        monkeypatch.setattr(
            plain.combiner, "partition", lambda all_, *_: [[all_[i] for i in m] for m in members]
        )

    model = plain.combiner.learn(rows_of(X[:train]), y[:train].tolist(), folds=S)
    objects = Counter((*e.row.values(), str(e.label)) for e in model.meta_database)
    assert objects == Counter(engine.meta_table_.astype(str).itertuples(index=False, name=None))
    expected = [list(plain.combiner.classify(model, row).values()) for row in rows_of(X)]
    np.testing.assert_allclose(engine.predict_proba(X), expected, atol=1e-8)


@pytest.mark.parametrize("S", [2, 3, 7, 23])
def test_the_folds_are_as_equal_as_possible_also_within_each_class(S):
    examples = [Example({"n": n}, label) for n, label in enumerate("x" * 14 + "y" * 8 + "z")]
    subsets = plain.combiner.partition(examples, S, seed=S)
    assert sorted(e.row["n"] for subset in subsets for e in subset) == list(range(23))
    assert subsets != plain.combiner.partition(examples, S, seed=0)
    for labels in "x", "y", "z", "xyz":
        assert np.ptp([sum(e.label in labels for e in subset) for subset in subsets]) <= 1


def test_the_plain_learners_are_short_and_need_only_the_standard_library():
    sources = [file.read_text("utf-8") for file in Path(plain.__file__).parent.glob("*.py")]
    assert sum(source.count("\n") for source in sources) <= 700
    for node in (node for source in sources for node in ast.walk(ast.parse(source))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            name = getattr(node, "module", node.names[0].name)
            assert (
                name.startswith("learnkit.plain") or name.split(".")[0] in sys.stdlib_module_names
            )
