"""The parsing kernels in plain Python, one cell at a time and on one thread."""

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

_PLAIN_INTEGER = re.compile(rb"0|-?[1-9][0-9]{0,18}")
_INTEGER = re.compile(rb"([+-]?)0*([0-9]{1,19})")
_INT64 = range(-(2**63), 2**63)


class ParseTwin:
    """Implements ParseKernels, beside Graph6Twin."""

    def parse_table(
        self, text: Text, dialect: Dialect, roles: Sequence[Role], first_line: int, n_threads: int
    ) -> ParsedTable:
        rows: list[list[Cell]] = []
        lines: list[int] = []
        rowlike_comment = 0
        for line, row, is_comment in _rows(bytes(text), dialect, len(roles), first_line):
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
