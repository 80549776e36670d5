"""The hierarchy: each level embeds its nodes, and pools them into the nodes of the next."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from fastdhc._util.types import Array
from fastdhc.graphmax.engines.interface import Engine
from fastdhc.graphmax.engines.products import product, tap
from fastdhc.graphmax.gin import GIN, Factored, GINLayer
from fastdhc.graphmax.minibatch import MiniBatch
from fastdhc.graphmax.rows import Layout

_MIN_POOL_HIDDEN = 32


class Levels(NamedTuple):
    """What the hierarchy computes for a batch."""

    sums: list[Tensor]  # of each GIN layer's output over each graph; the last is the paper's x^G
    parts: list[Tensor | Factored]  # rows of Z at each level, as (n_graphs, n_rows, dim)


class PooledLevel(NamedTuple):
    """A dense level. Its features P^T Z are needed only in sums, which `mixed` takes."""

    a: Tensor
    z: Factored  # of the level below
    mixed: Callable[[Tensor, Tensor], Tensor]  # from M and rows like those of Z to M P^T rows
    engine: Engine

    def through(self, layer: GINLayer) -> Factored:
        """Equation 1, with the weight applied where there are fewer rows."""
        identity = torch.eye(self.a.shape[1], dtype=self.a.dtype, device=self.a.device)
        mix = self.a + (1 + layer.epsilon) * identity
        hidden, weight = self.z
        n_nodes = mix.shape[:-1].numel()
        if hidden.shape[:-1].numel() < n_nodes:
            total = self.mixed(mix, self.z.times(layer.first.weight))
        else:
            total = Factored(self.mixed(mix, hidden), weight).times(layer.first.weight)
        return layer.activate(total, self.engine.repeats(np.ones(n_nodes, np.int32)))

    def pooled(self, pool: GINLayer, z: Factored) -> "PooledLevel":
        """Equations 3 and 4: return the level above."""
        p = _row_softmax(self.through(pool))
        return PooledLevel(p.mT @ self.a @ p, z, lambda mix, rows: mix @ p.mT @ rows, self.engine)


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
        layout = batch.layout(max(len(self.embed_input), 2))  # A P sees as far as a second layer
        z, (sums, parts) = self._embed_input(layout, nodes)
        level = None
        for pool, embed in zip(self.pool, self.embed, strict=True):
            assert isinstance(pool, GINLayer)
            assert isinstance(embed, GINLayer)
            level = self._pool_input(batch, layout, z) if level is None else level.pooled(pool, z)
            z = level.through(embed)
            parts.append(z)
            sums.append(z.finish(z.hidden.sum(dim=1)))
        return Levels(sums, parts)

    def _embed_input(self, layout: Layout, nodes: Sequence[Array]) -> tuple[Factored, Levels]:
        """Return Z of the sparse level, and what is read from its layers."""
        sampled = dict(zip(reversed(range(len(self.embed_input))), nodes, strict=False))
        read = Levels([], [])
        z: Tensor | Factored = layout.x
        for depth, layer in enumerate(self.embed_input):
            rows = layout.rows[depth]
            hidden, weight = layer(z, layout.adjacencies[depth], rows.repeats)
            chosen = sampled.get(depth)
            hidden, sums = tap(hidden, [rows.graph_sum_and(chosen)])
            z = Factored(hidden, weight)
            sums = z.finish(sums)
            if chosen is not None:
                sums, sample = sums.split([len(chosen), chosen.size])
                read.parts.insert(0, sample.view(*chosen.shape, -1))
            read.sums.append(sums)
        assert isinstance(z, Factored)
        return z, read

    def _pool_input(self, batch: MiniBatch, layout: Layout, z: Factored) -> PooledLevel:
        """Equations 3 and 4 on the sparse level."""
        x, rows, adjacencies = layout
        of_p, of_z, finest = rows[0], rows[len(self.embed_input) - 1], rows[-1]
        p = _row_softmax(self.pool[0](x, adjacencies[0], of_p.repeats))
        n_clusters = p.shape[1]
        # Sums over a graph run over the finest rows, each of which belongs to one graph.
        adjacency, graphs = batch.keep(
            (of_p, n_clusters),
            lambda: (
                of_p.neighbour_sum(finest),
                batch.engine.segments(finest.members.offsets, n_clusters),
            ),
        )
        _, counted_p, a_times_p = tap(p, [of_p.to_sums_of_members, adjacency])

        def mixed(mix: Tensor, like_z: Tensor) -> Tensor:
            if of_z is not finest:
                like_z = product(of_z.to_members, like_z)
            if len(finest) < len(batch) * n_clusters:  # M meets the fewer rows
                return graphs.outer_sums(graphs.times(counted_p, mix.mT), like_z)
            return mix @ graphs.outer_sums(counted_p, like_z)

        return PooledLevel(graphs.outer_sums(counted_p, a_times_p), z, mixed, batch.engine)


def _row_softmax(scores: Factored) -> Tensor:
    # Rows are too short for vector instructions, so work on the transpose.
    return (scores.weight @ scores.hidden.mT).softmax(dim=-2).mT.contiguous()
