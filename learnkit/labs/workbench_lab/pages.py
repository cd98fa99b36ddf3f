"""What each page of the workbench shows of the desk."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from markupsafe import Markup

from learnkit import views
from learnkit.core.arithmetic import plural
from learnkit.core.messages import quietly, worded
from learnkit.labs.parts import paged
from learnkit.labs.pattern_lab.picture import pattern_view
from learnkit.labs.workbench_lab.columns import columns_table, inherited
from learnkit.labs.workbench_lab.comparison import comparison
from learnkit.labs.workbench_lab.controls import spell
from learnkit.labs.workbench_lab.desk import OF_MODEL, Desk
from learnkit.labs.workbench_lab.script import UPLOADS, script
from learnkit.views import el, join, muted, panel, percent
from learnkit.views.assessing.confusion import accuracies, confusion_table
from learnkit.views.kit.actions import action, choice, copyable, doubts

NO_CASES = "Press “Upload new cases”. The file needs the same columns, and may have the class too."


def draw(desk: Desk) -> Markup:
    """The tabs, the way back to any edits that are not in force, and the page."""
    page, tabs = desk.page, {page: join(page) for page in desk.pages}
    if not desk.saved and desk.data.doubts:
        warnings = plural(len(desk.data.doubts), "warning")
        tabs["Columns"] = join("Columns ", el("span.lk-marked", warnings))
    if desk.problem and page != "Columns":
        body = _doubts([desk.problem])
    elif page in OF_MODEL and not desk.ready:
        body = _line("The model is not fitted yet. That may take a while.", action("Fit", "fit"))
    else:
        body = BODIES[page](desk)
    elsewhere = [
        action(f"Back to your edited rules of {of.data.file.label} ({of.recipe})", f"edits:{n}")
        for n, of in enumerate(desk.experiments)
        if of.edited and (desk.problem or of is not desk.current)
    ]
    shown = el("div", views.stack(body), data_page=page)
    return views.stack(choice("tabs", tabs, page, "page"), elsewhere and _line(elsewhere), shown)


def _line(*parts: Any) -> Markup:
    return el("div.lk-offers", parts)


def _doubts(messages: Iterable[str]) -> Markup | None:
    return doubts(worded(message, spell) for message in messages if message)


def _whole(thing: Any, pick: str) -> Markup:
    return el("div.lk-scroll", views.view(thing, pick), data_main="")


def _downloads(desk: Desk, *things: str) -> Iterable[Markup]:
    things += ("model", "report") if desk.current.assessment else ("model",)
    return (action(f"Download the {thing}", f"download:{thing}") for thing in things)


def _columns(desk: Desk) -> Any:
    data, earlier = desk.data, [*desk.files.values()][-2:-1]
    # The way back from a file that was opened by mistake.
    back = [action(f"Back to {file.name}", "back") for file in earlier]
    return [
        _line(back, inherited(data.file)),
        _doubts([data.problem, *data.doubts]),
        data.sheet and columns_table(data),
    ]


def _compare(desk: Desk) -> Any:
    recipe, compare = desk.recipe, action("Compare", "compare")
    rivals = {
        n: (str(other), of.assessment)
        for n, (other, of) in enumerate(desk.compared.items())
        if of.assessment and (other.balanced, other.held) == (recipe.balanced, recipe.held)
    }
    return [
        _doubts({of.doubts[-1]: None for of in desk.compared.values() if not of.assessment}),
        recipe not in desk.compared
        and _line("Score every routine, two trees and your learner on unseen rows.", compare),
        rivals and comparison(rivals, str(recipe), recipe.balanced) or None,
    ]


def _model(desk: Desk) -> Any:
    current = desk.current
    said = assessment = current.assessment
    if current.edited:
        said, assessment = "These are your edited rules. They give votes, and no chances.", None
    return [
        said and views.narration(said),
        _doubts([*current.doubts, *(assessment.doubts if assessment else ())]),
        _whole(current.in_force, desk.pick),
    ]


def _report(desk: Desk) -> Any:
    if not desk.current.assessment:
        return _doubts(desk.current.doubts)
    return _line(_downloads(desk)), _whole(desk.current.report(), "")


def _inspect(desk: Desk) -> Any:
    """The inspector itself stands below the page."""
    if desk.recipe.family != "Rules":
        return _line("The inspector opens a list of rules.", action("Learn rules", "rules"))
    if desk.cases and (found := desk.classified) and found.y is not None:
        return muted(f"These rows are the new cases of {desk.cases.name}.")
    if desk.recipe.held:
        return muted("These rows were held out: the rules did not learn from them.")
    return _doubts(["The rules learned from these rows. To see them on others, tick “Hold out”."])


def explained(desk: Desk) -> tuple[Any, Any, pd.Index, Sequence[int]] | None:
    """The rows that can be explained, with their classes, their labels and their lines."""
    if found := desk.classified:
        X, y, sheet, places = found.cases, found.y, found.sheet, np.arange(len(found.cases))
    elif desk.saved:
        return None
    else:
        X, y, sheet, places = desk.data.X, desk.data.y, desk.data.sheet, desk.data.places
    return X, y, desk.current.row_labels(sheet)[places], np.take(sheet.lines, places).tolist()


def _explain(desk: Desk) -> Any:
    if not (rows := explained(desk)):
        return views.narration("Give new cases on the page “Predict”.")
    (X, y, labels, _), row = rows, desk.row
    with quietly():  # the page of new cases has the warnings
        why = views.view(desk.current.in_force.explain(X.iloc[[row]]), desk.pick)
    file = desk.classified and desk.cases or desk.file
    seen = file is desk.file and row not in desk.current.held
    line = el(
        "div",
        f"Row {labels[row]} of {file.name}",
        y is not None and pd.notna(y.iloc[row]) and join(" has the class ", el("b", y.iloc[row])),
        ". ",
        seen and muted("The model learned from this row, so new cases will be harder."),
    )
    return line, why


def _predict(desk: Desk) -> Any:
    current, cases = desk.current, desk.cases
    by = desk.file.name if desk.saved else f"{desk.recipe}{', edited' if current.edited else ''}"
    if not cases:
        return views.narration(f"The model ({by}) is ready. {NO_CASES}"), _line(_downloads(desk))
    found, said = current.classify(cases)
    remove = action(f"Remove {cases.name}", "remove")
    if not found:
        return _line(remove), _doubts(said)
    classes, labels = current.model.classes_.tolist(), current.row_labels(found.sheet)
    page, pager = paged(len(labels), desk.row, "row")

    def row(i: int) -> Markup:
        line = found.table.iloc[i]
        cells = [
            labels[i],
            views.chip(classes.index(line["prediction"]), classes),
            "" if found.remark else percent(line["probability"]),
            join(line["to_find_out"], between=", "),
            line["reason"],
        ]
        return views.table_row(cells, [2], data_click=f"explain:{i}")

    header = ["row", "prediction", "probability", "to find out", "reason"]
    table = views.data_table(header, map(row, range(len(labels))[page]), [2])
    counts = found.table["prediction"].value_counts()
    listing = panel(
        f"{cases.name}: {plural(len(labels), 'row')}",
        el("div.lk-ruled.lk-reasons", table),
        aside=f"{by} · click a row to explain it",
        foot=_line(", ".join(f"{label}: {n:,}" for label, n in counts.items()), pager),
        main=True,
    )
    if verdict := found.verdict:
        matrix = confusion_table(verdict, [*dict.fromkeys([*classes, *verdict.confusion.index])])
        errors = panel("On the rows that have a class", matrix, foot=accuracies(verdict))
        listing = views.columns(listing, errors, widths=(66, 34))
    return _line(_downloads(desk, "predictions"), remove), _doubts([*said, found.remark]), listing


def _python(desk: Desk) -> Any:
    code = script(desk)
    return panel(
        "The same in Python",
        copyable(code),
        aside=el("span.lk-live", "click to select it, copy, and paste it into a cell"),
        foot=str(UPLOADS) in code and "A copy of your file was saved, for the code to read.",
        main=True,
    )


BODIES = {
    "Columns": _columns,
    "Unknowns": lambda desk: pattern_view(desk.data.X, desk.data.y),
    "Compare": _compare,
    "Model": _model,
    "Report": _report,
    "Inspect": _inspect,
    "Steps": lambda desk: None,  # the stepper stands below the page
    "Explain": _explain,
    "Predict": _predict,
    "Python": _python,
}
