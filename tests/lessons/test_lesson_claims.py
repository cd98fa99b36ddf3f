"""What lesson 10 works by hand or says in prose, beside what the learners do."""

import re
import shlex

import pandas as pd
from lesson_cells import cells_of, run

import learnkit as lk
from learnkit.cli import main


def test_a_right_reader_feeds_the_rule_learner(capsys):
    run("10", "birds =", "Waiting", solved="read-the-birds")
    assert "species = Gentoo" in capsys.readouterr().out


def test_the_commands_of_the_last_lesson_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    X, y = lk.load("weather-numeric")
    X.assign(outcome=y).to_csv("mine.csv", index_label="id")
    X.to_csv("new.csv", index_label="id")
    commands = re.findall(r"^learnkit (.*)", "\n".join(c.source for c in cells_of("10")), re.M)
    assert [main(shlex.split(command)) for command in commands] == [0] * 4
    assert len(pd.read_csv("predictions.csv")) == len(X)
    assert (tmp_path / "mine-trace.html").is_file()
