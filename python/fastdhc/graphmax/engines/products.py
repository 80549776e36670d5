"""Products with constant sparse matrices, and their gradients, for any engine."""

from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor
from torch.autograd.function import once_differentiable

from fastdhc.graphmax.engines.interface import SparseMatrix


def product(matrix: SparseMatrix, x: Tensor, epsilon: Tensor | None = None) -> Tensor:
    """Return the matrix times x. With `epsilon`, add 1 + epsilon times each node's own row."""
    apply: Callable[..., Tensor] = _Product.apply
    return apply(x, epsilon, matrix)


def tap(x: Tensor, matrices: Sequence[SparseMatrix]) -> tuple[Tensor, ...]:
    """Return x itself, and then each matrix times x.

    The products add their gradients in place to that of the returned x, which spares an array each.
    So it may only go into operations that make a new array for its gradient, as any product does.
    """
    apply: Callable[..., tuple[Tensor, ...]] = _Tap.apply
    return apply(x, matrices)


def row_products(pairs: SparseMatrix, h: Tensor) -> Tensor:
    """Return the entries of h h^T that a matrix has, whose rows must be sorted and distinct."""
    apply: Callable[..., Tensor] = _RowProducts.apply
    return apply(h, pairs)


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, epsilon: Tensor | None, matrix: SparseMatrix) -> Tensor:
        ctx.save_for_backward(None if epsilon is None else x, epsilon)
        ctx.matrix = matrix
        return matrix.times(x, epsilon)

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        x, epsilon = ctx.saved_tensors
        of_x = of_epsilon = None
        if ctx.needs_input_grad[0]:
            of_x = ctx.matrix.transposed_times(gradient, epsilon)
        if ctx.needs_input_grad[1]:
            of_epsilon = ctx.matrix.own_product(gradient, x)
        return of_x, of_epsilon, None


class _Tap(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, matrices: Sequence[SparseMatrix]) -> tuple[Tensor, ...]:
        ctx.matrices = matrices
        return x, *(matrix.times(x) for matrix in matrices)

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, of_x: Tensor, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        for matrix, gradient in zip(ctx.matrices, gradients, strict=True):
            of_x = matrix.transposed_times(gradient, onto=of_x.contiguous())
        return of_x, None


class _RowProducts(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, h: Tensor, pairs: SparseMatrix) -> Tensor:
        ctx.save_for_backward(h)
        ctx.pairs = pairs
        return pairs.sample(h, h)

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        (h,), matrix = ctx.saved_tensors, ctx.pairs.weighted(gradient)
        return matrix.transposed_times(h, onto=matrix.times(h)), None
