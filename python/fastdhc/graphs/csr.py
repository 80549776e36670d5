"""Array work on block-diagonal CSR: building, cutting and joining."""

from collections.abc import Sequence

import numpy as np

from fastdhc._backends import Csr
from fastdhc._util.arrays import offsets_of, pack, ranges, sort_distinct
from fastdhc._util.types import Array


def nth_pair(positions: Array) -> tuple[Array, Array]:
    """Return the pairs at those positions of the order (0, 1), (0, 2), (1, 2), (0, 3), ..."""
    high = ((1 + np.sqrt(1 + 8 * positions)) / 2).astype(np.int64)
    high -= high * (high - 1) >> 1 > positions  # the root of a huge number may round up
    return positions - (high * (high - 1) >> 1), high


def both_directions(sources: Array, targets: Array) -> Array:
    """Return the distinct, ordered keys of undirected edges."""
    keys = np.empty((2, len(sources)), np.int64)
    pack(sources, targets, keys[0])
    pack(targets, sources, keys[1])
    return sort_distinct(keys.reshape(-1))


def from_keys(keys: Array, graph_offsets: Array) -> Csr:
    """Compress distinct, ordered keys."""
    indptr = offsets_of(np.bincount(keys >> 32, minlength=graph_offsets[-1]))
    return Csr(indptr, keys.astype(np.int32), graph_offsets)


def rows_of(indptr: Array) -> Array:
    """Return the row of each entry."""
    return np.repeat(np.arange(len(indptr) - 1, dtype=np.int32), np.diff(indptr))


def edges(csr: Csr) -> tuple[Array, Array]:
    """Return each edge once, as its lower and its higher node, in order."""
    rows = rows_of(csr.indptr)
    upper = np.flatnonzero(rows < csr.indices)
    return rows.take(upper), csr.indices.take(upper)


def complete_graphs(csr: Csr) -> Array:
    """Return the symmetric graphs in which 8 or more nodes have edges, and all these are joined."""
    n_entries = np.diff(csr.indptr[csr.graph_offsets])
    n_touched = np.diff(offsets_of(csr.indptr[1:] > csr.indptr[:-1])[csr.graph_offsets])
    return np.flatnonzero((n_touched >= 8) & (n_entries == n_touched * (n_touched - 1)))


def take(csr: Csr, graphs: Array) -> tuple[Csr, Array]:
    """Return the chosen graphs, and the former ids of their nodes."""
    indptr, indices, offsets = csr
    starts, stops = offsets[graphs], offsets[graphs + 1]
    new_offsets = offsets_of(stops - starts)
    nodes = ranges(starts, stops - starts)
    n_entries = indptr[stops] - indptr[starts]
    new_indices = indices[ranges(indptr[starts], n_entries)]
    new_indices += np.repeat((new_offsets[:-1] - starts).astype(np.int32), n_entries)
    return Csr(offsets_of(indptr[nodes + 1] - indptr[nodes]), new_indices, new_offsets), nodes


def join(parts: Sequence[Csr]) -> Csr:
    """Set batches one after the other."""
    n_nodes = [len(part.indptr) - 1 for part in parts]
    n_entries = [len(part.indices) for part in parts]
    n_graphs = [len(part.graph_offsets) - 1 for part in parts]
    node_starts, entry_starts = offsets_of(n_nodes)[:-1], offsets_of(n_entries)[:-1]
    zero = np.zeros(1, np.int64)
    indptr = np.concatenate([zero, *(part.indptr[1:] for part in parts)])
    indptr[1:] += np.repeat(entry_starts, n_nodes)
    indices = np.concatenate([np.empty(0, np.int32), *(part.indices for part in parts)])
    indices += np.repeat(node_starts.astype(np.int32), n_entries)
    offsets = np.concatenate([zero, *(part.graph_offsets[1:] for part in parts)])
    offsets[1:] += np.repeat(node_starts, n_graphs)
    return Csr(indptr, indices, offsets)
