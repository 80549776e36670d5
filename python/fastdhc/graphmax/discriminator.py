"""Tells a graph's own parts from those of others. It serves for Equations 5 and 6."""

import math

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import batch_norm, logsigmoid

from fastdhc._util.types import Array
from fastdhc.graphmax.gin import linear


class Discriminator(nn.Module):
    """Logistic regression on the product of a graph's vector with a part: sigmoid(x^T W z + b).

    A linear function of x and z side by side could not tell whether they match.
    """

    def __init__(
        self,
        vector_width: int,
        part_width: int,
        n_negatives: int,
        standardize: bool,
        generator: torch.Generator | None,
    ) -> None:
        super().__init__()
        self.project = linear(vector_width, part_width, generator, bias=True)
        self.bias = nn.Parameter(torch.zeros(()))
        self.n_negatives, self.standardize = n_negatives, standardize

    def forward(self, vectors: Tensor, parts: Tensor, rng: np.random.Generator) -> Tensor:
        """Return the loss of (n_graphs, width) vectors and (n_graphs, n_parts, width) parts."""
        n_graphs, _, width = parts.shape
        if self.standardize:
            vectors, parts = _standardized(vectors), _standardized(parts)
        partners = torch.from_numpy(self.partners(n_graphs, rng)).to(parts.device)
        probes = (self.project(vectors) * (2 / math.sqrt(width))).index_select(
            0, partners.flatten()
        )
        logits = parts @ probes.view(n_graphs, -1, width).mT + self.bias
        matched, unmatched = logits[..., 0], logits[..., 1:]
        return -logsigmoid(matched).mean() - logsigmoid(-unmatched).mean()

    def partners(self, n_graphs: int, rng: np.random.Generator) -> Array:
        """Return for each graph itself, then others. Each graph serves equally often as another."""
        ring = rng.permutation(n_graphs)
        steps = np.arange(min(self.n_negatives + 1, n_graphs))
        return ring[(np.argsort(ring)[:, None] + steps) % n_graphs]


def _standardized(rows: Tensor) -> Tensor:
    return batch_norm(rows.flatten(1), None, None, training=True, eps=1e-3).view(rows.shape)
