"""What the commands share: the options that choose the data, the learner and the output."""

import csv
from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from collections.abc import Callable
from pathlib import Path
from typing import Any

import learnkit as lk

# Importing the routines takes seconds, which --help must not. A test keeps this list true.
ROUTINES = "ignore, missing, common, fraction, random, anyvalue, neighbours"
KINDS = {
    "symbolic": "read a column as symbols",
    "numeric": "read a column as numbers",
    "ignore": "leave a column out",
    "literal": "NA and similar markers are values in a column",
}


def group(parser: ArgumentParser, title: str) -> Callable[..., None]:
    """A function that adds an option under a title, by a usage such as "-o --output CSV"."""
    options = parser.add_argument_group(title)

    def add(usage: str, text: str, **settings: Any) -> None:
        *flags, value = usage.split()
        if flags:
            options.add_argument(*flags, metavar=value, help=text, **settings)
        else:
            options.add_argument(usage, help=text, **settings)

    return add


def add_options(parser: ArgumentParser) -> None:
    """Add FILE and the options for reading it and for the learner."""
    parser.add_argument("file", metavar="FILE", help="a table, or a bundled set's name")
    add_reading(parser)
    add_learner(parser)


def add_cells(parser: ArgumentParser, title: str) -> Callable[..., None]:
    """Add the options that any file may need."""
    add = group(parser, title)
    add("--no-header", "the file has no row of names", action="store_true")
    add("--unknown TEXT", "another marker of an unknown; repeatable", action="append", default=[])
    add("--sheet NAME", "a workbook's sheet")
    add("--separator CHAR", "the character between cells, or tab", type=separator)
    add("--decimal MARK", "the decimal mark, . or ,", choices=[".", ","])
    add("--encoding NAME", "such as cp1251, if the file is not UTF-8")
    return add


def add_reading(parser: ArgumentParser) -> None:
    """Add the options for reading a training file."""
    add = add_cells(parser, "reading the file (options on a column are repeatable)")
    add("-t --target CLASS", "its column (default: as declared, or the last)")
    for kind, text in KINDS.items():
        add(f"--{kind} COLUMN", text, action="append", default=[])
    add("--order COLUMN=A,B,C", "from lowest to highest", type=order, action="append", default=[])


def add_learner(parser: ArgumentParser) -> None:
    """Add the options that choose the learner."""
    add = group(parser, "the learner")
    add(
        "-l --learner KIND",
        "rules (default), tree or combiner",
        default="rules",
        choices=["rules", "tree", "combiner"],
    )
    add("--prune", "learn a small model", action=BooleanOptionalAction)
    add("--class-weight WEIGHTS", "balanced, or as bad=5,good=1", type=weights)
    add("--routine NAME", f"rules: {ROUTINES} (default: missing)")
    add("--package ABC", "tree: three letters (default: rff)")
    add("--max-depth N", "tree: the most tests before a leaf", type=int)
    add("--base modern", "combiner: today's learners as its base", choices=["modern"])
    add("--meta NAME", "combiner: vote, select or weighted, in place of rules")
    add("--folds S", "combiner: a number or auto (default: 4)", type=foldness)
    add("--seed N", "for all that is random", type=int, default=0)

    add = group(parser, "the unpruned search for rules")
    add("--ordered", "the first rule that fires decides", action="store_true", default=None)
    add("--evaluation NAME", "laplace (default), m-estimate or entropy")
    add("--star-size N", "the width of the beam (default: 5)", type=int)
    add("--significance P", "a level such as 0.05", type=float)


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
        raise ArgumentTypeError("give it as size=small,medium,large")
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
    from learnkit.assessing.choosing import OPTIONS, learner_of

    given = {name: vars(arguments)[name] for name in OPTIONS}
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
            f"The class {y.name!r} is continuous. Choose another with --target or, "
            "if its values are grades, name it in --symbolic."
        )
    return X, y


def output_file(given: str | None, default: str, *inputs: Path) -> Path:
    """Where to write, checked before any long work."""
    from learnkit.core.writing import check_writable

    path = Path(given or default).expanduser()
    if str(given).endswith(("/", "\\")):
        path.mkdir(parents=True, exist_ok=True)
    if path.is_dir():
        path /= default
    if path.is_file() and any(file.exists() and path.samefile(file) for file in inputs):
        raise ValueError(f"{str(path)!r} is an input, which is never overwritten. Choose another.")
    if given and path.is_file() and lk.studies.store.holds_runs(path):
        raise ValueError(f"{str(path)!r} would overwrite the stored runs. Choose another file.")
    if default.endswith(".html") and path.suffix.lower() not in (".html", ".htm", ""):
        raise ValueError(f"This is a web page. End the name {path.name!r} in .html.")
    return check_writable(path)
