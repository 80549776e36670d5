"""DHCProfile's rows."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from fastdhc.graphs.batch import GraphBatch
from fastdhc.graphs.options import InputOptions
from fastdhc.io.results import Rows, SparseRows
from fastdhc.profile.model import DEFAULT_MAX_COLUMNS, DEFAULT_RADIUS, ProfileModel
from fastdhc.streaming.methods import graph_rows


@dataclass(frozen=True)
class TypeCounts:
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
        return graph_rows(
            batch, SparseRows(indptr, indices, data.astype(narrow), shape, data.dtype)
        )

    def column_names(self, width: int) -> Sequence[str]:
        return self.model.column_names()
