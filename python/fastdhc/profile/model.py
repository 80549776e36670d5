"""A fitted profile. The commands use it directly, which spares them scikit-learn and SciPy."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from fastdhc._backends import thread_count
from fastdhc._backends.interface.features import MAX_TYPES
from fastdhc._util.errors import InputError, require_integer
from fastdhc._util.progress import Progress
from fastdhc._util.types import Array
from fastdhc.graphs.batch import GraphBatch, require_plain
from fastdhc.graphs.labels import Labels, Vocabulary, joint_labels, no_labels
from fastdhc.profile import names, pieces, views
from fastdhc.profile.census import Census
from fastdhc.profile.counts import Counts, stacked
from fastdhc.profile.neighbourhoods import MAX_RADIUS
from fastdhc.profile.typed_graphs import TypedGraphs
from fastdhc.profile.types import Types

if TYPE_CHECKING:
    from scipy.sparse import csr_array

DEFAULT_RADIUS = 2
DEFAULT_MAX_COLUMNS = 16384
_PIECE_A_THREAD = 1 << 17  # some 1,500 molecules, whose types stay in the cache


@dataclass(frozen=True)
class ProfileModel:
    """The labels and the types that `fit` found. `DHCProfile` describes the parameters."""

    radius: int
    vocabulary: Vocabulary
    types: Types

    @staticmethod
    def fit(
        batches: Iterable[GraphBatch],
        radius: int = DEFAULT_RADIUS,
        n_threads: int | None = None,
        backend: str | None = None,
        *,
        max_columns: int = DEFAULT_MAX_COLUMNS,
    ) -> "ProfileModel":
        """Learn the columns in one pass over the batches."""
        radius, max_columns = _checked(radius, max_columns)
        census = Census(batches, radius, max_columns, n_threads, backend)
        return ProfileModel(radius, census.vocabulary, census.commonest())

    @staticmethod
    def fit_and_count(
        batch: GraphBatch,
        radius: int = DEFAULT_RADIUS,
        n_threads: int | None = None,
        backend: str | None = None,
        *,
        max_columns: int = DEFAULT_MAX_COLUMNS,
    ) -> tuple["ProfileModel", Counts]:
        """As `fit` and then `count`, but faster."""
        radius, max_columns = _checked(radius, max_columns)
        census = Census([batch], radius, max_columns, n_threads, backend)
        model = ProfileModel(radius, census.vocabulary, census.commonest())
        if census.last_piece.batch is batch:
            return model, model._count(census.last_piece)
        return model, model.count(batch, n_threads, backend)

    def count(
        self, batch: GraphBatch, n_threads: int | None = None, backend: str | None = None
    ) -> Counts:
        """Return a row for each graph, as plain arrays."""
        labels, threads = self._checked_labels(batch), thread_count(n_threads)
        slices = pieces.slices(batch, threads * _PIECE_A_THREAD, min_graphs=threads)
        if len(slices) < 2:
            return self._count(self._typed(batch, labels, threads, backend))

        def parts(progress: Progress) -> Iterator[Counts]:
            for graphs in slices:
                nodes = slice(*batch.graph_offsets[[graphs.start, graphs.stop]])
                own = Labels(labels.texts, labels.positions[nodes])
                yield self._count(self._typed(batch[graphs], own, threads, backend))
                progress(graphs.stop)

        with Progress("DHCProfile", len(batch), "graph") as progress:
            return stacked(parts(progress), (len(batch), len(self.types)))

    def transform(
        self, batch: GraphBatch, n_threads: int | None = None, backend: str | None = None
    ) -> "csr_array":
        """Return a row for each graph."""
        return self.count(batch, n_threads, backend).to_scipy()

    def typed(self, batch: GraphBatch, n_threads: int | None, backend: str | None) -> TypedGraphs:
        """Give graphs their types, or refuse them if they do not suit this model."""
        return self._typed(batch, self._checked_labels(batch), n_threads, backend)

    def column_names(self) -> list[str]:
        return list(self._names)

    def column_of(self, column: int | str) -> int:
        """Return the position of a column that is given by name or by position."""
        width = len(self.types)
        if isinstance(column, str) and column in self._names:
            return self._names.index(column)
        if isinstance(column, int | np.integer) and -width <= column < width:
            return int(column) % width
        raise InputError(
            f"there is no column {column!r}; give a position below {width}, or a name from "
            "get_feature_names_out()"
        )

    def state(self) -> tuple[dict[str, Any], dict[str, Array]]:
        """Return the model as JSON values and as arrays."""
        types = self.types
        seeds = {str(key): text for key, text in types.seeds.items()}
        return (
            {"radius": self.radius, **self.vocabulary.state(), "seeds": seeds},
            {"keys": types.keys, "n_parts": types.n_parts, "parts": types.parts},
        )

    @staticmethod
    def from_state(state: dict[str, Any], arrays: dict[str, Array]) -> "ProfileModel":
        """Take back what `state` gave, in any format."""
        keys = arrays["keys"]
        if keys.dtype != np.int64 or not len(keys) or (np.diff(keys) <= 0).any():
            raise ValueError("its columns are out of order")
        if "radius" not in state:
            return _from_format_1(state, keys)
        seeds = {int(key): text for key, text in state["seeds"].items()}
        types = Types(keys, arrays["n_parts"], arrays["parts"], seeds)
        return ProfileModel(state["radius"], Vocabulary.from_state(state), types)

    @cached_property
    def _names(self) -> list[str]:
        return names.column_names(self.types, self.vocabulary.columns[0])

    def _checked_labels(self, batch: GraphBatch) -> Labels:
        require_plain(batch, "DHCProfile")
        labels = joint_labels(batch) if any(self.vocabulary.columns) else no_labels(batch)
        self.vocabulary.check(labels, batch)
        return labels

    def _typed(
        self, batch: GraphBatch, labels: Labels, n_threads: int | None, backend: str | None
    ) -> TypedGraphs:
        return TypedGraphs(
            batch,
            labels,
            self.vocabulary,
            labelled=any(self.vocabulary.columns),
            radius=self.radius,
            n_threads=n_threads,
            backend=backend,
        )

    def _count(self, graphs: TypedGraphs) -> Counts:
        return Counts(*graphs.count(self.types.keys), (len(graphs.batch), len(self.types)))


def _checked(radius: int, max_columns: int) -> tuple[int, int]:
    radius = require_integer("radius", radius, 0)
    max_columns = require_integer("max_columns", max_columns, 1)
    if radius > MAX_RADIUS:
        raise InputError(f"radius={radius} is past the limit of {MAX_RADIUS}; 2 to 4 are usual")
    return radius, min(max_columns, MAX_TYPES)


def _from_format_1(state: dict[str, Any], keys: Array) -> ProfileModel:
    """It has views alone, and only its columns tell whether it met nodes without labels."""
    labels = state["labels"][0] if state["labels"] else []
    met_unlabelled = "nodes: no known label" in (views.describe(k, labels) for k in keys.tolist())
    return ProfileModel(0, Vocabulary([labels], [not met_unlabelled]), Types.of_views(keys))
