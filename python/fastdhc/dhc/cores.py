"""The k-core, as a subgraph."""

from numbers import Real
from typing import Any

import numpy as np

from fastdhc._util.errors import InputError
from fastdhc._util.types import Array, Graphs
from fastdhc.adapters.objects import convert_objects
from fastdhc.dhc.functions import coreness
from fastdhc.dhc.modes import with_mode
from fastdhc.graphs.batch import GraphBatch

_ROUNDING = 1e-12  # so that edges of 0.1 and 0.7 reach k=0.8


def k_core(
    graph: Graphs,
    k: float | None = None,
    *,
    mode: str | None = None,
    n_threads: int | None = None,
    backend: str | None = None,
    **options: Any,
) -> GraphBatch:
    """Return the largest subgraph in which every node has a degree of at least k.

    With weights, strength takes the place of degree. The result has a graph for each one given,
    which may have no nodes, and keeps names, labels, weights and direction.

    Parameters
    ----------
    graph
        Whatever `as_batch` takes.
    k : number, optional
        By default, each graph gives its innermost core.
    mode, n_threads, backend, **options
        As for `dhce`.

    Examples
    --------
    >>> core = fastdhc.k_core(nx.lollipop_graph(4, 2))
    >>> core.node_names.tolist(), core.n_edges
    ([0, 1, 2, 3], array([6]))
    """
    if k is not None and (not isinstance(k, Real) or isinstance(k, bool) or not k >= 0):
        raise InputError(f"k={k!r} is not usable: give a number from 0 up")
    batch = convert_objects(
        graph, with_mode(options, mode) | {"n_threads": n_threads, "backend": backend}
    )
    values = coreness(batch, mode=mode, n_threads=n_threads, backend=backend)
    least = _innermost(values, batch) if k is None else float(k)
    if batch.weights is not None:
        least = least * (1 - _ROUNDING)
    return batch.subgraph(values >= least)


def _innermost(values: Array, batch: GraphBatch) -> Array:
    """Return for each node the largest value in its graph."""
    has_nodes = batch.n_nodes > 0
    largest = np.maximum.reduceat(values, batch.graph_offsets[:-1][has_nodes])
    return np.repeat(largest, batch.n_nodes[has_nodes])
