"""What of a notebook is published: its cells, their outputs, and the files that they import."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path

from IPython.core.inputtransformer2 import TransformerManager
from nbformat import NotebookNode

from learnkit.course.site.kernel import EXERCISE

CHECKED = re.compile(r"check\(\s*\S+,\s*(\w+)")


def remove_tagged(notebook: NotebookNode) -> None:
    """Remove what a cell's tags name: the cell, its input, its output, stdout or stderr."""
    notebook.metadata.pop("widgets", None)  # It may hold what a removed cell showed.
    for cell in list(notebook.cells):
        parts = set(re.findall(r"remove[-_](\w+)", str(cell.metadata.get("tags")).lower()))
        if "cell" in parts:
            notebook.cells.remove(cell)
        if "input" in parts:
            cell.source = ""
            cell.pop("attachments", None)
        if "outputs" in cell:
            cell.outputs = [out for out in cell.outputs if not parts & {"output", out.get("name")}]


def remove_unsolved(notebook: NotebookNode) -> None:
    """Leave out what is computed from an answer that the student has yet to write."""
    unsolved: set[str] = set()
    for cell in notebook.cells:
        if cell.cell_type != "code" or re.search(r"\bif .*check\(", cell.source):
            continue  # Such a cell sees to it itself.
        names = [n for n in _nodes(CHECKED.sub("check(_", cell.source)) if isinstance(n, ast.Name)]
        unsolved -= {name.id for name in names if isinstance(name.ctx, ast.Store)}
        exercises = [output for output in cell.outputs if EXERCISE in output.get("data", ())]
        if any(output.data[EXERCISE]["status"] == "unanswered" for output in exercises):
            unsolved.update(CHECKED.findall(cell.source))
        if any(name.id in unsolved and isinstance(name.ctx, ast.Load) for name in names):
            cell.outputs = exercises


def imported_files(notebook: NotebookNode, folder: Path) -> list[Path]:
    """The files of a folder that its notebook imports, and those that they import."""
    files = []
    unread = [(cell.source, folder) for cell in notebook.cells if cell.cell_type == "code"]
    while unread:
        for file in _modules(*unread.pop(), folder):
            if file.is_file() and file not in files:
                files.append(file)
                unread.append((file.read_text("utf-8-sig", "replace"), file.parent))
    return files


def _modules(code: str, package: Path, folder: Path) -> Iterator[Path]:
    """Where each module that the code may import would lie, with the packages around it."""
    for node in _nodes(code):
        if isinstance(node, ast.Import | ast.ImportFrom):
            for alias in node.names:
                path = [folder, package, *package.parents][getattr(node, "level", 0)]
                for name in re.findall(r"\w+", f"{getattr(node, 'module', '') or ''}.{alias.name}"):
                    path /= name
                    yield from (Path(f"{path}.py"), path / "__init__.py")


def _nodes(code: str) -> list[ast.AST]:
    try:
        return list(ast.walk(ast.parse(TransformerManager().transform_cell(code))))
    except SyntaxError:  # in a cell that is meant to fail
        return []
