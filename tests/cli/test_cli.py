import csv
import os
import signal
import subprocess
import sys
import threading
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from file_writers import separated, workbook
from sklearn.dummy import DummyClassifier
from sklearn.model_selection import LeaveOneOut, cross_val_score

import learnkit as lk
from learnkit.cli import main
from learnkit.rules import ROUTINES

ROWS = [
    ["id", "größe", "=zone", "Outcome"],
    [1, 1.5, "=1+1", "-a"],
    [2, 2.5, "@b", "-a"],
    [3, "?", "=1+1", "-a"],
    [4, 8.5, "@b", "b"],
    [5, 9.5, "?", "b"],
]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.csv").write_text(separated(ROWS), encoding="utf-8", newline="")
    return tmp_path


@pytest.fixture
def run(capsys):
    def run(command, status=0):
        try:
            assert main(command.split()) == status
        except SystemExit as stop:
            assert stop.code == status
        return capsys.readouterr()

    return run


def test_fit_prints_kinds_unknowns_and_the_model(run):
    out, err = run("fit mine.csv --ignore 0 --target outcome")
    lines = [line.split() for line in out.splitlines()]
    assert "20.0% of the cells are unknown (2 of 10)" in out
    assert ["größe", "numeric", "20.0%", "1.5", "to", "9.5"] in lines
    assert ["=zone", "symbolic", "20.0%", "=1+1,", "@b"] in lines
    assert str(lk.CN4(prune=True).fit(*lk.read("mine.csv", ignore="id"))) in out
    assert err == ""


def test_accuracy_agrees_with_scikit_learn(run):
    out, _ = run("fit contact-lenses --cv 99 --learner tree --no-prune")
    X, y = lk.load("contact-lenses")
    assert "24-fold" in out
    for name, learner in [("this learner", lk.DecisionTree()), ("class", DummyClassifier())]:
        score = cross_val_score(learner, X, y, cv=LeaveOneOut()).mean()
        assert f"{name} {score:.1%}" in " ".join(out.split())


@pytest.mark.parametrize(
    ("data", "options", "learner"),
    [
        ("breast-cancer", "-l tree", lambda: lk.DecisionTree(prune=True)),
        ("labor", "--no-prune", lambda: lk.CN4()),
        ("labor", "--star-size 2 --prune", lambda: lk.CN4(star_size=2, prune=True)),
        ("labor", "--significance 0.05", lambda: lk.CN4(significance=0.05)),
        ("labor", "-l tree --package icc --no-prune", lambda: lk.DecisionTree("icc")),
        (
            "labor",
            "--routine random --seed 3",
            lambda: lk.CN4("random", prune=True, random_state=3),
        ),
        (
            "labor",
            "--ordered --evaluation entropy --star-size 1 --significance 0.01",
            lambda: lk.CN4("missing", True, "entropy", 1, significance=0.01),
        ),
        ("labor", "-l tree --max-depth 1", lambda: lk.DecisionTree(max_depth=1, prune=True)),
        ("labor", "--routine neighbours", lambda: lk.CN4("neighbours", prune=True)),
        ("labor", "--class-weight balanced", lambda: lk.CN4(prune=True, class_weight="balanced")),
        (
            "labor",
            "-l tree --class-weight bad=5,good=1",
            lambda: lk.DecisionTree(prune=True, class_weight={"bad": 5}),
        ),
        pytest.param(
            "weather-nominal",
            "-l combiner --base modern --meta vote --folds 2",
            lambda: lk.MetaCombiner("modern", "vote", 2),
            marks=pytest.mark.slow,
        ),
        (
            "weather-nominal",
            "-l combiner --meta vote --folds 2 --no-prune",
            lambda: lk.MetaCombiner(None, "vote", 2),
        ),
    ],
)
def test_options_reach_the_learner(run, data, options, learner):
    assert str(learner().fit(*lk.load(data))) in run(f"fit {data} {options} --cv 0").out


def test_a_workbook_and_a_continental_file_print_the_same(run, folder):
    (folder / "book.xlsx").write_bytes(workbook(notes=[["hello"]], data=[["Title"], [], *ROWS]))
    text = separated(ROWS, ";").replace(".", ",").replace("?", "n.a.")
    (folder / "other.txt").write_bytes(text.encode("cp1252"))
    clean = run("fit mine.csv")
    assert (
        run("fit book.xlsx --sheet data")
        == run("fit other.txt --unknown n.a. --encoding cp1252")
        == clean
    )


