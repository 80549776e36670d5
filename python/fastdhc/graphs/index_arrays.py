"""Checks index arrays from outside, before a kernel or a SciPy routine could follow them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from fastdhc import _backends
from fastdhc._backends import Csr, Flaw
from fastdhc._util.arrays import joined, offsets_of, owner_of, ranges
from fastdhc._util.errors import InputError
from fastdhc._util.limits import MAX_NODES, check_node_count
from fastdhc._util.types import Array
from fastdhc.graphs import csr
from fastdhc.graphs.drafts import Adjacency, Columns, Entries, Meaning, Origin
from fastdhc.graphs.options import InputOptions


class SparseArrays(NamedTuple):
    """The arrays of a CSR or CSC matrix (indptr, indices), or of a COO one (rows, columns)."""

    shape: tuple[int, ...]
    first: Array
    second: Array
    data: Array


def draft_csr(
    indptr: ArrayLike,
    indices: ArrayLike,
    graph_offsets: ArrayLike | None,
    weights: ArrayLike | None,
    directed: bool,
    options: InputOptions,
) -> Adjacency | Entries:
    """Draft raw CSR arrays: as they are, and without a copy, if they need no cleaning."""
    indptr, indices = _integers("indptr", indptr, np.int64), _integers("indices", indices, np.int32)
    n_nodes = len(indptr) - 1
    if n_nodes < 0:
        raise InputError("indptr is empty: it needs one entry more than there are nodes")
    check_node_count("indptr", n_nodes, n_nodes)
    given = [0, n_nodes] if graph_offsets is None else graph_offsets
    offsets = _integers("graph_offsets", given, np.int64).copy()
    _check_rises("graph_offsets", offsets, n_nodes, "nodes")
    weights = None if weights is None else _weights(weights, len(indices))
    edge_columns = {} if weights is None else {"weights": weights}

    arrays = Csr(indptr, indices, offsets)
    flaw = _backends.select(options.backend).check(arrays, options.thread_count, weights)
    is_simple = flaw == Flaw.NONE or (flaw == Flaw.ASYMMETRIC and (directed or options.directed))
    is_positive = weights is None or weights.min(initial=1) > 0
    if is_simple and is_positive and (weights is None or options.symmetrize != "sum"):
        has_arcs = directed or flaw == Flaw.ASYMMETRIC
        return Adjacency(arrays, directed=has_arcs, where="", columns=Columns(edges=edge_columns))
    _check_rises("indptr", indptr, len(indices), "indices")
    n_entries = np.diff(indptr[offsets])
    starts = np.repeat(offsets[:-1], n_entries)
    local = (csr.rows_of(indptr) - starts, indices - starts)
    meaning = Meaning.ARCS if directed else Meaning.MIRRORED
    origin = Origin("", np.arange(len(n_entries)))
    draft = local_entries(meaning, np.diff(offsets), n_entries, *local, origin)
    draft.columns = Columns(edges=edge_columns)
    return draft


def local_entries(
    meaning: Meaning,
    n_nodes: Array,
    n_entries: Array,
    rows: Array,
    cols: Array,
    origin: Origin,
) -> Entries:
    """Draft entries that come graph by graph, with nodes numbered from 0 in each."""
    if len(n_nodes):
        check_node_count(origin.name_graph(int(n_nodes.argmax())), sum(n_nodes.tolist()), len(rows))
    offsets = offsets_of(n_nodes)
    for ids in (rows, cols):
        _check_ids(ids, n_nodes, n_entries, origin)
    if len(n_nodes) > 1:
        starts = np.repeat(offsets[:-1].astype(np.int32), n_entries)
        rows, cols = (np.add(ids, starts, dtype=np.int32, casting="unsafe") for ids in (rows, cols))
    return Entries(meaning, offsets, rows, cols, where=origin.where, columns=origin.columns())


def _check_ids(ids: Array, n_nodes: Array, n_entries: Array, origin: Origin) -> None:
    if len(ids) == 0:
        return
    if ids.dtype.kind not in "iu":
        raise InputError(f"{origin.name_graph(0)}: has indices of type {ids.dtype}; give integers")
    bounds, graphs = offsets_of(n_entries), np.flatnonzero(n_entries)
    if ids.min() >= 0 and (np.maximum.reduceat(ids, bounds[graphs]) < n_nodes[graphs]).all():
        return
    at = int(((ids < 0) | (ids >= np.repeat(n_nodes, n_entries))).argmax())
    graph = int(owner_of(at, bounds))
    raise InputError(
        f"{origin.name_graph(graph)}: an edge leads to its node {ids[at]}, but its "
        f"{n_nodes[graph]} nodes are numbered from 0; check the indices and the number of nodes"
    )


def sparse_entries(layout: str, matrices: Sequence[SparseArrays], origin: Origin) -> Entries:
    """Draft matrices of one layout, "csr", "csc" or "coo", with no SciPy call."""
    for graph, (shape, first, second, data) in enumerate(matrices):
        if len(shape) != 2 or shape[0] != shape[1] or shape[0] < 0:
            check_square(origin.name_graph(graph), shape)
        expected = len(second) if layout == "coo" else shape[0] + 1
        if first.shape != (expected,) or second.shape != data.shape or data.ndim != 1:
            raise _damaged(origin.name_graph(graph), "the lengths of its arrays do not match")
    shapes, firsts, seconds, datas = zip(*matrices, strict=True)
    n_nodes = np.array([shape[0] for shape in shapes], np.int64)
    n_entries = np.fromiter(map(len, seconds), np.int64, len(seconds))
    rows, cols = joined(firsts), joined(seconds)
    if layout != "coo":
        rows = _expand(_integers("indptr", rows, np.int64), n_nodes, n_entries, origin)
    if layout == "csc":
        rows, cols = cols, rows
    draft = local_entries(Meaning.CELLS, n_nodes, n_entries, rows, cols, origin)
    draft.columns.edges["weights"] = joined(datas)
    return draft


def check_square(where: str, shape: tuple[int, ...]) -> None:
    """Refuse a shape that is not an adjacency matrix's."""
    if len(shape) != 2 or shape[0] != shape[1] or shape[0] < 0:
        raise InputError(
            f"{where}: has shape {shape}, but an adjacency matrix is square; for a "
            'table with an edge in each row, pass format="edgelist", and for signals, timeseries='
        )


