"""Array work on block-diagonal CSR: building, cutting and joining."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from fastdhc._backends import Csr
from fastdhc._util.arrays import offsets_of, ranges
from fastdhc._util.types import Array

MIN_COMPLETE = 8
_LONG_RANGE = 128


def nth_pair(positions: Array) -> tuple[Array, Array]:
    """Return the pairs at those positions of the order (0, 1), (0, 2), (1, 2), (0, 3), ..."""
    high = ((1 + np.sqrt(1 + 8 * positions)) / 2).astype(np.int64)
    high -= high * (high - 1) >> 1 > positions  # the root of a huge number may round up
    return positions - (high * (high - 1) >> 1), high


def rows_of(indptr: Array) -> Array:
    """Return the row of each entry."""
    return np.repeat(np.arange(len(indptr) - 1, dtype=np.int32), np.diff(indptr))


def edges(csr: Csr) -> tuple[Array, Array]:
    """Return each edge once, as its lower and its higher node, in order."""
    rows = rows_of(csr.indptr)
    upper = np.flatnonzero(rows < csr.indices)
    return rows.take(upper), csr.indices.take(upper)


def count_entries_and_ends(csr: Csr) -> tuple[Array, Array]:
    """Return for each graph its entries, and its rows that have any."""
    indptr, _, offsets = csr
    has_entries = indptr[1:] > indptr[:-1]
    if len(offsets) == 2:
        return indptr[-1:], np.array([np.count_nonzero(has_entries)])
    return np.diff(indptr[offsets]), np.diff(offsets_of(has_entries)[offsets])


def complete_graphs(csr: Csr) -> Array:
    """Return the graphs in which 8 or more nodes have edges, and each of them one to all others."""
    if len(csr.graph_offsets) == 2:  # one graph's count of entries nearly always rules it out
        n = math.isqrt(len(csr.indices)) + 1
        if n < MIN_COMPLETE or n * (n - 1) != len(csr.indices):
            return np.empty(0, np.intp)
    n_entries, n_ends = count_entries_and_ends(csr)
    return np.flatnonzero((n_ends >= MIN_COMPLETE) & (n_entries == n_ends * (n_ends - 1)))


def find_unequal(csr: Csr, graphs: Array, weights: Array) -> int | None:
    """Return the first of some graphs, all with entries, whose weights (but NaN) are unequal."""
    if len(graphs) == 0:
        return None
    own = take_entries(csr, graphs, weights)
    starts = offsets_of(_entry_ranges(csr, graphs)[1])[:-1]
    unequal = np.fmin.reduceat(own, starts) < np.fmax.reduceat(own, starts)
    return int(graphs[unequal.argmax()]) if unequal.any() else None


def take(csr: Csr, graphs: Array) -> tuple[Csr, Array]:
    """Return the chosen graphs, and the former ids of their nodes."""
    indptr, indices, offsets = csr
    starts = offsets[graphs]
    n_nodes = offsets[graphs + 1] - starts
    new_offsets, nodes = offsets_of(n_nodes), ranges(starts, n_nodes)
    entry_starts, n_entries = _entry_ranges(csr, graphs)
    new_indptr = np.zeros(len(nodes) + 1, np.int64)
    indptr[1:].take(nodes, out=new_indptr[1:], mode="clip")
    _shift(new_indptr[1:], n_nodes, offsets_of(n_entries)[:-1] - entry_starts)
    new_indices = _take_ranges(indices, entry_starts, n_entries)
    _shift(new_indices, n_entries, new_offsets[:-1] - starts)
    return Csr(new_indptr, new_indices, new_offsets), nodes


def take_entries(csr: Csr, graphs: Array, column: Array) -> Array:
    """Return the chosen graphs' part of a column that lies beside the indices."""
    return _take_ranges(column, *_entry_ranges(csr, graphs))


def cut(csr: Csr, begin: int, end: int) -> tuple[Csr, slice, slice]:
    """Return consecutive graphs, and where their nodes and their entries were."""
    indptr, indices, offsets = csr
    first, last = int(offsets[begin]), int(offsets[end])
    entries = slice(int(indptr[first]), int(indptr[last]))
    own_indptr = indptr[first : last + 1] - entries.start
    part = Csr(own_indptr, indices[entries] - first, offsets[begin : end + 1] - first)
    return part, slice(first, last), entries


def join(parts: Sequence[Csr]) -> Csr:
    """Set batches one after the other."""
    if len(parts) == 1:
        return parts[0]
    indptrs, all_indices, all_offsets = zip(*parts, strict=True) if parts else ((), (), ())
    n_nodes = np.fromiter(map(len, indptrs), np.int64, len(parts)) - 1
    n_entries = np.fromiter(map(len, all_indices), np.int64, len(parts))
    n_graphs = np.fromiter(map(len, all_offsets), np.int64, len(parts)) - 1
    node_starts, zero = offsets_of(n_nodes)[:-1], np.zeros(1, np.int64)
    indptr = np.concatenate([zero, *(own[1:] for own in indptrs)])
    _shift(indptr[1:], n_nodes, offsets_of(n_entries)[:-1])
    indices = np.concatenate([np.empty(0, np.int32), *all_indices])
    _shift(indices, n_entries, node_starts)
    offsets = np.concatenate([zero, *(own[1:] for own in all_offsets)])
    _shift(offsets[1:], n_graphs, node_starts)
    return Csr(indptr, indices, offsets)


def _entry_ranges(csr: Csr, graphs: Array) -> tuple[Array, Array]:
    starts = csr.indptr[csr.graph_offsets[graphs]]
    return starts, csr.indptr[csr.graph_offsets[graphs + 1]] - starts


def _are_long(lengths: Array) -> bool:
    """Whether a loop over the ranges beats an index for each of their items."""
    return bool(lengths.sum() > _LONG_RANGE * len(lengths))


def _take_ranges(values: Array, starts: Array, lengths: Array) -> Array:
    if _are_long(lengths):
        bounds = zip(starts.tolist(), (starts + lengths).tolist(), strict=True)
        return np.concatenate([values[begin:end] for begin, end in bounds])
    return values.take(ranges(starts, lengths))


def _shift(values: Array, lengths: Array, shifts: Array) -> None:
    """Add a shift to each of the ranges that make up `values`."""
    if _are_long(lengths // 8):
        bounds = pairwise(offsets_of(lengths).tolist())
        for (begin, end), shift in zip(bounds, shifts.tolist(), strict=True):
            values[begin:end] += shift
    else:
        values += np.repeat(shifts.astype(values.dtype), lengths)
