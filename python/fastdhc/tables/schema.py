"""Decides once what a table is, and what each of its columns holds.

The rule is to list the readings that fit. If exactly one does, it is taken. Otherwise the table is
refused, with the readings and the option that chooses among them.
"""

from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple, TypeAlias

from fastdhc._backends.interface.parse import Role
from fastdhc._util.errors import InputError
from fastdhc.graphs.options import InputOptions
from fastdhc.graphs.weights import choose_weight, no_weights_error
from fastdhc.tables import vocabulary
from fastdhc.tables.advice import has_names_on_both_axes
from fastdhc.tables.cells import NUMBERS, Kind, is_symmetric, rises, whole_number
from fastdhc.tables.ends import find_ends
from fastdhc.tables.table import Table

# No edge list has so many columns of numbers alone, so the rows need no counting beforehand.
_SURELY_A_MATRIX = 32


class EdgeSchema(NamedTuple):
    """An edge in each row."""

    roles: list[Role]
    ends: tuple[int, int]
    weight: int | None
    weight_is_assumed: bool  # only its place, after the ends, says that it is one
    graph: int | None  # the column that may say which graph a row belongs to
    spare: int | None  # a column of numbers that is not used


class MatrixSchema(NamedTuple):
    """A value for each pair of nodes."""

    labels: int | None  # the column of row names
    values: range


class SeriesSchema(NamedTuple):
    """A signal in each column, or in each row."""

    labels: int | None
    values: range


class MoleculeSchema(NamedTuple):
    """A molecule in each row."""

    smiles: int


Schema: TypeAlias = EdgeSchema | MatrixSchema | SeriesSchema | MoleculeSchema


def recognise(table: Table, options: InputOptions) -> Schema:
    """Return the one reading of a table that fits its head and the options."""
    schema = _choose(table, options)
    _refuse_unused_options(table, schema, options)
    return schema


def _choose(table: Table, options: InputOptions) -> Schema:
    if options.smiles is not None:
        return MoleculeSchema(table.position(options.smiles, "smiles"))
    if options.timeseries:
        return _series(table, options)
    if options.format == "matrix":
        return next(_matrices(table), None) or _any_matrix(table)
    if options.format == "crosstab":
        return _any_crosstab(table)
    if options.format == "edgelist" or options.ends is not None or options.by is not None:
        return _edges(table, options)

    names = table.column_names or []
    pairs = vocabulary.named_pairs(names)
    smiles = vocabulary.smiles_columns(names)
    if smiles and not any(pair.is_plain for pair in pairs):
        return _molecules(table, smiles)
    if not table.head and not table.header:
        raise InputError(
            f'{table.where}: holds no data; remove it, or pass format="edgelist" if it is a '
            "graph without edges"
        )
    matrix = next(_matrices(table), None)
    if matrix is None:
        return _crosstab(table) or _edges(table, options)
    if _axes_share_names(table, matrix):
        return matrix
    # The nodes of a larger matrix may be called a to z, and so i and j.
    if any(pair.is_plain or len(matrix.values) <= 4 for pair in pairs):
        return _edges(table, options)
    if _could_be_edges(table, matrix):
        size = len(matrix.values)
        raise InputError(
            f"{table.where}: a table of {size} x {size} could be a matrix or an edge list; say "
            'which, with format="matrix" or format="edgelist"'
        )
    return matrix


def _molecules(table: Table, columns: Sequence[int]) -> MoleculeSchema:
    if len(columns) > 1:
        choices = " or ".join(f"smiles={table.spell(column)}" for column in columns)
        raise InputError(
            f"{table.where}: has several columns of SMILES; choose with {choices}, or name an "
            "edge's two nodes with ends="
        )
    return MoleculeSchema(columns[0])


