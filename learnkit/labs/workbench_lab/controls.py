"""The workbench's stock controls, which always show the choices in force."""

from pathlib import Path
from typing import Any

from ipywidgets import Dropdown, IntText, Text

from learnkit.core.datasets import catalog
from learnkit.core.messages import Option
from learnkit.labs.parts import TEST_SIZE, box, look, menu
from learnkit.labs.workbench_lab.columns import KINDS
from learnkit.labs.workbench_lab.desk import Desk
from learnkit.labs.workbench_lab.experiments import FAMILIES, variants
from learnkit.labs.workbench_lab.transfer import MAX_UPLOAD_BYTES, Upload

SUFFIXES = (".csv", ".tsv", ".xlsx", ".arff", ".tab", ".data", ".json")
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
    if option.name not in NAMES:
        return f"{option} in Python"
    if option.name in ("unknown", "target", "routine", "package") and option.value is not ...:
        return f"{option.value!r} in {NAMES[option.name]}"
    return NAMES[option.name]


class Controls:
    """Two rows: which file and class, and then whichever controls the page needs.

    Each control has the name of the option of `read`, or of the part of a recipe, that it sets.
    """

    def __init__(self) -> None:
        def text(word: str, example: str, width: str) -> Text:
            return Text(placeholder=example, continuous_update=False, **look(word, width))

        def option(word: str, choices: dict[str, Any]) -> Dropdown:
            return menu(word, {"as found": ""} | choices)  # None would mean no selection

        self.source, self.upload, self.target = menu("Data"), Upload(), menu("Class")
        self.path = text(f"Up to {MAX_UPLOAD_BYTES / 1e6:g} MB, or a path:", "mine.csv", "250px")

        self.sheet, self.unknown = menu("Sheet"), text("Also unknown", "-999; n.a.", "190px")
        self.header = option("Names", {"yes": True, "no": False})
        self.decimal = option("Decimal", {"point": ".", "comma": ","})
        self.separator = option("Separator", SEPARATORS)
        self.encoding = option("Encoding", {name: name for name in ENCODINGS})
        self.reading = [self.sheet, self.unknown, self.header, self.decimal]
        self.of_text = [self.separator, self.encoding]

        self.family, self.variant = menu("Learner", list(FAMILIES)), menu("Routine")
        self.prune, self.balanced = box("Prune"), box("Balance classes")
        self.held, self.row = box(f"Hold out {TEST_SIZE:.0%}"), IntText(**look("Row", "110px"))
        self.learning = [self.family, self.variant, self.prune, self.balanced, self.held]

        self.first = [self.source, self.upload, self.path, self.target]
        self.second = [*self.reading, *self.of_text, *self.learning, self.row]

    def name_of(self, control: Any) -> str:
        """What a control sets."""
        return next(name for name, known in vars(self).items() if known is control)

    def show(self, desk: Desk) -> None:
        """Set the controls from the state, and hide those that the page has no use for."""
        beside = (path.name for path in Path().glob("*") if path.suffix.lower() in SUFFIXES)
        labels = [*reversed(desk.files), *sorted(beside), *catalog().index]
        _offer(self.source, list(dict.fromkeys(labels)), desk.file.label)
        sheet, y = (None, None) if desk.saved else (desk.data.sheet, desk.data.y)
        _offer(self.target, sheet.names if sheet else [], getattr(y, "name", None))
        _offer(self.variant, variants(desk.recipe.family), desk.recipe.variant)
        self.variant.description = FAMILIES[desk.recipe.family].title()
        for name, value in desk.recipe._asdict().items():
            getattr(self, name).value = value

        predicting = desk.page == "Predict"
        self.upload.text = "Upload new cases" if predicting else "Upload a file"
        self.upload.value = None  # so that a file can be given again
        shown = [] if desk.saved or predicting else self.learning
        if (file := desk.cases if predicting else desk.file) and desk.page in (
            "Columns",
            "Predict",
        ):
            shown = self.reading if file.sheets else self.reading[1:] + self.of_text
            first = None if predicting else next(iter(file.sheets), None)
            _offer(self.sheet, file.sheets, file.options.get("sheet", first))
            for control in self.reading[1:] + self.of_text:
                control.value = file.options.get(self.name_of(control), "")
        if desk.page == "Explain":
            shown = [*shown, self.row]
        for control in self.second:
            control.layout.display = None if control in shown else "none"


def _offer(dropdown: Dropdown, options: list[Any], value: Any) -> None:
    if list(dropdown.options) != options:
        dropdown.options = options
    dropdown.value = value if value in options else None
