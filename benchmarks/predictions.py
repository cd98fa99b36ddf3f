"""The time of `learnkit fit` and `learnkit predict`, beside that of another checkout.

    git worktree add ../earlier COMMIT
    python benchmarks/predictions.py path/to/adult.csv --beside ../earlier

Each figure is the CPU time of the command without Python's start and its imports, which would
make every ratio look better. Each checkout predicts with the pruned model that it fitted.
"""

import argparse
import io
import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import chdir, redirect_stderr, redirect_stdout
from pathlib import Path

import pandas as pd

from learnkit.cli import main as learnkit


def seconds(command: str) -> float:
    """Run a command in this process."""
    start = time.process_time()
    with redirect_stdout(io.StringIO()), redirect_stderr(said := io.StringIO()):
        assert learnkit(command.split()) == 0, said.getvalue()
    return time.process_time() - start


def measure(adult: str, learners: list[str]) -> dict[str, float]:
    """The seconds of each command, with the learnkit that this process has imported."""
    lines, times = Path(adult).read_bytes().splitlines(keepends=True), {}
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for rows in (2000, 3000, 30000):
            Path(f"{rows}.csv").write_bytes(b"".join(lines[: rows + 1]))
        seconds("fit labor --cv 2 --save model.json")  # loads the modules
        for learner in learners:
            fit = f"fit 2000.csv -l {learner} --prune --save model.json"
            times[f"{learner}: fit and validate, 2,000 rows"] = seconds(fit)
            for rows in (3000, 30000):
                least = min(seconds(f"predict model.json {rows}.csv") for _ in range(2))
                times[f"{learner}: predict, {rows:,} rows"] = least
    return times


def main() -> None:
    """Print the table."""
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("adult", help="the path of adult.csv")
    parser.add_argument("--learners", nargs="+", default=["rules", "tree", "combiner"])
    parser.add_argument("--beside", help="the folder of another checkout")
    parser.add_argument("--json", action="store_true", help="print the times as JSON")
    arguments = parser.parse_args()
    times = measure(arguments.adult, arguments.learners)
    if arguments.json:
        print(json.dumps(times))
        return
    table = pd.DataFrame({"seconds": times})
    if arguments.beside:
        words = [__file__, arguments.adult, "--json", "--learners", *arguments.learners]
        theirs = os.environ | {"PYTHONPATH": arguments.beside}
        table["theirs"] = json.loads(subprocess.check_output([sys.executable, *words], env=theirs))
        table["ratio"] = table["seconds"] / table["theirs"]
    print(table.round(2).to_string())


if __name__ == "__main__":
    main()
