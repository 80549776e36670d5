"""The hierarchy: each level embeds its nodes, and pools them into the nodes of the next."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from fastdhc.graphmax.aggregation import with_own_rows
from fastdhc.graphmax.gin import GIN, Factored, GINLayer
from fastdhc.graphmax.minibatch import MiniBatch

_MIN_POOL_HIDDEN = 32


class Levels(NamedTuple):
    """What the hierarchy computes for a batch."""

    sums: list[Tensor]  # of each GIN layer's output over each graph; the last is the paper's x^G
    parts: list[Tensor]  # rows of Z at each level, as (n_graphs, n_rows, dim)


def level_sizes(n_levels: int, first: int, ratio: float) -> list[int]:
    """Return the nodes of each intermediate level. The input and the last level are not listed."""
    sizes = [first]
    while len(sizes) < n_levels - 2:
        sizes.append(max(int(sizes[-1] * ratio), 1))
    return sizes[: n_levels - 2]


class Hierarchy(nn.Module):
    """The input level is sparse. The pooled levels are dense, and of one size for all graphs."""

    def __init__(
        self,
        n_features: int,
        dim: int,
        n_layers: int,
        sizes: Sequence[int],
        batch_norm: bool,
        generator: torch.Generator | None,
    ) -> None:
        super().__init__()
        self.embed_input = GIN([n_features] + [dim] * n_layers, dim, batch_norm, generator)
        self.embed = nn.ModuleList(GINLayer(dim, dim, dim, batch_norm, generator) for _ in sizes)
        # The last level has one node, so the softmax that leads to it is 1, and needs no layer.
        self.pool = nn.ModuleList(
            GINLayer(dim if r else n_features, max(n, _MIN_POOL_HIDDEN), n, batch_norm, generator)
            for r, n in enumerate(sizes)
        )

    def forward(self, batch: MiniBatch, nodes: Tensor | None = None) -> Levels:
        """`nodes` has a row for each graph, of the input nodes to count among its parts."""
        layers = self.embed_input(batch.x, batch.neighbour_sum)
        sums = [layer.finish(batch.graph_sum(layer.hidden)) for layer in layers]
        x, z = batch.x, layers[-1]
        times_a, transposed_products = batch.neighbour_sum, batch.graph_products
        parts = [] if nodes is None else [z.finish(functional.embedding(nodes, z.hidden))]
        for pool, embed in zip(self.pool, self.embed, strict=True):
            p = _row_softmax(pool(x, times_a))  # Equation 3
            x, a = transposed_products(p, z.hidden, times_a(p))  # Equation 4: P^T Z and P^T A P
            x, times_a, transposed_products = z.finish(x), with_own_rows(a.matmul), _dense_products
            z = embed(x, times_a)
            parts.append(z.product())
            sums.append(parts[-1].sum(dim=1))
        return Levels(sums, parts)


def _row_softmax(scores: Factored) -> Tensor:
    # Rows are too short for vector instructions, so work on the transpose.
    return (scores.weight @ scores.hidden.mT).softmax(dim=-2).mT.contiguous()


def _dense_products(left: Tensor, *rights: Tensor) -> list[Tensor]:
    return [left.mT @ right for right in rights]
