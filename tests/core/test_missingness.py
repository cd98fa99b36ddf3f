import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import learnkit as lk
from learnkit.core.coding import code_table

HOW = [{}, {"mechanism": "value"}, {"mechanism": "column", "by": "real"}]


def mixed(rows=400):
    rng = np.random.default_rng(0)
    return pd.DataFrame(
        {
            "real": rng.normal(size=rows),
            "whole": rng.integers(0, 9, rows),
            "flag": rng.random(rows) < 0.5,
            "flag as object": (rng.random(rows) < 0.5).astype(object),
            "text": rng.choice(["a", "b", "c"], rows),
            "code": pd.Categorical(rng.choice([1, 2, 3], rows), [3, 2, 1]),
        }
    ).set_axis(np.arange(rows) // 2)


@pytest.mark.parametrize("how", HOW)
def test_input_kinds_and_surviving_cells_are_kept(how):
    X, y = mixed(), np.arange(400) % 2
    holes = lk.missingize(X, 0.3, **how)
    assert_frame_equal(X, mixed())
    assert code_table(holes, y).attributes == code_table(X, y).attributes
    assert [str(holes[name].dtype) for name in ["whole", "flag"]] == ["Int64", "boolean"]
    assert holes["code"].dtype == X["code"].dtype
    assert holes.index.equals(X.index)
    known = holes.notna().to_numpy()
    assert (holes.to_numpy(object)[known] == X.to_numpy(object)[known]).all()


@pytest.mark.parametrize("rate", [0, 0.05, 0.3, 1])
def test_the_rate_is_a_share_of_the_known_cells(rate):
    X, _ = lk.load("horse-colic")
    known = 368 * 22 - 1927
    assert lk.missingize(X, rate).count().sum() == known - round(rate * known)


@pytest.mark.parametrize("how", HOW)
def test_a_seed_repeats_and_a_higher_rate_only_adds(how):
    low, high = (lk.missingize(mixed(), rate, **how).isna() for rate in (0.1, 0.4))
    assert (low <= high).all().all()
    assert low.equals(lk.missingize(mixed(), 0.1, **how).isna())
    assert not low.equals(lk.missingize(mixed(), 0.1, random_state=1, **how).isna())


@pytest.mark.parametrize(
    ("how", "follows_other", "follows_itself"),
    [(HOW[0], False, False), (HOW[1], False, True), (HOW[2], True, False)],
)
def test_each_mechanism_follows_its_cause_alone(how, follows_other, follows_itself):
    X = mixed(3000)
    hidden = lk.missingize(X, 0.3, **how)["whole"].isna()
    for cause, follows in [("real", follows_other), ("whole", follows_itself)]:
        correlation = np.corrcoef(hidden, X[cause])[0, 1]
        assert correlation > 0.4 if follows else abs(correlation) < 0.06


def test_symbols_rank_by_text_and_categories_by_their_order():
    X = mixed(3000)
    hidden = lk.missingize(X, 0.3, mechanism="value").isna()
    for name, order in [("text", ["a", "b", "c"]), ("code", [3, 2, 1]), ("flag", [False, True])]:
        shares = [hidden[name][X[name] == value].mean() for value in order]
        assert (np.diff(shares) > 0.1).all()


def test_only_the_chosen_columns_lose_cells_and_never_the_cause():
    X = mixed()
    lost = lk.missingize(X, 0.5, columns=["text"]).isna().sum()
    assert lost[lost > 0].to_dict() == {"text": 200}
    assert lk.missingize(X, 1, **HOW[2]).count().tolist() == [400, 0, 0, 0, 0, 0]


def test_the_labels_can_be_the_cause():
    X, y = lk.load("chess")
    share = lk.missingize(X, 0.2, mechanism="column", by=y).isna().mean(axis=1).groupby(y).mean()
    assert share["won"] > 5 * share["nowin"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"rate": 20}, "rate=20.*from 0 to 1"),
        ({"mechanism": "mcar"}, "'random', 'column', 'value'"),
        ({"mechanism": "column"}, "go together"),
        ({"by": "real"}, "go together"),
        ({"mechanism": "column", "by": "nope"}, "by='nope'.*'real'"),
        ({"mechanism": "column", "by": [1, 2]}, "by has 2 values"),
        ({"columns": ["nope"]}, "columns='nope'"),
        ({"mechanism": "column", "by": "real", "columns": ["real"]}, "columns='real'"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(ValueError, match=message):
        lk.missingize(mixed(), **options)
