"""The periphery stage: an encoder learns the core H of the features X, and S is the rest."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import logsigmoid

from fastdhc._util.arrays import pack, ranges
from fastdhc._util.types import Array
from fastdhc.graphmax.gin import GIN
from fastdhc.graphmax.minibatch import MiniBatch
from fastdhc.graphs import csr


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
        h: Tensor = self.gin(batch.x, batch.neighbour_sum)[-1].product()
        return h

    def periphery(self, batch: MiniBatch) -> Tensor:
        """Return S = X - H (Equation 2)."""
        s: Tensor = batch.x - self(batch)
        return s

    def loss(self, batch: MiniBatch, rng: np.random.Generator, pairs_a_node: int = 8) -> Tensor:
        """Cross entropy of sigmoid(H H^T) against A, with edges weighted up to match non-edges.

        A graph with more than `pairs_a_node` edges, or pairs, for each node is sampled.
        """
        h = self(batch)
        budget = pairs_a_node * batch.n_nodes
        low, high = csr.edges(batch.csr)
        edge_offsets = batch.csr.indptr[batch.csr.graph_offsets] // 2
        graphs, chosen, edge_weights = _all_or_sample(np.diff(edge_offsets), budget, rng)
        chosen += edge_offsets[graphs]

        n_pairs = batch.n_nodes * (batch.n_nodes - 1) // 2
        graphs, positions, pair_weights = _all_or_sample(n_pairs, budget, rng)
        first, second = (end + batch.csr.graph_offsets[graphs] for end in csr.nth_pair(positions))
        edge_keys, keys = np.append(pack(low, high), 2**63 - 1), pack(first, second)
        pair_weights[edge_keys[np.searchsorted(edge_keys, keys)] == keys] = 0

        def mean_loss(sign: int, first: Array, second: Array, weights: Array) -> Tensor:
            ends = (h.index_select(0, batch.index(end)) for end in (first, second))
            shares = torch.from_numpy(weights / max(weights.sum(), 1)).to(h)
            return -shares @ logsigmoid(sign * torch.linalg.vecdot(*ends))

        on_edges = mean_loss(+1, low[chosen], high[chosen], edge_weights)
        return on_edges + mean_loss(-1, first, second, pair_weights)


def _all_or_sample(counts: Array, budget: Array, rng: np.random.Generator) -> tuple[Array, ...]:
    """Choose items of each graph. Returns their graphs, positions, and how many each stands for."""
    taken = np.minimum(counts, budget)
    graphs = np.repeat(np.arange(len(counts)), taken)
    weights = (counts / np.maximum(taken, 1))[graphs]
    # One from each equal stretch of the items, which is all of them if the stretch is 1.
    stretches = ranges(np.zeros_like(taken), taken) + rng.random(len(graphs))
    return graphs, np.minimum((stretches * weights).astype(np.int64), counts[graphs] - 1), weights