def test_a_warning_is_one_line_and_comes_once_and_escapes_stay_text(run, folder):
    (folder / "odd.csv").write_text("x,y\nYes,a\nyes,a\n\x1b[2J,b\nno,b\n")
    out, err = run("fit odd.csv")
    assert err.startswith("learnkit: warning: Column 'x' holds 'Yes', 'yes'")
    assert err.count("\n") == 1
    assert "\\x1b[2J" in out and "\x1b" not in out


def test_predictions_keep_every_row_and_run_no_formula(run, folder):
    new = [["prediction", "=zone", "GRÖSSE"], ["+cmd", "=1+1", -1.5], ["x", "", 9], ["y", "?", ""]]
    (folder / "new.csv").write_text(separated(new), encoding="utf-8", newline="")
    run("fit mine.csv --ignore id --predict new.csv --cv 0 --no-prune")
    with (folder / "new-predictions.csv").open(encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file)
    assert header[:4] == ["prediction", "'=zone", "GRÖSSE", "prediction_new"]
    assert header[4:] == ["probability", "votes", "to_find_out", "reason"]
    assert [row[:4] for row in rows[:2]] == [["'+cmd", "'=1+1", "-1.5", "'-a"], ["x", "", "9", "b"]]
    model = lk.CN4().fit(*lk.read("mine.csv", ignore="id"))
    best = model.predict_proba(lk.read("new.csv", like=model)[0]).max(axis=1)
    np.testing.assert_allclose([float(row[5]) for row in rows], best, atol=1e-4)
    assert "größe > 5.5" in rows[1][7]


def test_a_probability_is_the_measured_chance_or_is_empty_with_a_reason(run, folder):
    X, y = lk.load("breast-cancer")
    lk.missingize(X[:40], 0.4, random_state=0).to_csv("new.csv", index=False)
    run(f"fit breast-cancer --class-weight {y.value_counts().idxmin()}=2 --save m.json")
    out, _ = run("predict m.json new.csv")
    written = pd.read_csv("new-predictions.csv", keep_default_na=False)
    learner = lk.CN4(prune=True, class_weight={y.value_counts().idxmin(): 2})
    expected = lk.predictions(lk.assess(learner, X, y), lk.read("new.csv", like=X)[0])
    assert "is empty" not in out and written["to_find_out"].any()
    pd.testing.assert_frame_equal(written[expected.columns], expected, atol=1e-4, check_dtype=False)

    run("fit breast-cancer --cv 0 --save m.json")
    assert run("predict m.json new.csv").out.count("probability is empty") == 1
    assert pd.read_csv("new-predictions.csv")["probability"].isna().all()


def test_fit_prints_the_interval_marks_rules_and_writes_the_report(run, folder):
    out, _ = run("fit labor --html pages/")
    assessment = lk.assess(lk.CN4(prune=True), *lk.load("labor"))
    assert "interval of {:.1%} to {:.1%}".format(*assessment.interval) in out
    marked = [rule for rule, line in pairwise(out.splitlines()) if "seldom" in line]
    assert marked == assessment.rules.query("returns < 0.5")["text"].tolist() != []
    expected = lk.save_html(assessment, "expected.html").read_bytes()
    assert (folder / "pages" / "labor-report.html").read_bytes() == expected


def test_a_model_stands_though_a_fold_is_too_small_for_it(run, folder):
    out, _ = run("fit mine.csv -l combiner --folds 5 --save m.json")
    assert "Accuracy was not measured. --folds 5 is not valid" in out
    assert lk.load_model("m.json").folds_ == 5


def test_traces_go_into_a_folder_under_a_name_for_each_learner(run, folder):
    for options in ("", "--routine common", "-l tree", "-l tree --package rcf --prune"):
        run(f"trace mine.csv -o results/ {options}")
    assert sorted(file.name for file in (folder / "results").iterdir()) == [
        "mine-routine-common-trace.html",
        "mine-trace.html",
        "mine-tree-package-rcf-prune-trace.html",
        "mine-tree-trace.html",
    ]


