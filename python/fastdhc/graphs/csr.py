"""Array work on block-diagonal CSR: building, cutting and joining."""

from collections.abc import Sequence

import numpy as np

from fastdhc._backends import Csr
from fastdhc._util.types import Array

_LOW_HALF = 0xFFFFFFFF


def offsets_of(counts: Array | Sequence[int]) -> Array:
    """Return where each part starts, and the total."""
    offsets = np.zeros(len(counts) + 1, np.int64)
    np.cumsum(counts, out=offsets[1:])
    return offsets


def owner_of(positions: Array | int, offsets: Array) -> Array:
    """Return the part that each position lies in."""
    return np.asarray(np.searchsorted(offsets, positions, side="right") - 1)


def ranges(starts: Array, lengths: Array) -> Array:
    """Return the ranges that start and run so, end to end."""
    offsets = offsets_of(lengths)
    values: Array = np.repeat(starts - offsets[:-1], lengths)
    values += np.arange(offsets[-1])
    return values


def pack(rows: Array, columns: Array, out: Array | None = None) -> Array:
    """Join two 32-bit ids into a key. Keys sort by row, then by column."""
    keys: Array = np.left_shift(rows, 32, out=out, dtype=np.int64)
    keys |= columns
    return keys


def unpack(keys: Array) -> tuple[Array, Array]:
    """Return the rows and columns of keys."""
    return keys >> 32, keys & _LOW_HALF


def nth_pair(positions: Array) -> tuple[Array, Array]:
    """Return the pairs at those positions of the order (0, 1), (0, 2), (1, 2), (0, 3), ..."""
    high = ((1 + np.sqrt(1 + 8 * positions)) / 2).astype(np.int64)
    high -= high * (high - 1) >> 1 > positions  # the root of a huge number may round up
    return positions - (high * (high - 1) >> 1), high


def starts_of_runs(ordered: Array) -> Array:
    """Mark the first of each run of equal values."""
    first = np.ones(len(ordered), bool)
    np.not_equal(ordered[1:], ordered[:-1], out=first[1:])
    return first


def sort_distinct(keys: Array) -> Array:
    """Return the distinct keys in order. Sorts its argument in place."""
    if (keys[1:] > keys[:-1]).all():
        return keys
    keys.sort()
    first = starts_of_runs(keys)
    return keys if first.all() else keys[first]


def renumber(ids: Array) -> tuple[Array, Array]:
    """Return the distinct ids in order, and the position of each id among them."""
    if ids.size and ids.dtype.kind in "iu" and int(ids.min()) >= 0:
        bound = int(ids.max()) + 1
        if bound < min(8 * ids.size, 2**31):  # a table is then faster than a sort
            present = np.zeros(bound, bool)
            present[ids] = True
            distinct = np.flatnonzero(present)
            if len(distinct) == bound:
                return distinct, ids.astype(np.int64, copy=False)
            position = np.empty(bound, np.int64)
            position[distinct] = np.arange(len(distinct))
            return distinct, position.take(ids)
    distinct, positions = np.unique(ids, return_inverse=True)
    return distinct, positions.reshape(ids.shape)


def group_equal(rows: Sequence[Array]) -> tuple[Array, Array]:
    """Group the positions at which rows of small natural numbers all agree.

    Returns one member of each group, and the group of each position.
    """
    length = len(rows[0])
    groups, bound = np.zeros(length, np.int64), 1
    for row in rows:
        radix = int(row.max(initial=0)) + 1
        if bound * radix > 8 * length:
            distinct, groups = renumber(groups)
            bound = len(distinct)
        groups *= radix
        groups += row
        bound *= radix
    distinct, groups = renumber(groups)
    members = np.empty(len(distinct), np.intp)
    members[groups] = np.arange(length)
    return members, groups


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
