"""The periphery stage: an encoder learns the core H of the features X, and S is the rest."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import logsigmoid

from fastdhc.graphmax.engines.products import row_products
from fastdhc.graphmax.gin import GIN
from fastdhc.graphmax.minibatch import MiniBatch
from fastdhc.graphmax.pairs import edges_and_non_edges
from fastdhc.graphmax.rows import Rows


class PeripheryEncoder(nn.Module):
    """A GIN whose output H has the width of X, and whose H H^T reconstructs the adjacency."""

    def __init__(
        self,
        n_features: int,
        hidden: Sequence[int] = (64,),
        *,
        batch_norm: bool = True,
        generator: torch.Generator | None = None,
    ) -> None:
        super().__init__()
        sizes = [n_features, *hidden, n_features]
        self.gin = GIN(sizes, max(hidden, default=n_features), batch_norm, generator)

    def forward(self, batch: MiniBatch) -> Tensor:
        """Return H, with a row for each node."""
        h, rows = self._encode(batch)
        return h.index_select(0, batch.engine.index(rows.row_of))

    def periphery(self, batch: MiniBatch) -> Tensor:
        """Return S = X - H (Equation 2)."""
        s: Tensor = batch.x - self(batch)
        return s

    def loss(self, batch: MiniBatch, rng: np.random.Generator, pairs_a_node: int = 8) -> Tensor:
        """Cross entropy of sigmoid(H H^T) against A, with edges weighted up to match non-edges.

        A graph with more than `pairs_a_node` edges, or pairs, for each node is sampled.
        """
        h, rows = self._encode(batch)
        choose = partial(edges_and_non_edges, rows, pairs_a_node, rng)
        takes_all = batch.n_nodes.max() - 1 <= 2 * pairs_a_node
        edges, others = batch.keep(("pairs", rows), choose) if takes_all else choose()
        on_edges = edges.shares.to(h.dtype) @ logsigmoid(row_products(edges.matrix, h))
        off_edges = others.shares.to(h.dtype) @ logsigmoid(-row_products(others.matrix, h))
        return -on_edges - off_edges

    def _encode(self, batch: MiniBatch) -> tuple[Tensor, Rows]:
        layout = batch.layout(len(self.gin))
        return self.gin(layout).product(), layout.rows[-1]
