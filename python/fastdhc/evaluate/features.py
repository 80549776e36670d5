"""The rows that a model learns from: a given matrix, or an embedding fitted on training graphs."""

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from sklearn.base import clone

from fastdhc._util.errors import InputError
from fastdhc._util.types import Array, Graphs
from fastdhc.adapters.objects import as_batch
from fastdhc.dhc.estimator import DHCE
from fastdhc.dhc.modes import with_mode
from fastdhc.evaluate.alignment import aligned, row_names
from fastdhc.graphs.batch import GraphBatch
from fastdhc.profile.nodes import NodeProfile


class Features(NamedTuple):
    source: Any  # a matrix; or, with an estimator, a batch
    estimator: Any = None

    def take(self, graphs: Array) -> "Features":
        return Features(self.source[graphs], self.estimator)

    def rows(self, train: Array) -> Any:
        """Return the rows of all graphs, with whatever must be learned taken from some."""
        if self.estimator is None:
            return self.source
        fitted = clone(self.estimator).fit(self.source[train])
        return checked_vectors(fitted.transform(self.source))


def graphs_for(estimator: Any, graphs: Graphs, options: dict[str, Any]) -> GraphBatch:
    """Convert graphs, and keep the weights or the direction that an estimator is set to use."""
    return as_batch(graphs, **options_for(estimator, options))


def options_for(estimator: Any, options: dict[str, Any]) -> dict[str, Any]:
    if not isinstance(estimator, DHCE | NodeProfile):
        return options
    return with_mode(
        {"weighted": True} | options if estimator.weighted else options, estimator.mode
    )


def embedded(batch: GraphBatch, embedding: Any) -> Any:
    """Return a batch's rows from a matrix, or from a transformer that is fitted on it."""
    if hasattr(embedding, "fit"):
        return checked_vectors(embedding.fit_transform(batch))
    vectors = checked_vectors(aligned(embedding, row_names(batch), "the embedding"))
    if vectors.shape[0] != len(batch):
        raise InputError(
            f"the embedding has {vectors.shape[0]:,} rows; give {len(batch):,}, one a graph"
        )
    return vectors


def checked_vectors(vectors: Any) -> Any:
    """Return an embedding as a dense or sparse matrix of finite numbers."""
    try:
        matrix = (
            sparse.csr_array(vectors) if sparse.issparse(vectors) else np.asarray(vectors, float)
        )
    except (TypeError, ValueError) as error:
        raise InputError(f"the embedding must be a matrix of numbers: {error}") from error
    if matrix.ndim != 2 or not matrix.shape[1]:
        raise InputError(f"the embedding has shape {matrix.shape}; give a row for each graph")
    if not np.isfinite(matrix.data if sparse.issparse(matrix) else matrix).all():
        raise InputError("the embedding holds NaN or infinity; fill these in, or drop their rows")
    return matrix
