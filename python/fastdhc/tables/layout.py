"""Decides whether a table is a matrix or an edge list, and finds a matrix's names."""

import numpy as np

from fastdhc._util.arrays import from_objects
from fastdhc._util.errors import InputError
from fastdhc._util.types import Array
from fastdhc.graphs.drafts import Columns, Entries, Matrices
from fastdhc.graphs.options import InputOptions
from fastdhc.tables.edge_list import edge_list, find_end_columns
from fastdhc.tables.table import Table, as_text

_MAX_EDGE_COLUMNS = 3  # two nodes and a weight


def interpret(table: Table, rules: InputOptions) -> Entries | Matrices:
    """Draft the graph that a table holds, or say why that cannot be told."""
    if rules.format == "edgelist":
        return edge_list(table, rules)
    n_rows, n_columns = table.cells.shape
    if rules.format is None:
        if table.header and find_end_columns(table.header):
            return edge_list(table, rules)
        indexed = table.header is not None and table.header[0] == ""
        narrow = 2 <= n_columns - indexed <= _MAX_EDGE_COLUMNS
        if narrow and not _has_row_names(table):
            if n_rows != n_columns - indexed:
                return edge_list(table, rules)
            if _could_be_edges(table.columns(int(indexed))):
                raise InputError(
                    f"{table.source}: a table of {n_rows} x {n_rows} could be a matrix or an edge "
                    'list; say which, with format="matrix" or format="edgelist"'
                )
            if table.is_text and any(table.parse(cell) is None for cell in table.cells[:, 1]):
                return edge_list(table, rules)
    return _matrix(table, rules)


def _has_row_names(table: Table) -> bool:
    """Whether names stand beside a square of numbers, which no edge list looks like."""
    n_rows, n_columns = table.cells.shape
    if not table.is_text or n_columns != n_rows + 1:
        return False
    is_number = np.array([[table.parse(cell) is not None for cell in row] for row in table.cells])
    return bool(is_number[:, 1:].all() and not is_number[:, 0].any())


def _could_be_edges(table: Table) -> bool:
    """Whether the first two columns are whole numbers, without a loop or a repeat."""
    ends = [tuple(map(table.parse, as_text(row[:2]))) for row in table.cells]
    whole = all(end is not None and end >= 0 and end.is_integer() for row in ends for end in row)
    return whole and len(set(ends)) == len(ends) and all(u != v for u, v in ends)


def _matrix(table: Table, rules: InputOptions) -> Matrices:
    n_rows, n_columns = table.cells.shape
    if table.header is None and rules.header is None and n_rows:
        if n_rows == n_columns + 1 and _are_names(table, table.cells[0]):
            table = table.with_header()
        elif n_rows == n_columns > 2 and _has_counted_border(table):
            raise InputError(
                f"{table.source}: the first row and column count upward, and could be node names "
                "or weights; say which, with header=True or header=False"
            )
    n_rows = len(table.cells)
    row_names = None
    if n_columns == n_rows + 1 and n_rows and _starts_with_names(table):
        row_names, table = as_text(table.cells[:, 0]), table.columns(1)
    if table.cells.shape != (n_rows, n_rows):
        raise InputError(
            f"{table.source}: has {n_rows} rows of {n_columns} values, so it is neither a square "
            "matrix nor an edge list of two or three columns; look for a missing row, or pass "
            'format="edgelist" if each row starts with an edge'
        )
    values, names = table.numbers(), table.header or row_names
    if table.header and row_names and table.header != row_names:
        position = {name: column for column, name in enumerate(table.header)}
        if len(position) == n_rows and position.keys() == set(row_names):
            values, names = values[:, [position[name] for name in row_names]], row_names
        elif all(row_names) and not all(map(str.isdecimal, row_names)):
            names = row_names
    return Matrices(
        values[None],
        where=table.source,
        lines=table.lines(),
        first_column=table.first_column,
        columns=Columns(nodes={} if names is None else {"names": from_objects(names)}),
    )


def _starts_with_names(table: Table) -> bool:
    first = table.cells[:, 0]
    if table.header and (table.header[0] == "" or set(table.header[1:]) == set(as_text(first))):
        return True
    return _are_names(table, first)


def _are_names(table: Table, cells: Array) -> bool:
    """Whether cells are text, or rising whole numbers, as no row of a real matrix is."""
    values = [table.parse(cell) for cell in as_text(cells)]
    if 2 * values.count(None) > len(values):
        return True
    numbers = np.array(values, float)
    return bool((np.diff(numbers) > 0).all() and (numbers == np.floor(numbers)).all())


def _has_counted_border(table: Table) -> bool:
    top, left = table.cells[0, 1:], table.cells[1:, 0]
    if table.is_text or top[0] not in (0, 1) or len(top) < 3:
        return False
    return bool((top == left).all() and (np.diff(top) == 1).all())
