"""A batch, with all that the kernels need to tell the types of its nodes and edges."""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from fastdhc import _backends
from fastdhc._backends.interface.features import Typing
from fastdhc._util.progress import Progress
from fastdhc._util.types import Array
from fastdhc.dhc.functions import rounds
from fastdhc.graphs.batch import GraphBatch
from fastdhc.graphs.labels import UNKNOWN, Labels, Vocabulary
from fastdhc.profile import neighbourhoods, views
from fastdhc.profile.bins import binned

_Result = TypeVar("_Result")


class TypedGraphs:
    """Without `labelled`, the views that have the label are left out."""

    def __init__(
        self,
        batch: GraphBatch,
        labels: Labels,
        vocabulary: Vocabulary,
        *,
        labelled: bool,
        radius: int,
        n_threads: int | None,
        backend: str | None,
    ) -> None:
        self.batch, self._labels = batch, labels
        self._kernels, self._threads = _backends.select(backend), _backends.thread_count(n_threads)
        values = binned(rounds(batch, views.ORDERS, n_threads, backend))
        colours = np.empty((0, len(labels.positions)), np.uint64)
        if radius:
            self._ring_degrees = binned(self._run("rings", self._kernels.ring_degrees))
            seeds = neighbourhoods.seeds(labels, values[views.DEGREE], self._ring_degrees)
            colours = self._run("neighbourhoods", self._kernels.refine, seeds, radius)
            colours = colours.reshape((radius + 1) * len(seeds), len(labels.positions))
        codes = (vocabulary.codes_of(labels.texts) - UNKNOWN).take(labels.positions)
        self.typing = Typing(
            codes,
            values,
            *views.node_and_edge_views(labelled),
            colours,
            neighbourhoods.prefixes(len(colours)),
        )

    def census(self, min_graphs: int) -> tuple[Array, Array, Array]:
        """Return the keys of the types, their numbers of graphs, and a node of each colour."""
        return self._run("types", self._kernels.census, self.typing, min_graphs)

    def count(self, keys: Array) -> tuple[Array, Array, Array]:
        """Return the data, indices and indptr of a matrix of graphs by types."""
        return self._run("counts", self._kernels.count_types, self.typing, keys)

    def describe_seed(self, family: int, node: int) -> str:
        """Say what a family of colours knows of a node before any round."""
        return neighbourhoods.describe_seed(
            family,
            self._labels.texts[self._labels.positions[node]],
            self.typing.values[views.DEGREE, node],
            self._ring_degrees[node],
        )

    def _run(self, description: str, kernel: Callable[..., _Result], *arguments: Any) -> _Result:
        with Progress(description, len(self.batch), "graph") as progress:
            return kernel(self.batch.csr, *arguments, self._threads, progress.of_kernel)
