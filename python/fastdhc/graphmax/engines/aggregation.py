"""The one sparse operation, a sum of chosen rows, through torch-scatter or through torch alone."""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import torch
from torch import Tensor
from torch.nn.functional import embedding_bag


class Bags(NamedTuple):
    """A sparse matrix in CSR form. Without weights, each entry is 1."""

    offsets: Tensor
    members: Tensor
    weights: Tensor | None = None


# Multiplies a matrix by the bags, and records no gradient.
Aggregation: TypeAlias = Callable[[Bags, Tensor], Tensor]


def fused(bags: Bags, x: Tensor) -> Tensor:
    """Gather and add in one kernel, so that no edges x features array exists."""
    return embedding_bag(
        bags.members,
        x.detach().contiguous(),  # or embedding_bag would prepare a slow backward pass of its own
        bags.offsets,
        mode="sum",
        per_sample_weights=None if bags.weights is None else bags.weights.to(x.dtype),
        include_last_offset=True,
    )


class Scatter:
    """Gathers a row for each entry, and has torch-scatter add them up."""

    def __init__(self) -> None:
        try:
            from torch_scatter import scatter_sum
        except (ImportError, OSError) as error:
            raise ImportError(
                f"torch-scatter did not import ({error}); build it against your torch with "
                '`pip install --no-build-isolation torch-scatter`, or pass aggregation="fused"'
            ) from error
        self._scatter_sum: Callable[..., Tensor] = scatter_sum

    def __call__(self, bags: Bags, x: Tensor) -> Tensor:
        rows = x.detach().index_select(0, bags.members)
        if bags.weights is not None:
            rows *= bags.weights[:, None]
        owners = torch.repeat_interleave(bags.offsets.diff(), output_size=len(rows))
        return self._scatter_sum(rows, owners, dim=0, dim_size=len(bags.offsets) - 1)
