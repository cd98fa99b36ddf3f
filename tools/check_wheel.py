"""Build the wheel, install it away from the checkout, and use it as a student would.

    python tools/check_wheel.py              # the wheel
    python tools/check_wheel.py git+file://$PWD   # or anything else that pip can install

Only learnkit itself is installed; its dependencies are those of the running Python.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parents[1]


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        site, work = Path(scratch, "site"), Path(scratch, "work")
        pip = [sys.executable, "-m", "pip", "-q"]
        if not (wanted := sys.argv[1:]):
            subprocess.run([*pip, "wheel", "--no-deps", "-w", scratch, ROOT], check=True)
            wanted = [str(wheel) for wheel in Path(scratch).glob("*.whl")]
        subprocess.run([*pip, "install", "--no-deps", "--target", site, *wanted], check=True)

        def run(*command: str | Path) -> str:
            env = os.environ | {"PYTHONPATH": str(site)}
            return subprocess.check_output(command, cwd=scratch, env=env, text=True)

        script = "from learnkit.core.datasets import bundled; print(bundled('data'))"
        assert Path(run(sys.executable, "-c", script).strip()).is_relative_to(site)
        assert "THEN surgical_lesion" in run(site / "bin" / "learnkit", "fit", "horse-colic")
        run(site / "bin" / "learnkit", "lab", work, "--", "--version")
        run(
            sys.executable, "-c", "import learnkit; assert learnkit.check('laplace-by-hand', '2/3')"
        )
        for folder in ("lessons", "data"):
            ours, shipped = files(ROOT / folder), files(site / "learnkit" / folder)
            assert ours == shipped, ours ^ shipped
        # The exercises hold their solutions, so a student's folder does not get them.
        assert files(work) == {path for path in files(ROOT / "lessons") if len(path.parts) == 1}
    print("The installed package has its data and lessons, and its commands work.")


def files(folder: Path) -> set[Path]:
    found = {path.relative_to(folder) for path in folder.rglob("*") if path.is_file()}
    return {path for path in found if not any(part.startswith((".", "__")) for part in path.parts)}


if __name__ == "__main__":
    main()
