import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Barrier

import pandas as pd
import pytest
from made_up_studies import measured
from pandas.testing import assert_frame_equal
from sklearn.dummy import DummyClassifier

import learnkit as lk
from learnkit.studies import read_study
from learnkit.studies.keys import learner_key

STORED = Path(__file__).with_name("stored")
TABLE = pd.DataFrame({"a": range(10)}), list("ppppppqqqq")
# Every later release must open this.
FORMAT_1 = """\
format,set,rate,split,learner,fresh,train,test,right,size,fits,seconds,data_key,learner_key
1,NA,0.05,0,S=2,0,203,80,60,38,19,0.327,d5e4907cd98,l40daa0c87a
1,NA,0.05,0,"'=a,b",0,203,80,40,,1,0.5,d5e4907cd98,l8f49235f50
"""


def run(file, names=("m",), splits=2):
    return lk.compare(dict.fromkeys(names, DummyClassifier()), TABLE, splits=splits, store=file)


@pytest.fixture
def file(tmp_path):
    return tmp_path / "runs.csv"


@pytest.mark.parametrize(
    "text", [FORMAT_1, FORMAT_1.rstrip(), "\ufeff" + FORMAT_1.replace("\n", "\r\n") + "\r\n"]
)
def test_format_1_opens_also_as_an_editor_saves_it(file, text):
    file.write_bytes(text.encode())
    study = read_study(file)
    assert study.table().to_dict("index") == {"NA": {"S=2": 75, "=a,b": 50}}
    assert study.runs["size"].tolist() == [38, pd.NA]


def test_names_come_back_as_typed_and_are_no_formulas(file):
    names = ["=1+1", "-x", " @y", "'quoted'", "007", "nan", 'a,"b"', "größe", "$x_1$"]
    run(file, names)
    assert read_study(file).learners == names
    stored = pd.read_csv(file, dtype=str, keep_default_na=False)["learner"]
    assert not stored.str.match(r"\s*[=+@-]").any()


def test_a_file_cut_off_anywhere_in_its_last_line_resumes(file):
    whole = measured(run(file, ["ü"]))
    content = file.read_bytes()
    for length in range(content.rindex(b"\n", 0, -1), len(content), 3):
        file.write_bytes(content[:length])
        run(file, ["ü"], splits=3)
        assert_frame_equal(measured(read_study(file).select(splits=[0, 1])), whole)
        assert len(file.read_bytes().splitlines()) == 4


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("age,sick\n31,yes\n40,no", "not a study's file"),
        ("format,title\n1,LP\n", "not a study's file"),
        ("one line of notes", "not a study's file"),
        (FORMAT_1.replace(",", ";"), "not a study's file"),
        (FORMAT_1.replace("\n1,", "\n3,"), "has format 3.*Upgrade"),
        (FORMAT_1.replace("\n1,", "\n3,").replace("fits", "cost"), "has format 3.*Upgrade"),
        (FORMAT_1.replace("\n1,", "\n2,"), "Line 2 .* damaged"),
        (FORMAT_1.replace("80,40", "80,ten"), "Line 3 .* damaged"),
        (FORMAT_1.replace("80,60", "80,81"), "Line 2 .* damaged"),
        (FORMAT_1.replace(",19,", ","), "Line 2 .* damaged"),
        (FORMAT_1.replace("d5e4907cd98", "d0000000000", 1), "other data"),
    ],
)
def test_a_foreign_or_damaged_file_is_refused_and_left_as_it_is(file, text, message):
    file.write_bytes(text.encode())
    for use in (read_study, run):
        with pytest.raises(ValueError, match=message):
            use(file)
    assert file.read_bytes() == text.encode()


def test_an_empty_file_and_a_missing_folder(file):
    file.touch()
    with pytest.raises(ValueError, match="no runs"):
        read_study(file)
    assert len(run(file).runs) == 2
    with pytest.raises(ValueError, match="no folder"):
        run(file.parent / "nowhere" / "runs.csv")


def test_a_stored_file_resumes_unless_the_results_of_its_learner_have_changed(file):
    shutil.copy(STORED / "format1.csv", file)
    before = read_study(file).runs
    learners = {"rff": lk.DecisionTree(), "fraction": lk.CN4("fraction")}
    learners["S=2"] = lk.MetaCombiner(folds=2)
    resumed = lk.compare(learners, "labor", 0.2, 3, store=file)
    assert_frame_equal(measured(resumed), measured(lk.compare(learners, "labor", 0.2, 3)))
    with pytest.raises(ValueError, match="'rpf' with other parameters, code or library version"):
        lk.compare({"rpf": lk.DecisionTree("rpf")}, "labor", 0.2, 2, store=file)
    assert_frame_equal(read_study(file).runs[:8], before)
    assert len(read_study(file).runs) == 11


def test_only_a_learner_whose_results_have_changed_gets_a_new_key():
    """These are the keys under which version 0.1.0 stored the runs."""
    assert learner_key(lk.DecisionTree("rpf")) == "leea7fcfd5e"
    assert learner_key(lk.CN4(prune=True)) == "l98c14affc5"
    assert learner_key(lk.DecisionTree(prune=True)) != "l3984d44d1c"


def test_format_2_opens_and_resumes_under_its_own_scoring_only(file):
    shutil.copy(STORED / "format2.csv", file)
    study = read_study(file)
    assert (study.scoring, study.runs["score"].round(3).tolist()) == (
        "balanced_accuracy",
        [0.875, 0.786],
    )
    call = {"learners": {"rules": lk.CN4()}, "tables": "labor", "splits": 3, "store": file}
    for other in (None, "f1_macro"):
        with pytest.raises(ValueError, match="scored by balanced_accuracy, not by"):
            lk.compare(**call, scoring=other)
    assert_frame_equal(lk.compare(**call, scoring="balanced_accuracy").runs[:2], study.runs)
    assert len(read_study(file).runs) == 3


@pytest.mark.parametrize("other", [{"random_state": 1}, {"scoring": "f1_macro"}])
def test_of_two_unlike_studies_at_once_on_one_store_one_is_refused(file, other):
    both_have_opened_it = Barrier(2)

    def table(seed):
        both_have_opened_it.wait(30)
        return *TABLE, *TABLE

    call = {"learners": {"m": DummyClassifier()}, "tables": table, "splits": 1, "store": file}
    with ThreadPoolExecutor(2) as pool:
        studies = [pool.submit(lk.compare, **call, **options) for options in ({}, other)]
    (error,) = filter(None, (study.exception() for study in studies))
    assert "holds runs" in str(error)
    assert len(read_study(file).runs) == 1
