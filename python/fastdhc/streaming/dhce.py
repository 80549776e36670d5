"""DHC-E for more graphs than memory holds."""

from collections.abc import Iterator
from typing import Any

from fastdhc._util.types import Array, Graphs
from fastdhc.dhc.modes import with_mode
from fastdhc.graphs.options import InputOptions
from fastdhc.io.reading import Paths, iter_any
from fastdhc.streaming.flow import rows_of
from fastdhc.streaming.methods import Entropies
from fastdhc.streaming.spool import spooled


def iter_dhce(
    source: Paths | Graphs,
    width: int | None = None,
    *,
    mode: str | None = None,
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
    width, mode, n_threads, backend, **options
        As for `dhce` and `read`.

    Examples
    --------
    >>> paths = (nx.path_graph(n) for n in range(3, 7))
    >>> for names, rows in fastdhc.iter_dhce(paths):
    ...     print(names, rows.shape)
    ['0' '1' '2' '3'] (4, 3)
    """
    keywords = with_mode(options | {"n_threads": n_threads, "backend": backend}, mode)
    reading = InputOptions.from_keywords(keywords)
    chunks = rows_of(iter_any(source, reading), Entropies(width, mode), reading)
    if width is not None:
        yield from ((rows.keys["name"], rows.values) for rows in chunks)
        return
    with spooled(chunks, check_width=True) as spool:
        yield from ((rows.keys["name"], rows.values) for rows in spool)
