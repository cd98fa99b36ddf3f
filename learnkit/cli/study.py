"""`learnkit study`: rerun a paper's experiment, or print its shipped results."""

from argparse import Namespace
from pathlib import Path
from typing import Any

import learnkit as lk
from learnkit.cli.options import output_file
from learnkit.cli.terminal import say, tell

EXAMPLES = """examples:
  learnkit study foldness                   print the shipped results of the full study
  learnkit study packages --quick           run a part of it, in under a minute
  learnkit study foldness --full --jobs 4   run it all; after an interrupt, the same resumes it
  learnkit study packages --sets chess autos --learners rff rif --html packages.html
"""


def add_parser(subparsers: Any) -> None:
    """Add the command."""
    parser = subparsers.add_parser(
        "study",
        help="rerun Bruha's or Quinlan's experiment",
        usage="learnkit study {foldness,packages} [options]",
        description="Print a paper's tables and t-tests, from shipped results or from new runs.",
        epilog=EXAMPLES,
    )
    add = parser.add_argument
    add(
        "study",
        choices=["foldness", "packages"],
        help="Bruha's number of folds, or Quinlan's trees",
    )
    size = parser.add_mutually_exclusive_group()
    for setting, text in (("quick", "run a small part"), ("full", "run the whole study")):
        size.add_argument(
            f"--{setting}", dest="setting", action="store_const", const=setting, help=text
        )
    add("--store", metavar="CSV", help="save each run here, and resume; --full: STUDY-runs.csv")
    add("--jobs", type=int, metavar="N", help="runs at once; -1 is one for each core")
    add("--sets", nargs="+", metavar="SET", help="only these sets")
    add("--rates", nargs="+", type=float, metavar="RATE", help="foldness: shares to blank, as 0.2")
    add("--splits", type=int, metavar="N", help="the first N splits")
    add("--learners", nargs="+", metavar="NAME", help="only these, as S=4 weighted, or rff rif")
    add("--html", metavar="HTML", help="also save the tables and charts as a web page")
    parser.set_defaults(run=run, setting="shipped")


def run(arguments: Namespace) -> None:
    """Run or open the study, and print it."""
    name, setting, store = arguments.study, arguments.setting, arguments.store
    chosen = {key: getattr(arguments, key) for key in ("sets", "rates", "splits", "learners")}
    chosen = {key: value for key, value in chosen.items() if value is not None}
    if name == "packages" and "rates" in chosen:
        raise ValueError("Quinlan's sets have their own unknown rates. Leave out --rates.")
    if setting == "shipped" and (store or arguments.jobs is not None):
        raise ValueError("--store and --jobs are for new runs. Add --quick or --full.")
    if arguments.jobs == 0:
        raise ValueError("--jobs 0 is not valid. Give a number of runs at once, or -1.")
    if setting == "full" and not store:
        store = f"{name}-runs.csv"
    page = arguments.html and output_file(arguments.html, f"{name}.html")
    if page and store and page.resolve() == Path(store).expanduser().resolve():
        raise ValueError("--html would overwrite the stored runs. Give it another file.")
    if store:
        tell(f"each run is saved in {store}; after an interrupt, the same command resumes")
    study = getattr(lk.studies, name)(setting, store=store, n_jobs=arguments.jobs, **chosen)
    say(study)
    if setting == "shipped":
        say("", "These are the shipped results. To run the study, add --quick or --full.")
    if page:
        say("", f"Wrote {lk.save_html(study, page)}. Open it in a browser.")
