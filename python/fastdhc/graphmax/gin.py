"""The GIN layer (Equation 1), on any adjacency that can multiply a matrix."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import torch
from torch import Tensor, nn


def linear(n_in: int, n_out: int, generator: torch.Generator | None) -> nn.Linear:
    """Return a layer initialised as torch would, but from a generator of the caller's."""
    layer: nn.Linear = nn.utils.skip_init(nn.Linear, n_in, n_out)
    for parameter in layer.parameters():
        nn.init.uniform_(parameter, -(n_in**-0.5), n_in**-0.5, generator)
    return layer


class GINLayer(nn.Module):
    """h -> MLP((1 + epsilon) h + sum of the neighbours' h), with a learned epsilon."""

    def __init__(
        self, n_in: int, n_hidden: int, n_out: int, batch_norm: bool, generator: torch.Generator | None
    ) -> None:
        super().__init__()
        self.epsilon = nn.Parameter(torch.zeros(()))
        self.mlp = nn.Sequential(
            linear(n_in, n_hidden, generator),
            nn.BatchNorm1d(n_hidden) if batch_norm else nn.Identity(),
            nn.ReLU(inplace=True),
            linear(n_hidden, n_out, generator),
        )

    def forward(self, h: Tensor, neighbour_sum: Callable[[Tensor], Tensor]) -> Tensor:
        """`h` has a row for each node, and may have a leading axis of graphs."""
        total = torch.addcmul(neighbour_sum(h), 1 + self.epsilon, h)
        out: Tensor = self.mlp(total.flatten(0, -2))
        return out if h.ndim == 2 else out.unflatten(0, h.shape[:-1])


class GIN(nn.ModuleList):
    """GIN layers with ReLU between them. Returns the output of each."""

    def __init__(
        self, sizes: Sequence[int], n_hidden: int, batch_norm: bool, generator: torch.Generator | None
    ) -> None:
        super().__init__(GINLayer(a, n_hidden, b, batch_norm, generator) for a, b in pairwise(sizes))

    def forward(self, h: Tensor, neighbour_sum: Callable[[Tensor], Tensor]) -> list[Tensor]:
        outputs = []
        for depth, layer in enumerate(self, 1):
            h = layer(h, neighbour_sum)
            outputs.append(h if depth == len(self) else h.relu_())
        return outputs
