"""A study's tables in HTML."""

from collections.abc import Sequence

from markupsafe import Markup

from learnkit.studies.tables import Cell, StudyTable
from learnkit.views.kit.markup import el, join
from learnkit.views.kit.pieces import badge, data_table, muted, note, panel, table_row


def table_panel(table: StudyTable) -> Markup:
    """A table under its title."""

    def cells(row: Sequence[Cell | str]) -> list[Markup | str]:
        drawn = (_cell(cell) if isinstance(cell, Cell) else cell for cell in row)
        return [el("div.lk-words", c) if j in table.words else c for j, c in enumerate(drawn)]

    rows = (table_row(cells(row), table.numeric) for row in table.rows)
    body = el("div.lk-sheet", data_table(cells(table.header), rows, table.numeric))
    return panel(table.title, body, table.note and note(table.note))


def _cell(cell: Cell) -> Markup:
    if cell.tone:
        return badge(cell.text, cell.tone)
    text = el("b.lk-marked.lk-best", cell.text) if cell.best else cell.text
    return join(text, cell.aside and muted(cell.aside))
