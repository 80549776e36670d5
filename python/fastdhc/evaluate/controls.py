"""The simple descriptions of a study's graphs that an embedding has to beat."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.preprocessing import scale

from fastdhc._util.arrays import renumber
from fastdhc._util.errors import InputError
from fastdhc._util.types import Array
from fastdhc.evaluate.covariates import Covariate
from fastdhc.graphs.batch import GraphBatch
from fastdhc.profile.shared_nodes import find_nodes, first_nodes

COUNTS = "node and edge counts"

_MAX_DENSE_CELLS = 1 << 28
_MIN_DENSE_SHARE = 0.02


def counts(batch: GraphBatch) -> Array:
    return np.column_stack([batch.n_nodes, batch.n_edges]).astype(float)


def covariates_alone(covariates: Sequence[Covariate]) -> Array:
    """Numbers are scaled, so that no unit decides who is near."""
    return np.hstack([scale(c.columns()) if c.is_numeric else c.columns() for c in covariates])


def shared_nodes(batch: GraphBatch) -> Array | None:
    """Return where each graph has each node, if all have the same nodes."""
    if not np.ptp(batch.n_nodes):
        with suppress(InputError):
            return find_nodes(batch, first_nodes(batch), "the first graph")
    return None


def of_nodes_and_edges(batch: GraphBatch, nodes: Array) -> dict[str, Any]:
    """Return a column for each shared node, and one for each pair that any graph joins."""
    matrix = batch.to_scipy()
    totals = [matrix.sum(axis=1), matrix.sum(axis=0)] if batch.directed else [matrix.sum(axis=1)]
    of_nodes = np.hstack([total[nodes] for total in totals])

    n_graphs, n_nodes = nodes.shape
    place = np.empty(nodes.size, np.int64)
    place[nodes] = np.arange(n_nodes)
    entries = (matrix if batch.directed else sparse.triu(matrix)).tocoo()
    first, second = place[entries.row], place[entries.col]
    if not batch.directed:
        first, second = np.minimum(first, second), np.maximum(first, second)
    pairs, columns = renumber(first * n_nodes + second)
    shape = n_graphs, max(len(pairs), 1)
    of_edges = sparse.csr_array((entries.data, (entries.row // n_nodes, columns)), shape)
    if np.prod(shape) <= min(_MAX_DENSE_CELLS, of_edges.nnz / _MIN_DENSE_SHARE):
        of_edges = of_edges.toarray()

    if batch.weights is None:
        return {"node degrees": of_nodes, "edges": of_edges}
    return {"node strengths": of_nodes, "edge weights": of_edges}


def before_threshold(
    convert: Callable[..., GraphBatch], source: Any, options: dict[str, Any], batch: GraphBatch
) -> GraphBatch | None:
    """Convert a batch's source again with all its positive weights, if controls can use them."""
    selects = options.get("density") is not None or options.get("threshold") is not None
    if not selects or shared_nodes(batch) is None:
        return None
    return convert(source, **options | {"density": None, "threshold": 0, "weighted": True})


def varies(rows: Any) -> bool:
    """Whether any two graphs differ."""
    return bool((rows.max(axis=0) != rows.min(axis=0)).sum())
