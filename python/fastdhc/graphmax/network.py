"""GraPHmax as a plain torch module."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from fastdhc.graphmax.discriminator import Discriminator, standardized
from fastdhc.graphmax.hierarchy import Hierarchy, Levels
from fastdhc.graphmax.minibatch import MiniBatch


class GraPHmaxNetwork(nn.Module):
    """The hierarchy and its two discriminators. Calling it on a `MiniBatch` gives the vectors.

    Parameters
    ----------
    n_features : int
        The width of X.
    sizes : list of int
        The nodes of each intermediate level.
    n_periphery_negatives, n_hierarchy_negatives : int
        Zero leaves that discriminator out.
    dim, n_layers, readout, batch_norm, n_sampled_nodes, n_sampled_layers, hierarchy_loss
        As for `GraPHmax`.
    generator : torch.Generator, optional
        Draws the first weights, in place of torch's global generator.
    """

    def __init__(
        self,
        n_features: int,
        sizes: Sequence[int] = (8,),
        *,
        dim: int = 64,
        n_layers: int = 5,
        readout: str = "all",
        batch_norm: bool = True,
        n_periphery_negatives: int = 8,
        n_hierarchy_negatives: int = 8,
        n_sampled_nodes: int = 16,
        n_sampled_layers: int = 4,
        hierarchy_loss: str = "mean",
        generator: torch.Generator | None = None,
    ) -> None:
        super().__init__()
        self.hierarchy = Hierarchy(n_features, dim, n_layers, sizes, batch_norm, generator)
        self.n_sampled_nodes, self.hierarchy_loss = n_sampled_nodes, hierarchy_loss
        self._n_sampled_layers = min(n_sampled_layers, n_layers, n_sampled_nodes)
        self._batch_norm = batch_norm
        self._n_sums = n_layers + len(sizes) if readout == "all" else 1
        self.width = dim * self._n_sums

        def discriminator(part_width: int, n_negatives: int) -> Discriminator | None:
            if n_negatives == 0:
                return None
            return Discriminator(self.width, part_width, n_negatives, batch_norm, generator)

        has_parts = bool(sizes or n_sampled_nodes)
        self.periphery_discriminator = discriminator(n_features, n_periphery_negatives)
        self.hierarchy_discriminator = discriminator(dim, n_hierarchy_negatives * has_parts)

    def forward(self, batch: MiniBatch) -> Tensor:
        return self._vectors(self.hierarchy(batch))

    def loss(self, batch: MiniBatch, summaries: Tensor, rng: np.random.Generator) -> Tensor:
        """Return the loss of two or more non-empty graphs, given the mean row of each one's S."""
        nodes = []
        if self.n_sampled_nodes:
            sample = batch.sample_nodes(self.n_sampled_nodes, rng)
            nodes = np.array_split(sample, self._n_sampled_layers, axis=1)
        levels = self.hierarchy(batch, nodes)
        vectors = self._vectors(levels)
        if self._batch_norm:
            vectors = standardized(vectors)
        loss = vectors.new_zeros(())
        if self.periphery_discriminator is not None:  # Equation 5
            loss += self.periphery_discriminator(vectors, [summaries[:, None]], rng).sum()
        if self.hierarchy_discriminator is not None:  # Equation 6
            of_parts = self.hierarchy_discriminator(vectors, levels.parts, rng)
            loss += of_parts.sum() if self.hierarchy_loss == "sum" else of_parts.mean()
        return loss

    def _vectors(self, levels: Levels) -> Tensor:
        return torch.cat(levels.sums[-self._n_sums :], dim=1)
