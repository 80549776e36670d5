"""The one path from graphs and a method to rows: for the commands, `iter_dhce` and Dask's tasks."""

from collections.abc import Callable, Iterable, Iterator

from fastdhc.graphs.batch import GraphBatch
from fastdhc.graphs.options import InputOptions
from fastdhc.io.results import Rows
from fastdhc.streaming.methods import RowMethod

_REPLAYED_FROM_MEMORY = 1 << 24  # nodes and entries, which take about 100 MB


def rows_of(
    batches: Iterable[GraphBatch], method: RowMethod, options: InputOptions
) -> Iterator[Rows]:
    """Yield rows chunk by chunk, each chunk at its own width."""
    return (method.rows(batch, options) for batch in batches)


class Replay:
    """Graphs to go through twice: from memory if they are few, and else by reading them again."""

    def __init__(self, read: Callable[[], Iterable[GraphBatch]]) -> None:
        self._read = read
        self._all: list[GraphBatch] = []

    def __iter__(self) -> Iterator[GraphBatch]:
        if self._all:
            yield from self._all
            return
        kept: list[GraphBatch] = []
        size = 0
        for batch in self._read():
            if size <= _REPLAYED_FROM_MEMORY:
                kept.append(batch)
                size += len(batch.indptr) + len(batch.indices)
            else:
                kept.clear()
            yield batch
        self._all = kept
