"""Constant sparse matrices that multiply rows, with gradients.

Each backward pass is a product with the transpose, so that it gathers rows and never scatters.
"""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol, TypeAlias

import numpy as np
import torch
from torch import Tensor

from fastdhc._util.arrays import offsets_of, pack, unpack
from fastdhc._util.types import Array
from fastdhc.graphmax.aggregation import Aggregation, Bags
from fastdhc.graphs.csr import rows_of

RowMap: TypeAlias = Callable[[Tensor], Tensor]


class NeighbourSum(Protocol):
    def __call__(self, x: Tensor, own_weight: Tensor | None = None, /) -> Tensor:
        """Return A x, plus `own_weight` times x."""


@dataclass(frozen=True)
class Engine:
    """Where the sums run, and what computes them."""

    device: torch.device
    aggregate: Aggregation

    def tensor(self, array: Array) -> Tensor:
        return torch.from_numpy(array).to(self.device)

    def index(self, array: Array) -> Tensor:
        return self.tensor(np.require(array, np.int64, "W"))


class SparseMatrix:
    """Takes CSR arrays, whose rows may repeat a column. Calling it on x gives the product."""

    def __init__(
        self,
        engine: Engine,
        offsets: Array,
        columns: Array,
        n_columns: int,
        weights: Array | None = None,
    ) -> None:
        self.engine, self.n_columns = engine, n_columns
        self._offsets, self._columns, self._weights = offsets, columns, weights
        self.bags = self._bags(offsets, columns, weights)

    def __call__(self, x: Tensor) -> Tensor:
        apply: Callable[..., Tensor] = _Product.apply
        return apply(x, self)

    @cached_property
    def transposed(self) -> Bags:
        order = self.order_by_column
        return self._bags(
            offsets_of(np.bincount(self._columns, minlength=self.n_columns)),
            rows_of(self._offsets).take(order),
            None if self._weights is None else self._weights.take(order),
        )

    @cached_property
    def order_by_column(self) -> Array:
        # A plain sort of packed keys is several times faster than a stable argsort.
        keys = pack(self._columns, np.arange(len(self._columns)))
        keys.sort()
        return unpack(keys)[1]

    def _bags(self, offsets: Array, members: Array, weights: Array | None) -> Bags:
        return Bags(
            self.engine.index(offsets),
            self.engine.index(members),
            None if weights is None else self.engine.tensor(weights.astype(np.float32)),
        )


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, matrix: SparseMatrix) -> Tensor:
        ctx.matrix = matrix
        return matrix.engine.aggregate(matrix.bags, x)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        return ctx.matrix.engine.aggregate(ctx.matrix.transposed, gradient), None


def symmetric_sum(adjacency: SparseMatrix) -> NeighbourSum:
    """Return the sum over neighbours, where input and output have a row for each node."""
    apply: Callable[..., Tensor] = _SymmetricSum.apply
    return lambda x, own_weight=None: apply(x, own_weight, adjacency)


class _SymmetricSum(torch.autograd.Function):
    """A + weight I is symmetric, so the backward pass is the same product."""

    @staticmethod
    def forward(ctx: Any, x: Tensor, weight: Tensor | None, matrix: SparseMatrix) -> Tensor:
        ctx.save_for_backward(x, weight)
        ctx.matrix = matrix
        return _SymmetricSum.product(x, weight, matrix)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        x, weight = ctx.saved_tensors
        of_x = of_weight = None
        if ctx.needs_input_grad[0]:
            of_x = _SymmetricSum.product(gradient, weight, ctx.matrix)
        if weight is not None:
            of_weight = gradient.flatten() @ x.flatten()
        return of_x, of_weight, None

    @staticmethod
    def product(x: Tensor, weight: Tensor | None, matrix: SparseMatrix) -> Tensor:
        total = matrix.engine.aggregate(matrix.bags, x)
        return total if weight is None else total.addcmul_(x, weight)


def marked_sum(matrix: SparseMatrix, own_rows: Tensor) -> NeighbourSum:
    """Return the sum over neighbours, where input and output have other rows.

    Each row of the matrix has one entry of weight 1, which marks the node's own row of the input,
    and an entry of weight 0 for each neighbour.
    """
    apply: Callable[..., Tensor] = _MarkedSum.apply
    return lambda x, own_weight=None: apply(x, own_weight, matrix, own_rows)


class _MarkedSum(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any, x: Tensor, weight: Tensor | None, matrix: SparseMatrix, own_rows: Tensor
    ) -> Tensor:
        ctx.save_for_backward(x, weight, own_rows)
        ctx.matrix = matrix
        return matrix.engine.aggregate(_MarkedSum.weighted(matrix.bags, weight), x)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        x, weight, own_rows = ctx.saved_tensors
        of_x = of_weight = None
        if ctx.needs_input_grad[0]:
            bags = _MarkedSum.weighted(ctx.matrix.transposed, weight)
            of_x = ctx.matrix.engine.aggregate(bags, gradient)
        if weight is not None:
            of_weight = gradient.flatten() @ x.index_select(0, own_rows).flatten()
        return of_x, of_weight, None, None

    @staticmethod
    def weighted(bags: Bags, own_weight: Tensor | None) -> Bags:
        assert bags.weights is not None
        weights = 1 - bags.weights
        if own_weight is not None:
            weights = weights.to(own_weight.dtype).addcmul_(bags.weights, own_weight)
        return Bags(bags.offsets, bags.members, weights)


def row_products(h: Tensor, pairs: SparseMatrix) -> Tensor:
    """Return the entries of h h^T that a matrix has, whose rows must be sorted and distinct."""
    apply: Callable[..., Tensor] = _RowProducts.apply
    return apply(h, pairs)


class _RowProducts(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, h: Tensor, pairs: SparseMatrix) -> Tensor:
        ctx.save_for_backward(h)
        ctx.pairs = pairs
        offsets, members, _ = pairs.bags
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sparse ")  # torch calls its CSR tensors a beta
            pattern = torch.sparse_csr_tensor(
                offsets, members, h.new_zeros(len(members)), (len(h), len(h))
            )
        products: Tensor = torch.sparse.sampled_addmm(pattern, h, h.T).values()
        return products

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        (h,), pairs = ctx.saved_tensors, ctx.pairs
        by_column = gradient.index_select(0, pairs.engine.index(pairs.order_by_column))
        of_h = pairs.engine.aggregate(pairs.bags._replace(weights=gradient.contiguous()), h)
        of_h += pairs.engine.aggregate(pairs.transposed._replace(weights=by_column), h)
        return of_h, None
