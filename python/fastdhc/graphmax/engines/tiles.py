"""Products over each graph's own rows in torch, with no graph padded to the size of another."""

import numpy as np
from torch import Tensor

from fastdhc._backends.interface.layers import SparseRows
from fastdhc._util.arrays import offsets_of, ranges
from fastdhc._util.types import Array
from fastdhc.graphmax.engines.interface import Engine
from fastdhc.graphmax.engines.products import product
from fastdhc.graphs.csr import rows_of

_TILE_SHARE = 0.6  # of the mean graph: larger tiles hold more padding, and smaller ones are slower


class Tiles:
    """Cuts graphs into tiles of one size, which a batched product can multiply."""

    def __init__(self, engine: Engine, offsets: Array, n_clusters: int) -> None:
        lengths, n_rows = np.diff(offsets), int(offsets[-1])
        # A tile's product has a row for each cluster, so with many clusters most graphs stay whole.
        size = max(lengths.mean() * _TILE_SHARE, min(n_clusters, 2 * lengths.mean()))
        size = int(min(int(size) + 1, max(lengths.max(), 1)))
        first_tiles = offsets_of(np.maximum(-(-lengths // size), 1))
        n_tiles = int(first_tiles[-1])
        slots = ranges(first_tiles[:-1] * size, lengths)
        is_filled = np.zeros(n_tiles * size, bool)
        is_filled[slots] = True
        self._shape, self._slots = (n_tiles, size), engine.index(slots)
        self._padding = engine.sparse(SparseRows(offsets_of(is_filled), np.arange(n_rows), n_rows))
        self._owners = engine.index(rows_of(first_tiles))
        self._graph_sum = None
        if n_tiles > len(lengths):
            self._graph_sum = engine.sparse(SparseRows(first_tiles, np.arange(n_tiles), n_tiles))

    def outer_sums(self, left: Tensor, right: Tensor) -> Tensor:
        of_tiles = self._tiled(left).mT @ self._tiled(right)
        if self._graph_sum is None:
            return of_tiles
        return product(self._graph_sum, of_tiles.flatten(1)).view(-1, *of_tiles.shape[1:])

    def times(self, rows: Tensor, stack: Tensor) -> Tensor:
        padded = self._tiled(rows) @ stack.index_select(0, self._owners)
        return padded.flatten(0, 1).index_select(0, self._slots)

    def _tiled(self, rows: Tensor) -> Tensor:
        return product(self._padding, rows).view(*self._shape, rows.shape[1])
