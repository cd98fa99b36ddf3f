"""What lesson 10 works by hand or says in prose, beside what the learners do."""

import re
import shlex

import pandas as pd
import pytest
from lesson_cells import cells_of, run

import learnkit as lk
from learnkit.cli import main


def test_a_right_reader_feeds_the_rule_learner(capsys):
    run("10", "birds =", "Waiting", solved="read-the-birds")
    assert "species = Gentoo" in capsys.readouterr().out


@pytest.mark.filterwarnings("ignore::learnkit.DataWarning")
def test_the_three_questions_have_the_answers_that_are_worked_by_hand(capsys):
    names = run("10", "seedlings =", "X, y =", "rules =", "for hidden", "assessment =")
    X, y, rules, new, assessment = (names[n] for n in ("X", "y", "rules", "new", "assessment"))
    assert X["ph"].sum() == pytest.approx(58.8) and X["ph"].count() == 9
    assert [rule.text for rule in rules.rules_] == [
        "IF bed = 2 THEN survived = no",
        "IF height <= 4 THEN survived = no",
    ]
    assert rules.to_find_out(new).to_dict() == {"A": ["height"], "B": [], "C": []}
    assert rules.what_if(new.loc["C"]).to_numpy().tolist() == [["height", 4.1, "yes"]]

    assert re.findall(r"(S\d+) WRONG", capsys.readouterr().out) == ["S02", "S09"]
    for short in X.index[X["height"] <= 4]:
        assert "height <=" not in str(lk.CN4(prune=True).fit(X.drop(short), y.drop(short)))
    assert rules.score(X, y) == 1 and round(assessment.accuracy, 2) == 0.71
    assert assessment.interval[0] < assessment.baseline < assessment.interval[1]
    first = lk.predictions(assessment, new).loc["A"]
    assert (first["votes"], round(first["probability"], 2)) == (1, 0.72)


def test_the_workbench_shows_what_its_tour_says():
    bench = lk.labs.workbench("labor")
    contract = bench.X.iloc[[0]]
    assert (
        bench.model.predict_proba(contract).max()
        == 1
        > bench.model.chances(contract).max(axis=None)
    )
    assert bench.model.to_find_out(contract)[0]
    assert sum(bench.desk.current.assessment.rules["returns"] < 0.5) == 1


def test_the_commands_of_the_last_lesson_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    X, y = lk.load("weather-numeric")
    X.assign(outcome=y).to_csv("mine.csv", index_label="id")
    X.to_csv("new.csv", index_label="id")
    commands = re.findall(r"^learnkit (.*)", "\n".join(c.source for c in cells_of("10")), re.M)
    assert [main(shlex.split(command)) for command in commands] == [0] * 4
    assert len(pd.read_csv("predictions.csv")) == len(X)
    assert (tmp_path / "mine-tree-trace.html").is_file()
