"""The two sparse sums of a GIN, through torch-scatter or through torch alone."""

from collections.abc import Callable
from functools import partial
from typing import Any, Protocol, TypeAlias

import torch
from torch import Tensor
from torch.nn.functional import embedding_bag

from fastdhc._util.errors import InputError

RowMap: TypeAlias = Callable[[Tensor], Tensor]


class NeighbourSum(Protocol):
    def __call__(self, x: Tensor, own_weight: Tensor | None = None, /) -> Tensor:
        """Return A x, plus `own_weight` times x."""


class Aggregation(Protocol):
    """Sums of rows, with gradients."""

    def neighbour_sum(self, indptr: Tensor, indices: Tensor) -> NeighbourSum:
        """Return the sum for the symmetric 0/1 matrix A of these CSR arrays."""

    def segment_sum(self, offsets: Tensor) -> RowMap:
        """Return the function that adds up the rows between successive offsets."""


def select_aggregation(name: str) -> Aggregation:
    if name == "torch_scatter":
        return Scatter()
    if name not in ("auto", "fused"):
        raise InputError(
            f'aggregation={name!r} is not usable: give "auto", "fused" or "torch_scatter"'
        )
    return Fused()


def with_own_rows(times_a: RowMap) -> NeighbourSum:
    """Complete x -> A x, which must return a new tensor, to a NeighbourSum."""
    return lambda x, weight=None: times_a(x) if weight is None else times_a(x).addcmul_(x, weight)


class Scatter:
    """Gathers a row for each edge, and has torch-scatter add them up."""

    def __init__(self) -> None:
        try:
            from torch_scatter import scatter_sum
        except (ImportError, OSError) as error:
            raise ImportError(
                f"torch-scatter did not import ({error}); build it against your torch with "
                '`pip install --no-build-isolation torch-scatter`, or pass aggregation="fused"'
            ) from error
        self._scatter_sum: Callable[..., Tensor] = scatter_sum

    def neighbour_sum(self, indptr: Tensor, indices: Tensor) -> NeighbourSum:
        sum_by_node = self.segment_sum(indptr)
        return with_own_rows(lambda x: sum_by_node(x.index_select(0, indices)))

    def segment_sum(self, offsets: Tensor) -> RowMap:
        owners = torch.repeat_interleave(offsets.diff())
        return lambda x: self._scatter_sum(x, owners, dim=0, dim_size=len(offsets) - 1)


class Fused:
    """Gathers and adds in one kernel, so that no edges x features array exists."""

    def neighbour_sum(self, indptr: Tensor, indices: Tensor) -> NeighbourSum:
        product = with_own_rows(partial(_bag_sum, indptr, indices))
        apply: Callable[..., Tensor] = _SymmetricProduct.apply
        return lambda x, weight=None: apply(x, weight, product)

    def segment_sum(self, offsets: Tensor) -> RowMap:
        owners = torch.repeat_interleave(offsets.diff())
        add = partial(_bag_sum, offsets, torch.arange(len(owners), device=offsets.device))
        apply: Callable[..., Tensor] = _SegmentSum.apply
        return lambda x: apply(x, add, owners)


def _bag_sum(offsets: Tensor, members: Tensor, x: Tensor) -> Tensor:
    # Detached, since embedding_bag would otherwise prepare a slow backward pass of its own.
    rows = x.detach().contiguous()
    return embedding_bag(members, rows, offsets, mode="sum", include_last_offset=True)


class _SymmetricProduct(torch.autograd.Function):
    """A + weight I is symmetric, so the backward pass is the same call."""

    @staticmethod
    def forward(ctx: Any, x: Tensor, weight: Tensor | None, product: NeighbourSum) -> Tensor:
        ctx.save_for_backward(x, weight)
        ctx.product = product
        return product(x, weight)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        x, weight = ctx.saved_tensors
        of_x = ctx.product(gradient, weight) if ctx.needs_input_grad[0] else None
        return of_x, None if weight is None else gradient.flatten() @ x.flatten(), None


class _SegmentSum(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, add: RowMap, owners: Tensor) -> Tensor:
        ctx.owners = owners
        return add(x)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        return gradient.index_select(0, ctx.owners), None, None
