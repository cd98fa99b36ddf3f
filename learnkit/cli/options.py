"""What the commands share: the options that choose the data, the learner and the output."""

import csv
import os
from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from pathlib import Path
from typing import Any

import learnkit as lk

# Importing the routines takes seconds, which --help must not. A test keeps this list true.
ROUTINES = "ignore, missing, common, fraction, random, anyvalue, neighbours"
OF_LEARNER = ["routine", "ordered", "evaluation", "star_size", "significance", "package"]
OF_LEARNER += ["max_depth", "base", "meta", "folds", "class_weight", "prune"]
TAKES = {"rules": ["star_size"], "tree": ["max_depth"], "combiner": ["star_size", "folds"]}
KINDS = {
    "symbolic": "read a column as symbols",
    "numeric": "read a column as numbers",
    "ignore": "leave a column out",
    "literal": "NA and similar markers are values in a column",
}


def add_options(parser: ArgumentParser) -> None:
    """Add FILE and the options for reading it and for the learner."""
    text = "a CSV, TSV, Excel, ARFF, Orange or UCI file, or a bundled set's name"
    parser.add_argument("file", metavar="FILE", help=text)
    add_reading(parser)
    add_learner(parser)


def add_cells(parser: ArgumentParser, title: str) -> Any:
    """Add the options that any file may need, and give their group."""
    group = parser.add_argument_group(title)
    add = group.add_argument
    add("--no-header", action="store_true", help="the file has no names: columns are x0, x1, ...")
    text = "another marker of an unknown (may be repeated)"
    add("--unknown", metavar="TEXT", action="append", default=[], help=text)
    add("--sheet", metavar="NAME", help="a workbook's sheet")
    add("--separator", metavar="CHAR", type=separator, help="the character between cells, or 'tab'")
    add("--decimal", metavar="MARK", choices=[".", ","], help="the decimal mark, . or ,")
    add("--encoding", metavar="NAME", help="such as cp1251, if the file is not UTF-8")
    return group


def add_reading(parser: ArgumentParser) -> None:
    """Add the options for reading a training file."""
    add = add_cells(parser, "reading the file").add_argument
    add("-t", "--target", metavar="COLUMN", help="the class (default: as declared, or the last)")
    repeated: dict[str, Any] = {"action": "append", "default": []}
    for kind, text in KINDS.items():
        add(f"--{kind}", metavar="COLUMN", help=f"{text} (may be repeated)", **repeated)
    text = "a column's values from lowest to highest (may be repeated)"
    add("--order", metavar="COLUMN=A,B,C", type=order, help=text, **repeated)


def add_learner(parser: ArgumentParser) -> None:
    """Add the options that choose the learner."""
    add = parser.add_argument_group("the learner").add_argument
    add(
        "-l",
        "--learner",
        choices=["rules", "tree", "combiner"],
        default="rules",
        help="CN4 (default), a tree or Meta-CN4",
    )
    add("--prune", action=BooleanOptionalAction, help="learn a small model (default in fit)")
    text = "balanced, so that a rare class counts as much as any; or weights, as bad=5,good=1"
    add("--class-weight", metavar="WEIGHTS", type=weights, help=text)
    add("--routine", metavar="NAME", help=f"rules: {ROUTINES} (default: missing)")
    add("--ordered", action="store_true", default=None, help="rules: the first that fires decides")
    add("--evaluation", metavar="NAME", help="rules: laplace (default), m-estimate or entropy")
    add("--star-size", metavar="N", type=int, help="rules: the width of the beam (default: 5)")
    add("--significance", metavar="P", type=float, help="rules: a level such as 0.05")
    add("--package", metavar="ABC", help="tree: Quinlan's three letters (default: rff)")
    add("--max-depth", metavar="N", type=int, help="tree: at most N tests on the way to a leaf")
    text = "combiner: today's learners, such as a forest, in place of Bruha's six routines"
    add("--base", choices=["modern"], help=text)
    add("--meta", metavar="NAME", help="combiner: vote, select or weighted (default: meta-rules)")
    add("--folds", metavar="S", type=foldness, help="combiner: a number or auto (default: 4)")
    add("--seed", metavar="N", type=int, default=0, help="for all that is random (default: 0)")


def separator(text: str) -> str:
    """The value of --separator."""
    return "\t" if text in ("tab", "\\t") else text


