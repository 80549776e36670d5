"""The hierarchy: each level embeds its nodes, and pools them into the nodes of the next."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from fastdhc._util.types import Array
from fastdhc.graphmax.gin import GIN, Factored, GINLayer
from fastdhc.graphmax.minibatch import MiniBatch
from fastdhc.graphmax.pooling import Tiles
from fastdhc.graphmax.rows import Layout

_MIN_POOL_HIDDEN = 32


class Levels(NamedTuple):
    """What the hierarchy computes for a batch."""

    sums: list[Tensor]  # of each GIN layer's output over each graph; the last is the paper's x^G
    parts: list[Tensor | Factored]  # rows of Z at each level, as (n_graphs, n_rows, dim)


class PooledLevel(NamedTuple):
    """A dense level. Its features P^T Z are never formed, since only sums of them are needed."""

    a: Tensor
    z: Factored  # of the level below
    mixed: Callable[[Tensor, Tensor], Tensor]  # from M and rows like those of Z to M P^T rows

    def through(self, layer: GINLayer) -> Factored:
        """Equation 1, with the weight applied where there are fewer rows."""
        identity = torch.eye(self.a.shape[1], dtype=self.a.dtype, device=self.a.device)
        mix = self.a + (1 + layer.epsilon) * identity
        hidden, weight = self.z
        if hidden.shape[:-1].numel() < mix.shape[:-1].numel():
            total = self.mixed(mix, self.z.times(layer.first.weight))
        else:
            total = Factored(self.mixed(mix, hidden), weight).times(layer.first.weight)
        return layer.activate(total)

    def pooled(self, pool: GINLayer, z: Factored) -> "PooledLevel":
        """Equations 3 and 4: return the level above."""
        p = _row_softmax(self.through(pool))
        return PooledLevel(p.mT @ self.a @ p, z, lambda mix, rows: mix @ p.mT @ rows)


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

    def forward(self, batch: MiniBatch, nodes: Sequence[Array] = ()) -> Levels:
        """`nodes` are the input nodes to count among the parts, from the last layer backwards.

        Each of its arrays has a row for each graph.
        """
        n_layers = len(self.embed_input)
        layout = batch.layout(max(n_layers, 2))  # A P sees as far as a second layer
        layers = self.embed_input(layout)
        sums = [
            layer.finish(rows.graph_sum(layer.hidden))
            for layer, rows in zip(layers, layout.rows, strict=False)
        ]
        z = layers[-1]
        parts: list[Tensor | Factored] = []
        for depth, chosen in zip(reversed(range(n_layers)), nodes, strict=False):
            hidden = layout.rows[depth].select(chosen.ravel())(layers[depth].hidden)
            parts.append(Factored(hidden.unflatten(0, chosen.shape), layers[depth].weight))
        level = None
        for pool, embed in zip(self.pool, self.embed, strict=True):
            assert isinstance(pool, GINLayer)
            assert isinstance(embed, GINLayer)
            level = self._pool_input(batch, layout, z) if level is None else level.pooled(pool, z)
            z = level.through(embed)
            parts.append(z)
            sums.append(z.finish(z.hidden.sum(dim=1)))
        return Levels(sums, parts)

    def _pool_input(self, batch: MiniBatch, layout: Layout, z: Factored) -> PooledLevel:
        """Equations 3 and 4 on the sparse level."""
        x, rows, neighbour_sums = layout
        p = _row_softmax(self.pool[0](x, neighbour_sums[0], rows[0].repeats))
        n_clusters = p.shape[1]
        tiles = batch.keep((rows[0], n_clusters), lambda: Tiles(rows[0], n_clusters))
        transposed = tiles.transposed(p)

        def mixed(mix: Tensor, like_z: Tensor) -> Tensor:
            left = tiles.for_each_tile(mix) @ transposed
            return tiles.product(left, rows[len(self.embed_input) - 1], like_z)

        return PooledLevel(tiles.product(transposed, rows[1], neighbour_sums[1](p)), z, mixed)


def _row_softmax(scores: Factored) -> Tensor:
    # Rows are too short for vector instructions, so work on the transpose.
    return (scores.weight @ scores.hidden.mT).softmax(dim=-2).mT.contiguous()
