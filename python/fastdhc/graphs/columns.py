"""Annotations of a batch: named arrays with a row for each graph, or for each node."""

from collections.abc import Mapping, Sequence
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from fastdhc._util.errors import InputError
from fastdhc._util.types import Array
from fastdhc.graphs.csr import ranges

_NAMES = ("names", "targets", "requested_density", "node_names", "node_labels", "node_attributes")
_FILLERS = {"node_labels": "", "node_attributes": np.nan, "requested_density": np.nan}


def is_per_node(name: str) -> bool:
    return name.startswith("node_")


def local_positions(graph_offsets: Array) -> Array:
    """Return each node's position in its graph."""
    return ranges(np.zeros(len(graph_offsets) - 1, np.int64), np.diff(graph_offsets))


def from_objects(values: Sequence[Any]) -> Array:
    """Return integers as such, and anything else, tuples too, as one object a row."""
    if set(map(type, values)) <= {int}:
        try:
            return np.fromiter(values, np.int64, len(values))
        except OverflowError:
            pass
    return np.fromiter(values, object, len(values))


def by_first_mention(values: Sequence[Any]) -> tuple[list[Any], Array]:
    """Return the distinct values as they first come, and the position of each value among them."""
    position = dict(zip(dict.fromkeys(values), count()))
    return list(position), np.fromiter(map(position.__getitem__, values), np.int64, len(values))


def checked(name: str, values: ArrayLike, graph_offsets: Array) -> Array:
    """Return a copy of a user's annotation in the form that batches hold."""
    if name not in _NAMES:
        raise TypeError(f"a batch has no annotation {name!r}; it has {', '.join(_NAMES)}")
    try:
        column = np.array(values, dtype=float if name == "node_attributes" else None, ndmin=1)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must be rows of one length and kind: {error}") from error
    unit = "node" if is_per_node(name) else "graph"
    expected = graph_offsets[-1] if unit == "node" else len(graph_offsets) - 1
    if len(column) != expected or column.ndim > 2:
        raise InputError(f"{name} has shape {column.shape}: give {expected} rows, one a {unit}")
    if name == "node_attributes":
        return _as_rows(column)
    return column.astype(object) if column.dtype.kind in "US" else column


def join(parts: Sequence[tuple[Mapping[str, Array], Array]]) -> dict[str, Array]:
    """Join the columns of batches, each given with its graph offsets."""
    joined = {}
    for name in {name for columns, _ in parts for name in columns}:
        pieces, first_graph = [], 0
        for columns, offsets in parts:
            n_graphs = len(offsets) - 1
            n_rows = offsets[-1] if is_per_node(name) else n_graphs
            if name in columns:
                pieces.append(columns[name])
            elif n_rows == 0:
                pass
            elif name == "names":
                pieces.append(np.arange(first_graph, first_graph + n_graphs))
            elif name == "node_names":
                pieces.append(local_positions(offsets))
            elif name in _FILLERS:
                pieces.append(_filled(name, (n_rows,)))
            else:
                break  # targets of some graphs only are of no use
            first_graph += n_graphs
        else:
            joined[name] = _stacked(name, [piece for piece in pieces if len(piece)] or pieces)
    return joined


def _stacked(name: str, pieces: list[Array]) -> Array:
    if len({piece.shape[1:] for piece in pieces}) > 1:
        pieces = [_as_rows(piece) for piece in pieces]
        width = max(piece.shape[1] for piece in pieces)
        pieces = [np.hstack([p, _filled(name, (len(p), width - p.shape[1]))]) for p in pieces]
    return np.concatenate(pieces)


def _filled(name: str, shape: tuple[int, ...]) -> Array:
    filler = _FILLERS.get(name, np.nan)
    return np.full(shape, filler, object if isinstance(filler, str) else float)


def _as_rows(column: Array) -> Array:
    return column[:, None] if column.ndim == 1 else column