def test_each_class_gets_its_results_and_a_missed_one_is_named(run, folder):
    rows = [["u" if i % 2 else "v", "bad" if i < 5 else "good"] for i in range(100)]
    (folder / "loans.csv").write_text(separated([["x", "loan"], *rows]), newline="")
    out = run("fit loans.csv --prune").out
    lines = [line.split() for line in out.splitlines()]
    assert ["bad", "5", "0.0%", "-"] in lines
    assert lines[lines.index(["true", "\\", "predicted", "bad", "good"]) + 1] == ["bad", "0", "5"]
    assert ["good", "95", "100.0%", "95.0%"] in lines
    assert "never predicts 'bad'" in out and "use --class-weight balanced." in out
    assert "does not beat the baseline: its accuracy is 95.0%" in out
    assert "use --class-weight" not in run("fit loans.csv --prune --class-weight balanced").out
    assert "The model" not in run("fit contact-lenses --prune").out


def test_many_classes_get_a_list_of_mistakes_that_is_short(run):
    results = run("fit primary-tumor -l tree --max-depth 2 --cv 2").out.partition("Accuracy on")[2]
    assert results.count(" were taken for ") == 10


def test_reading_options_reach_both_files_and_messages_name_flags(run, folder):
    (folder / "r.csv").write_text("zone,size,n,k\nNA,S,NA,p\nEU,M,1,p\nEU,L,2,q\nNA,XL,-9,q\n")
    (folder / "new.csv").write_text("zone,size,n\nNA,-9,-9\nEU,XL,1\n")
    assert "use --literal zone." in run("fit r.csv --cv 0").err
    rows = [[-999 if i % 10 == 0 else 20 + i % 50, "pq"[i % 2]] for i in range(100)]
    (folder / "ages.csv").write_text(separated([["age", "k"], *rows]), newline="")
    assert "with --unknown=-999." in run("fit ages.csv --cv 0").err
    options = "--literal zone --order size=S,M,L,XL --unknown=-9 --no-prune"
    out, err = run(f"fit r.csv {options} --cv 0 --predict new.csv")
    assert ["size", "ordered", "0.0%", "S,", "M,", "L,", "XL"] in map(str.split, out.splitlines())
    assert "IF size > M THEN k = q" in out and err == ""


