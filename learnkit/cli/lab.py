"""`learnkit lab`: the lessons in a working folder, open in JupyterLab."""

import json
import os
import subprocess
import sys
import sysconfig
from argparse import Namespace
from contextlib import chdir
from pathlib import Path
from typing import Any
from urllib.parse import quote

from learnkit.cli.terminal import say

# Jupyter's settings that have no option: they switch off its window of news.
SETTINGS = Path(__file__).parents[1] / "course" / "jupyter"
NOTEBOOK_FILES = "learnkit.cli.notebook_files.NotebookFiles"
# A shell's start files may put another Python first on PATH, as conda's and pyenv's lines do.
NO_START_FILES = {"bash": ["--norc"], "zsh": ["--no-rcs"], "fish": ["--no-config"]}
EXAMPLES = """examples:
  learnkit lab my-course -- --no-browser --port 8890
"""


def add_parser(subparsers: Any) -> None:
    """Add the command."""
    parser = subparsers.add_parser(
        "lab",
        help="open the lessons in JupyterLab",
        description="Copy the lessons to a folder, or update them, and start JupyterLab there.\n"
        "A file that you have changed is never replaced. Options after -- go to JupyterLab.",
        epilog=EXAMPLES,
    )
    parser.add_argument(
        "folder",
        nargs="?",
        default="learnkit-lessons",
        metavar="FOLDER",
        help="where you work (default: %(default)s)",
    )
    parser.set_defaults(run=run)


def split(words: list[str]) -> tuple[list[str], list[str]]:
    """Our arguments and JupyterLab's. argparse would take the first of those for the folder."""
    if words[:1] == ["lab"] and "--" in words:
        return words[: words.index("--")], words[words.index("--") + 1 :]
    return words, []


def run(arguments: Namespace) -> int:
    """Copy the lessons and become JupyterLab."""
    from learnkit.core.datasets import bundled
    from learnkit.course.lesson_folder import fill, notebooks

    folder = Path(arguments.folder).expanduser().resolve()
    try:
        for line in fill(folder, bundled("lessons")):
            say(line)
    except (ValueError, OSError) as error:
        if not notebooks(folder):
            raise
        say(f"The lessons were not updated. {error}")
    say(f"Your lessons are in {folder}.")
    command = jupyter_command(folder, notebooks(folder)[0], arguments.jupyter)
    os.environ.setdefault("JUPYTER_PREFER_ENV_PATH", "1")  # the kernel that has learnkit
    settings = filter(None, [os.getenv("JUPYTER_CONFIG_PATH"), str(SETTINGS)])
    os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(settings)
    # A terminal in JupyterLab finds this learnkit and this Python, and opens in the folder.
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    with chdir(folder):
        if os.name == "posix":  # so that Ctrl+C and every other signal reach JupyterLab itself
            os.execv(sys.executable, command)
        return subprocess.call(command)


def jupyter_command(folder: Path, first: Path, options: list[str]) -> list[str]:
    """JupyterLab under this Python, on loopback, with its own token."""
    ours = [
        "--ip=127.0.0.1",
        f"--ServerApp.root_dir={folder}",
        f"--LabApp.default_url=/lab/tree/{quote(first.relative_to(folder).as_posix())}",
        f"--ServerApp.contents_manager_class={NOTEBOOK_FILES}",
    ]
    if os.name == "posix":
        shell = Path(os.environ.get("SHELL") or "sh")
        terminal = {"shell_command": [str(shell), *NO_START_FILES.get(shell.name, ())]}
        ours.append(f"--ServerApp.terminado_settings={json.dumps(terminal)}")
        if os.geteuid() == 0:
            ours.append("--allow-root")
    # JupyterLab refuses an option given twice, so the user's takes the place of ours.
    kept = [option for option in ours if _name(option) not in map(_name, options)]
    return [sys.executable, "-P", "-m", "jupyterlab", *kept, *options]


def _name(option: str) -> str:
    """What `--ServerApp.root_dir=x` and `--notebook-dir x` have in common."""
    name = option.partition("=")[0].split(".")[-1]
    return name.strip("-").replace("-", "_").replace("notebook_", "root_")
