"""From a model and a file of new cases to the file of predictions."""

from typing import Any, NamedTuple

import pandas as pd

from learnkit.assessing.validation import Verdict
from learnkit.core.learner import Learner
from learnkit.core.new_cases import check_labels
from learnkit.readers.meaning import interpret
from learnkit.readers.predictions import predictions, predictions_csv
from learnkit.readers.sheet import Sheet

NO_CHANCES = (
    "The column probability is empty, because this model was not measured by cross-validation."
)


class Classified(NamedTuple):
    """New cases with their predictions. `y` and `verdict` are None if no row has a class."""

    sheet: Sheet
    cases: pd.DataFrame
    y: pd.Series | None
    table: pd.DataFrame
    verdict: Verdict | None

    @property
    def remark(self) -> str:
        """Why there are no probabilities, if there are none."""
        return "" if self.table["probability"].count() else NO_CHANCES

    def csv(self) -> bytes:
        """The file of predictions."""
        return predictions_csv(self.sheet, self.table)


def classify(model: Learner, sheet: Sheet, **reading: Any) -> Classified:
    """Read a sheet as the model's training file was read, and classify its rows."""
    # In a file with no header and no class column, the class's name belongs to another column.
    whole = not sheet.headerless or len(sheet.names) == model.reading_.get("columns")
    target = model.target_ if whole and model.target_ in sheet.names else None
    cases, y = interpret(sheet, target, like=model, **reading)
    table = predictions(model, cases)
    if y is None or not y.count():
        return Classified(sheet, cases, None, table, None)
    truth, predicted = y.dropna().astype(str), table["prediction"][y.notna()].astype(str)
    check_labels(truth.tolist(), list(map(str, model.classes_)), model.profile_)
    return Classified(sheet, cases, y, table, Verdict.of(truth, predicted))
