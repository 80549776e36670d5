"""The rows that each layer of the input level computes, and the sums that connect them."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from torch import Tensor

from fastdhc._backends import Csr
from fastdhc._util.arrays import offsets_of, ranges
from fastdhc._util.types import Array
from fastdhc.graphmax.colours import Partition
from fastdhc.graphmax.normalization import Repeats
from fastdhc.graphmax.sparse import (
    Engine,
    NeighbourSum,
    RowMap,
    SparseMatrix,
    marked_sum,
    symmetric_sum,
)


class Members(NamedTuple):
    """Nodes that stand for all of their graph, graph after graph, and for how many each stands."""

    offsets: Array
    nodes: Array
    counts: Array

    @staticmethod
    def of(finest: Partition, csr: Csr) -> "Members":
        offsets = np.searchsorted(finest.first_nodes, csr.graph_offsets)
        return Members(offsets, finest.first_nodes, np.bincount(finest.class_of))


class Rows:
    """A row for each class of a partition."""

    def __init__(self, engine: Engine, csr: Csr, partition: Partition, members: Members) -> None:
        self.engine, self.csr, self.members = engine, csr, members
        self.first_nodes, self.row_of = partition
        self.are_nodes = len(self.first_nodes) == len(self.row_of)

    def __len__(self) -> int:
        return len(self.first_nodes)

    @cached_property
    def repeats(self) -> Repeats | None:
        if self.are_nodes:
            return None
        return Repeats(self.engine.tensor(np.bincount(self.row_of)), len(self.row_of))

    @cached_property
    def graph_sum(self) -> RowMap:
        return self.sum_of(*self.members)

    def select(self, nodes: Array) -> RowMap:
        """Return the map from these rows to a row for each of some nodes."""
        return self.sum_of(np.arange(len(nodes) + 1), nodes)

    def sum_of(self, offsets: Array, nodes: Array, weights: Array | None = None) -> SparseMatrix:
        """Return the map from these rows to sums over lists of nodes."""
        return SparseMatrix(self.engine, offsets, self.row_of.take(nodes), len(self), weights)

    def neighbour_sum(self, before: "Rows") -> NeighbourSum:
        """Return the map from the rows of the layer before to these."""
        indptr, indices, _ = self.csr
        if self.are_nodes and before.are_nodes:
            return symmetric_sum(SparseMatrix(self.engine, indptr, indices, len(self)))
        starts = indptr.take(self.first_nodes)
        lengths = indptr.take(self.first_nodes + 1) - starts + 1
        offsets = offsets_of(lengths)
        # Each list takes one entry too many, whose place then goes to the node itself.
        nodes = np.append(indices, indices.dtype.type(0)).take(ranges(starts, lengths))
        own_places = offsets[1:] - 1
        nodes[own_places] = self.first_nodes
        is_own = np.zeros(len(nodes), bool)
        is_own[own_places] = True
        own_rows = self.engine.index(before.row_of.take(self.first_nodes))
        return marked_sum(before.sum_of(offsets, nodes, is_own), own_rows)


class Layout(NamedTuple):
    """The input, and for each layer its rows and the sum that leads to them."""

    x: Tensor
    rows: list[Rows]
    neighbour_sums: list[NeighbourSum]
