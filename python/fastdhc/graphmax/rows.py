"""The rows that each layer of the input level computes, and the sums that connect them."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from torch import Tensor

from fastdhc._backends import Csr
from fastdhc._backends.interface.layers import SparseRows
from fastdhc._util.types import Array
from fastdhc.graphmax.colours import Partition
from fastdhc.graphmax.engines.interface import Engine, Repeats, SparseMatrix


class Members(NamedTuple):
    """Nodes that stand for all of their graph, graph after graph, and for how many each stands."""

    offsets: Array
    nodes: Array
    counts: Array

    @staticmethod
    def of(finest: Partition, csr: Csr) -> "Members":
        offsets = np.searchsorted(finest.first_nodes, csr.graph_offsets)
        return Members(offsets, finest.first_nodes, finest.sizes.astype(np.float32))


class Rows:
    """A row for each class of a partition. Each matrix here maps these rows to others."""

    def __init__(self, engine: Engine, csr: Csr, partition: Partition, members: Members) -> None:
        self.engine, self.csr, self.partition, self.members = engine, csr, partition, members
        self.row_of = partition.class_of
        self.are_nodes = len(self) == len(self.row_of)

    def __len__(self) -> int:
        return self.partition.n_classes

    @cached_property
    def repeats(self) -> Repeats | None:
        return self.engine.repeats(self.partition.sizes)

    @cached_property
    def graph_sum(self) -> SparseMatrix:
        return self._sum_of(*self.members)

    @cached_property
    def to_members(self) -> SparseMatrix:
        return self._sum_of(np.arange(len(self.members.nodes) + 1), self.members.nodes)

    @cached_property
    def to_sums_of_members(self) -> SparseMatrix:
        """Gives each member's row, times the nodes that it stands for."""
        _, nodes, counts = self.members
        return self._sum_of(np.arange(len(nodes) + 1), nodes, counts)

    def graph_sum_and(self, nodes: Array | None) -> SparseMatrix:
        """Gives the sum over each graph, and below those a row for each of some nodes."""
        if nodes is None:
            return self.graph_sum
        offsets, members, counts = self.members
        return self._sum_of(
            np.concatenate([offsets, np.arange(len(members), len(members) + nodes.size) + 1]),
            np.concatenate([members, nodes.ravel()]),
            np.concatenate([counts, np.ones(nodes.size, counts.dtype)]),
        )

    def neighbour_sum(self, after: "Rows") -> SparseMatrix:
        """Return the adjacency that leads to the rows of a later layer."""
        _, first_nodes, _, offsets, neighbours = after.partition
        if not self.are_nodes:
            first_nodes, neighbours = self.row_of.take(first_nodes), self.row_of.take(neighbours)
        entries = SparseRows(offsets, neighbours, len(self), own=first_nodes)
        return self.engine.sparse(entries, symmetric=self.are_nodes and after.are_nodes)

    def _sum_of(self, offsets: Array, nodes: Array, weights: Array | None = None) -> SparseMatrix:
        return self.engine.sparse(SparseRows(offsets, self.row_of.take(nodes), len(self), weights))


class Layout(NamedTuple):
    """The input, and for each layer its rows and the adjacency that leads to them."""

    x: Tensor
    rows: list[Rows]
    adjacencies: list[SparseMatrix]
