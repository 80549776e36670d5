"""The parsing kernels in plain Python, on one thread. NumPy takes a plain grid of numbers."""

import io
import math
import re
from collections.abc import Iterator, Sequence
from itertools import accumulate

import numpy as np

from fastdhc._backends.cells import LINE_END, NUMERAL, Cell, Row, cutter_for, match_end, to_number
from fastdhc._backends.interface.parse import (
    FAULT_TEXT_BYTES,
    Coded,
    Dialect,
    Fault,
    FaultKind,
    ParsedLists,
    ParsedTable,
    Rest,
    Role,
    Text,
)
from fastdhc._util.arrays import renumber
from fastdhc._util.types import Array

_PLAIN_INTEGER = re.compile(rb"0|-?[1-9][0-9]{0,18}")
_INTEGER = re.compile(rb"([+-]?)0*([0-9]{1,19})")
_PLAIN_COMMENT = re.compile(rb"(?:[#%] [^\r\n]*\r?\n)+")
_ODDLY_WRITTEN = re.compile(rb"[\s,;|](?:\+|-?0[0-9]|-0(?!\.))")  # as no plain integer is
_INT64 = range(-(2**63), 2**63)


class ParseTwin:
    """Implements ParseKernels, beside Graph6Twin."""

    def parse_table(
        self, text: Text, dialect: Dialect, roles: Sequence[Role], first_line: int, n_threads: int
    ) -> ParsedTable:
        text = bytes(text)
        if plain := _load_plain_grid(text, dialect, roles, first_line):
            return plain
        rows: list[list[Cell]] = []
        lines: list[int] = []
        rowlike_comment = 0
        for line, row, is_comment in _rows(text, dialect, len(roles), first_line):
            if is_comment:
                if not rowlike_comment and not _shape_fault(row, line, dialect, len(roles)):
                    rowlike_comment = line
            elif row.open_quote or any(cell.value for cell in row.cells):
                cells = (row.cells + [Cell(b"")] * len(roles))[: len(roles)]
                fault = _shape_fault(row, line, dialect, len(roles))
                if fault := fault or _cell_fault(cells, roles, line, dialect):
                    return _table([], [], roles, dialect, 0)._replace(fault=fault)
                rows.append(cells)
                lines.append(line)
        return _table(rows, lines, roles, dialect, rowlike_comment)

    def parse_lists(
        self, text: Text, dialect: Dialect, first_line: int, n_threads: int
    ) -> ParsedLists:
        rows: list[list[bytes]] = []
        lines: list[int] = []
        fault = None
        for line, row, is_comment in _rows(bytes(text), dialect, math.inf, first_line):
            if is_comment:
                continue
            n_cells = len(row.cells)
            fault = _shape_fault(row, line, dialect._replace(min_cells=0), n_cells)
            if fault := fault or _cell_fault(row.cells, [Role.NODE] * n_cells, line, dialect):
                rows, lines = [], []
                break
            rows.append([cell.value for cell in row.cells if cell.value])
            lines.append(line)
        cells = [cell for row in rows for cell in row]
        offsets = np.array([0, *accumulate(map(len, rows))], np.int64)
        return ParsedLists(_code(cells, len(cells), 1), offsets, np.array(lines, np.int64), fault)


def _load_plain_grid(
    text: bytes, dialect: Dialect, roles: Sequence[Role], first_line: int
) -> ParsedTable | None:
    """Return the table, if it is nothing but numerals in whole rows, below any comments."""
    if dialect.comments == "#%" and (comment := _PLAIN_COMMENT.match(text)):
        text, first_line = text[comment.end() :], first_line + comment[0].count(b"\n")
    allowed = b"0123456789.eE+- \r\n" + (dialect.delimiter.strip(" ") or "\t").encode()
    if (
        not set(roles) <= {Role.SKIP, Role.NUMBER, Role.INTEGER, Role.NODE}
        or dialect.delimiter not in ",;| \t"
        or dialect.rest == Rest.JOIN
        or (dialect.min_cells or 0) > len(roles)
        or not (roles and text.strip())
        or text.translate(None, allowed)
        or (Role.NODE in roles and _ODDLY_WRITTEN.search(b" " + text))
    ):
        return None
    types = [("", np.int64 if role in (Role.INTEGER, Role.NODE) else float) for role in roles]
    file = io.TextIOWrapper(io.BytesIO(text), "ascii")
    try:
        grid = np.loadtxt(file, types, delimiter=dialect.delimiter.strip(" ") or None, ndmin=1)
    except ValueError:
        return None
    if len(grid) != text.rstrip().count(b"\n") + 1 or text.count(b"\r") != text.count(b"\r\n"):
        return None  # some rows are not on the line after the last

    def columns(role: Role, dtype: type[np.generic]) -> Array:
        return grid.view(dtype).reshape(len(grid), -1).compress(np.equal(roles, role), axis=1)

    ids, codes = renumber(columns(Role.NODE, np.int64))
    return _table([], [], roles, dialect, 0)._replace(
        n_rows=len(grid),
        numbers=columns(Role.NUMBER, np.float64),
        integers=columns(Role.INTEGER, np.int64),
        nodes=Coded(codes.T.astype(np.int32, order="C"), ids),
        texts=np.empty((0, len(grid), 2), np.int64),
        lines=(np.array([0]), np.array([first_line])),
    )


