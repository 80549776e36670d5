"""Decides whether the two directions of a graph's pairs can be taken for one."""

import numpy as np

from fastdhc._util.types import Array

ROUNDING = 1e-5  # relative: covers float32 arithmetic, and text with six digits


def find_asymmetry(upper: Array, lower: Array) -> int | None:
    """Return the first of one graph's pairs whose two values differ by more than rounding.

    A graph that has one triangle only is symmetric.
    """
    if not (upper.any() and lower.any()):
        return None
    size = np.fmin(np.abs(upper), np.abs(lower))
    with np.errstate(invalid="ignore", over="ignore"):
        typical = size.sum(where=np.isfinite(size), dtype=float) / len(size)
        apart = np.abs(upper - lower) > ROUNDING * (size + typical)
    return int(apart.argmax()) if apart.any() else None
