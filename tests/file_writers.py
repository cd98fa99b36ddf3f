"""Write tables in each format, sharing no code with the readers."""

import csv
import io

import openpyxl
import pandas as pd


def rows_of(table, unknown):
    cells = table.astype(object).to_numpy().tolist()
    return [[unknown if pd.isna(cell) else cell for cell in row] for row in cells]


def separated(rows, separator=",", **dialect):
    out = io.StringIO()
    csv.writer(out, delimiter=separator, **dialect).writerows(rows)
    return out.getvalue()


def workbook(formulas=False, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        page = book.create_sheet(name)
        for row in rows:
            page.append(row)
        for cell in (cell for row in page.iter_rows() for cell in row):
            if cell.data_type == "f" and not formulas:
                cell.data_type = "s"
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()


def as_csv(table, separator=",", encoding="utf-8", unknown="?", decimal=".", **dialect):
    rows = [
        [repr(cell).replace(".", decimal) if isinstance(cell, float) else cell for cell in row]
        for row in rows_of(table, unknown)
    ]
    return separated([list(table), *rows], separator, **dialect).encode(encoding)


def as_uci(table):
    return separated(rows_of(table, "?"), " ").encode()


def as_workbook(table):
    return workbook(data=[list(table), *rows_of(table, None)])


def as_orange(table):
    types = ["c" if dtype.kind == "f" else "d" for dtype in table.dtypes]
    flags = [""] * (len(types) - 1) + ["class"]
    return separated([list(table), types, flags, *rows_of(table, "")], "\t").encode()


def as_arff(table, sparse=False):
    def token(cell):
        if isinstance(cell, float):
            return "?" if pd.isna(cell) else repr(cell)
        for character, escape in zip("\\'\n\t", ["\\\\", "\\'", "\\n", "\\t"], strict=True):
            cell = cell.replace(character, escape)
        return f"'{cell}'"

    lines, omitted = ["% a comment", "@RELATION t"], []
    for name, column in table.items():
        numeric, values = column.dtype.kind == "f", [token(v) for v in column.dropna().unique()]
        kind = "REAL" if numeric else "{" + ",".join(values) + "}"
        lines.append(f"@attribute {token(name)} {kind}")
        omitted.append("0.0" if numeric else values[0])
    lines.append("@data")
    for row in rows_of(table, float("nan")):
        tokens = [token(cell) for cell in row]
        pairs = [f"{a} {text}" for a, text in enumerate(tokens) if text != omitted[a]]
        lines.append("{" + ", ".join(pairs) + "}" if sparse else ",".join(tokens))
    return "\n".join(lines).encode()
