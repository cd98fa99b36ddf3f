"""What each page of the workbench shows of the desk."""

from collections.abc import Iterable

import pandas as pd
from markupsafe import Markup

from learnkit.core.arithmetic import plural
from learnkit.core.messages import quietly, worded
from learnkit.labs.parts import paged
from learnkit.labs.pattern_lab.lab import pattern_view
from learnkit.labs.workbench_lab.columns import columns_table, inherited
from learnkit.labs.workbench_lab.comparison import comparison
from learnkit.labs.workbench_lab.controls import spell
from learnkit.labs.workbench_lab.desk import OF_MODEL, Desk
from learnkit.labs.workbench_lab.script import UPLOADS, script
from learnkit.views import (
    chip,
    data_table,
    disclosure,
    el,
    join,
    muted,
    narration,
    panel,
    percent,
    stack,
    table_row,
    view,
)
from learnkit.views.assessing.confusion import accuracies, confusion_table, share_text
from learnkit.views.kit.actions import action, choice, copyable, doubts

EDITED = "These are your edited rules. Only new rows can measure them: see the page “Inspect”."


def draw(desk: Desk) -> Markup:
    """The tabs, the way back to any edits that are not in force, and the page."""
    data, page, tabs = desk.data, desk.page, {page: join(page) for page in desk.pages}
    if data.doubts:
        tabs["Columns"] = join(
            "Columns ", el("span.lk-marked", plural(len(data.doubts), "warning"))
        )
    if data.problem and page != "Columns":
        body = _doubts([data.problem])
    elif page in OF_MODEL and not desk.ready:
        body = _line("The model is not fitted yet.", action("Fit", "fit"))
    else:
        body = join(BODIES[page](desk))
    elsewhere = [
        action(f"Back to your edited rules of {of.data.file.label} ({of.recipe})", f"edits:{n}")
        for n, of in enumerate(desk.experiments)
        if of.edited and (data.problem or of is not desk.current)
    ]
    shown = el("div", stack(body), data_page=page, data_key=page)
    return stack(choice("tabs", tabs, page, "page"), elsewhere and _line(elsewhere), shown)


def _line(*parts: object) -> Markup:
    return el("div.lk-offers", parts)


def _doubts(messages: Iterable[str]) -> Markup | None:
    return doubts(worded(message, spell) for message in dict.fromkeys(messages) if message)


def _whole(thing: object, pick: str = "") -> Markup:
    """A view as the page's main drawing, unless it names one of its own."""
    picture = view(thing, pick)
    return picture if 'data-main="' in picture else panel("", picture, main=True)


def _downloads(desk: Desk) -> list[Markup]:
    things = {"predictions": desk.classified, "report": desk.current.report, "model": True}
    return [action(f"Download the {name}", f"download:{name}") for name in things if things[name]]


def _columns(desk: Desk) -> object:
    data = desk.data
    table = data.names and columns_table(data)
    return inherited(data.file), _doubts([data.problem, *data.doubts]), table


def _compare(desk: Desk) -> object:
    failed = (of.doubts[-1] for of in desk.compared.values() if not of.assessment)
    words = "Score every routine, two trees and your learner on unseen rows."
    offer = desk.recipe not in desk.compared and _line(words, action("Compare", "compare"))
    return _doubts(failed), offer, comparison(desk)


def _model(desk: Desk) -> object:
    current = desk.current
    model = _whole(current.in_force, desk.pick)
    if current.edited:
        return narration(EDITED), model
    return current.assessment and narration(current.assessment), _doubts(current.doubts), model


def _report(desk: Desk) -> object:
    report = desk.current.report
    return _line(_downloads(desk)), _whole(report) if report else _model(desk)


def _inspect(desk: Desk) -> object:
    """The inspector itself stands below the page."""
    if desk.recipe.family != "Rules":
        return narration("The inspector opens rules. Choose them in the list “Learner”.")
    return el("span.lk-marked", f"These rows are {desk.current.source}.")


def _explain(desk: Desk) -> object:
    if not desk.lines:
        return narration("There is no row to explain. Give new cases on the page “Predict”.")
    current, data, row, found = desk.current, desk.data, desk.row, desk.classified
    X, y, sheet = (found.cases, found.y, found.sheet) if found else (data.X, data.y, data.sheet)
    label = current.row_labels(sheet)[desk.lines[row]]
    line = el(
        "div",
        f"Row {label} of {(desk.cases or desk.file).name}",
        y is not None and pd.notna(y[row]) and f" has the class {y[row]}",
        ". ",
        not found and row not in current.held and muted("The model learned from this row."),
    )
    with quietly():  # the page of new cases has the warnings
        return line, view(current.in_force.explain(X.iloc[[row]]), desk.pick)


def _predict(desk: Desk) -> object:
    current, cases = desk.current, desk.cases
    by = desk.file.name if desk.saved else f"{desk.recipe}{', edited' if current.edited else ''}"
    offers = _line(_downloads(desk), cases and action(f"Remove {cases.name}", "remove"))
    if not cases:
        return offers, narration(
            f"The model ({by}) is ready. Upload new cases with the same columns, with or "
            "without their class."
        )
    found, said = current.classify(cases)
    if not found:
        return offers, _doubts(said)
    classes, labels = current.model.classes_.tolist(), current.row_labels(found.sheet).tolist()
    page, pager = paged(len(labels), desk.row, "Predict")
    rows = (
        table_row(
            [
                labels[i],
                chip(classes.index(label), classes),
                share_text(probability),
                percent(votes),
                *words,
            ],
            [2, 3],
            data_click=f"Explain:{i}",
        )
        for i, label, probability, votes, *words in found.table[page].itertuples()
    )
    table = data_table(["row", *found.table], rows, [2, 3])
    errors = None
    if verdict := found.verdict:
        matrix = confusion_table(verdict, [*dict.fromkeys([*classes, *verdict.confusion.index])])
        errors = disclosure(["On the rows that have a class: ", accuracies(verdict)], matrix)
    counts = (f"{label}: {n:,}" for label, n in found.table["prediction"].value_counts().items())
    listing = panel(
        f"{cases.name}: {plural(len(labels), 'row')}",
        el("div.lk-ruled.lk-reasons", table),
        aside=f"{by} · click a row to explain it",
        foot=[_line(", ".join(counts), pager), errors],
        main=True,
    )
    return offers, _doubts([*said, found.remark]), listing


def _python(desk: Desk) -> object:
    code = script(desk)
    return panel(
        "The same in Python",
        copyable(code),
        aside="click to select it, copy, and paste it into a cell",
        foot=UPLOADS.name in code and "A copy of your file was saved, for the code to read.",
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
