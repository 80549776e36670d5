"""The ways to turn a batch into rows. None needs scikit-learn, which takes a second to import."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from fastdhc._util.errors import require_integer
from fastdhc.dhc.functions import column_names, embed_batch
from fastdhc.graphs.batch import GraphBatch
from fastdhc.graphs.options import InputOptions
from fastdhc.io.results import Rows, SparseRows


class RowMethod(Protocol):
    """A graph's rows never depend on the graphs beside it, so batches may be cut anywhere."""

    @property
    def has_automatic_width(self) -> bool:
        """Whether each graph's row is padded to the longest, which the user has not chosen."""

    def rows(self, batch: GraphBatch, options: InputOptions) -> Rows:
        """Rows that are narrower than others stand for ones that repeat their last value."""

    def column_names(self, width: int) -> Sequence[str]: ...


@dataclass(frozen=True)
class Entropies:
    """DHC-E."""

    width: int | None = None
    mode: str | None = None

    def __post_init__(self) -> None:
        if self.width is not None:
            require_integer("width", self.width, 1)

    @property
    def has_automatic_width(self) -> bool:
        return self.width is None

    def rows(self, batch: GraphBatch, options: InputOptions) -> Rows:
        values = embed_batch(batch, self.width, options.n_threads, options.backend, self.mode)
        return graph_rows(batch, values)

    def column_names(self, width: int) -> Sequence[str]:
        return column_names(width)


@dataclass(frozen=True)
class Transformed:
    """Any fitted transformer. It runs with its own threads and backend."""

    estimator: Any
    has_automatic_width = False

    def rows(self, batch: GraphBatch, options: InputOptions) -> Rows:
        values = self.estimator.transform(batch)
        if hasattr(values, "tocsr"):
            csr = values.tocsr().sorted_indices()
            return graph_rows(
                batch, SparseRows(csr.indptr, csr.indices, csr.data, csr.shape, csr.dtype)
            )
        return graph_rows(batch, np.asarray(values))

    def column_names(self, width: int) -> Sequence[str]:
        return list(self.estimator.get_feature_names_out())


def graph_rows(batch: GraphBatch, values: object) -> Rows:
    """Set a batch's names, and its densities if any were asked for, beside its vectors."""
    keys = {"name": batch.names}
    if batch.requested_density is not None:
        keys |= {"density": batch.requested_density, "achieved_density": batch.density}
    return Rows(keys, values, batch.recipe)
