"""Advises on a table of numbers that is neither a square matrix nor plainly an edge list.

An option is only named if the table has the shape that it reads rightly.
"""

from itertools import dropwhile

import numpy as np

from fastdhc._util.errors import InputError
from fastdhc.graphs.symmetry import CORNER, starts_with_a_matrix
from fastdhc.tables.cells import Kind, counts, value_of
from fastdhc.tables.table import Table


def refuse_other_shapes(table: Table) -> None:
    """Refuse the tables that no option would read rightly."""
    refuse_edges_in_columns(table)
    values = [[value_of(cell) for cell in row[:CORNER]] for row in table.head]
    is_number = [[value is not None for value in row] for row in values]
    if values and starts_with_a_matrix(np.array(values, float), np.array(is_number)):
        raise InputError(
            f"{table.where}: holds a symmetric matrix, but is not square. Look for a missing row "
            "or column, for more than one row or column of names, or for a second matrix, and "
            "save each matrix in a file of its own"
        )


def refuse_edges_in_columns(table: Table) -> None:
    """Two long rows of ids are PyG's edge_index."""
    if len(table.head) != 2 or table.width < 4 or table.column_names:
        return
    if all(table.kind(column) in (Kind.INTEGER, Kind.WHOLE) for column in range(table.width)):
        raise InputError(
            f"{table.where}: has only two rows, of {table.width:,} whole numbers. If each column "
            "is an edge, as in PyG's edge_index, save its transpose. If each row is an edge, name "
            "the two columns of nodes with ends="
        )


def other_readings(table: Table) -> str:
    """Return what else than an edge list the table may be, and how to say so, to end a message."""
    kinds = map(table.kind, range(min(table.width, CORNER)))
    if Kind.WORD in dropwhile(lambda kind: kind is not Kind.FRACTION, kinds):
        return ""  # names stand in front of a grid of numbers, and never behind it
    advice = [
        " If it should be a square matrix, look for a missing row or column, or for totals.",
        ' If it is a time series, pass timeseries="columns" or "rows".',
    ]
    # Where both axes merely count, row 1 and column 1 need not be the same node.
    only_count = counts(table.column(0)) and counts((table.header or [])[1:])
    if has_names_on_both_axes(table, 0) and not only_count:
        advice.append(
            ' If it is a cross table, in which each name is one node, pass format="crosstab".'
        )
    return "".join(advice)


def has_names_on_both_axes(table: Table, first_column: int) -> bool:
    """Whether it has a header, and a column that could name its rows."""
    if table.header is None:
        return False
    labels = table.column(first_column)
    if table.kind(first_column) is Kind.WORD:
        return True
    return table.kind(first_column) is not Kind.FRACTION and len(set(labels)) == len(labels)
