"""A folder's lessons: finding them, running them, and what the front page says of each."""

import os
import re
import sys
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

from jupyter_core.utils import run_sync
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode, ValidationError, reads, v4

from learnkit.course.site.notebooks import remove_tagged, remove_unsolved

CELL_SECONDS = 1_800
PRELUDE = "import learnkit.course.site.kernel as _; _.equip(get_ipython(), {}); del _"
RUN_ALL = re.compile(r"Choose \*Run ▸ Run All.*?\.")


@dataclass
class Page:
    """A notebook, or a Markdown file as a notebook of one cell."""

    source: Path
    notebook: NotebookNode

    @classmethod
    def read(cls, source: Path) -> "Page":
        try:
            text = source.read_text(encoding="utf-8-sig")
            if source.suffix == ".md":
                return cls.of(source, text)
            return cls(source, reads(text, as_version=4))
        except (ValueError, AttributeError, ValidationError) as error:
            raise ValueError(f"{source.name} cannot be read: {error}") from None

    @classmethod
    def of(cls, source: Path, markdown: str) -> "Page":
        return cls(source, v4.new_notebook(cells=[v4.new_markdown_cell(markdown)]))

    @property
    def address(self) -> str:
        return f"{self.source.stem}.html"

    @property
    def is_lesson(self) -> bool:
        return self.source.suffix == ".ipynb"

    @property
    def about(self) -> dict[str, str]:
        """From a start such as `# 2 · Covering`, `*A question?*` and `**Time:** 35 minutes`."""
        prose = (cell.source for cell in self.notebook.cells if cell.cell_type == "markdown")
        start = next(prose, "")
        patterns = {
            "number": r"^# (\d+) · ",
            "title": r"^# (?:\d+ · )?(.+)",
            "question": r"^\*([^*].*)\*$",
            "time": r"\*\*Time:\*\* ([^.,\n]+)",
        }
        found = {key: re.search(pattern, start, re.MULTILINE) for key, pattern in patterns.items()}
        return {"title": self.source.stem} | {key: m[1] for key, m in found.items() if m}

    def run(self, scratch: Path, frames: int) -> None:
        """Run a lesson in its own folder, with this Python, and keep what its page shows."""
        self.notebook.cells.insert(0, v4.new_code_cell(PRELUDE.format(frames)))
        try:
            self._execute(scratch)
        except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
            raised = isinstance(error, CellExecutionError) and f"{error.ename}: {error.evalue}"
            raise ValueError(
                f"{self.source.name} stopped with {raised or error}. No page was written."
            ) from None
        del self.notebook.cells[0]
        remove_unsolved(self.notebook)
        remove_tagged(self.notebook)
        for cell in self.notebook.cells:
            cell.source = RUN_ALL.sub("", cell.source)  # here, that has been done

    def _execute(self, scratch: Path) -> None:
        """Run cell by cell, because nbclient's own loop turns Ctrl+C into a traceback."""
        client: Any = NotebookClient(
            self.notebook, kernel_name="python3", timeout=CELL_SECONDS, coalesce_streams=True
        )
        kernel = client.create_kernel_manager()
        kernel.kernel_spec.argv[0] = sys.executable
        if os.name == "posix":  # a socket in a private folder, not a port that others can reach
            kernel.transport, kernel.ip = "ipc", str(scratch / "kernel")
        try:
            client.start_new_kernel(cwd=self.source.parent, env=os.environ | {"TQDM_DISABLE": "1"})
            client.start_new_kernel_client()
            for number, cell in enumerate(self.notebook.cells):
                client.execute_cell(cell, number)
        finally:
            run_sync(kernel.shutdown_kernel)(now=True)


def find_pages(folder: Path) -> list[Page]:
    """The notebooks and Markdown files of a folder, in the order of their names and numbers."""
    files = [f for f in folder.glob("[!.]*") if f.suffix in (".ipynb", ".md") and f.is_file()]
    if not any(file.suffix == ".ipynb" for file in files):
        raise ValueError(f"There is no notebook (.ipynb) in {folder}.")
    files.sort(key=lambda file: re.sub(r"\d+", lambda n: n[0].zfill(9), file.stem.casefold()))
    for one, other in pairwise(files):
        if one.stem.casefold() == other.stem.casefold():
            raise ValueError(f"{one.name} and {other.name} would be the same page. Rename one.")
    return list(map(Page.read, files))
