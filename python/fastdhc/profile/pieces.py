"""Cuts graphs into pieces of a size, which counts graphs, nodes and entries together."""

from collections.abc import Iterable, Iterator

import numpy as np

from fastdhc._util.types import Array
from fastdhc.graphs.batch import GraphBatch


def slices(batch: GraphBatch, size: int, min_graphs: int) -> list[slice]:
    """Cut one batch."""
    size_before, found, start = _size_before(batch), [], 0
    while start < len(batch):
        stop = min(max(_stop(size_before, start, size), start + min_graphs), len(batch))
        found.append(slice(start, stop))
        start = stop
    return found


def regrouped(batches: Iterable[GraphBatch], size: int) -> Iterator[tuple[GraphBatch, bool]]:
    """Yield pieces, and whether each is the last. They are the same however the graphs come."""
    held: list[GraphBatch] = []
    room = size
    for batch in batches:
        size_before, start = _size_before(batch), 0
        while start < len(batch):
            if room <= 0:
                yield GraphBatch.concatenate(held), False
                held, room = [], size
            stop = _stop(size_before, start, room)
            held.append(batch if stop - start == len(batch) else batch[start:stop])
            room -= size_before[stop] - size_before[start]
            start = stop
    if held:
        yield GraphBatch.concatenate(held), True


def _size_before(batch: GraphBatch) -> Array:
    offsets = batch.graph_offsets
    return np.asarray(np.arange(len(offsets)) + offsets + batch.indptr[offsets])


def _stop(size_before: Array, start: int, room: int) -> int:
    """Return the end of the shortest stretch of graphs that fills the room, or of all."""
    return int(np.searchsorted(size_before[:-1], size_before[start] + room))
