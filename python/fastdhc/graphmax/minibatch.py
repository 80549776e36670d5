"""Some graphs on a device, with the sparse products that the input level needs."""

from collections.abc import Callable, Hashable
from functools import cache, cached_property
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np
import torch
from torch import Tensor

from fastdhc._util.types import Array
from fastdhc.graphmax.aggregation import select_aggregation
from fastdhc.graphmax.colours import Partition, partitions
from fastdhc.graphmax.features import EncodedGraphs
from fastdhc.graphmax.rows import Layout, Members, Rows
from fastdhc.graphmax.sparse import Engine, NeighbourSum, RowMap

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
    neighbour_sum, graph_sum : callables
        From a row a node to the sum over each node's neighbours, and over each graph.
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
        self.engine = Engine(self.device, select_aggregation(aggregation))
        self._graphs, self._share_rows = graphs, share_rows
        self._kept: dict[Hashable, Any] = {}

    def __len__(self) -> int:
        return len(self.n_nodes)

    @cached_property
    def x(self) -> Tensor:
        return self.engine.tensor(self._graphs.matrix())

    @cached_property
    def neighbour_sum(self) -> NeighbourSum:
        return self._nodes.neighbour_sum(self._nodes)

    @property
    def graph_sum(self) -> RowMap:
        return self._nodes.graph_sum

    def graph_mean(self, rows: Tensor) -> Tensor:
        """Return the mean row of each graph, and zeros for a graph without nodes."""
        return self.graph_sum(rows) / self.engine.index(np.maximum(self.n_nodes, 1))[:, None]

    def sample_nodes(self, count: int, rng: np.random.Generator) -> Array:
        """Return a row of random nodes for each graph."""
        offsets = self.csr.graph_offsets[:, None]
        return rng.integers(offsets[:-1], offsets[1:], (len(self), count))

    def layout(self, depth: int) -> Layout:
        """Return the rows of a GIN with so many layers."""
        if self._share_rows:
            return self.keep(("layout", depth), lambda: self._shared_layout(depth))
        return Layout(self.x, [self._nodes] * depth, [self.neighbour_sum] * depth)

    def keep(self, key: Hashable, make: Callable[[], T]) -> T:
        """Make something once, however many epochs use this batch."""
        if key not in self._kept:
            self._kept[key] = make()
        kept: T = self._kept[key]
        return kept

    @cached_property
    def _nodes(self) -> Rows:
        single = Partition.of_single_nodes(int(self.n_nodes.sum()))
        return Rows(self.engine, self.csr, single, Members.of(single, self.csr))

    def _shared_layout(self, depth: int) -> Layout:
        found = partitions(self._graphs, depth)
        members = Members.of(found[-1], self.csr)
        finest = Rows(self.engine, self.csr, found[-1], members)
        rows = [
            finest if partition is found[-1] else Rows(self.engine, self.csr, partition, members)
            for partition in found
        ]
        neighbour_sum = cache(Rows.neighbour_sum)  # the last layers may have the same rows
        sums = [neighbour_sum(after, before) for before, after in pairwise(rows)]
        x = (
            self.x
            if rows[0].are_nodes
            else self.engine.tensor(self._graphs.matrix(rows[0].first_nodes))
        )
        return Layout(x, rows[1:], sums)
