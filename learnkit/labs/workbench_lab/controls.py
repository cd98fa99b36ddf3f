"""The workbench's stock controls, which always show the choices in force."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

import numpy as np
from ipywidgets import Dropdown, IntText, Text, Widget

from learnkit.core.datasets import catalog
from learnkit.core.messages import Option, listed
from learnkit.labs.parts import TEST_SIZE, box, look, menu
from learnkit.labs.workbench_lab.columns import KINDS
from learnkit.labs.workbench_lab.desk import Desk
from learnkit.labs.workbench_lab.experiments import FAMILIES, variants
from learnkit.labs.workbench_lab.transfer import Upload

SUFFIXES = (".csv", ".tsv", ".xlsx", ".arff", ".tab", ".data", ".json")
AS_FOUND: dict[str, Any] = {"as found": ""}  # None would mean no selection
SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|", "space": " "}
ENCODINGS = [f"cp{page}" for page in range(1250, 1258)]  # Windows, by alphabet
ENCODINGS += ["mac_roman", "shift_jis", "gb18030", "big5", "euc_kr"]
# The control that stands for each option of `read` and of the learners.
NAMES = {
    "target": "the list “Class”",
    "unknown": "the box “Also unknown”",
    "header": "“no” in the list “Names”",
    "like": "the page “Predict”",
    "prune": "the box “Prune”",
    "class_weight": "the box “Balance classes”",
    **{
        name: f"the list “{name.title()}”"
        for name in ("sheet", "separator", "encoding", "decimal", *FAMILIES.values())
    },
    **{kind: f"the kind “{word}”" for kind, word in KINDS.items()},
}


def spell(option: Option) -> str:
    """An option that a message names, as its control."""
    control = NAMES.get(option.name, f"{option} in Python")
    if option.name in ("unknown", "target", "routine", "package") and option.value is not ...:
        return f"{listed(np.ravel(option.value))} in {control}"
    return control


class Controls:
    """Two rows: which file and class, and then whichever controls the page needs.

    Each control has the name of the option of `read`, or of the part of a recipe, that it sets.
    """

    def __init__(self) -> None:
        def text(word: str, example: str, width: str) -> Text:
            return Text(placeholder=example, continuous_update=False, **look(word, width))

        self.source, self.upload, self.target = menu("Data"), Upload(), menu("Class")
        self.path = text("or a path", "mine.csv", "170px")

        self.sheet, self.unknown = menu("Sheet"), text("Also unknown", "-999; n.a.", "190px")
        self.header = menu("Names", AS_FOUND | {"yes": True, "no": False})
        self.decimal = menu("Decimal", AS_FOUND | {"point": ".", "comma": ","})
        self.separator = menu("Separator", AS_FOUND | SEPARATORS)
        self.encoding = menu("Encoding", AS_FOUND | {name: name for name in ENCODINGS})
        self.reading = [self.unknown, self.header, self.decimal, self.separator, self.encoding]

        self.family, self.variant = menu("Learner", list(FAMILIES)), menu("Routine")
        self.prune, self.balanced = box("Prune"), box("Balance classes")
        self.held, self.row = box(f"Hold out {TEST_SIZE:.0%}"), IntText(**look("Row", "110px"))
        self.learning = [self.family, self.variant, self.prune, self.balanced, self.held]

        self.first = [self.source, self.upload, self.path, self.target]
        self.second = [self.sheet, *self.reading, *self.learning, self.row]

    def name_of(self, control: Widget) -> str:
        """What a control sets."""
        return next(name for name, known in vars(self).items() if known is control)

    def show(self, desk: Desk) -> None:
        """Set the controls from the state, and hide those that the page has no use for."""
        beside = (path.name for path in Path().glob("*") if path.suffix.lower() in SUFFIXES)
        labels = dict.fromkeys([*desk.files, *sorted(beside), *catalog().index])
        _offer(self.source, labels, desk.file.label)
        _offer(self.target, desk.data.names, desk.data.y.name)
        _offer(self.variant, variants(desk.recipe.family), desk.recipe.variant)
        self.variant.description = FAMILIES[desk.recipe.family].title()
        for name, value in desk.recipe._asdict().items():
            getattr(self, name).value = value
        self.upload.text = "Upload new cases" if desk.page == "Predict" else "Upload a file"
        self.upload.value = None  # so that a file can be given again

        shown = [] if desk.saved else [self.target, *self.learning]
        if file := {"Columns": desk.file, "Predict": desk.cases}.get(desk.page):
            _offer(self.sheet, file.sheets, file.options.get("sheet"))
            for control in self.reading:
                control.value = file.options.get(self.name_of(control), "")
            shown[1:] = self.reading[:3] if file.sheets else self.reading
            if len(file.sheets) > 1:
                shown.append(self.sheet)
        if desk.page == "Inspect":  # the inspector needs the room for its own controls
            shown = [self.target, self.family, self.prune, self.held]
        if desk.page == "Explain" and desk.lines:
            self.row.value = desk.lines[desk.row]
            shown.append(self.row)
        for control in [self.target, *self.second]:
            control.layout.display = None if control in shown else "none"


def _offer(dropdown: Dropdown, options: Collection[str], value: str | None) -> None:
    dropdown.options = tuple(options)
    dropdown.value = value if value in options else None
