"""Twins of the C++ kernels in torch's own operations, which run on any device.

A product with a transpose builds that transpose, so that it gathers rows and does not scatter.
"""

import copy
import warnings
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch
from torch import Tensor

from fastdhc._backends.interface.layers import SparseRows
from fastdhc._util.arrays import offsets_of, pack, unpack
from fastdhc._util.types import Array
from fastdhc.graphmax.engines.aggregation import Aggregation, Bags
from fastdhc.graphmax.engines.interface import Engine, Repeats, Segments, SparseMatrix
from fastdhc.graphmax.engines.tiles import Tiles
from fastdhc.graphs.csr import rows_of


class TorchEngine(Engine):
    def __init__(self, device: torch.device, aggregate: Aggregation) -> None:
        self.device, self.aggregate = device, aggregate

    def sparse(self, entries: SparseRows, *, symmetric: bool = False) -> SparseMatrix:
        return _Sparse(self, entries, symmetric)

    def repeats(self, counts: Array) -> Repeats | None:
        total = int(counts.sum())
        return None if total == len(counts) else _Repeats(self.tensor(counts), total)

    def segments(self, offsets: Array, n_clusters: int) -> Segments:
        return Tiles(self, offsets, n_clusters)


class _Sparse:
    def __init__(self, engine: TorchEngine, entries: SparseRows, symmetric: bool) -> None:
        self._engine, self._entries, self._symmetric = engine, entries, symmetric
        weights = None if entries.weights is None else engine.tensor(entries.weights)
        self._bags = Bags(engine.index(entries.offsets), engine.index(entries.columns), weights)

    def times(self, x: Tensor, epsilon: Tensor | None = None) -> Tensor:
        total = self._engine.aggregate(self._bags, x)
        return total if epsilon is None else total.addcmul_(self._own_rows(x), 1 + epsilon)

    def transposed_times(
        self, x: Tensor, epsilon: Tensor | None = None, *, onto: Tensor | None = None
    ) -> Tensor:
        if self._symmetric:
            total = self.times(x, epsilon)
        else:
            (offsets, rows, order), weights = self._by_column, self._bags.weights
            bags = Bags(offsets, rows, None if weights is None else weights.index_select(0, order))
            total = self._engine.aggregate(bags, x)
            if epsilon is not None:
                total.index_add_(0, self._own, x * (1 + epsilon))
        return total if onto is None else onto.add_(total)

    def own_product(self, a: Tensor, b: Tensor) -> Tensor:
        return a.flatten() @ self._own_rows(b).flatten()

    def sample(self, a: Tensor, b: Tensor) -> Tensor:
        offsets, columns, _ = self._bags
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sparse ")  # torch calls its CSR tensors a beta
            pattern = torch.sparse_csr_tensor(
                offsets, columns, a.new_zeros(len(columns)), (len(a), len(b))
            )
        products: Tensor = torch.sparse.sampled_addmm(pattern, a, b.T).values()
        return products

    def weighted(self, weights: Tensor) -> SparseMatrix:
        other = copy.copy(self)
        other._bags = self._bags._replace(weights=weights.contiguous())
        other._by_column = self._by_column  # so that it is found once, and kept here
        return other

    def _own_rows(self, x: Tensor) -> Tensor:
        return x if self._symmetric else x.index_select(0, self._own)

    @cached_property
    def _own(self) -> Tensor:
        assert self._entries.own is not None
        return self._engine.index(self._entries.own)

    @cached_property
    def _by_column(self) -> list[Tensor]:
        """The offsets and the columns of the transpose, and where each of its entries was."""
        offsets, columns, n_columns, *_ = self._entries
        # A plain sort of packed keys is several times faster than a stable argsort.
        order = unpack(np.sort(pack(columns, np.arange(len(columns)))))[1]
        starts = offsets_of(np.bincount(columns, minlength=n_columns))
        return [self._engine.index(a) for a in (starts, rows_of(offsets).take(order), order)]


@dataclass
class _Repeats:
    counts: Tensor
    total: int

    def activate(
        self, rows: Tensor, weight: Tensor, bias: Tensor, epsilon: float
    ) -> tuple[Tensor, Tensor]:
        shares = self.counts.to(rows.dtype) / self.total
        mean = shares @ rows
        centred = rows - mean
        variance = shares @ (centred * centred)
        output = torch.addcmul(bias, centred, weight * (variance + epsilon).rsqrt())
        return output.relu_(), torch.stack([mean, variance]).detach()
