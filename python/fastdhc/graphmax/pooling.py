"""P^T Z over each graph's own nodes, with no graph padded to the size of another."""

import numpy as np
from torch import Tensor

from fastdhc._util.arrays import offsets_of, ranges
from fastdhc.graphmax.rows import Rows
from fastdhc.graphmax.sparse import SparseMatrix
from fastdhc.graphs.csr import rows_of

_TILE_SHARE = 0.6  # of the mean graph: larger tiles hold more padding, and smaller ones are slower


class Tiles:
    """Cuts graphs into tiles of one size, which a batched product can multiply."""

    def __init__(self, of_assignment: Rows, n_clusters: int) -> None:
        self._members = offsets, nodes, counts = of_assignment.members
        lengths = np.diff(offsets)
        # A tile's product has a row for each cluster, so with many clusters most graphs stay whole.
        size = max(lengths.mean() * _TILE_SHARE, min(n_clusters, 2 * lengths.mean()))
        size = min(int(size) + 1, max(lengths.max(), 1))
        n_tiles = np.maximum(-(-lengths // size), 1)
        first_tiles = offsets_of(n_tiles)
        self._shape = int(first_tiles[-1]), int(size)
        is_filled = np.zeros(first_tiles[-1] * size, bool)
        is_filled[ranges(first_tiles[:-1] * size, lengths)] = True
        self._slots = offsets_of(is_filled)
        self._weighted = of_assignment.sum_of(self._slots, nodes, counts)
        self._plain: dict[Rows, SparseMatrix] = {}
        self._graph_sum = None
        self._owners = of_assignment.engine.index(rows_of(first_tiles))
        if n_tiles.max() > 1:
            tiles = np.arange(first_tiles[-1])
            self._graph_sum = SparseMatrix(of_assignment.engine, first_tiles, tiles, len(tiles))

    def transposed(self, p: Tensor) -> Tensor:
        """Return P^T in tiles. Each column is multiplied by the nodes that it stands for."""
        return self._weighted(p).view(*self._shape, p.shape[1]).mT

    def for_each_tile(self, of_graphs: Tensor) -> Tensor:
        return of_graphs.index_select(0, self._owners)

    def product(self, transposed: Tensor, rows: Rows, z: Tensor) -> Tensor:
        """Return P^T Z as (n_graphs, n_clusters, width), for a Z that has those rows."""
        if rows not in self._plain:
            self._plain[rows] = rows.sum_of(self._slots, self._members.nodes)
        products = transposed @ self._plain[rows](z).view(*self._shape, z.shape[1])
        if self._graph_sum is None:
            return products
        return self._graph_sum(products.flatten(1)).view(-1, *products.shape[1:])
