"""Reads a table about graphs, such as their targets, as rows of text."""

from pathlib import Path
from typing import NamedTuple

from fastdhc._util.types import PathLike
from fastdhc.graphs.options import InputOptions
from fastdhc.io.delimited.table import TextTable, open_table
from fastdhc.io.formats.parquet import ParquetTable
from fastdhc.io.formats.spreadsheet import open_sheet
from fastdhc.io.parsing import Role
from fastdhc.io.source import Source
from fastdhc.tables.header import UnsureHeaderError
from fastdhc.tables.node_names import composed
from fastdhc.tables.table import Table


class Records(NamedTuple):
    header: list[str] | None
    rows: list[list[str]]
    lines: list[int]  # of each row; in Parquet, its number from 1
    decimal: str  # "," if numbers may have decimal commas


def read_records(path: PathLike, header: bool | None = None) -> Records:
    """Read text, a workbook or Parquet. A first row that could be a header is taken for one."""
    path = Path(path).expanduser()
    source = Source(path, str(path), path.name)
    try:
        table = _open(source, InputOptions(header=header))
    except UnsureHeaderError:
        table = _open(source, InputOptions(header=True))
    parsed = table.take(table.roles({}, Role.KEY))
    columns = [
        [composed(str(name)) for name in names[codes[0]].tolist()] for codes, names in parsed.keys
    ]
    lines, rows = table.lines_of(parsed), range(parsed.n_rows)
    return Records(
        table.header and list(map(composed, table.header)),
        list(map(list, zip(*columns, strict=True))),
        [row + 1 if lines is None else lines.line_of(row) for row in rows],
        table.dialect.decimal if isinstance(table, TextTable) else ".",
    )


def _open(source: Source, options: InputOptions) -> Table:
    if source.extension == ".parquet":
        return ParquetTable(source)
    if source.extension == ".xlsx":
        return open_sheet(source, options)
    return open_table(source, options)
