"""Progress is for a person who watches."""

import io

import pytest

from learnkit.core import progress


class Terminal(io.StringIO):
    def isatty(self):
        return True


class Notebook(io.StringIO):
    __module__ = "ipykernel.iostream"


@pytest.mark.parametrize(("kind", "shown"), [(Terminal, 1), (Notebook, 1), (io.StringIO, 0)])
def test_progress_shows_in_a_terminal_or_a_notebook_only(monkeypatch, kind, shown):
    monkeypatch.setattr("sys.stderr", stream := kind())
    monkeypatch.setattr(progress, "PATIENCE", 0)
    with progress.watch("Fitting"):
        progress.tell("3 rules")
    assert ("Fitting" in stream.getvalue()) == shown
