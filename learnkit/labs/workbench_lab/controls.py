"""The workbench's stock controls, which always show the choices in force."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from ipywidgets import Checkbox, Dropdown, IntText, Layout, Text, Widget

from learnkit.core.datasets import catalog
from learnkit.core.messages import Option
from learnkit.labs.workbench_lab.choices import ENCODINGS, SEPARATORS, Choices, Source, sheets_of
from learnkit.labs.workbench_lab.columns import KINDS
from learnkit.labs.workbench_lab.data import Data
from learnkit.labs.workbench_lab.learners import FAMILIES, Recipe, variants
from learnkit.labs.workbench_lab.transfer import MAX_UPLOAD_BYTES, Upload

UPLOAD_NOTE = f"Up to {MAX_UPLOAD_BYTES / 1e6:g} MB, or a path:"
SUFFIXES = (".csv", ".tsv", ".xlsx", ".arff", ".tab", ".data")
AS_FOUND = {"as found": ""}  # None would mean no selection
# The control that stands for each option of `read` and of the learners.
NAMES = {
    "target": "the list “Class”",
    "unknown": "the box “Also unknown”",
    "header": "“Names in first row” switched off",
    "like": "the page “Predict”",
    "prune": "the box “Prune”",
    "class_weight": "the box “Balance classes”",
    **{
        name: f"the list “{name.title()}”" for name in ("sheet", "separator", "encoding", "decimal")
    },
    **{name: f"the list “{name.title()}”" for _, name in FAMILIES.values()},
    **{kind: f"the kind “{word}”" for kind, word in KINDS.items()},
}


def spell(option: Option) -> str:
    """An option that a message names, as its control."""
    if option.name not in NAMES:
        return f"{option} in Python"
    if option.name in ("unknown", "target", "routine", "package") and option.value is not ...:
        return f"{option.value!r} in {NAMES[option.name]}"
    return NAMES[option.name]


class Controls:
    """Two rows: which file and class, and then whichever controls the page needs."""

    def __init__(self) -> None:
        self.source = Dropdown(**_look("Data", 205))
        self.upload, self.path = Upload("Upload a file"), _path_box("folder/file.csv")
        self.target = Dropdown(**_look("Class", 200))

        self.unknown = Text(
            placeholder="-999; n.a.", continuous_update=False, **_look("Also unknown", 200)
        )
        self.header = Checkbox(True, indent=False, **_look("Names in first row", 140))
        marks = AS_FOUND | {"point": ".", "comma": ","}
        self.decimal = Dropdown(options=marks, **_look("Decimal", 150))
        self.separator = Dropdown(options=AS_FOUND | SEPARATORS, **_look("Separator", 165))
        encodings = AS_FOUND | {name: name for name in ENCODINGS}
        self.encoding = Dropdown(options=encodings, **_look("Encoding", 165))
        self.sheet = Dropdown(**_look("Sheet", 220))

        self.family = Dropdown(options=list(FAMILIES), **_look("Learner", 170))
        self.variant = Dropdown(**_look("Routine", 190))
        self.prune = Checkbox(indent=False, **_look("Prune", 70))
        self.balanced = Checkbox(indent=False, **_look("Balance classes", 130))
        self.row = IntText(**_look("Row", 120))

        self.cases_upload = Upload("Upload new cases")
        self.cases_path = _path_box("folder/new.csv")
        self._reading = [self.unknown, self.header, self.decimal, self.separator, self.encoding]
        self._learning = [self.family, self.variant, self.prune, self.balanced]
        self._cases = [self.cases_upload, self.cases_path]

    def rows(self, fit: Widget, downloads: list[Widget], editing: list[Widget]) -> list[Any]:
        """The layout, with the controls that the workbench itself answers."""
        self._of_page = {
            "Columns": [*self._reading, self.sheet],
            "Inspect": editing,
            "Explain": [*self._learning, fit, self.row],
            "Predict": [*self._cases, *downloads],
        }
        self._second = list(dict.fromkeys(c for row in self._of_page.values() for c in row))
        self._usual = [*self._learning, fit]
        return [
            [self.source, self.upload, self.path, self.target],
            self._second,
        ]

    def choices(self, control: Widget, old: Choices) -> Choices | None:
        """The choices that a control's new value asks for, if it says how to read the file."""
        value = control.value
        if control is self.header:
            return old.with_header(value)
        if control is self.unknown:
            return old.but(unknown=list(filter(None, map(str.strip, value.split(";")))) or None)
        if control is self.target:  # a class is not left out, and has no order
            kinds = {
                n: k for n, k in old.kinds.items() if n != value or k not in ("ignore", "order")
            }
            return replace(old.but(target=value), kinds=kinds)
        for name in ("sheet", "separator", "encoding", "decimal"):
            if control is getattr(self, name):
                return old.but(**{name: value or None})
        return None

    def recipe(self) -> Recipe:
        """The learner that the controls describe."""
        family, known = self.family.value, variants(self.family.value)
        variant = self.variant.value if self.variant.value in known else known[0]
        return Recipe(
            family, variant, self.prune.value and family != "Combiner", self.balanced.value
        )

    def show_file(self, data: Data, opened: Iterable[Source]) -> None:
        """Set the controls of reading from the state, which undoes a choice that was refused."""
        source, options = data.choices.source, data.choices.options
        _offer(self.source, _sources(list(opened)), source.key)
        _offer(self.target, data.sheet.names, None if data.y is None else data.y.name)
        sheets = sheets_of(source.data)
        _offer(self.sheet, sheets, options.get("sheet", next(iter(sheets), None)))
        self.unknown.value = "; ".join(options.get("unknown", ()))
        self.header.value = options.get("header", True)
        for name in ("separator", "encoding", "decimal"):
            getattr(self, name).value = options.get(name, "")
        self.upload.value = self.cases_upload.value = None  # so that a file can be given again

    def show_recipe(self, recipe: Recipe) -> None:
        """Set the controls of the learner."""
        self.family.value = recipe.family
        self.variant.description = FAMILIES[recipe.family][1].title()
        _offer(self.variant, variants(recipe.family), recipe.variant)
        self.prune.value, self.balanced.value = recipe.prune, recipe.balanced
        self.prune.disabled = recipe.family == "Combiner"

    def show_page(self, page: str) -> None:
        """Hide the controls that this page, or this kind of file, has no use for."""
        shown = set(self._of_page.get(page, self._usual))
        shown -= {self.separator, self.encoding} if self.sheet.options else {self.sheet}
        for control in self._second:
            control.layout.display = None if control in shown else "none"


def _sources(opened: list[Source]) -> list[tuple[str, Any]]:
    """The uploads, the files that were opened or lie beside the notebook, and the bundled sets."""
    uploads = sorted((s for s in opened if s.origin == "upload"), key=lambda s: -s.number)
    paths = {s.name for s in opened if s.origin == "path"}
    paths |= {path.name for path in Path().glob("*") if path.suffix.lower() in SUFFIXES}
    return [
        *((f"{s.name} (upload {s.number})", s.key) for s in uploads),
        *((name, ("path", name, 0)) for name in sorted(paths)),
        *((name, ("bundled", name, 0)) for name in catalog().index),
    ]


def _path_box(example: str) -> Text:
    return Text(placeholder=example, continuous_update=False, **_look(UPLOAD_NOTE, 285))


def _look(description: str, width: int) -> dict[str, Any]:
    return {
        "description": description,
        "layout": Layout(width=f"{width}px", margin="2px 8px 2px 2px"),
        "style": {"description_width": "initial"},
    }


def _offer(dropdown: Dropdown, options: list[Any], value: Any) -> None:
    if list(dropdown.options) != options:
        dropdown.options = options
    dropdown.value = value