def test_predictions_are_written_in_the_style_of_their_file(run, folder):
    (folder / "new.csv").write_text("größe;=zone\n1,5;@b\n9;\n", encoding="utf-8")
    run("fit mine.csv --ignore id --predict new.csv --cv 0 -l tree --no-prune")
    with (folder / "new-predictions.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.reader(file, delimiter=";"))
    assert [row[:3] for row in rows[1:]] == [["1,5", "'@b", "'-a"], ["9", "", "b"]]
    assert rows[1][3:5] == ["", "1,0000"]


@pytest.mark.parametrize(
    "learner", ["rules", "tree", "combiner --folds 2 --meta weighted --no-prune"]
)
def test_a_saved_model_reads_and_predicts_as_the_fit_did(run, folder, learner):
    (folder / "old.csv").write_text("p:S:1\np:M:-9\nq:L:3\nq:XL:4\np:S:2\nq:-9:5\n")
    (folder / "new.csv").write_text("XL:-9\n-9:1\n")
    options = "--no-header -t 0 --separator : --unknown=-9 --order 1=S,M,L,XL --cv 2"
    run(f"fit old.csv {options} -l {learner} --save m.json --predict new.csv -o first.csv")
    out, err = run("predict m.json new.csv")
    assert (folder / "new-predictions.csv").read_bytes() == (folder / "first.csv").read_bytes()
    assert "Accuracy" not in out and err == ""
    assert "Accuracy on the 6 rows whose class is given" in run("predict m.json old.csv").out


@pytest.mark.parametrize("learner", [lk.CN4("fraction", ordered=True), lk.DecisionTree()])
def test_a_reason_names_the_deciders_that_speak_for_the_prediction_first(learner):
    X, y = lk.load("labor")
    made = lk.predictions(learner.fit(X, y), X)
    assert made["prediction"].tolist() == learner.predict(X).tolist()
    for i, lines in learner.deciders(X).groupby("position"):
        parts = made["reason"][i].split(" | ")
        assert len(parts) == min(len(lines), 8)
        agreeing = lines[lines["class"] == made["prediction"][i]]
        best = agreeing.loc[agreeing["share"].idxmax()]
        assert parts[0].startswith(best["text"])
        assert ("through an unknown" in parts[0]) == best["through_unknown"]
        assert (f"share {best['share']:.0%}" in parts[0]) == (best["share"] < 0.995)


def test_no_output_replaces_stored_runs(run, folder):
    lk.compare({"tree": lk.DecisionTree()}, ["weather-nominal"], splits=2, store="runs.csv")
    assert "stored runs" in run("fit mine.csv --predict mine.csv -o runs.csv", 1).err


def test_the_sheet_of_new_cases_can_be_chosen(run, folder):
    (folder / "book.xlsx").write_bytes(workbook(old=ROWS, new=ROWS[:3]))
    err = run("fit mine.csv --predict book.xlsx --cv 0").err
    assert "book.xlsx: Read the first visible sheet" in err and "with --predict-sheet." in err
    out, err = run("fit book.xlsx --sheet old --predict book.xlsx --predict-sheet new --cv 0")
    assert "Wrote 2 rows" in out and err == ""


@pytest.mark.parametrize("failure", [OSError(28, "No space left on device"), KeyboardInterrupt()])
def test_an_earlier_output_stays_whole(run, folder, monkeypatch, failure):
    def fail(_):
        raise failure

    (folder / "out.html").write_text("earlier")
    monkeypatch.setattr(os, "fsync", fail)
    status = 1 if isinstance(failure, OSError) else 130
    for command in (
        "fit mine.csv --predict mine.csv -o",
        "fit mine.csv --save",
        "trace mine.csv -o",
    ):
        assert run(f"{command} out.html", status).err.count("\n") == 1
        assert (folder / "out.html").read_text() == "earlier"
    assert sorted(file.name for file in folder.iterdir()) == ["mine.csv", "out.html"]


def test_an_output_that_cannot_be_written_is_refused_before_the_fit(run, folder):
    (folder / "out.csv").symlink_to(folder / "gone" / "out.csv")
    out, err = run("fit mine.csv --predict mine.csv -o out.csv", 1)
    assert out == "" and "cannot be written" in err


@pytest.mark.slow
def test_predictions_are_written_though_the_pipe_is_closed(folder):
    reader, writer = os.pipe()
    os.close(reader)
    words = [sys.executable, "-m", "learnkit", "fit", "mine.csv", "--predict", "mine.csv"]
    assert subprocess.call(words, stdout=writer, stderr=writer) == 0
    os.close(writer)
    assert len((folder / "mine-predictions.csv").read_bytes().splitlines()) == len(ROWS)


def test_a_windows_console_gets_a_minus_for_a_minus(folder, monkeypatch):
    (folder / "odd.csv").write_text("x,y\na−b,größe\nЖ,q\n", encoding="utf-8")
    with (folder / "console").open("w", encoding="cp1252") as console:
        monkeypatch.setattr(sys, "stdout", console)
        assert main(["fit", "odd.csv", "--cv", "0"]) == 0
    assert "IF x = a-b THEN y = größe" in (printed := (folder / "console").read_text("cp1252"))
    assert "\\u0416" in printed


def test_a_slow_fit_says_what_is_quicker_and_ends_cleanly(run, monkeypatch):
    def fit_until_interrupted(*_):
        (timer,) = (t for t in threading.enumerate() if getattr(t, "interval", 0) == 999)
        timer.function(*timer.args)
        raise KeyboardInterrupt

    monkeypatch.setattr("learnkit.cli.fit.PATIENCE", 999)
    monkeypatch.setattr("learnkit.core.learner.Learner.fit", fit_until_interrupted)
    first, last = run("fit mine.csv", 130).err.splitlines()
    assert "this is slow. Quicker: --cv 0" in first and last == "learnkit: interrupted"
    assert all(t.finished.is_set() for t in threading.enumerate() if hasattr(t, "interval"))


@pytest.mark.parametrize(
    "command",
    [
        "lab",
        "fit a",
        "predict a b",
        "trace a",
        "study packages",
        "homework a b",
        "mark a b",
        "site a",
    ],
)
def test_an_interrupt_of_any_command_is_one_line(run, monkeypatch, command):
    interrupt = f"learnkit.cli.{command.split()[0]}.run"
    monkeypatch.setattr(interrupt, lambda _: signal.default_int_handler(signal.SIGINT, None))
    assert run(command, 130).err == "learnkit: interrupted\n"


def test_a_continuous_class_gets_advice_for_the_command_line(run):
    assert "with --target" in run("fit mine.csv -t größe", 1).err


def test_trace_writes_the_player(run, folder):
    out, _ = run("trace weather-nominal --ordered")
    steps = lk.trace(lk.CN4(ordered=True), *lk.load("weather-nominal"))
    assert f"{len(steps)} steps" in out
    expected = lk.save_html(steps, folder / "expected.html").read_bytes()
    assert (folder / "weather-nominal-ordered-trace.html").read_bytes() == expected


@pytest.mark.parametrize(
    "command",
    [
        "trace mine.csv -o ./mine.csv",
        "trace mine.csv -o link.csv",
        "fit mine.csv --save link.csv",
        "predict mine.csv new.csv -o mine.csv",
        "fit mine.csv --predict new.csv -o mine.csv",
        "fit mine.csv --predict new.csv -o new.csv",
    ],
)
def test_no_input_is_overwritten(run, folder, command):
    before = (folder / "mine.csv").read_bytes()
    (folder / "new.csv").write_bytes(before)
    (folder / "link.csv").hardlink_to(folder / "mine.csv")
    assert "never overwritten" in run(command, 1).err
    assert (folder / "mine.csv").read_bytes() == (folder / "new.csv").read_bytes() == before


@pytest.mark.parametrize(
    ("command", "status", "cause"),
    [
        ("fit gone.csv", 1, "'gone.csv' cannot be read: No such file"),
        ("fit horse-colik", 1, "horse-colic"),
        ("fit mine.csv -t nope", 1, "no column 'nope'"),
        ("fit weather-numeric --routine fractoin", 1, "'fraction'"),
        ("fit mine.csv --package rff", 1, "--package needs --learner tree"),
        ("fit mine.csv --star-size 0", 1, "--star-size 0 is not valid"),
        ("fit mine.csv -l combiner --base modern --prune", 1, "--prune is for Bruha's"),
        ("fit mine.csv --class-weight 5", 2, "bad=5,good=1"),
        ("fit mine.csv --order S,M", 2, "size=small"),
        ("fit mine.csv -l combiner --base modern --save m.json", 1, "cannot be saved"),
        ("fit mine.csv --save a --predict mine.csv -o a", 1, "the same file"),
        ("predict mine.csv mine.csv", 1, "not a learnkit model"),
        ("trace mine.csv -o tree.png", 1, "End the name 'tree.png' in .html"),
        ("fit mine.csv --cv 1", 1, "--cv 1"),
        ("fit mine.csv --cv 0 --html a.html", 1, "--cv 0 measures nothing"),
        ("fit mine.csv --html a.pdf", 1, "End the name 'a.pdf' in .html"),
        ("fit mine.csv -o out.csv", 1, "needs --predict"),
        ("fit labor --predict mine.csv", 1, "lacks the training columns 'duration'"),
        ("trace mine.csv -o no/where.html", 1, "no folder 'no'"),
        ("fit mine.csv --folds many", 2, "--folds"),
        ("fit", 2, "FILE"),
        ("lab mine.csv", 1, "is a file"),
    ],
)
def test_an_error_is_one_line_that_names_its_cause(run, command, status, cause):
    err = run(command, status).err
    assert err.startswith("learnkit: error: ") and err.count("\n") == 1
    assert cause in err


@pytest.mark.parametrize("command", ["", "lab", "fit", "predict", "trace", "study"])
def test_help_has_examples_and_loads_no_heavy_library(command):
    words = [sys.executable, "-X", "importtime", "-m", "learnkit", *command.split(), "--help"]
    done = subprocess.run(words, capture_output=True, text=True, check=True)
    assert f"examples:\n  learnkit {command}" in done.stdout
    assert "argparse" in done.stderr and "numpy" not in done.stderr
    if command == "fit":
        assert f"rules: {', '.join(ROUTINES)} (default" in " ".join(done.stdout.split())
