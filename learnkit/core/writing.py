"""Writing a file whole or not at all."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path


def check_writable(path: str | os.PathLike[str]) -> Path:
    """Refuse a place where no file can be written. Call it before the work that fills the file."""
    file = Path(path).expanduser()
    if file.is_dir():
        raise ValueError(f"{str(file)!r} is a folder. Give the name of a file.")
    if not file.parent.is_dir():
        raise ValueError(f"There is no folder {str(file.parent)!r} to save into. Make it first.")
    if not _is_stream(file):
        with _draft(file):
            if file.exists():
                file.open("ab").close()  # fails if it is read-only, or open in Excel
    return file


def write_whole(path: str | os.PathLike[str], content: str | bytes) -> Path:
    """Write bytes, or text as UTF-8. An earlier file is replaced only by a complete one."""
    file = check_writable(path)
    data = content.encode() if isinstance(content, str) else content
    if _is_stream(file):
        file.write_bytes(data)
        return file
    with _draft(file) as draft:
        with draft.open("wb") as out:
            if file.exists():
                shutil.copymode(file, draft)
            out.write(data)
            out.flush()
            os.fsync(out.fileno())
        draft.replace(file.resolve())  # a link keeps pointing to it
        for left_by_a_kill in draft.parent.glob(f"{draft.stem}.*"):
            left_by_a_kill.unlink(missing_ok=True)
    return file


@contextmanager
def _draft(file: Path) -> Iterator[Path]:
    """An empty temporary file beside this one. All the drafts of one file share their stem."""
    target = file.resolve()
    digest = sha256(os.fsencode(target.name)).hexdigest()  # the name may be too long to add to
    draft = target.with_name(f".draft-{digest[:12]}.{os.urandom(4).hex()}")
    try:
        draft.touch(exist_ok=False)
        try:
            yield draft
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise ValueError(
            f"{str(file)!r} cannot be written: {error.strerror}. This file was not changed. "
            "Choose another place, or close the program that has it open."
        ) from None


def _is_stream(file: Path) -> bool:
    """A pipe or a device, such as /dev/stdout, is written to and never replaced."""
    return file.exists() and not file.is_file()
