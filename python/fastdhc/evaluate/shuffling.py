"""Shuffles that keep what a study's groups have in common."""

import numpy as np

from fastdhc._util.types import Array


def value_of_each_group(values: Array, groups: Array) -> Array | None:
    """Return each group's value if all its members agree on it, as a subject's scans would."""
    of_group = np.zeros(groups.max() + 1, values.dtype)
    of_group[groups] = values
    return of_group if (of_group[groups] == values).all() else None


def shuffles_within(blocks: Array, count: int, rng: np.random.Generator) -> Array:
    """Return rows of positions, each a uniform shuffle that leaves no block."""
    by_block = np.argsort(blocks, kind="stable")
    shuffles = np.empty((count, len(blocks)), np.intp)
    shuffles[:, by_block] = np.argsort(blocks + rng.random(shuffles.shape), axis=1)
    return shuffles
