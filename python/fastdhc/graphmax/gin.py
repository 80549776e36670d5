"""The GIN layer (Equation 1), on any adjacency that can multiply a matrix."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from fastdhc.graphmax.engines.interface import Repeats, SparseMatrix
from fastdhc.graphmax.engines.products import product
from fastdhc.graphmax.normalization import BatchNorm
from fastdhc.graphmax.rows import Layout


class Factored(NamedTuple):
    """A layer's output, hidden @ weight^T, with the product still to be done.

    All that follows a layer starts with a sum over nodes, which can be taken of `hidden` instead.
    The weight then meets a few sums, or the next layer's weight, and never a row for each node.
    That saves more than half of the arithmetic.
    """

    hidden: Tensor
    weight: Tensor

    def product(self) -> Tensor:
        return self.finish(self.hidden)

    def times(self, weight: Tensor) -> Tensor:
        """Return the output times a further weight."""
        return functional.linear(self.hidden, weight @ self.weight)

    def finish(self, sums_of_hidden: Tensor) -> Tensor:
        """Turn sums of the hidden rows into the same sums of the output rows."""
        return functional.linear(sums_of_hidden, self.weight)


def linear(n_in: int, n_out: int, generator: torch.Generator | None, *, bias: bool) -> nn.Linear:
    """Return a layer initialised as torch would, but from a generator of the caller's."""
    layer = nn.Linear(n_in, n_out, bias=bias, device="meta")  # draws nothing
    for name, parameter in list(layer.named_parameters()):
        values = torch.empty(parameter.shape).uniform_(
            -(n_in**-0.5), n_in**-0.5, generator=generator
        )
        setattr(layer, name, nn.Parameter(values))
    return layer


class GINLayer(nn.Module):
    """h -> MLP((1 + epsilon) h + sum of the neighbours' h), with a learned epsilon."""

    def __init__(
        self,
        n_in: int,
        n_hidden: int,
        n_out: int,
        batch_norm: bool,
        generator: torch.Generator | None,
    ) -> None:
        super().__init__()
        self.epsilon = nn.Parameter(torch.zeros(()))
        self.first = linear(n_in, n_hidden, generator, bias=not batch_norm)
        self.norm = BatchNorm(n_hidden) if batch_norm else None
        self.second = linear(n_hidden, n_out, generator, bias=False)

    def forward(
        self, h: Tensor | Factored, adjacency: SparseMatrix, repeats: Repeats | None
    ) -> Factored:
        # The sum and the weight commute. Features are narrow, and a hidden input has fewer rows.
        if isinstance(h, Tensor):
            total = functional.linear(product(adjacency, h, self.epsilon), self.first.weight)
        else:
            total = product(adjacency, h.times(self.first.weight), self.epsilon)
        return self.activate(total, repeats)

    def activate(self, total: Tensor, repeats: Repeats | None) -> Factored:
        """Go on from the sum times the first weight, which may have a leading axis of graphs."""
        if self.norm is None:
            hidden = total.add_(self.first.bias).relu_()
        else:
            hidden = self.norm.activate(total, repeats)
        return Factored(hidden, self.second.weight)


class GIN(nn.ModuleList):
    """GIN layers, one after the other."""

    def __init__(
        self,
        sizes: Sequence[int],
        n_hidden: int,
        batch_norm: bool,
        generator: torch.Generator | None,
    ) -> None:
        super().__init__(
            GINLayer(a, n_hidden, b, batch_norm, generator) for a, b in pairwise(sizes)
        )

    def forward(self, layout: Layout) -> Factored:
        z: Tensor | Factored = layout.x
        for layer, rows, adjacency in zip(self, layout.rows, layout.adjacencies, strict=True):
            z = layer(z, adjacency, rows.repeats)
        assert isinstance(z, Factored)
        return z
