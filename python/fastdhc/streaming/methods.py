"""The ways to turn a batch into rows. None needs scikit-learn, which takes a second to import."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from fastdhc._util.errors import require_integer
from fastdhc.dhc.functions import column_names, embed_after
from fastdhc.graphs.batch import GraphBatch
from fastdhc.graphs.options import InputOptions
from fastdhc.io.results import Rows, SparseRows
from fastdhc.profile.model import DEFAULT_MAX_COLUMNS, DEFAULT_RADIUS, ProfileModel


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
        values = embed_after(0, batch, self.width, options.n_threads, options.backend, self.mode)
        return _graph_rows(batch, values)

    def column_names(self, width: int) -> Sequence[str]:
        return column_names(width)


@dataclass(frozen=True)
class TypeCounts:
    """DHCProfile."""

    model: ProfileModel
    parameters: dict[str, Any]  # that it was fitted with
    has_automatic_width = False

    @staticmethod
    def fit(
        batches: Iterable[GraphBatch], given: dict[str, Any], options: InputOptions
    ) -> "TypeCounts":
        parameters: dict[str, Any] = {"radius": DEFAULT_RADIUS, "max_columns": DEFAULT_MAX_COLUMNS}
        parameters |= given
        model = ProfileModel.fit(
            batches, n_threads=options.n_threads, backend=options.backend, **parameters
        )
        return TypeCounts(model, parameters)

    def rows(self, batch: GraphBatch, options: InputOptions) -> Rows:
        data, indices, indptr, shape = self.model.count(batch, options.n_threads, options.backend)
        # Narrow types quarter what waits on disk, or crosses the network.
        narrow = np.min_scalar_type(int(data.max(initial=0)))
        indices = indices.astype(np.min_scalar_type(shape[1]))
        return _graph_rows(
            batch, SparseRows(indptr, indices, data.astype(narrow), shape, data.dtype)
        )

    def column_names(self, width: int) -> Sequence[str]:
        return self.model.column_names()


@dataclass(frozen=True)
class Transformed:
    """Any fitted transformer. It runs with its own threads and backend."""

    estimator: Any
    has_automatic_width = False

    def rows(self, batch: GraphBatch, options: InputOptions) -> Rows:
        values = self.estimator.transform(batch)
        if hasattr(values, "tocsr"):
            csr = values.tocsr().sorted_indices()
            return _graph_rows(
                batch, SparseRows(csr.indptr, csr.indices, csr.data, csr.shape, csr.dtype)
            )
        return _graph_rows(batch, np.asarray(values))

    def column_names(self, width: int) -> Sequence[str]:
        return list(self.estimator.get_feature_names_out())


def _graph_rows(batch: GraphBatch, values: object) -> Rows:
    """Set a batch's names, and its densities if any were asked for, beside its vectors."""
    keys = {"name": batch.names}
    if batch.requested_density is not None:
        keys |= {"density": batch.requested_density, "achieved_density": batch.density}
    return Rows(keys, values, batch.recipe)
