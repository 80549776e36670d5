"""DHC-E for more graphs than memory holds."""

from collections.abc import Iterable, Iterator
from typing import Any

from fastdhc._util.types import Array, Graphs
from fastdhc.dhc.functions import embed_after
from fastdhc.graphs.batch import GraphBatch
from fastdhc.io.reading import Paths, iter_any
from fastdhc.io.writing import Rows
from fastdhc.streaming.spool import rows_of, spooled


def iter_dhce(
    source: Paths | Graphs,
    width: int | None = None,
    *,
    n_threads: int | None = None,
    backend: str | None = None,
    **options: Any,
) -> Iterator[tuple[Array, Array]]:
    """Yield the names and rows that `dhce` would give, in chunks, in bounded memory.

    With a `width`, chunks come as they are computed. Without one, they wait in a temporary file
    until the longest sequence is known.

    Parameters
    ----------
    source
        Whatever `read` or `as_batch` takes, such as a folder, a graph6 file or a generator.
    width, n_threads, backend, **options
        As for `dhce` and `read`.

    Examples
    --------
    >>> paths = (nx.path_graph(n) for n in range(3, 7))
    >>> for names, rows in fastdhc.iter_dhce(paths):
    ...     print(names, rows.shape)
    ['0' '1' '2' '3'] (4, 3)
    """
    chunks = embed_chunks(iter_any(source, options), width, n_threads, backend)
    if width is not None:
        yield from ((keys["name"], values) for keys, values in chunks)
        return
    with spooled(chunks, check_width=True) as settled:
        yield from ((keys["name"], values) for keys, values in settled.chunks)


def embed_chunks(
    batches: Iterable[GraphBatch], width: int | None, n_threads: int | None, backend: str | None
) -> Iterator[Rows]:
    """Embed batch after batch, each at its own width unless one is given."""
    n_before = 0
    for batch in batches:
        yield rows_of(batch, embed_after(n_before, batch, width, n_threads, backend))
        n_before += len(batch)
