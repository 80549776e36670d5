"""The GIN layer (Equation 1), on any adjacency that can multiply a matrix."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from fastdhc.graphmax.normalization import BatchNorm, Repeats
from fastdhc.graphmax.rows import Layout
from fastdhc.graphmax.sparse import NeighbourSum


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
        self, h: Tensor | Factored, neighbour_sum: NeighbourSum, repeats: Repeats | None = None
    ) -> Factored:
        # The sum and the weight commute. Features are narrow, and a hidden input has fewer rows.
        if isinstance(h, Tensor):
            total = functional.linear(neighbour_sum(h, 1 + self.epsilon), self.first.weight)
        else:
            total = neighbour_sum(h.times(self.first.weight), 1 + self.epsilon)
        return self.activate(total, repeats)

    def activate(self, total: Tensor, repeats: Repeats | None = None) -> Factored:
        """Go on from the sum times the first weight, which may have a leading axis of graphs."""
        if self.norm is None:
            hidden = (total + self.first.bias).relu_()
        else:
            hidden = self.norm(total.flatten(0, -2), repeats).relu_().view(total.shape)
        return Factored(hidden, self.second.weight)


class GIN(nn.ModuleList):
    """GIN layers, one after the other. Returns the output of each."""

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

    def forward(self, layout: Layout) -> list[Factored]:
        outputs: list[Factored] = []
        for layer, rows, total in zip(self, layout.rows, layout.neighbour_sums, strict=False):
            outputs.append(layer(outputs[-1] if outputs else layout.x, total, rows.repeats))
        return outputs
