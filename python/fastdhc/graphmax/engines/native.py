"""The C++ core's kernels, on tensors of the CPU. They follow torch's number of threads."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, cast

import numpy as np
import torch
from torch import Tensor, get_num_threads
from torch.autograd.function import once_differentiable

from fastdhc import _backends
from fastdhc._backends.interface.layers import LayerKernels, Normalized, SparseRows
from fastdhc._util.errors import InputError
from fastdhc._util.types import Array
from fastdhc.graphmax.engines.interface import Engine, Repeats, Segments, SparseMatrix


class NativeEngine(Engine):
    device = torch.device("cpu")

    def sparse(self, entries: SparseRows, *, symmetric: bool = False) -> SparseMatrix:
        return _Sparse(entries, symmetric)

    def repeats(self, counts: Array) -> Repeats:
        return _Repeats(counts, int(counts.sum()))

    def segments(self, offsets: Array, n_clusters: int) -> Segments:
        return _Segments(offsets)


@cache
def _kernels() -> LayerKernels:
    """No object holds these, so that a `MiniBatch` can be sent to another process."""
    return cast(LayerKernels, _backends.select("cpp"))


def _array(tensor: Tensor) -> Array:
    """View a tensor. Gradients must be off, as they are inside an autograd function."""
    if tensor.dtype not in (torch.float32, torch.float64):
        raise InputError(f'the C++ kernels take no {tensor.dtype}; pass aggregation="fused"')
    return tensor.contiguous().numpy()


@dataclass
class _Sparse:
    entries: SparseRows
    symmetric: bool

    def times(self, x: Tensor, epsilon: Tensor | None = None) -> Tensor:
        factor, out = _array(x), x.new_empty(len(self.entries.offsets) - 1, x.shape[1])
        entries = self._entries_for(factor, epsilon)
        _kernels().multiply(entries, factor, out.numpy(), get_num_threads())
        return out

    def transposed_times(
        self, x: Tensor, epsilon: Tensor | None = None, *, onto: Tensor | None = None
    ) -> Tensor:
        if onto is None:
            if self.symmetric:
                return self.times(x, epsilon)  # gathering is faster than scattering
            onto = x.new_zeros(self.entries.n_columns, x.shape[1])
        factor = _array(x)
        entries = self._entries_for(factor, epsilon)
        _kernels().add_transposed_product(entries, factor, onto.numpy(), get_num_threads())
        return onto

    def own_product(self, a: Tensor, b: Tensor) -> Tensor:
        assert self.entries.own is not None
        own = SparseRows(np.arange(a.shape[0] + 1), self.entries.own, self.entries.n_columns)
        return _Sparse(own, False).sample(a, b).sum()

    def sample(self, a: Tensor, b: Tensor) -> Tensor:
        pattern, out = SparseRows(*self.entries[:3]), a.new_empty(len(self.entries.columns))
        column = out.numpy()[:, None]
        _kernels().sample_products(pattern, _array(a), _array(b), column, get_num_threads())
        return out

    def weighted(self, weights: Tensor) -> SparseMatrix:
        return replace(self, entries=self.entries._replace(weights=_array(weights)))

    def _entries_for(self, factor: Array, epsilon: Tensor | None) -> SparseRows:
        offsets, columns, n_columns, weights, own, _ = self.entries
        if weights is not None:
            weights = weights.astype(factor.dtype, copy=False)
        if epsilon is None:
            return SparseRows(offsets, columns, n_columns, weights)
        return SparseRows(offsets, columns, n_columns, weights, own, 1 + epsilon.item())


@dataclass
class _Repeats:
    counts: Array
    total: int

    def activate(
        self, rows: Tensor, weight: Tensor, bias: Tensor, epsilon: float
    ) -> tuple[Tensor, Tensor]:
        apply: Callable[..., tuple[Tensor, Tensor]] = _Activate.apply
        return apply(rows, weight, bias, epsilon, self)


class _Activate(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any, rows: Tensor, weight: Tensor, bias: Tensor, epsilon: float, repeats: _Repeats
    ) -> tuple[Tensor, Tensor]:
        values = _array(rows)
        shares = np.divide(repeats.counts, repeats.total, dtype=values.dtype)
        given = Normalized(values, shares, _array(weight), _array(bias), epsilon)
        output, moments = rows.new_empty(values.shape), rows.new_empty(2, values.shape[-1])
        _kernels().activate(given, moments.numpy(), output.numpy(), get_num_threads())
        ctx.shares, ctx.epsilon = shares, epsilon
        ctx.save_for_backward(rows, weight, bias, moments)
        ctx.mark_non_differentiable(moments)
        return output, moments

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, gradient: Tensor, _: Tensor) -> tuple[Tensor | None, ...]:
        rows, weight, bias, moments = map(_array, ctx.saved_tensors)
        of_rows, of_parameters = gradient.new_empty(rows.shape), gradient.new_empty(moments.shape)
        _kernels().activation_gradients(
            Normalized(rows, ctx.shares, weight, bias, ctx.epsilon),
            moments,
            _array(gradient),
            of_rows.numpy(),
            of_parameters.numpy(),
            get_num_threads(),
        )
        return of_rows, *of_parameters.unbind(), None, None


@dataclass
class _Segments:
    offsets: Array

    def outer_sums(self, left: Tensor, right: Tensor) -> Tensor:
        apply: Callable[..., Tensor] = _OuterSums.apply
        return apply(left, right, self)

    def times(self, rows: Tensor, stack: Tensor) -> Tensor:
        apply: Callable[..., Tensor] = _SegmentProducts.apply
        return apply(rows, stack, self)

    def stack_of(self, left: Tensor, right: Tensor) -> Tensor:
        out = left.new_empty(len(self.offsets) - 1, left.shape[1], right.shape[1])
        _kernels().outer_sums(
            self.offsets, _array(left), _array(right), out.numpy(), get_num_threads()
        )
        return out

    def rows_of(self, rows: Tensor, stack: Tensor, *, transposed: bool = False) -> Tensor:
        out = rows.new_empty(rows.shape[0], stack.shape[1 if transposed else 2])
        _kernels().segment_products(
            self.offsets, _array(rows), _array(stack), transposed, out.numpy(), get_num_threads()
        )
        return out


class _OuterSums(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, left: Tensor, right: Tensor, segments: _Segments) -> Tensor:
        ctx.save_for_backward(left, right)
        ctx.segments = segments
        return segments.stack_of(left, right)

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        (left, right), segments = ctx.saved_tensors, ctx.segments
        of_left = segments.rows_of(right, gradient, transposed=True)
        return of_left, segments.rows_of(left, gradient), None


class _SegmentProducts(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, rows: Tensor, stack: Tensor, segments: _Segments) -> Tensor:
        ctx.save_for_backward(rows, stack)
        ctx.segments = segments
        return segments.rows_of(rows, stack)

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        (rows, stack), segments = ctx.saved_tensors, ctx.segments
        of_rows = segments.rows_of(gradient, stack, transposed=True)
        return of_rows, segments.stack_of(rows, gradient), None
