"""Every number and every answer in the meta-object builder follows from the table and the model."""

import re
from collections import Counter

import numpy as np
import pytest
from picture_reading import soup, words
from random_tables import random_table
from sklearn.linear_model import LogisticRegression

import learnkit as lk
from learnkit import views

BASE = [(name, lk.CN4(name)) for name in ("ignore", "missing", "fraction")]
BASE += [("pruned", lk.CN4(prune=True)), ("tree", lk.DecisionTree())]
JUDGES = [None, "vote", "select", "weighted", lk.CN4(ordered=True), LogisticRegression()]
SHAPES = [(13, 2), (13, 3), (9, 9), (40, 4), (30, 7), (18, 5)]  # rows and folds


@pytest.fixture(scope="module", params=range(6))
def board(request):
    seed, (rows, folds) = request.param, SHAPES[request.param]
    X, y = random_table(seed, unknown=0.12, rows=rows)
    base = [BASE[(seed + n) % len(BASE)] for n in range(3)]
    return views.storyboard(lk.trace(lk.MetaCombiner(base, JUDGES[seed], folds), X, y))


def numbers(text):
    return [float(number) for number in re.findall(r"(?<![\w.])-?\d+(?:\.\d+)?", text)]


def texts(element):
    return [text.contents[0] for text in element.select("text") if text.contents]


def top(mover):
    return numbers(mover["style"])[1]


def check_rows(board, page):
    """Each row that is drawn is a row of the model's meta-database. Gives how many have landed."""
    objects, landed = board.trace.model.meta_table_.astype(str).to_numpy(), 0
    for row in page.select('[data-click^="example:"]:not([data-click$="-1"])'):
        i = int(row["data-click"].split(":")[1])
        *said, truth = objects[i]
        if beside := page.select_one(f'[data-key="class {i}"]'):
            assert (texts(beside), top(beside)) == ([truth], top(row))
            said = [t for s in said for t in ([s] if s == truth else ["✗", s])]
            landed += 1
        assert texts(row) == said
    return landed + sum(numbers(pile.text)[0] for pile in page.select('[data-click^="pile:"]'))


def check_shares_right(board, page, landed):
    objects = board.trace.model.meta_table_.iloc[sorted(landed)].astype(str).to_numpy()
    shown = [numbers(t)[0] for t in texts(page.select_one("[data-layer=database]")) if "%" in t]
    right = 100 * (objects[:, :-1] == objects[:, -1:]).mean(axis=0) if len(landed) > 2 else []
    assert shown == pytest.approx(list(right), abs=0.51)


def check_meta_rules(board, page):
    """The counts under a meta-rule are those of the meta-objects that it covers."""
    objects = board.trace.model.meta_table_.astype(str)
    for card in page.select('[data-key^="finding"]'):
        text = " ".join(texts(card))
        if text.startswith("IF") and not board.trace.model.meta_.ordered_:
            covered = objects
            for name, label in re.findall(r"(\w+) says (\w+)", text):
                covered = covered[covered[name.lower()] == label]
            right = sum(covered.iloc[:, -1] == re.search(r"THEN (\w+)", text)[1])
            assert numbers(text)[-2:] == [right, len(covered)]


def test_every_frame_is_recounted(board):
    trace, landed = board.trace, set()
    fold_of, objects = trace[0].fold_of, trace.model.meta_table_.iloc[:, :-1]
    for at, (kind, fold, i) in enumerate(board.moments):
        page = soup(board.frame(at))
        drawing, said = page.select_one("[data-main]"), words(page.select_one(".lk-narration"))
        if kind in ("land", "meta-objects"):
            landed |= {i} if kind == "land" else set(np.flatnonzero(fold_of == fold))
        so_far = int(re.search(r"Meta-database: (\d+)", drawing.text)[1])
        assert check_rows(board, drawing) == so_far == len(landed)
        check_shares_right(board, drawing, () if kind == "land" else landed)
        examples = drawing.select_one("[data-layer=examples]")
        piled = sum(map(int, re.findall(r"(\d+) more examples", " ".join(texts(drawing)))))
        assert len(examples.select(".lk-tint")) + piled == len(fold_of)

        if fold is not None:  # the tags name every fold but the one that is held out
            tags = [numbers(tag.text) for tag in examples.select("[style]")]
            named = [s for tag in tags for s in range(int(tag[0]), int(tag[-1]) + 1)]
            assert named == [s + 1 for s in np.unique(fold_of) if s != fold]
        if kind == "fold":
            assert numbers(said) == [fold + 1, sum(fold_of == fold), 2]
        elif kind == "meta-objects":
            assert numbers(said) == [fold + 1, sum(fold_of == fold)]
        elif kind == "decide" and fold is not None:
            counts = {label: int(n) for n, label in re.findall(r"(\d+) for (\w+)", said)}
            assert counts == Counter(objects.iloc[i].astype(str)) and fold_of[i] == fold
    assert len(landed) == len(fold_of)
    check_meta_rules(board, drawing)
    case = board.journey.why.row.to_frame().T.infer_objects()
    final = [str(classifier.predict(case)[0]) for classifier in trace.model.base_.values()]
    assert texts(drawing.select_one('[data-click="example:-1"]')) == final
    assert texts(drawing.select_one('[data-key="answer"]')) == [str(trace.model.predict(case)[0])]
    assert numbers(said)[-1] == pytest.approx(100 * trace.model.predict_proba(case).max(), abs=0.51)


def test_the_right_answers_are_the_combiners_own_decisions(board):
    trace, model, X = board.trace, board.trace.model, board.trace.table.X
    fold_of = trace[0].fold_of
    assert len(board.asks()) > model.folds_
    for at in board.asks():
        question, kind = board.question(at), board.moments[at].kind
        right = words(soup(views.join(question.choices[question.right])))
        asked = [int(n) for n in re.findall(r"example (\d+)", question.prompt)]
        if kind == "fold":
            assert right == f"all but those of fold {fold_of[asked[0]] + 1}"
            assert (
                "held out" not in question.picture and "trains" not in soup(question.picture).text
            )
            assert str(asked[0]) in texts(soup(question.picture))
        elif kind == "refit":
            assert right == "all of them"
        elif kind == "meta":
            best = np.flatnonzero(np.isclose(model.accuracy_, model.accuracy_.max()))
            assert [question.right, *question.tied] == list(best)
        elif "learned" in question.prompt:
            kept = X[fold_of != board.moments[at].fold].dropna().index
            among = [choice for choice in question.choices if numbers(choice)[0] in kept]
            assert [right] == among
        else:
            decided = board.journey.why.prediction
            if asked:
                decided = model.meta_table_.loc[asked[0], question.prompt.split()[2].lower()]
            assert right.split()[1] == str(decided)
            totals = np.array([sum(numbers(working)) for working in question.workings])
            assert totals[question.right] == pytest.approx(totals.max(), abs=0.01)
