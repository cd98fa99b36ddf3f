"""A file is written whole or not at all."""

import errno
import subprocess
import sys

import pytest

from learnkit.core.writing import check_writable, write_whole


@pytest.mark.parametrize(
    ("mishap", "raised"),
    [
        (OSError(errno.ENOSPC, "No space left"), ValueError),
        (KeyboardInterrupt(), KeyboardInterrupt),
    ],
)
def test_a_full_disk_or_an_interrupt_leaves_the_earlier_file(tmp_path, monkeypatch, mishap, raised):
    file = write_whole(tmp_path / "out.csv", "größe\n")

    def fail(_):
        raise mishap

    monkeypatch.setattr("os.fsync", fail)
    with pytest.raises(raised):
        write_whole(file, "new")
    assert file.read_bytes() == "größe\n".encode()
    assert list(tmp_path.iterdir()) == [file]


def test_the_next_run_clears_what_a_kill_left_and_nothing_else(tmp_path):
    file, other = tmp_path / ("long" * 60), write_whole(tmp_path / ".draft-mine.txt", "mine")
    kill = "import os, sys; os.fsync = os._exit; import learnkit.core.writing as w; "
    subprocess.run([sys.executable, "-c", kill + "w.write_whole(sys.argv[1], 'half')", file])
    (left,) = set(tmp_path.iterdir()) - {other}
    assert left.is_file() and left != file
    write_whole(file, "whole")
    assert set(tmp_path.iterdir()) == {file, other}
    (usual := tmp_path / "usual").touch()
    assert file.stat().st_mode == usual.stat().st_mode


def test_a_link_and_a_private_mode_last(tmp_path):
    file, link = write_whole(tmp_path / "out", b"old"), tmp_path / "link"
    file.chmod(0o600)
    link.symlink_to(file)
    write_whole(link, b"new")
    assert (link.is_symlink(), file.read_bytes(), file.stat().st_mode & 0o777) == (
        True,
        b"new",
        0o600,
    )


@pytest.mark.parametrize(("name", "message"), [(".", "is a folder"), ("no/out", "no folder")])
def test_a_place_that_takes_no_file_is_refused(tmp_path, name, message):
    with pytest.raises(ValueError, match=message):
        check_writable(tmp_path / name)
