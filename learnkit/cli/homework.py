"""`learnkit homework`: a sheet for each student on a roster."""

import json
from argparse import Namespace, _SubParsersAction
from pathlib import Path
from secrets import token_hex

import learnkit as lk
from learnkit.cli import options
from learnkit.cli.flags import about
from learnkit.cli.terminal import say

EXAMPLES = """examples:
  learnkit homework roster.csv week1 --learner tree --table contact-lenses
  learnkit homework longer.csv week1    add sheets for new students
"""
BY_HAND = 2  # the star size and the number of folds: the usual defaults take too long
NOT_OF_SHEETS = {"roster", "folder", "name", "id", "roster_encoding", "jupyter", "default_of"}


def add_parser(subparsers: _SubParsersAction) -> None:
    """Add the command."""
    parser = subparsers.add_parser(
        "homework",
        help="set a different worksheet for each student",
        usage="learnkit homework ROSTER FOLDER [options]",
        description="Here --star-size and --folds are 2 by default, and --seed fixes no table.",
        epilog=EXAMPLES,
    )
    parser.add_argument("roster", metavar="ROSTER", help="a CSV or Excel file of students' names")
    parser.add_argument("folder", metavar="FOLDER", help="one folder for each homework")
    add = options.group(parser, "the students and their tables")
    add("--name COLUMN", "the names (may be repeated)", action="append", default=[])
    add("--id COLUMN", "a number or address that tells students apart")
    add("--roster-encoding NAME", "such as cp1251, if it is not UTF-8")
    add("--table FILE", "a file or bundled set (default: invented)", dest="file")
    add("--rows N", "default: as many as take about half an hour", type=int)
    add("--columns N", "drawn from --table (default: 3)", type=int, default=3)
    add("--unknowns N", "values to hide (default: 2)", type=int, default=2)
    options.add_reading(parser)
    options.add_learner(parser)
    parser.set_defaults(run=run, default_of=parser.get_default)


def run(arguments: Namespace) -> None:
    """Deal the sheets that are not yet there."""
    from learnkit.core.arithmetic import plural
    from learnkit.core.messages import listed
    from learnkit.course.homework import dealing, pages, roster
    from learnkit.course.homework.record import Homework, Work, held

    folder, given = Path(arguments.folder).expanduser(), _given(arguments)
    with held(folder):
        homework = Homework(given, token_hex(8), Work(0, 0, 0, 0), [])
        # Sheets whose record is lost must not be dealt again.
        if Homework.path(folder).exists() or any(folder.glob("sheets/*")):
            homework = Homework.open(folder)
        for name in given:
            if given[name] != homework.options.get(name):
                flag = name.replace("file", "table").replace("_", "-")
                raise ValueError(
                    f"{folder} was set with another --{flag}. Leave it out, or give a new folder."
                )
        with about(arguments.roster, encoding="roster_encoding"):
            students = roster.read_roster(
                arguments.roster, homework, arguments.name, arguments.id, arguments.roster_encoding
            )
            new = roster.newcomers(students, homework.sheets)
        say(
            f"Took the names from {listed(homework.name_columns)}, and the ids from "
            f"{repr(homework.id_column) if homework.id_column else 'no column'}."
        )
        kept, settings = len(homework.sheets), Namespace(**vars(arguments) | homework.options)
        if new:
            X, y = options.examples(settings) if settings.file else (None, None)
            dealer = dealing.Dealer(_learner(settings), X, y, settings.columns, settings.unknowns)
            if not kept:
                homework.standard = dealer.standard(settings.rows)
            dealer.deal(homework, new)
        homework.save(folder)
        pages.write_sheets(homework, folder)

    work = homework.standard
    say(
        f"Made {plural(len(new), 'new sheet')}, and kept {kept}.",
        f"Each has {work.rows} rows and about {work.answers} answers. "
        f"We guess {work.minutes:.0f} minutes' work.",
        f"Hand out the files in {folder / 'sheets'}. Keep the rest private.",
    )


def _learner(settings: Namespace) -> "lk.CN4 | lk.DecisionTree | lk.MetaCombiner":
    """A learner whose steps are few enough to work by hand."""
    from learnkit.assessing.choosing import TAKES

    if not settings.base:
        for name in {"star_size", "folds"} & TAKES[settings.learner]:
            if getattr(settings, name) is None:
                setattr(settings, name, BY_HAND)
    learner = options.learner(settings)
    if settings.learner == "combiner" and not settings.meta:
        learner.set_params(meta=lk.CN4(star_size=settings.star_size or BY_HAND))
    return learner


def _given(arguments: Namespace) -> dict[str, object]:
    """The options that shape the sheets, where they differ from their defaults."""
    given = {
        name: value
        for name, value in vars(arguments).items()
        if name not in NOT_OF_SHEETS and value != arguments.default_of(name)
    }
    if (table := Path(given.get("file", "")).expanduser()).is_file():
        given["file"] = str(table.resolve())  # a later run may start in another folder
    return json.loads(json.dumps(given))  # as the folder will give them back