def foldness(text: str) -> int | str:
    """The value of --folds."""
    return text if text == "auto" else int(text)


def order(text: str) -> tuple[str, list[str]]:
    """The value of --order."""
    name, equals, values = text.partition("=")
    if not equals:
        raise ArgumentTypeError("give a column and its values, such as size=small,medium,large")
    return name.strip(), _items(values)


def weights(text: str) -> str | dict[str, float]:
    """The value of --class-weight."""
    if text == "balanced":
        return text
    try:
        return {label.strip(): float(n) for label, n in (i.rsplit("=", 1) for i in _items(text))}
    except ValueError:
        raise ArgumentTypeError("give balanced, or weights such as bad=5,good=1") from None


def _items(text: str) -> list[str]:
    """A list with commas. As in CSV, an item that holds a comma stands in double quotes."""
    return next(csv.reader([text], skipinitialspace=True))


def learner(arguments: Namespace, as_published: bool = True) -> Any:
    """The learner that the options describe. `as_published`, it prunes only on request."""
    from learnkit.assessing import learner_of

    given = {name: vars(arguments)[name] for name in OF_LEARNER}
    if as_published:
        given["prune"] = bool(arguments.prune)
    return learner_of(arguments.learner, arguments.seed, **given)


def data_file(arguments: Namespace) -> Path:
    """The file that FILE stands for. A real file wins over a bundled set of the same name."""
    from learnkit.core.datasets import bundled

    path, sets = Path(arguments.file).expanduser(), lk.catalog().index
    if arguments.file in sets and not path.is_file():
        return bundled("data") / f"{arguments.file}.csv"
    if not (path.exists() or path.suffix):
        raise ValueError(
            f"{arguments.file!r} is neither a file nor a bundled set. Those are: {', '.join(sets)}."
        )
    return path


def opening(arguments: Namespace) -> dict[str, Any]:
    """The arguments of `open_sheet`."""
    given = {name: vars(arguments)[name] for name in ("sheet", "separator", "encoding")}
    return given | ({"header": False} if arguments.no_header else {})


def examples(arguments: Namespace) -> tuple[Any, Any]:
    """X and y from FILE."""
    from learnkit.core.datasets import bundled
    from learnkit.readers.meaning import interpret
    from learnkit.readers.source import open_sheet

    path = data_file(arguments)
    sheet = open_sheet(path, **opening(arguments))
    if path.parent == bundled("data") and arguments.file == path.stem:  # the catalog knows more
        sheet.kinds = dict.fromkeys(lk.load(path.stem)[0].select_dtypes(exclude=float), "symbolic")

    def column(word: str) -> str | int:
        return int(word) if word not in sheet.names and word.isdecimal() else word

    X, y = interpret(
        sheet,
        arguments.target and column(arguments.target),
        unknown=arguments.unknown,
        decimal=arguments.decimal,
        order={column(word): values for word, values in arguments.order},
        **{kind: list(map(column, vars(arguments)[kind])) for kind in KINDS},
    )
    if y is not None and y.dtype.kind == "f":  # the learner's own advice is for Python
        raise ValueError(
            f"The class {y.name!r} is continuous, and these learners predict classes. Choose "
            "another with --target or, if its values are grades, name it in --symbolic."
        )
    return X, y


def output_file(given: str | None, default: str, *inputs: Path) -> Path:
    """Where to write, checked before any long work."""
    from learnkit.core.writing import check_writable

    path = Path(given or default).expanduser()
    if given and given.endswith(("/", os.sep)):
        path.mkdir(parents=True, exist_ok=True)
    if path.is_dir():
        path /= default
    if path.is_file() and any(file.exists() and path.samefile(file) for file in inputs):
        raise ValueError(f"{str(path)!r} is an input, which is never overwritten. Choose another.")
    if given and path.is_file():
        from learnkit.studies.store import holds_runs

        if holds_runs(path):
            raise ValueError(f"{str(path)!r} would overwrite the stored runs. Choose another file.")
    return check_writable(path)


def page_file(given: str | None, default: str, *inputs: Path) -> Path:
    """The same for a web page."""
    from learnkit.views.kit.export import SUFFIXES

    path = output_file(given, default, *inputs)
    if path.suffix.lower() not in SUFFIXES:
        raise ValueError(f"This is a web page. End the name {path.name!r} in .html.")
    return path
