"""The two sparse sums of a GIN, through torch-scatter or through torch alone."""

from collections.abc import Callable
from typing import Any, Protocol

import torch
from torch import Tensor
from torch.nn.functional import embedding_bag

from fastdhc._errors import InputError


class Aggregation(Protocol):
    """Sums of rows, with gradients."""

    def neighbour_sum(self, indptr: Tensor, indices: Tensor) -> Callable[[Tensor], Tensor]:
        """Return x -> A x, for the symmetric 0/1 matrix A of these CSR arrays."""

    def segment_sum(self, offsets: Tensor) -> Callable[[Tensor], Tensor]:
        """Return the function that adds up the rows between successive offsets."""


def select_aggregation(name: str) -> Aggregation:
    if name == "torch_scatter":
        return Scatter()
    if name not in ("auto", "fused"):
        raise InputError(
            f'aggregation={name!r} is not usable: give "auto", "fused" or "torch_scatter"'
        )
    return Fused()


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

    def neighbour_sum(self, indptr: Tensor, indices: Tensor) -> Callable[[Tensor], Tensor]:
        sum_by_node = self.segment_sum(indptr)
        return lambda x: sum_by_node(x.index_select(0, indices))

    def segment_sum(self, offsets: Tensor) -> Callable[[Tensor], Tensor]:
        owners = torch.repeat_interleave(offsets.diff())
        return lambda x: self._scatter_sum(x, owners, dim=0, dim_size=len(offsets) - 1)


class Fused:
    """Gathers and adds in one kernel, so that no edges x features array exists."""

    def neighbour_sum(self, indptr: Tensor, indices: Tensor) -> Callable[[Tensor], Tensor]:
        multiply = _bag_sum(indptr, indices)
        return lambda x: _apply_linear(x, multiply, multiply)

    def segment_sum(self, offsets: Tensor) -> Callable[[Tensor], Tensor]:
        owners = torch.repeat_interleave(offsets.diff())
        add = _bag_sum(offsets, torch.arange(len(owners), device=offsets.device))
        return lambda x: _apply_linear(x, add, lambda y: y.index_select(0, owners))


def _bag_sum(offsets: Tensor, members: Tensor) -> Callable[[Tensor], Tensor]:
    # Detached, since embedding_bag would otherwise prepare a backward pass of its own.
    return lambda x: embedding_bag(
        members, x.detach().contiguous(), offsets, mode="sum", include_last_offset=True
    )


class _LinearMap(torch.autograd.Function):
    """A linear map whose transpose is known, and cheaper than the one torch would derive."""

    @staticmethod
    def forward(
        ctx: Any,
        x: Tensor,
        apply: Callable[[Tensor], Tensor],
        transpose: Callable[[Tensor], Tensor],
    ) -> Tensor:
        ctx.maps = transpose, apply
        return apply(x)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None, None]:
        return _apply_linear(gradient, *ctx.maps), None, None


_apply_linear: Callable[..., Tensor] = _LinearMap.apply
