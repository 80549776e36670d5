"""Tells a graph's own parts from those of others. It serves for Equations 5 and 6."""

import math
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import batch_norm, logsigmoid

from fastdhc._util.types import Array
from fastdhc.graphmax.gin import Factored, linear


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

    def forward(
        self, vectors: Tensor, parts: Sequence[Tensor | Factored], rng: np.random.Generator
    ) -> Tensor:
        """Return the loss of each of a graph's parts, as the mean over the graphs.

        `vectors` is (n_graphs, width), and each kind of parts is (n_graphs, n_parts, width).
        """
        if self.standardize:
            rows = [kind.product() if isinstance(kind, Factored) else kind for kind in parts]
            vectors, parts = _standardized(vectors), [_standardized(torch.cat(rows, dim=1))]
        partners = torch.from_numpy(self.partners(len(vectors), rng)).to(vectors.device)
        probes = self.project(vectors) * (2 / math.sqrt(self.project.out_features))
        logits = torch.cat([self._match(probes, kind, partners) for kind in parts], dim=2)
        logits += self.bias
        # log(1 - sigmoid(x)) is log sigmoid(-x). The negatives' mean estimates the expectation.
        n_others = partners.shape[1] - 1
        signs = logits.new_tensor([1] + [-1] * n_others)[:, None]
        weights = logits.new_tensor([1] + [1 / n_others] * n_others)
        return -weights @ logsigmoid(logits * signs).mean(dim=0)

    def _match(self, probes: Tensor, parts: Tensor | Factored, partners: Tensor) -> Tensor:
        """Return (n_graphs, n_partners, n_parts) products of partners' probes with own parts."""
        if isinstance(parts, Factored):
            probes, parts = probes @ parts.weight, parts.hidden
        chosen = probes.index_select(0, partners.flatten()).view(*partners.shape, -1)
        return chosen @ parts.mT

    def partners(self, n_graphs: int, rng: np.random.Generator) -> Array:
        """Return for each graph itself, then others. Each graph serves equally often as another."""
        ring = rng.permutation(n_graphs)
        steps = np.arange(min(self.n_negatives + 1, n_graphs))
        return ring[(np.argsort(ring)[:, None] + steps) % n_graphs]


def _standardized(rows: Tensor) -> Tensor:
    return batch_norm(rows.flatten(1), None, None, training=True, eps=1e-3).view(rows.shape)