def _matrices(table: Table) -> Iterator[MatrixSchema]:
    """Yield the ways in which the table is a square of numbers, with or without row names."""
    if len(table.head) > table.width:
        return
    whole, filled = range(table.width), _filled_columns(table)
    if matrix := _behind_several_labels(table, filled):
        yield matrix
    # A triangle has an empty column of its own, but others come from stray delimiters.
    for columns in dict.fromkeys([whole, whole[: filled.stop], filled]):
        if not columns:
            continue
        first = columns[0]
        is_labelled = _has_labels(table, first)
        if not is_labelled and _may_be_numbered(table, columns):
            is_labelled = table.has_rows(len(columns) - 1)
        values = columns[1:] if is_labelled else columns
        is_numeric = all(table.kind(column) is not Kind.WORD for column in values[:8])
        needs_no_count = len(values) >= _SURELY_A_MATRIX and filled == whole
        if values and is_numeric and (needs_no_count or table.has_rows(len(values))):
            yield MatrixSchema(first if is_labelled else None, values)


def _behind_several_labels(table: Table, columns: range) -> MatrixSchema | None:
    """Find a square behind an index and names, or names and groups. The header repeats one."""
    labels = _leading_labels(table, columns)
    values = columns[len(labels) :]
    if len(labels) < 2 or len(values) < 3 or table.header is None:
        return None
    for column in reversed(labels):
        if set(table.column(column)) <= set(table.header[values.start :]):
            return MatrixSchema(column, values) if table.has_rows(len(values)) else None
    return None


def _leading_labels(table: Table, columns: Sequence[int]) -> list[int]:
    """Return the columns of words, and of an index, that stand in front."""
    return list(takewhile(lambda column: _has_labels(table, column), columns))


def _filled_columns(table: Table) -> range:
    """Leave out the empty, nameless columns at either side."""

    def is_blank(column: int) -> bool:
        is_named = bool(table.header and table.header[column])
        return not is_named and not any(row[column] for row in table.head)

    start, stop = 0, table.width
    while stop > start and is_blank(stop - 1):
        stop -= 1
    while start < stop and is_blank(start):
        start += 1
    return range(start, stop)


def _has_labels(table: Table, column: int) -> bool:
    is_index = table.header is not None and vocabulary.names_an_index(table.header[column])
    return is_index or table.kind(column) is Kind.WORD


def _may_be_numbered(table: Table, columns: range) -> bool:
    """Whether the first column could hold the numbers of the nodes."""
    cells = table.column(columns[0])
    if table.header and set(cells) <= set(table.header[columns[0] + 1 :]):
        return True
    return len(columns) > 3 and rises(cells)


def _axes_share_names(table: Table, matrix: MatrixSchema) -> bool:
    if matrix.labels is None or table.column_names is None:
        return False
    return not set(table.column(matrix.labels)).isdisjoint(table.column_names[matrix.labels + 1 :])


def _crosstab(table: Table) -> MatrixSchema | None:
    """Find a table that is not square, but whose rows and columns have some nodes in common."""
    columns = _filled_columns(table) if table.column_names else range(0)
    if len(columns) < 2 or table.kind(columns[0]) is not Kind.WORD:
        return None
    grid = MatrixSchema(columns[0], columns[1:])
    is_numeric = all(table.kind(column) is not Kind.WORD for column in grid.values)
    return grid if is_numeric and _axes_share_names(table, grid) else None


def _any_matrix(table: Table) -> MatrixSchema:
    """Take a table for the matrix that it is said to be, so that its first fault is reported."""
    columns = _filled_columns(table) or range(table.width)
    if columns and _has_labels(table, columns[0]):
        return MatrixSchema(columns[0], columns[1:])
    return MatrixSchema(None, columns)


def _any_crosstab(table: Table) -> MatrixSchema:
    columns = _filled_columns(table)
    if not columns or not has_names_on_both_axes(table, columns[0]):
        raise InputError(
            f'{table.where}: format="crosstab" needs a header that names the columns, and a first '
            "column that names the rows; add them, with a name of its own for each node"
        )
    return MatrixSchema(columns[0], columns[1:])


