"""Array helpers that know nothing of graphs: offsets, ranges, keys and numbering."""

from collections.abc import Sequence
from itertools import count
from typing import Any

import numpy as np

from fastdhc._util.types import Array

_LOW_HALF = 0xFFFFFFFF


def offsets_of(counts: Array | Sequence[int]) -> Array:
    """Return where each part starts, and the total."""
    offsets = np.zeros(len(counts) + 1, np.int64)
    np.cumsum(counts, out=offsets[1:])
    return offsets


def joined(parts: Sequence[Array]) -> Array:
    """Return arrays end to end, or the only one without a copy."""
    return parts[0] if len(parts) == 1 else np.concatenate(parts)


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


def bars_at(values: Array, ranks: Sequence[int]) -> list[Any]:
    """Return for each rank the bar that so many positive values, and their ties, are above."""
    positive = values[values > 0] if ranks else values[:0]
    searched = [-rank for rank in ranks if 0 < rank < len(positive)]
    if searched:
        positive.partition(searched)
    bars = []
    for rank in ranks:
        if rank == 0:
            bars.append(np.inf)
        elif rank < len(positive):
            bars.append(np.nextafter(positive[-rank], 0))
        else:
            bars.append(0.0)
    return bars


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
