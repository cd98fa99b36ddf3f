"""`python -m learnkit` is the `learnkit` command."""

from learnkit.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
