"""The one path from a source and a method to rows."""

from collections.abc import Callable, Iterable, Iterator

from fastdhc._util.types import Graphs
from fastdhc.graphs.batch import GraphBatch
from fastdhc.graphs.options import InputOptions
from fastdhc.io.reading import Paths, iter_any
from fastdhc.io.results import Rows
from fastdhc.streaming.methods import RowMethod

_REPLAYED_FROM_MEMORY = 1 << 24  # nodes and entries, which take about 100 MB


def iter_rows(source: Paths | Graphs, method: RowMethod, options: InputOptions) -> Iterator[Rows]:
    """Yield the rows of files or objects, chunk by chunk, each chunk at its own width."""
    return rows_of(iter_any(source, options), method, options)


def rows_of(
    batches: Iterable[GraphBatch], method: RowMethod, options: InputOptions
) -> Iterator[Rows]:
    """As `iter_rows`, for graphs that are being read already, such as a Dask worker's."""
    return (method.rows(batch, options) for batch in batches)


def fit_and_iter_rows(
    paths: Paths, fit: Callable[[Iterable[GraphBatch]], RowMethod], options: InputOptions
) -> tuple[RowMethod, Iterator[Rows]]:
    """Fit a method on a stream of graphs, and give their rows. Large input is read twice."""
    kept: list[GraphBatch] = []
    is_all_kept = False

    def first_reading() -> Iterator[GraphBatch]:
        nonlocal is_all_kept
        size = 0
        for batch in iter_any(paths, options):
            if size <= _REPLAYED_FROM_MEMORY:
                kept.append(batch)
                size += len(batch.indptr) + len(batch.indices)
            else:
                kept.clear()
            yield batch
        is_all_kept = bool(kept)

    method = fit(first_reading())
    return method, rows_of(kept, method, options) if is_all_kept else iter_rows(
        paths, method, options
    )