def _expand(indptrs: Array, n_nodes: Array, n_entries: Array, origin: Origin) -> Array:
    """Return each entry's row in its graph, from the graphs' indptr arrays set end to end."""
    starts = offsets_of(n_nodes + 1)
    lasts = starts[1:] - 1
    counts = np.diff(indptrs, append=0)
    counts[lasts] = 0
    unsound = (indptrs[starts[:-1]] != 0) | (indptrs[lasts] != n_entries)
    unsound |= np.minimum.reduceat(np.minimum(counts, indptrs), starts[:-1]) < 0
    if unsound.any():
        where = origin.name_graph(int(unsound.argmax()))
        raise _damaged(where, "indptr does not rise from 0 to the number of indices")
    return np.repeat(ranges(np.zeros_like(n_nodes), n_nodes + 1).astype(np.int32), counts)


def _damaged(where: str, cause: str) -> InputError:
    return InputError(f"{where}: is a damaged sparse matrix: {cause}; build or save it again")


def _integers(name: str, values: ArrayLike, dtype: type[np.signedinteger]) -> Array:
    try:
        array = np.asarray(values)
    except ValueError as error:
        raise InputError(f"{name} must be one row of integers: {error}") from error
    if array.ndim != 1 or (array.size and array.dtype.kind not in "iu"):
        raise InputError(f"{name} must be one row of integers, not {array.shape} of {array.dtype}")
    if array.size and not np.can_cast(array.dtype, dtype):
        for extreme in (int(array.min()), int(array.max())):
            if not 0 <= extreme <= np.iinfo(dtype).max:
                raise InputError(f"{name} holds {extreme}; nodes are numbered 0 to {MAX_NODES:,}")
    return np.require(array, dtype, ["C", "A"])


def _weights(values: ArrayLike, n_entries: int) -> Array:
    array = np.asarray(values)
    if array.shape != (n_entries,) or array.dtype.kind not in "buif":
        raise InputError(
            f"weights must be {n_entries:,} real numbers, one beside each of the indices, and not "
            f"{array.shape} of {array.dtype}"
        )
    return np.require(array, np.float64, ["C", "A"])


def _check_rises(name: str, offsets: Array, total: int, unit: str) -> None:
    if len(offsets) == 0 or offsets[0] != 0 or offsets[-1] != total:
        ends = f"runs from {offsets[0]} to {offsets[-1]}" if len(offsets) else "is empty"
        raise InputError(f"{name} {ends}; it must rise from 0 to the number of {unit}, {total}")
    if (falls := offsets[1:] < offsets[:-1]).any():
        at = int(falls.argmax())
        raise InputError(
            f"{name} falls from {offsets[at]} to {offsets[at + 1]} at position {at + 1}; "
            "it must never decrease"
        )
