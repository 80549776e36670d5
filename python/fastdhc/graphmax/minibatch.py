"""Some graphs on a device, with the sparse products that the input level needs."""

from functools import cached_property

import numpy as np
import torch
from torch import Tensor

from fastdhc._util.arrays import offsets_of, ranges
from fastdhc._util.types import Array
from fastdhc.graphmax.aggregation import select_aggregation
from fastdhc.graphmax.features import EncodedGraphs


class MiniBatch:
    """What the modules take. Nodes lie graph after graph, and no graph is padded to another's size.

    Attributes
    ----------
    x : Tensor of shape (n_nodes, n_features)
    neighbour_sum, graph_sum : callables
        From a row a node to the sum over each node's neighbours, and over each graph.
    """

    def __init__(
        self, graphs: EncodedGraphs, device: torch.device | str = "cpu", aggregation: str = "auto"
    ) -> None:
        self.csr, self.device = graphs.csr, torch.device(device)
        self.n_nodes = np.diff(self.csr.graph_offsets)
        self.x = torch.from_numpy(graphs.matrix()).to(device)
        self._sums = select_aggregation(aggregation)
        indptr, indices, graph_offsets = map(self.index, self.csr)
        self.neighbour_sum = self._sums.neighbour_sum(indptr, indices)
        self.graph_sum = self._sums.segment_sum(graph_offsets)

    def __len__(self) -> int:
        return len(self.n_nodes)

    def index(self, array: Array) -> Tensor:
        """Return integers as a tensor on the batch's device."""
        return torch.from_numpy(array.astype(np.int64)).to(self.device)

    def sample_nodes(self, count: int, rng: np.random.Generator) -> Tensor:
        """Return a row of random nodes for each graph."""
        offsets = self.csr.graph_offsets[:, None]
        return self.index(rng.integers(offsets[:-1], offsets[1:], (len(self), count)))

    def graph_mean(self, rows: Tensor) -> Tensor:
        """Return the mean row of each graph, and zeros for a graph without nodes."""
        return self.graph_sum(rows) / self.index(np.maximum(self.n_nodes, 1))[:, None]

    def graph_products(self, left: Tensor, *rights: Tensor) -> list[Tensor]:
        """Return left^T right over each graph's own nodes, as an (n_graphs, ., .) array each.

        Graphs are cut into tiles of equal size, which one batched product can multiply.
        """
        nodes, is_real, first_tiles = self._tiles
        sum_tiles = self._sums.segment_sum(first_tiles)

        def tiled(rows: Tensor) -> Tensor:
            return rows.index_select(0, nodes.flatten()).view(*nodes.shape, rows.shape[1])

        left = (tiled(left) * is_real).mT
        products = (left @ tiled(right) for right in rights)
        return [sum_tiles(p.flatten(1)).view(len(self), *p.shape[1:]) for p in products]

    @cached_property
    def _tiles(self) -> tuple[Tensor, Tensor, Tensor]:
        """The node in each slot of each tile, whether it belongs there, and each graph's tiles."""
        offsets = self.csr.graph_offsets
        size = int(self.n_nodes.mean() * 0.6) + 1
        n_tiles = -(-self.n_nodes // size)
        slots = ranges(offsets[:-1], n_tiles * size).reshape(-1, size)
        last = np.repeat(offsets[1:] - 1, n_tiles)[:, None]
        is_real = torch.from_numpy(slots <= last).to(self.device)[:, :, None]
        return self.index(np.minimum(slots, last)), is_real, self.index(offsets_of(n_tiles))
