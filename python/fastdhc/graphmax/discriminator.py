"""Tells a graph's own parts from those of others. It serves for Equations 5 and 6."""

import math
from collections.abc import Sequence
from functools import lru_cache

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
        standardize_parts: bool,
        generator: torch.Generator | None,
    ) -> None:
        super().__init__()
        self.project = linear(vector_width, part_width, generator, bias=True)
        self.bias = nn.Parameter(torch.zeros(()))
        self.n_negatives, self.standardize_parts = n_negatives, standardize_parts

    def forward(
        self, vectors: Tensor, parts: Sequence[Tensor | Factored], rng: np.random.Generator
    ) -> Tensor:
        """Return the loss of each of a graph's parts, as the mean over the graphs.

        `vectors` is (n_graphs, width), and each kind of parts is (n_graphs, n_parts, width).
        """
        if self.standardize_parts:
            rows = [kind.product() if isinstance(kind, Factored) else kind for kind in parts]
            parts = [standardized(_side_by_side(rows, dim=1))]
        partners = torch.from_numpy(self.partners(len(vectors), rng)).to(vectors.device)
        probes = self.project(vectors) * (2 / math.sqrt(self.project.out_features))
        logits = _side_by_side([self._match(probes, kind, partners) for kind in parts], dim=2)
        signs, weights = _signs_and_weights(*partners.shape, logits.dtype, logits.device)
        return weights @ logsigmoid((logits + self.bias) * signs).flatten(0, 1)

    def _match(self, probes: Tensor, parts: Tensor | Factored, partners: Tensor) -> Tensor:
        """Return (n_graphs, n_partners, n_parts) products of partners' probes with own parts."""
        if isinstance(parts, Factored):
            probes, parts = probes @ parts.weight, parts.hidden
        chosen = probes.index_select(0, partners.flatten()).view(*partners.shape, -1)
        if parts.shape[1] == 1:  # a batched product is slow on single rows
            return (chosen * parts).sum(dim=2, keepdim=True)
        return chosen @ parts.mT

    def partners(self, n_graphs: int, rng: np.random.Generator) -> Array:
        """Return for each graph itself, then others. Each graph serves equally often as another."""
        ring = rng.permutation(n_graphs)
        steps = np.arange(min(self.n_negatives + 1, n_graphs))
        return ring[(np.argsort(ring)[:, None] + steps) % n_graphs]


def standardized(rows: Tensor) -> Tensor:
    """Give each column a mean of 0 and a variance of 1 over the graphs."""
    return batch_norm(rows.flatten(1), None, None, training=True, eps=1e-3).view(rows.shape)


def _side_by_side(tensors: list[Tensor], dim: int) -> Tensor:
    return tensors[0] if len(tensors) == 1 else torch.cat(tensors, dim)


@lru_cache(maxsize=8)
def _signs_and_weights(
    n_graphs: int, n_partners: int, dtype: torch.dtype, device: torch.device
) -> tuple[Tensor, Tensor]:
    """log(1 - sigmoid(x)) is log sigmoid(-x), and the negatives' mean estimates the expectation."""
    n_others = n_partners - 1
    with torch.inference_mode(False):  # or a later call could not train
        signs = torch.tensor([1] + [-1] * n_others, dtype=dtype, device=device)
        weights = torch.tensor([1] + [1 / n_others] * n_others, dtype=dtype, device=device)
        return signs[:, None], weights.repeat(n_graphs) / -n_graphs
