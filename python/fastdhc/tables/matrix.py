"""Drafts a table of numbers: a matrix, whose rows and columns it matches, or a time series."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import compress
from typing import Any

import numpy as np

from fastdhc._backends.interface.parse import ParsedTable, Role
from fastdhc._util.arrays import by_first_mention, from_objects
from fastdhc._util.errors import InputError
from fastdhc._util.limits import check_result_size
from fastdhc._util.types import Array
from fastdhc.graphs.drafts import Columns, Matrices
from fastdhc.graphs.options import InputOptions
from fastdhc.graphs.timeseries import correlate
from fastdhc.tables import vocabulary
from fastdhc.tables.advice import other_readings, refuse_other_shapes
from fastdhc.tables.cells import counts, is_word
from fastdhc.tables.node_names import composed
from fastdhc.tables.schema import MatrixSchema, SeriesSchema
from fastdhc.tables.table import Table

_FEWEST_FOR_A_PATTERN = 5
_WORDS = re.compile(r"[^\W\d_]+|\d+")
_AUTOMATIC = re.compile(r"^(?:V|X|Var)(?=\d)")  # how R and MATLAB call unnamed columns


def draft_matrix(table: Table, schema: MatrixSchema, options: InputOptions) -> Matrices:
    parsed, row_names, column_names = _take(table, schema)
    values, names = parsed.numbers, column_names or row_names
    lines = table.lines_of(parsed)
    if row_names and values.size:
        _refuse_totals(table, values, row_names[-1])
    if row_names and column_names and row_names != column_names:
        if _are_in_one_order(table, values, row_names, column_names, options):
            names = column_names if _only_count(row_names) else row_names
        else:
            values, names = _by_name(table, values, row_names, column_names)
            lines = None
    if values.shape[0] != values.shape[1]:
        raise _not_square(table, values)
    return _draft(table, values, names, options, lines=lines, first_column=schema.values.start + 1)


def draft_series(table: Table, schema: SeriesSchema, options: InputOptions) -> Matrices:
    parsed, row_names, column_names = _take(table, schema)
    values, names = parsed.numbers, column_names
    if options.timeseries == "rows":
        if row_names is None and _starts_with_ids(values):
            values, row_names = values[:, 1:], [f"{number:.0f}" for number in values[:, 0]]
        values, names = values.T, row_names
    is_signal = ~_are_clocks(values)
    if names:
        is_signal &= [not vocabulary.names_time(name) for name in names]
        names = list(compress(names, is_signal))
    signals = values[:, is_signal] if options.timeseries == "columns" else values[:, is_signal].T
    stack = correlate(table.where, signals, options, from_objects(names) if names else None)
    return _draft(table, stack[0], names, options)


def _not_square(table: Table, values: Array) -> InputError:
    refuse_other_shapes(table)
    return InputError(
        f"{table.where}: has {values.shape[0]} rows of {values.shape[1]} values, so it is no "
        f"square matrix.{other_readings(table)} If it is an edge list, name the two columns of "
        "nodes with ends="
    )


def _are_clocks(columns: Array) -> Array:
    """Mark the columns that rise in even steps, as times and row numbers do and no signal does."""
    if len(columns) < _FEWEST_FOR_A_PATTERN:
        return np.zeros(columns.shape[1], bool)
    with np.errstate(invalid="ignore"):
        steps = np.diff(columns, axis=0)
        return np.asarray((steps[0] > 0) & (np.abs(steps - steps[0]) <= steps[0] / 50).all(axis=0))


def _starts_with_ids(rows: Array) -> bool:
    """Whether rising whole numbers stand before signals that are not whole."""
    if len(rows) < _FEWEST_FOR_A_PATTERN or rows.shape[1] < 2:
        return False
    is_whole = (rows[:, :2] == np.floor(rows[:, :2])).all(axis=0)
    return bool(is_whole[0] and not is_whole[1] and (rows[1:, 0] > rows[:-1, 0]).all())


def _refuse_totals(table: Table, values: Array, name: str) -> None:
    """The margins of a cross table would become a hub."""
    with np.errstate(invalid="ignore"):
        total, column, row = values[-1, -1], values[:-1, -1], values[-1, :-1]
        if len(values) < 3 or not total > 0 or not np.isclose(total, np.nansum(column)):
            return
        if np.allclose(column, np.nansum(values[:-1, :-1], axis=1)) and np.isclose(
            total, row.sum()
        ):
            raise InputError(
                f"{table.where}: its last row and column, {name!r}, hold the totals of the others; "
                "remove them"
            )


def _take(
    table: Table, schema: MatrixSchema | SeriesSchema
) -> tuple[ParsedTable, list[str] | None, list[str] | None]:
    """Read the numbers, with the names of their rows and of their columns."""
    start, stop = schema.values.start, schema.values.stop
    roles = [Role.SKIP] * start + [Role.NUMBER] * (stop - start)
    if schema.labels is not None:
        roles[schema.labels] = Role.KEY
    parsed = table.take(roles)
    row_names = None
    if schema.labels is not None:
        codes, names = parsed.keys[0]
        row_names = list(map(str, names[codes[0]].tolist()))
        table.refuse_rowlike_comment(parsed, names_are_words=names.dtype == object)
    return parsed, row_names, table.header and table.header[start:stop]


def _draft(
    table: Table, values: Array, names: list[str] | None, options: InputOptions, **place: Any
) -> Matrices:
    if options.n_nodes not in (None, len(values)):
        raise InputError(
            f"{table.where}: is a matrix of {len(values)} nodes, and n_nodes= only adds nodes "
            "to an edge list; drop n_nodes="
        )
    columns = Columns(nodes={} if names is None else {"names": from_objects(names)})
    return Matrices(values[None], where=table.where, columns=columns, **place)


def _are_in_one_order(
    table: Table, values: Array, rows: list[str], columns: list[str], options: InputOptions
) -> bool:
    """Whether row i and column i are one node although their names differ, or else names decide."""
    if options.format == "crosstab" or set(map(composed, rows)) == set(map(composed, columns)):
        return False
    if options.format is None and _is_cross_table(rows, columns):
        return False
    if len(rows) != len(columns):
        raise _not_square(table, values)
    differing = [(a, b) for a, b in zip(rows, columns, strict=True) if _words(a) != _words(b)]
    if not differing or options.format == "matrix":
        return True
    if _only_count(rows) != _only_count(columns) and set(rows).isdisjoint(columns):
        return True
    if np.allclose(values, values.T, equal_nan=True) and len(rows) > 4:  # hardly by chance
        return True
    raise InputError(
        f"{table.where}: its rows and columns have different names, such as {differing[0][0]!r} "
        f'and {differing[0][1]!r}; pass format="matrix" if they are the same nodes in the same '
        'order, or format="crosstab" if each name is a node'
    )


def _is_cross_table(rows: list[str], columns: list[str]) -> bool:
    """Whether both axes are sorted words, and some word has another place on each."""
    place = {name: position for position, name in enumerate(columns)}
    has_moved = any(place.get(name, row) != row for row, name in enumerate(rows))
    return has_moved and is_word(rows[0]) and rows == sorted(rows) and columns == sorted(columns)


def _by_name(
    table: Table, values: Array, rows: list[str], columns: list[str]
) -> tuple[Array, list[str]]:
    """Set each value where its row's and its column's names meet."""
    for axis in (rows, columns):
        name, n_uses = Counter(map(composed, axis)).most_common(1)[0]
        if n_uses > 1:
            raise InputError(
                f"{table.where}: its rows and columns are in different orders, and {name!r} names "
                "several; give each node a name of its own"
            )
    names, positions = by_first_mention(list(map(composed, rows + columns)))
    check_result_size(len(names), len(names), "give the table as an edge list")
    square = np.zeros((len(names), len(names)))
    square[np.ix_(positions[: len(rows)], positions[len(rows) :])] = values
    return square, names


def _only_count(names: Sequence[str]) -> bool:
    return not any(names) or counts([_AUTOMATIC.sub("", name) for name in names])


def _words(name: str) -> list[str]:
    """What is left of a name that R has made a valid one, or that was typed twice."""
    return sorted(_WORDS.findall(_AUTOMATIC.sub("", composed(name)).casefold()))
