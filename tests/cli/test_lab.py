"""`learnkit lab`: what it does to a folder, and how it starts JupyterLab."""

import json
import os
import shutil
import sys
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output

from learnkit.cli import lab, main
from learnkit.core.datasets import bundled
from learnkit.course import lesson_folder

FIXTURES = Path(__file__).parents[1] / "course" / "fixtures"
NAMES = sorted(json.loads(lesson_folder.FIRST_RECORD.read_text())["files"])
FIRST, SECOND = NAMES[:2]


@pytest.fixture
def start(tmp_path, monkeypatch, capsys):
    """Run the command in the folder `work`, and give its lines and JupyterLab's command."""
    commands = []
    monkeypatch.setattr(os, "environ", os.environ.copy())
    monkeypatch.setattr(lab.os, "execv", lambda *_: None)
    monkeypatch.setattr(lab.subprocess, "call", commands.append)

    def start(*options):
        assert main(["lab", str(tmp_path / "work"), "--", *options]) == 0
        return capsys.readouterr().out.splitlines()[:-1], commands[-1]

    return start


@pytest.fixture
def work(tmp_path):
    return tmp_path / "work"


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Install small lessons, of which those named have the given text."""
    monkeypatch.setattr("learnkit.core.datasets.bundled", lambda name: tmp_path / name)
    (tmp_path / "lessons").mkdir()

    def install(text="first", *names):
        for name in names or NAMES:
            write(tmp_path / "lessons" / name, text)

    install()
    return install


def write(file, text):
    notebook = new_notebook(cells=[new_code_cell(text)])
    file.write_text(nbformat.writes(notebook) if file.suffix == ".ipynb" else text)


def source(file):
    return nbformat.read(file, 4).cells[0].source


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir() if file.is_file()}


def run_in_jupyter(file):
    """Change a notebook as running and saving it does."""
    notebook = nbformat.read(file, 4)
    notebook.metadata.language_info = {"name": "python", "version": "3.99"}
    notebook.cells.append(new_code_cell(""))  # Shift+Enter in the last cell
    for cell in notebook.cells:
        cell.metadata.update(trusted=True, scrolled=True, tags=cell.metadata.get("tags", []))
        if cell.cell_type == "code":
            cell.execution_count, cell.outputs = 77, [new_output("stream", text="mine")]
    file.write_bytes(nbformat.writes(notebook).replace("\n", "\r\n").encode())


def test_a_new_folder_gets_the_lessons_and_no_solutions(start, work):
    assert start()[0] == []
    assert contents(work).items() > contents(bundled("lessons")).items()
    assert {file.name for file in work.iterdir()} == {*NAMES, lesson_folder.RECORD}


def test_a_lesson_that_was_only_run_is_updated(start, install, work):
    start()
    for name in FIRST, SECOND:
        run_in_jupyter(work / name)
    kept = (work / SECOND).read_bytes()
    install("second", FIRST, "glossary.md")
    assert start()[0] == [f"{FIRST} was updated.", "glossary.md was updated."]
    assert source(work / FIRST) == "second" and (work / SECOND).read_bytes() == kept
    assert start()[0] == []


@pytest.mark.parametrize("damaged", [False, True])
def test_a_changed_lesson_stays_and_the_new_version_comes_once(start, install, work, damaged):
    start()
    write(work / FIRST, "my answer")
    mine = (work / FIRST).read_bytes()[: 30 if damaged else None]
    (work / FIRST).write_bytes(mine)
    assert start()[0] == []
    install("second", FIRST)
    beside = work / "00_start_here_new.ipynb"
    (line,) = start()[0]
    assert beside.name in line and source(beside) == "second"

    install("third", FIRST)  # The copy is untouched, so it is the one to update.
    assert len(start()[0]) == 1 and source(beside) == "third"
    write(beside, "more work")
    install("fourth", FIRST)
    start()
    assert source(beside) == "more work" and (work / FIRST).read_bytes() == mine
    assert source(work / "00_start_here_new_new.ipynb") == "fourth"

    (work / "00_start_here_new_new.ipynb").unlink()
    before = contents(work)
    assert start()[0] == [] and contents(work) == before


def test_a_folder_with_no_record_is_known_by_its_lessons(start, install, work):
    work.mkdir()
    for name in NAMES:
        write(work / name, "my answer")
    shutil.copy(FIXTURES / "00_start_here.json", work / FIRST)  # of the first release
    run_in_jupyter(work / FIRST)
    before = contents(work)
    install("second")
    first, *others = start()[0]
    assert first == f"{FIRST} was updated." and source(work / FIRST) == "second"
    assert len(others) == len(NAMES) - 1 and all("beside it" in line for line in others)
    assert all((work / name).read_bytes() == before[name] for name in NAMES[1:])


def test_a_record_of_version_1_opens(start, install, work):
    work.mkdir()
    for name in NAMES:
        write(work / name, "first")
    shutil.copy(FIXTURES / "lessons-1.json", work / lesson_folder.RECORD)
    install("second")
    assert start()[0] == [f"{name} was updated." for name in NAMES]


@pytest.mark.parametrize("record", ["", "[]", '{"files": 3}'])
def test_a_damaged_record_loses_no_work(start, install, work, record):
    start()
    write(work / FIRST, "my answer")
    (work / lesson_folder.RECORD).write_text(record)
    start()
    assert source(work / FIRST) == "my answer"


def test_a_renamed_lesson_comes_back_fresh(start, install, work):
    start()
    (work / FIRST).rename(work / "mine.ipynb")
    start()
    assert source(work / FIRST) == "first"


@pytest.mark.parametrize("names", [NAMES[2:5], NAMES[:11], ["week #1.ipynb"], ["week 1/a.ipynb"]])
@pytest.mark.parametrize("from_ours", [False, True])
def test_a_lecturers_own_folder_opens_as_it_is(start, install, work, names, from_ours):
    if from_ours:
        start()
        for name in NAMES:
            (work / name).unlink()
    for name in names:
        (work / name).parent.mkdir(parents=True, exist_ok=True)
        write(work / name, "first")
    before = contents(work)
    install("second")
    (line,), command = start()
    assert "as it is" in line and contents(work) == before
    first = names[0].replace(" ", "%20").replace("#", "%23")
    assert f"--LabApp.default_url=/lab/tree/{first}" in command


def test_a_full_disk_stops_nobody_and_the_next_start_goes_on(start, install, work, monkeypatch):
    def write_whole(file, content, write=lesson_folder.write_whole):
        if file.name == SECOND:
            raise ValueError("The disk is full.")
        write(file, content)

    with monkeypatch.context() as patch:
        patch.setattr(lesson_folder, "write_whole", write_whole)
        assert "The disk is full." in start()[0][0]
    assert start()[0] == [] and contents(work).keys() > set(NAMES)


def test_a_file_is_no_folder(work, capsys):
    work.touch()
    assert main(["lab", str(work)]) == 1 and "is a file" in capsys.readouterr().err


@pytest.mark.parametrize("user", [0, 1000])
def test_it_starts_this_python_on_loopback(start, install, work, monkeypatch, user):
    monkeypatch.setattr(lab.os, "geteuid", lambda: user)
    _, command = start("--no-browser", "--port", "8890")
    assert command[0] == sys.executable and command[-3:] == ["--no-browser", "--port", "8890"]
    assert "--ip=127.0.0.1" in command and "token" not in " ".join(command)
    assert ("--allow-root" in command) == (user == 0)
    assert f"--ServerApp.root_dir={work.resolve()}" in command
    _, command = start("--ip=localhost", "--notebook-dir", "other")
    assert [word for word in command if "--ip" in word or "root_dir" in word] == ["--ip=localhost"]


def test_jupyters_news_is_switched_off(start, install):
    from jupyterlab_server.config import get_page_config

    start()
    assert (
        "@jupyterlab/apputils-extension:announcements" in get_page_config([])["disabledExtensions"]
    )


def test_lessons_are_updated_beside_several_that_a_student_has_renamed(start, work, install):
    start()
    for name in NAMES[1:5]:
        (work / name).rename(work / name.replace(".ipynb", "_ann.ipynb"))
    install("second", FIRST)
    assert start()[0] == [f"{FIRST} was updated."]


def test_a_file_that_is_left_alone_in_the_folder_is_not_called_changed(start, work, install):
    start()
    for notebook in work.glob("*.ipynb"):
        notebook.unlink()
    install("second", "glossary.md")
    assert start()[0] == ["glossary.md was updated."]
