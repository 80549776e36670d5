"""Reads a sheet of an Excel workbook, by way of the text that it would be saved as."""

import warnings
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from fastdhc._util.errors import InputError
from fastdhc._util.limits import check_sheet_size
from fastdhc.graphs.drafts import Draft
from fastdhc.graphs.options import InputOptions
from fastdhc.io.archives import check_zip
from fastdhc.io.delimited.table import TextTable, table_in_text
from fastdhc.io.formats.table import drafts_of
from fastdhc.io.source import Source, parsed_as

_WIDEST_GAP = 3  # empty columns within one table

Cells = dict[int, dict[int, str]]  # the filled ones, by row and then by column, both from 1


def read_xlsx(source: Source, options: InputOptions) -> Iterator[Draft]:
    return drafts_of(source, open_sheet(source, options), options)


def open_sheet(source: Source, options: InputOptions) -> TextTable:
    """Return the table on the sheet that `variable=` names, or on the only one with data."""
    import openpyxl

    check_zip(source, "Excel")
    with parsed_as(source, "Excel"), source.open_seekable() as file, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # of styles and extensions that play no part here
        book = openpyxl.load_workbook(file, read_only=True, data_only=True)
        sheets = [sheet for sheet in book.worksheets if any(_filled_rows(sheet))]
        cells = dict(_filled_rows(_choose_sheet(source, sheets, options.variable)))
    return table_in_text(source.label, _as_text(source, cells), options, delimiter=",")


def _choose_sheet(source: Source, sheets: list[Any], title: str | None) -> Any:
    titles = [sheet.title for sheet in sheets]
    if title in titles:
        return sheets[titles.index(title)]
    if not sheets:
        raise InputError(f"{source.label}: has no sheet with data; leave the file out")
    if len(sheets) > 1 or title is not None:
        raise InputError(f"{source.label}: choose among the sheets {titles} with variable=")
    return sheets[0]


def _filled_rows(sheet: Any) -> Iterator[tuple[int, dict[int, str]]]:
    sheet.reset_dimensions()  # a declared size may be wrong, or huge
    for number, row in enumerate(sheet.iter_rows(values_only=True), 1):
        cells = {column: str(value) for column, value in enumerate(row, 1) if value is not None}
        if filled := {column: text for column, text in cells.items() if text.strip()}:
            yield number, filled


def _as_text(source: Source, cells: Cells) -> bytes:
    """Write the used columns, with each row on the line of its number."""
    used = sorted({column for row in cells.values() for column in row})
    _refuse_stray_cell(source, cells, used)
    check_sheet_size(source.label, len(cells) * len(used), sum(map(len, cells.values())))
    columns = range(used[0], used[-1] + 1)
    pieces, previous = [], 0
    for number, row in cells.items():
        first = row.get(columns[0], "")
        line = first if first.startswith("# ") else ",".join(_quoted(row.get(c)) for c in columns)
        pieces += ["\n" * (number - previous - 1), " ".join(line.splitlines()), "\n"]
        previous = number
    return "".join(pieces).encode(errors="backslashreplace")


def _refuse_stray_cell(source: Source, cells: Cells, used: list[int]) -> None:
    from openpyxl.utils import get_column_letter

    for before, column in pairwise(used):
        if column - before - 1 > _WIDEST_GAP:
            row = next(number for number, own in cells.items() if column in own)
            raise InputError(
                f"{source.label}: the cell {get_column_letter(column)}{row} stands apart from the "
                "table; clear it, and any others there, so that the sheet holds one table only"
            )


def _quoted(text: str | None) -> str:
    """Put text in quotes, but not a mark for a missing value."""
    if text is None or text == "#N/A":
        return ""
    return text if text == "NA" else '"{}"'.format(text.replace('"', '""'))
