"""What a site holds, what it leaves out, and what it says when it cannot be built."""

import os
import shutil
import signal
import subprocess
import sys
import time
from zipfile import ZipFile

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from learnkit.cli import main

FAILING = nbformat.writes(new_notebook(cells=[new_code_cell("1 / 0")]))
DYING = nbformat.writes(new_notebook(cells=[new_code_cell("import os; os._exit(1)")]))


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({}, "no notebook"),
        ({"a.ipynb": "{ cut short"}, "a.ipynb cannot be read"),
        ({"a.ipynb": FAILING, "A.md": ""}, "the same page"),
        ({"a.ipynb": FAILING, "site/index.html": "Mine"}, "not made by learnkit"),
        pytest.param({"a.ipynb": DYING}, "stopped with Kernel died", marks=pytest.mark.slow),
        ({"a.ipynb": FAILING, "site/a.html": "Mine"}, "not made by learnkit"),
        pytest.param({"a.ipynb": FAILING}, "stopped with ZeroDivision", marks=pytest.mark.slow),
    ],
)
def test_refusals(files, message, tmp_path, capsys):
    (tmp_path / "site").mkdir()
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    assert main(["site", str(tmp_path / "site"), "--lessons", str(tmp_path)]) == 1
    assert message in capsys.readouterr().err
    assert [page.read_text() for page in (tmp_path / "site").iterdir()] in ([], ["Mine"])


def test_a_site_is_never_written_over_its_lessons(tmp_path, capsys):
    (tmp_path / "notebooks").mkdir()
    (tmp_path / "notebooks" / "a.ipynb").write_text(FAILING)
    assert main(["site", str(tmp_path), "--lessons", str(tmp_path / "notebooks")]) == 1
    assert "written over" in capsys.readouterr().err


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        text = content if isinstance(content, str) else nbformat.writes(new_notebook(cells=content))
        (folder / name).write_text(text, encoding="utf-8")


def names(folder):
    return {file.relative_to(folder).as_posix() for file in folder.rglob("*") if file.is_file()}


def tagged(tag, source, saved="SECRET"):
    output = new_output("stream", name="stdout", text=saved)
    return new_code_cell(source, metadata={"tags": [tag]}, outputs=[output])


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """A lecturer's folder with something of each kind to hide, and its site."""
    mine, site = tmp_path_factory.mktemp("mine"), tmp_path_factory.mktemp("site")
    cells = [
        new_markdown_cell("# SECRET title [exam](exam.csv)", metadata={"tags": ["remove-cell"]}),
        new_markdown_cell("# Week one\n\n[more](more/extra.ipynb) [table](<my täble.csv>)"),
        tagged("remove-cell", "import exam; kept = 'SECRET'; print(kept)"),
        tagged("remove_input", "print('output', len('SECRET'))", saved="output 6"),
        tagged("remove-output", "print(kept)"),
        tagged("remove-stderr", "import sys; print(kept, file=sys.stderr); print('plain')", ""),
        new_code_cell("%time pass\nimport learnkit as lk\nfrom tasks import one"),
        new_code_cell(
            "def covered(X, s): ...\nprint(covered(1, 2))\nlk.check('write-the-cover', covered)"
        ),
        new_code_cell("print([covered(1, 2)] * 3)"),
        new_code_cell("if not lk.check('write-the-cover', covered): print('guarded')"),
        new_code_cell("print('given')\nanswer = ...\nlk.check('laplace-by-hand', answer)"),
        new_code_cell("print(answer)"),
        new_code_cell("answer = 'new'\nprint(answer)"),
    ]
    files = {"week 1.ipynb": cells, "notes.md": "# Notes\n\n![](pic.png)", "pic.png": ""}
    files |= {"exam.py": "SECRET = 1", "exam.csv": "SECRET", "tasks/exam.py": "SECRET = 1"}
    files |= {
        "tasks/one.py": "from . import two\nimport helper",
        "tasks/two.py": "",
        "helper.py": "",
    }
    files |= {"more/extra.ipynb": [tagged("remove-cell", "SECRET")], "my täble.csv": "a,b"}
    write(mine, files)
    assert main(["site", str(site), "--lessons", str(mine)]) == 0
    return site


@pytest.mark.slow
def test_what_a_tag_removes_is_nowhere_in_the_site(built):
    assert [name for name in names(built) if b"SECRET" in (built / name).read_bytes()] == []
    with ZipFile(built / "notebooks" / "week 1.zip") as archive:
        nbformat.validate(notebook := nbformat.reads(archive.read("week 1.ipynb"), 4))
    assert len(notebook.cells) == 11 and notebook.cells[2].source == "print(kept)"


@pytest.mark.slow
def test_a_notebook_comes_with_the_files_that_it_imports(built):
    page = BeautifulSoup((built / "week 1.html").read_bytes(), "html.parser")
    assert {link["href"] for link in page.select("a[download]")} == {"notebooks/week%201.zip"}
    with ZipFile(built / "notebooks" / "week 1.zip") as archive:
        assert set(archive.namelist()) == {
            "week 1.ipynb",
            "tasks/one.py",
            "tasks/two.py",
            "helper.py",
        }


@pytest.mark.slow
def test_nothing_is_shown_that_comes_from_an_unsolved_exercise(built):
    page = BeautifulSoup((built / "week 1.html").read_bytes(), "html.parser")
    printed = [output.text for output in page.select(".printed") if "CPU" not in output.text]
    assert printed == ["output 6", "plain", "guarded", "given", "new"]
    assert len(page.select(".exercise")) == 2


@pytest.mark.slow
def test_building_again_removes_what_was_built_and_nothing_else(built, tmp_path):
    site = shutil.copytree(built, tmp_path / "site")
    others = {"CNAME": "", "mine.html": "<p>Mine", "notebooks/mine.csv": "", "old/notes.html": ""}
    others["copy.html"] = (site / "notes.html").read_text("utf-8")
    write(site, others | {".draft-0123456789ab.01234567": ""})
    write(tmp_path, {"mine/next.ipynb": [new_markdown_cell("Next")]})
    assert main(["site", str(site), "--lessons", str(tmp_path / "mine")]) == 0
    assert names(site) == {"index.html", "next.html", "notebooks/next.ipynb", *others}


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="sends a signal")
def test_ctrl_c_gives_one_line_and_leaves_no_kernel(tmp_path):
    waiting = (
        "import os, time; print(os.getpid(), file=open('pid', 'w'), flush=True); time.sleep(99)"
    )
    write(tmp_path, {"a.ipynb": [new_code_cell(waiting)], "pid": ""})
    command = [sys.executable, "-m", "learnkit", "site", tmp_path / "site", "--lessons", tmp_path]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as build:
        while build.poll() is None and not (tmp_path / "pid").read_text():
            time.sleep(0.1)
        build.send_signal(signal.SIGINT)
        assert (build.stderr.read().count("\n"), build.wait()) == (1, 130)
    with pytest.raises(ProcessLookupError):
        os.kill(int((tmp_path / "pid").read_text()), 0)
    assert not names(tmp_path / "site")
