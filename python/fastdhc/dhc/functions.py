"""DHC-E, and the node values that it is made of.

Wang, Deng, Lü and Chen, "Hyperparameter-free and Explainable Whole Graph Embedding", 2021.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from fastdhc import _backends
from fastdhc._util import limits
from fastdhc._util.errors import require_integer
from fastdhc._util.progress import Progress
from fastdhc._util.types import Array, Graphs
from fastdhc.adapters.objects import convert_objects
from fastdhc.dhc.modes import network_of, with_mode
from fastdhc.graphs.batch import GraphBatch

LAST_ROUND = 2**62  # an order that no graph reaches
_TINY = 4096  # nodes and entries, which no kernel shares among threads


def dhce(
    graphs: Graphs,
    width: int | None = None,
    *,
    mode: str | None = None,
    n_threads: int | None = None,
    backend: str | None = None,
    **options: Any,
) -> Array:
    """Embed each graph as the entropies of its H-index rounds, from degree to coreness.

    Parameters
    ----------
    graphs
        Whatever `as_batch` takes.
    width : int, optional
        The number of columns; by default, that of the longest sequence. A shorter sequence repeats
        its last value. A longer one keeps its first `width - 1` rounds, and then its last.
    mode : "in", "out" or "all", optional
        For directed graphs: whether a node's value comes from the nodes that point to it, those
        that it points to, or both. It implies `directed=True`.
    n_threads : int, optional
        By default, the cores that the process may use, capped by `OMP_NUM_THREADS`.
    backend : "cpp" or "numba", optional
        By default `FASTDHC_BACKEND`, or else C++ if it was built.
    **options
        Those of `as_batch`, such as `density`. With `weighted=True`, or a batch that has weights,
        the rounds start from strength, and the entropy counts values in whole mean weights.

    Returns
    -------
    ndarray of shape (n_graphs, width), float64
        Shannon entropies in bits.

    Examples
    --------
    >>> fastdhc.dhce(nx.karate_club_graph()).round(4)
    array([[2.8572, 2.0514, 1.7259]])
    """
    batch = _structure_of(graphs, options, mode, n_threads, backend)
    return embed_batch(batch, width, n_threads, backend, mode)


def h_index(
    graph: Graphs,
    order: int = 1,
    *,
    mode: str | None = None,
    n_threads: int | None = None,
    backend: str | None = None,
    **options: Any,
) -> Array:
    """Return each node's H-index of an order: 0 is the degree, and high orders are the coreness.

    In each round a node takes the largest h such that h of its neighbours had at least h in the
    round before. With weights, the edges to those neighbours must weigh h, and order 0 is the
    strength. The result is int32, or float64 with weights, in the input's node order, graph after
    graph. The other parameters are those of `dhce`.

    Examples
    --------
    >>> fastdhc.h_index(nx.path_graph(5))
    array([1, 1, 2, 1, 1], dtype=int32)
    """
    orders = [min(require_integer("order", order, 0), LAST_ROUND)]
    values: Array = rounds(
        _structure_of(graph, options, mode, n_threads, backend), orders, n_threads, backend, mode
    )[0]
    return values


def h_index_sequence(
    graph: Graphs,
    *,
    mode: str | None = None,
    n_threads: int | None = None,
    backend: str | None = None,
    **options: Any,
) -> Array:
    """Return all rounds as an (n_rounds, n_nodes) array: degree first, coreness last.

    The values are those of `h_index`. In a batch, graphs that finish early repeat their coreness.
    The parameters are those of `dhce`.

    Examples
    --------
    >>> fastdhc.h_index_sequence(nx.path_graph(5))
    array([[1, 2, 2, 2, 1],
           [1, 1, 2, 1, 1],
           [1, 1, 1, 1, 1]], dtype=int32)
    """
    batch = _structure_of(graph, options, mode, n_threads, backend)
    n_rounds = count_rounds(batch, n_threads, backend, mode)
    limits.check_result_size(n_rounds, len(batch.indptr) - 1, "ask h_index for single rounds")
    return rounds(batch, range(n_rounds), n_threads, backend, mode)


def coreness(
    graph: Graphs,
    *,
    mode: str | None = None,
    n_threads: int | None = None,
    backend: str | None = None,
    **options: Any,
) -> Array:
    """Return for each node the largest k such that it lies in a subgraph of minimum degree k.

    This is the last H-index round, found directly. With weights it is the s-coreness, for which
    strength takes the place of degree. The result is int32, or float64 with weights, in the input's
    node order, graph after graph. The parameters are those of `dhce`.

    Examples
    --------
    >>> fastdhc.coreness(nx.lollipop_graph(4, 2))
    array([3, 3, 3, 3, 1, 1], dtype=int32)
    >>> fastdhc.coreness(nx.DiGraph([(0, 1), (1, 0), (1, 2)]), mode="out")
    array([1, 1, 0], dtype=int32)
    >>> fastdhc.coreness([[0, 3, 0], [3, 0, 0.5], [0, 0.5, 0]], weighted=True)
    array([3. , 3. , 0.5])
    """
    batch = _structure_of(graph, options, mode, n_threads, backend)
    kernels, threads = _backends.select(backend), _threads_for(batch, n_threads)
    with Progress("coreness", len(batch), "graph") as progress:
        return kernels.coreness(network_of(batch, mode), threads, progress.of_kernel)


def embed_batch(
    batch: GraphBatch,
    width: int | None,
    n_threads: int | None,
    backend: str | None,
    mode: str | None = None,
) -> Array:
    """As `dhce`, for a batch."""
    if width is not None:
        width = require_integer("width", width, 1)
    n_graphs = len(batch)

    def allocate(longest: int) -> Array:
        if width is None:
            limits.check_automatic_width(n_graphs, longest)
        limits.check_result_size(n_graphs, width or longest, "lower width=, or use iter_dhce")
        return np.empty((n_graphs, width or longest))

    return _entropies(batch, allocate, n_threads, backend, mode)


def column_names(width: int) -> list[str]:
    """Name the columns of an embedding by their round."""
    return [f"dhce_{column}" for column in range(width)]


def rounds(
    batch: GraphBatch,
    orders: Sequence[int],
    n_threads: int | None,
    backend: str | None,
    mode: str | None = None,
) -> Array:
    """Return a row of node values for each of the ascending orders."""
    kernels, threads = _backends.select(backend), _threads_for(batch, n_threads)
    with Progress("H-index", len(batch), "graph") as progress:
        return kernels.rounds(
            network_of(batch, mode), np.array(orders, np.int64), threads, progress.of_kernel
        )


def count_rounds(
    batch: GraphBatch, n_threads: int | None, backend: str | None, mode: str | None = None
) -> int:
    """Return the length of the longest sequence."""
    lengths = []

    def allocate(longest: int) -> Array:
        lengths.append(longest)
        return np.empty((len(batch), 1))

    _entropies(batch, allocate, n_threads, backend, mode)
    return lengths[0]


def _structure_of(
    graphs: Graphs,
    options: dict[str, Any],
    mode: str | None,
    n_threads: int | None,
    backend: str | None,
) -> GraphBatch:
    if type(graphs) is GraphBatch and not options and graphs.directed == (mode is not None):
        return graphs
    keywords = with_mode(options, mode) | {"n_threads": n_threads, "backend": backend}
    return convert_objects(graphs, keywords, annotated=False)


def _threads_for(batch: GraphBatch, n_threads: int | None) -> int:
    indptr, indices, _ = batch.csr
    if n_threads is None and len(indptr) + len(indices) < _TINY:
        return 1  # asking the system for its cores would be a fifth of the call
    return _backends.thread_count(n_threads)


def _entropies(
    batch: GraphBatch,
    allocate: Callable[[int], Array],
    n_threads: int | None,
    backend: str | None,
    mode: str | None,
) -> Array:
    kernels, threads = _backends.select(backend), _threads_for(batch, n_threads)
    with Progress("DHC-E", len(batch), "graph") as progress:
        return kernels.entropies(network_of(batch, mode), allocate, threads, progress.of_kernel)
