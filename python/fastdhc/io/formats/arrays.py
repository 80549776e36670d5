"""What the files of arrays share: which variable holds the graphs, and along which axis."""

from collections.abc import Collection, Iterator
from typing import Any

import numpy as np

from fastdhc._util.arrays import from_objects
from fastdhc._util.errors import InputError
from fastdhc._util.limits import check_node_count
from fastdhc._util.types import Array
from fastdhc.graphs.drafts import Draft, Matrices, Origin
from fastdhc.graphs.options import InputOptions
from fastdhc.graphs.timeseries import correlate
from fastdhc.tables.column_table import ColumnTable
from fastdhc.tables.drafting import draft_table

_CELLS_A_DRAFT = 1 << 22
_ADVICE = (
    'for an edge in each row pass format="edgelist", for the time series of regions pass '
    'timeseries="columns" or "rows", and turn flattened triangles back into matrices'
)


def may_hold_graphs(shape: tuple[int, ...], options: InputOptions) -> bool:
    """Whether an array of this shape can be what the options ask for."""
    if _asks_for_edges(options):
        return len(shape) == 2 and min(shape) > 1
    if options.timeseries:
        return len(shape) in (2, 3) and sorted(shape)[-2] > 1
    return len(shape) in (2, 3) and shape[1] > 1 and shape[1] in (shape[0], *shape[2:])


def choose_variable(
    where: str, shapes: dict[str, list[tuple[int, ...]]], options: InputOptions, hint: str = ""
) -> str:
    """Return the variable that holds the graphs, given the shapes of each one's arrays.

    `hint` tells of variables that cannot be seen, and ends the message if none is found.
    """
    fitting = [
        name
        for name, own in shapes.items()
        if name != options.names and any(may_hold_graphs(shape, options) for shape in own)
    ]
    if options.variable in shapes:
        return str(options.variable)
    if options.variable is not None:  # it may name a struct, and leave the field open
        inside = [name for name in fitting if name.startswith(f"{options.variable}.")]
        if not inside:
            raise InputError(
                f"{where}: has no array called {options.variable!r}; choose among "
                f"{fitting or list(shapes)} with variable={hint}"
            )
        fitting = inside
    if len(fitting) > 1:
        raise InputError(f"{where}: choose among {fitting} with variable=")
    if not fitting:
        held = ", ".join(f"{name} {own[0]}" for name, own in list(shapes.items())[:10])
        if not held:
            raise InputError(f"{where}: has no array of numbers; leave it out{hint}")
        raise InputError(f"{where}: has no square matrix among {held}; {_ADVICE}{hint}")
    return fitting[0]


def require_names(
    where: str, variables: Collection[str], options: InputOptions, hint: str = ""
) -> None:
    """Refuse a `names=` that the file does not have."""
    if options.names is not None and options.names not in variables:
        raise InputError(
            f"{where}: has no variable called {options.names!r}; choose names= among "
            f"{list(variables)}{hint}"
        )


def as_names(where: str, values: list[Any], n_graphs: int, options: InputOptions) -> Array:
    """Return the names of graphs. MATLAB's whole numbers are floats, and become integers."""
    if len(values) != n_graphs:
        raise InputError(
            f"{where}: names={options.names!r} has {len(values):,} values for {n_graphs:,} graphs; "
            "choose a variable that has one for each"
        )
    names: list[Any] = []
    for value in values:
        if isinstance(value, bytes):
            names.append(value.decode(errors="surrogateescape"))
        elif isinstance(value, float) and value.is_integer():
            names.append(int(value))
        else:
            names.append(value)
    return from_objects(names)


def as_stack(where: str, array: Array, options: InputOptions, *, graphs_last: bool) -> Array:
    """Return a view with a graph in each row. `graphs_last` is the custom of the file's program."""
    if not may_hold_graphs(array.shape, options) and array.shape[-2:] not in ((0, 0), (1, 1)):
        raise InputError(f"{where}: has shape {array.shape}, which is not square; {_ADVICE}")
    if array.ndim == 2:
        return array[None]
    customary, other = array, np.moveaxis(array, 2, 0)
    if graphs_last:
        customary, other = other, customary
    if options.timeseries or array.ndim != 3:
        return customary
    if customary.shape[1] != customary.shape[2]:
        return other
    is_cube = other.shape == customary.shape
    if is_cube and _is_symmetric(other) and not _is_symmetric(customary):
        return other
    return customary


def graphs_a_draft(shape: tuple[int, ...], options: InputOptions) -> int:
    """Return how many graphs of a stack make a draft of bounded size."""
    n_cells = max(shape[1:]) ** 2 if options.timeseries else shape[1] * shape[2]
    return max(_CELLS_A_DRAFT // max(n_cells, 256), 1)


def draft_stack(origin: Origin, stack: Array, options: InputOptions) -> Iterator[Draft]:
    """Draft a stack of matrices, or of time series, in parts."""
    check_node_count(origin.where, len(stack), stack.size)
    step = graphs_a_draft(stack.shape, options)
    for start in range(0, len(stack), step):
        first, block = (origin.first_graph or 0) + start, stack[start : start + step]
        names = None if origin.names is None else origin.names[start : start + step]
        part = Origin(origin.where, names, first)
        if options.timeseries:
            is_alone = origin.first_graph is None and len(stack) == 1
            block = correlate(origin if is_alone else part, block, options)
        yield Matrices(block, where=origin.where, first_graph=first, columns=part.columns())


def draft_array(
    origin: Origin, array: Array, options: InputOptions, *, graphs_last: bool = False
) -> Iterator[Draft]:
    """Draft a matrix, a stack, time series or a table of edges, as the options say."""
    if _asks_for_edges(options):
        if array.ndim != 2:
            raise InputError(
                f"{origin.name_graph(0)}: has shape {array.shape}, which is no table of edges; "
                "drop format=, ends= and by="
            )
        draft = draft_table(ColumnTable.of_array(origin.where, array, options), options)
        draft.first_graph += origin.first_graph or 0
        draft.columns.graphs |= origin.columns().graphs
        return iter([draft])
    stack = as_stack(origin.name_graph(0), array, options, graphs_last=graphs_last)
    return draft_stack(origin, stack, options)


def count_graphs(where: str, array: Array, options: InputOptions, *, graphs_last: bool) -> int:
    """Return the number of graphs that `draft_array` would find."""
    if array.ndim != 3:
        return 1
    return len(as_stack(where, array, options, graphs_last=graphs_last))


def check_matrix(where: str, shape: tuple[int, ...], options: InputOptions) -> None:
    """Check what can only be an adjacency matrix, such as a sparse one."""
    if len(shape) != 2 or shape[0] != shape[1]:
        raise InputError(
            f"{where}: has shape {shape}, but an adjacency matrix is square; if its rows and "
            "columns are two sides of a graph, save scipy.sparse.bmat([[None, A], [A.T, None]])"
        )
    if _asks_for_edges(options) or options.timeseries:
        raise InputError(
            f"{where}: is an adjacency matrix; drop format=, ends=, by= and timeseries="
        )


def _asks_for_edges(options: InputOptions) -> bool:
    return options.format == "edgelist" or options.ends is not None or options.by is not None


def _is_symmetric(stack: Array) -> bool:
    if stack.dtype.kind not in "biuf":
        return False
    return all(np.allclose(matrix, matrix.T, equal_nan=True) for matrix in stack)
