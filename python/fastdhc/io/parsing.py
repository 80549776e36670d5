"""Runs the parsing kernels for the readers, and words their faults."""

from collections.abc import Sequence

import numpy as np

from fastdhc import _backends
from fastdhc._backends.cells import to_number
from fastdhc._backends.interface.parse import (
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
from fastdhc._util.errors import InputError
from fastdhc.graphs.options import InputOptions

__all__ = [
    "Coded",
    "Dialect",
    "Fault",
    "FaultKind",
    "ParseError",
    "ParsedLists",
    "ParsedTable",
    "Rest",
    "Role",
    "Text",
    "parse_lists",
    "parse_number",
    "parse_table",
    "split_row",
    "split_rows",
]


class ParseError(InputError):
    """A row that cannot be used. A reader that knows a better remedy words `fault` anew."""

    fault: Fault


def parse_table(
    where: str,
    text: Text,
    dialect: Dialect,
    roles: Sequence[Role],
    options: InputOptions,
    first_line: int = 1,
) -> ParsedTable:
    """Parse rows whose columns have the given roles, or raise ParseError."""
    _check_delimiter(dialect.delimiter)
    backend, n_threads = (
        _backends.select(options.backend),
        options.thread_count,
    )
    table = backend.parse_table(text, dialect, roles, first_line, n_threads)
    if table.fault:
        n_needed = len(roles)
        if table.fault.n_cells < n_needed and dialect.min_cells is not None:
            n_needed = dialect.min_cells
        raise _word(where, table.fault, n_needed)
    return table


def parse_lists(
    where: str,
    text: Text,
    dialect: Dialect,
    options: InputOptions,
    first_line: int = 1,
    *,
    keep_blank: bool = False,
) -> ParsedLists:
    """Parse rows of any length, or raise ParseError. With `keep_blank`, a blank line is a row."""
    _check_delimiter(dialect.delimiter)
    backend, n_threads = (
        _backends.select(options.backend),
        options.thread_count,
    )
    lists = backend.parse_lists(text, dialect, first_line, n_threads)
    if lists.fault:
        raise _word(where, lists.fault, 0)
    if keep_blank:
        return lists
    filled = np.diff(lists.offsets) > 0
    return lists._replace(offsets=lists.offsets[np.append(filled, True)], lines=lists.lines[filled])


def split_row(line: str, dialect: Dialect) -> list[str]:
    """Cut the first row of `line` as `parse_table` would, even if it starts as a comment does.

    A quote that is never closed gives a last cell that holds the rest, from that quote on.
    """
    return split_rows([line.rstrip("\r\n")], dialect)[0]


def split_rows(lines: Sequence[str], dialect: Dialect) -> list[list[str]]:
    """As `split_row`, for several lines without their line ends."""
    _check_delimiter(dialect.delimiter)
    return _backends.split_rows(lines, dialect)


def parse_number(cell: str, dialect: Dialect) -> float | None:
    """Return what a NUMBER cell gives, which is NaN for a missing mark, or None if it is none."""
    return to_number(cell.encode(errors="surrogateescape"), dialect.decimal)


def _check_delimiter(delimiter: str) -> None:
    if (
        len(delimiter) != 1
        or not (delimiter == "\t" or " " <= delimiter <= "~")
        or delimiter == '"'
    ):
        raise InputError(
            f'delimiter={delimiter!r} is not usable: give one ASCII character, such as "," or '
            '"\\t", or " " for runs of spaces and tabs'
        )


def _word(where: str, fault: Fault, n_needed: int) -> ParseError:
    line = f"{where}: line {fault.line}"
    cell = f"{line}, column {fault.column + 1}"
    if fault.kind == FaultKind.RAGGED:
        cells = "1 cell" if fault.n_cells == 1 else f"{fault.n_cells} cells"
        message = (
            f"{line} has {cells}, where {n_needed} are expected; mend or remove it, and put "
            "double quotes around a name that holds the delimiter"
        )
    elif fault.kind == FaultKind.NOT_A_NUMBER:
        message = f"{cell}: {fault.text!r} is not a number; mend it"
    elif fault.kind == FaultKind.NOT_AN_INTEGER:
        message = f"{cell}: {fault.text!r} is not a whole number of at most 64 bits; mend it"
    elif fault.kind == FaultKind.OPEN_QUOTE:
        message = f"{cell}: has an open quote; close it, or remove it"
    else:
        message = f"{cell}: {fault.text!r} is not UTF-8 text; save as UTF-8 (in Excel, CSV UTF-8)"
    error = ParseError(message)
    error.fault = fault
    return error