def _rows(
    text: bytes, dialect: Dialect, n_roles: float, line: int
) -> Iterator[tuple[int, Row, bool]]:
    """Yield each row with its line, and each comment line whose mark touches a character."""
    cutter, at = cutter_for(dialect, n_roles), 0
    while at < len(text):
        if comment := cutter.comment_at(text, at):
            end = next(LINE_END.finditer(text, at)).start()
            if comment[1]:
                yield line, cutter.cut(text[at:end]), True
        else:
            row = cutter.cut(text, at)
            yield line, row, False
            end = row.end
        line += len(LINE_END.findall(text, at, end))  # one of them is the end itself
        at = match_end(LINE_END, text, end)


def _shape_fault(row: Row, line: int, dialect: Dialect, n_roles: int) -> Fault | None:
    if row.open_quote:
        return Fault(FaultKind.OPEN_QUOTE, line, len(row.cells), "", 0)
    too_few = len(row.cells) < (n_roles if dialect.min_cells is None else dialect.min_cells)
    too_many = dialect.rest == Rest.FAULT and any(cell.value for cell in row.cells[n_roles:])
    return Fault(FaultKind.RAGGED, line, 0, "", len(row.cells)) if too_few or too_many else None


def _cell_fault(
    cells: list[Cell], roles: Sequence[Role], line: int, dialect: Dialect
) -> Fault | None:
    for column, ((value, _, _), role) in enumerate(zip(cells, roles, strict=True)):
        if role == Role.NUMBER and to_number(value, dialect.decimal) is None:
            kind = FaultKind.NOT_A_NUMBER
        elif role == Role.INTEGER and _to_integer(value, dialect.decimal) is None:
            kind = FaultKind.NOT_AN_INTEGER
        elif role in (Role.NODE, Role.KEY, Role.TEXT) and not _is_text(value):
            kind = FaultKind.NOT_UTF8
        else:
            continue
        return Fault(kind, line, column, value[:FAULT_TEXT_BYTES].decode(errors="replace"), 0)
    return None


def _to_integer(cell: bytes, decimal: str) -> int | None:
    if digits := _INTEGER.fullmatch(cell):
        integer = int(digits[1] + digits[2])
        return integer if integer in _INT64 else None
    numeral = cell.replace(decimal.encode(), b".")
    if not NUMERAL.fullmatch(numeral):
        return None
    number = float(numeral)
    return int(number) if number.is_integer() and abs(number) < 2**53 else None


def _is_text(cell: bytes) -> bool:
    return b"\0" not in cell and cell.decode(errors="ignore").encode() == cell


def _table(
    rows: list[list[Cell]],
    lines: list[int],
    roles: Sequence[Role],
    dialect: Dialect,
    rowlike_comment: int,
) -> ParsedTable:
    n_rows = len(rows)
    where = {role: [i for i, own in enumerate(roles) if own == role] for role in Role}

    def values(columns: list[int]) -> list[bytes]:
        return [row[column].value for row in rows for column in columns]

    numbers = [to_number(cell, dialect.decimal) for cell in values(where[Role.NUMBER])]
    integers = [_to_integer(cell, dialect.decimal) for cell in values(where[Role.INTEGER])]
    texts = [row[i][1:] if row[i].value else (0, 0) for i in where[Role.TEXT] for row in rows]
    jumps = [row for row in range(n_rows) if row == 0 or lines[row] != lines[row - 1] + 1]
    return ParsedTable(
        n_rows,
        np.array(numbers, np.float64).reshape(n_rows, len(where[Role.NUMBER])),
        np.array(integers, np.int64).reshape(n_rows, len(where[Role.INTEGER])),
        _code(values(where[Role.NODE]), n_rows, len(where[Role.NODE])),
        [_code(values([column]), n_rows, 1) for column in where[Role.KEY]],
        np.array(texts, np.int64).reshape(len(where[Role.TEXT]), n_rows, 2),
        (np.array(jumps, np.int64), np.array([lines[row] for row in jumps], np.int64)),
        rowlike_comment,
        None,
    )


def _code(cells: list[bytes], n_rows: int, n_columns: int) -> Coded:
    """Number cells that are given row by row."""
    distinct = list(dict.fromkeys(cells))
    if all(_PLAIN_INTEGER.fullmatch(cell) and int(cell) in _INT64 for cell in distinct):
        distinct.sort(key=int)
        names = np.array([int(cell) for cell in distinct], np.int64)
    else:
        names = np.array([cell.decode() for cell in distinct], object)
    position = {cell: code for code, cell in enumerate(distinct)}
    codes = np.array([position[cell] for cell in cells], np.int32).reshape(n_rows, n_columns)
    return Coded(np.ascontiguousarray(codes.T), names)