def _could_be_edges(table: Table, matrix: MatrixSchema) -> bool:
    """Whether the first two columns of a small square are node ids, with no self-loop."""
    if len(matrix.values) not in (2, 3):
        return False
    if matrix.labels is not None and table.kind(matrix.labels) is Kind.WORD:
        return False
    square = [row[matrix.values.start : matrix.values.stop] for row in table.head]
    ends = [(whole_number(row[0]), whole_number(row[1])) for row in square]
    if not all(0 <= u < v or 0 <= v < u for u, v in ends):
        return False
    return len({tuple(row[:2]) for row in square}) == len(square) or not is_symmetric(square)


def _series(table: Table, options: InputOptions) -> SeriesSchema:
    columns = _filled_columns(table)
    if not table.head or not columns:
        raise InputError(f"{table.where}: holds no signal; leave it out")
    labels = _leading_labels(table, columns)  # of which the last names the rows
    return SeriesSchema(labels[-1] if labels else None, columns[len(labels) :])


def _edges(table: Table, options: InputOptions) -> EdgeSchema:
    names = table.column_names
    free = list(_filled_columns(table) if table.head else range(table.width))
    if table.has_edge_data:
        free.pop()
    while len(free) > 2 and table.header and vocabulary.names_an_index(table.header[free[0]]):
        del free[0]

    graph = None
    if options.by is not None and options.by is not False:
        graph = table.position(options.by, "by")
    weight = _named_weight(table, options)
    ends = find_ends(table, [column for column in free if column not in (graph, weight)], options)
    if graph in ends or (weight in ends and options.weight is not None):
        raise InputError(
            f"{table.where}: ends= needs other columns than by= and weight=; name each column once"
        )

    others = [column for column in free if column not in (*ends, graph)]
    numeric = [column for column in others if table.kind(column) in NUMBERS]
    weight = None if weight in ends else weight
    is_assumed = weight is None and names is None and options.ends is None
    is_assumed = is_assumed and bool(others) and table.kind(others[0]) is not Kind.WORD
    if is_assumed:
        weight = others[0]
    if weight is None and options.uses_weights and not table.has_edge_data:
        raise no_weights_error(table.where, options, [names[c] if names else c for c in numeric])
    if options.by is None and names:
        graph = next((c for c in others if vocabulary.names_a_graph(names[c])), None)

    roles = dict.fromkeys(ends, Role.NODE)
    if graph is not None:
        roles[graph] = Role.KEY
    if weight is not None:
        roles[weight] = Role.NUMBER
    if table.has_edge_data:
        roles[table.width - 1] = Role.KEY
    spare = next((c for c in reversed(numeric) if c not in roles), None)
    return EdgeSchema(table.roles(roles), ends, weight, is_assumed, graph, spare)


def _named_weight(table: Table, options: InputOptions) -> int | None:
    """Return the column that `weight=` names, or that is called so."""
    if table.has_edge_data:
        return None
    if options.weight is not None:
        return table.position(options.weight, "weight")
    names = table.column_names or []
    if not any(name.lower() == "weight" for name in names):
        return None
    chosen = choose_weight(table.where, names, options)
    return None if chosen is None else names.index(chosen)


def _refuse_unused_options(table: Table, schema: Schema, options: InputOptions) -> None:
    if isinstance(schema, EdgeSchema):
        return
    if isinstance(schema, MatrixSchema):
        what, unused = "a matrix", ["ends", "by", "weight"]
    elif isinstance(schema, SeriesSchema):
        what, unused = "a time series", ["ends", "by", "weight", "format"]
    else:
        what = "a table of molecules"
        unused = ["ends", "by", "weight", "format", "timeseries", "n_nodes"]
    for name in unused:
        if getattr(options, name) is not None:
            raise InputError(
                f"{table.where}: is read as {what}, which has no use for {name}=; drop it"
            )
