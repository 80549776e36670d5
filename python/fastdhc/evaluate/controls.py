"""The simple descriptions of a study's graphs that an embedding has to beat."""

import warnings
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.preprocessing import scale

from fastdhc._util.arrays import renumber
from fastdhc._util.errors import InputError, InputWarning
from fastdhc._util.types import Array
from fastdhc.evaluate.covariates import Covariate
from fastdhc.graphs.batch import GraphBatch
from fastdhc.profile.shared_nodes import find_nodes, first_nodes

COUNTS = "node and edge counts"

_MAX_TIED_SHARE = 0.1
_MAX_DENSE_CELLS = 1 << 27
_ENTRIES_AT_ONCE = 1 << 20
_MIN_DENSE_SHARE = 0.02


def counts(batch: GraphBatch, graphs: Array) -> Array:
    """Return some graphs' node and edge counts, without the few edges that ties add."""
    n_nodes, n_edges = batch.n_nodes[graphs], batch.n_edges[graphs]
    at_one_density = batch.requested_density is not None and not np.ptp(n_nodes)
    if at_one_density and np.ptp(n_edges) <= _MAX_TIED_SHARE * n_edges.min():
        n_edges = np.full_like(n_edges, n_edges.min())
    return np.column_stack([n_nodes, n_edges]).astype(float)


def covariates_alone(covariates: Sequence[Covariate]) -> Array:
    """Numbers are scaled, so that no unit decides who is near."""
    return np.hstack([scale(c.columns()) if c.is_numeric else c.columns() for c in covariates])


def shared_nodes(batch: GraphBatch) -> Array | None:
    """Return where each graph has each node, if all have the same nodes."""
    if len(batch) and not np.ptp(batch.n_nodes):
        with suppress(InputError):
            return find_nodes(batch, first_nodes(batch), "the first graph")
    return None


def of_nodes_and_edges(batch: GraphBatch, nodes: Array) -> dict[str, Any]:
    """Return a column for each shared node, and one for each pair that any graph joins."""
    step = max(_ENTRIES_AT_ONCE // max(int(batch.n_edges.max()), 1), 1)
    places = np.argsort(nodes, axis=1)  # the column of each graph's first node, second node, ...
    parts = [
        _by_node_and_pair(batch[first : first + step], places[first : first + step].ravel())
        for first in range(0, len(batch), step)
    ]
    of_nodes = np.vstack([by_node for by_node, _ in parts])
    by_pair = sparse.vstack([by_pair for _, by_pair in parts], format="csr")
    pairs, columns = renumber(by_pair.indices)
    shape = len(batch), max(len(pairs), 1)
    of_edges = sparse.csr_array((by_pair.data, columns, by_pair.indptr), shape)
    if np.prod(shape) <= min(_MAX_DENSE_CELLS, of_edges.nnz / _MIN_DENSE_SHARE):
        of_edges = of_edges.toarray()
    if batch.weights is None:
        return {"node degrees": of_nodes, "edges": of_edges}
    return {"node strengths": of_nodes, "edge weights": of_edges}


def _by_node_and_pair(batch: GraphBatch, place: Array) -> tuple[Array, Any]:
    n_graphs, n_nodes = len(batch), int(batch.n_nodes[0])
    entries = batch.to_scipy().tocoo()
    graph, source, target = entries.row // n_nodes, place[entries.row], place[entries.col]
    by_node = [
        np.bincount(graph * n_nodes + end, entries.data, len(place)).reshape(n_graphs, n_nodes)
        for end in ((source, target) if batch.directed else (source,))
    ]
    once = batch.directed | (source < target)
    cells = graph[once], source[once] * n_nodes + target[once]
    by_pair = sparse.csr_array((entries.data[once], cells), (n_graphs, n_nodes**2))
    return np.hstack(by_node), by_pair


def before_threshold(
    convert: Callable[..., GraphBatch], source: Any, options: dict[str, Any], batch: GraphBatch
) -> GraphBatch | None:
    """Convert a batch's source again with all its positive weights, if controls can use them."""
    if options.get("density") is None and options.get("threshold") is None:
        return None
    n_subjects = len(batch) // np.size(options.get("density", 0))
    if shared_nodes(batch) is None or n_subjects * int(batch.n_nodes[0]) ** 2 > _MAX_DENSE_CELLS:
        return None
    # The first reading has warned already. Infinite weights can be thresholded, but not kept.
    with warnings.catch_warnings(action="ignore", category=InputWarning), suppress(InputError):
        return convert(source, **options | {"density": None, "threshold": 0, "weighted": True})
    return None


def varies(rows: Any) -> bool:
    """Whether any two graphs differ."""
    return bool((rows.max(axis=0) != rows.min(axis=0)).sum())
