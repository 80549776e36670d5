"""Some graphs on a device, with the sparse products that the input level needs."""

from collections.abc import Callable, Hashable
from functools import cache, cached_property
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np
import torch
from torch import Tensor

from fastdhc._util.types import Array
from fastdhc.graphmax.colours import Partition, partitions
from fastdhc.graphmax.engines import select_engine
from fastdhc.graphmax.engines.interface import SparseMatrix
from fastdhc.graphmax.engines.products import product
from fastdhc.graphmax.features import EncodedGraphs
from fastdhc.graphmax.rows import Layout, Members, Rows

T = TypeVar("T")


class MiniBatch:
    """What the modules take. Nodes lie graph after graph, and no graph is padded to another's size.

    Parameters
    ----------
    graphs
        From `NodeFeatures.encode`.
    device, aggregation
        As for `GraPHmax`.
    share_rows : bool
        Let the modules compute one row for all nodes that they cannot tell apart. That gives the
        same results faster. They then read the features of `graphs`, so `x` must not be changed.

    Attributes
    ----------
    x : Tensor of shape (n_nodes, n_features)
    """

    def __init__(
        self,
        graphs: EncodedGraphs,
        device: torch.device | str = "cpu",
        aggregation: str = "auto",
        *,
        share_rows: bool = False,
    ) -> None:
        self.csr, self.device = graphs.csr, torch.device(device)
        self.n_nodes = np.diff(self.csr.graph_offsets)
        self.engine = select_engine(aggregation, self.device, graphs.backend)
        self._graphs, self._share_rows = graphs, share_rows
        self._kept: dict[Hashable, Any] = {}

    def __len__(self) -> int:
        return len(self.n_nodes)

    @cached_property
    def x(self) -> Tensor:
        return self.engine.tensor(self._graphs.matrix())

    def neighbour_sum(self, rows: Tensor) -> Tensor:
        """Return the sum of the rows of each node's neighbours."""
        return product(self._adjacency, rows)

    def graph_sum(self, rows: Tensor) -> Tensor:
        """Return the sum of the rows of each graph's nodes."""
        return product(self._nodes.graph_sum, rows)

    def graph_mean(self, rows: Tensor) -> Tensor:
        """Return the mean row of each graph, and zeros for a graph without nodes."""
        return self.graph_sum(rows) / self.engine.index(np.maximum(self.n_nodes, 1))[:, None]

    def sample_nodes(self, count: int, rng: np.random.Generator) -> Array:
        """Return a row of random nodes for each graph."""
        return sample_nodes(self.csr.graph_offsets, count, rng)

    def layout(self, depth: int) -> Layout:
        """Return the rows of a GIN with so many layers."""
        if self._share_rows:
            return self.keep(("layout", depth), lambda: self._shared_layout(depth))
        return Layout(self.x, [self._nodes] * depth, [self._adjacency] * depth)

    def keep(self, key: Hashable, make: Callable[[], T]) -> T:
        """Make something once, however many epochs use this batch."""
        if key not in self._kept:
            self._kept[key] = make()
        kept: T = self._kept[key]
        return kept

    @cached_property
    def _nodes(self) -> Rows:
        single = Partition.of_single_nodes(self.csr)
        return Rows(self.engine, self.csr, single, Members.of(single, self.csr))

    @cached_property
    def _adjacency(self) -> SparseMatrix:
        return self._nodes.neighbour_sum(self._nodes)

    def _shared_layout(self, depth: int) -> Layout:
        found = partitions(self._graphs, depth)
        members = Members.of(found[-1], self.csr)
        finest = Rows(self.engine, self.csr, found[-1], members)
        rows = [
            finest if partition is found[-1] else Rows(self.engine, self.csr, partition, members)
            for partition in found
        ]
        neighbour_sum = cache(Rows.neighbour_sum)  # the last layers may have the same rows
        adjacencies = [neighbour_sum(before, after) for before, after in pairwise(rows)]
        if rows[0].are_nodes:
            return Layout(self.x, rows[1:], adjacencies)
        x = self.engine.tensor(self._graphs.matrix(found[0].first_nodes))
        return Layout(x, rows[1:], adjacencies)


def sample_nodes(graph_offsets: Array, count: int, rng: np.random.Generator) -> Array:
    starts, n_nodes = graph_offsets[:-1, None], np.diff(graph_offsets)[:, None]
    return starts + (rng.random((len(starts), count)) * n_nodes).astype(np.int64)
