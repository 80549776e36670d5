"""Family-wise p-values for many linear models at once.

Each permutation shuffles what the covariates leave of the columns (Freedman and Lane 1983), fits
the whole model again, and keeps its largest statistic (Winkler et al. 2014). The statistic is the
partial correlation, which orders as t does. A shuffle costs graphs x columns x covariates, and many
shuffles are one matrix product.
"""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
from threadpoolctl import threadpool_limits

from fastdhc._util.progress import Progress
from fastdhc._util.types import Array
from fastdhc.evaluate.shuffling import shuffles_within

_TIE = 2e-6  # between correlations, which are taken in single precision for twice the speed
_CELLS_AT_ONCE = 1 << 19


@dataclass(frozen=True)
class Permutations:
    count: int
    blocks: Array  # shuffles stay inside these, and the covariates tell them apart
    random_state: int | None
    n_threads: int

    def family_wise_p(self, residuals: Array, regressor: Array, basis: Array) -> Array:
        """Take what the covariates leave of the columns and of the target, and their basis."""
        if not self.count:
            return np.full(residuals.shape[1], np.nan)
        residuals = residuals / np.linalg.norm(residuals, axis=0)
        regressor = regressor / np.linalg.norm(regressor)
        axes = np.column_stack([regressor, self._varying_within_blocks(basis)])
        largest = np.sort(self._largest_by_chance(residuals, axes))
        as_large = self.count - np.searchsorted(largest, abs(regressor @ residuals) - _TIE)
        return np.asarray((1 + as_large) / (1 + self.count))

    def _varying_within_blocks(self, basis: Array) -> Array:
        """Drop the part of the covariates that only tells blocks apart. No shuffle reaches it."""
        sums = np.zeros((self.blocks.max() + 1, basis.shape[1]))
        np.add.at(sums, self.blocks, basis)
        means = (sums / np.bincount(self.blocks)[:, None])[self.blocks]
        axes, lengths, _ = np.linalg.svd(basis - means, full_matrices=False)
        return np.asarray(axes[:, lengths > 0.5])  # each is 0 or 1

    def _largest_by_chance(self, residuals: Array, axes: Array) -> Array:
        """The axes are orthonormal, and the target's comes first."""
        n_graphs, n_axes = axes.shape
        residuals, axes = residuals.astype(np.float32), axes.astype(np.float32, order="C")

        def largest_of(count: int, rng: np.random.Generator) -> Array:
            # Shuffling the few axes is the same as shuffling the many residuals.
            shuffled = axes.take(shuffles_within(self.blocks, count, rng).T, axis=0)
            projections = shuffled.reshape(n_graphs, -1).T @ residuals
            shares = np.square(projections).reshape(count, n_axes, -1)
            left_by_covariates = np.maximum(1 - shares[:, 1:].sum(axis=1), _TIE)
            return np.asarray(np.sqrt((shares[:, 0] / left_by_covariates).max(axis=1)))

        # Each part has its own generator, so that the number of threads changes no result.
        step = max(_CELLS_AT_ONCE // (max(residuals.shape) * n_axes), 1)
        counts = np.diff([*range(0, self.count, step), self.count]).tolist()
        generators = np.random.default_rng(self.random_state).spawn(len(counts))
        if len(counts) == 1:
            return largest_of(self.count, generators[0])
        parts = []
        with (
            threadpool_limits(1, "blas"),
            ThreadPoolExecutor(self.n_threads) as pool,
            Progress("permutations", self.count, "shuffle") as progress,
        ):
            for part in pool.map(largest_of, counts, generators):
                parts.append(part)
                progress(min(step * len(parts), self.count))
        return np.concatenate(parts)
