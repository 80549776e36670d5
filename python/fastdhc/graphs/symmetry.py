"""Decides whether the two directions of a graph's pairs can be taken for one."""

import math
from itertools import product

import numpy as np

from fastdhc._util.types import Array

ROUNDING = 1e-5  # relative: covers float32 arithmetic, and text with six digits
_WIDEST_BORDER = 3
CORNER = 16  # the rows and columns that `starts_with_a_matrix` looks at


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


def starts_with_a_matrix(values: Array, is_number: Array | None = None) -> bool:
    """Whether a table starts as a graph's matrix does, perhaps behind some rows and columns of ids.

    Such a matrix is symmetric, and its diagonal is constant. Signals are never so by chance.
    `is_number` marks the cells that can be part of it.
    """
    corner = values[:CORNER, :CORNER].astype(float)
    corner[~np.isfinite(corner)] = 0
    if is_number is not None:
        corner[~is_number] = np.nan
    cells = corner[: _WIDEST_BORDER + 2, : _WIDEST_BORDER + 2].tolist()
    for top, left in product(*(range(min(n - 2, _WIDEST_BORDER + 1)) for n in corner.shape)):
        if math.isclose(cells[top][left], cells[top + 1][left + 1], rel_tol=ROUNDING):
            size = min(corner[top:, left:].shape)
            if _is_matrix(corner[top : top + size, left : left + size]):
                return True
    return False


def _is_matrix(square: Array) -> bool:
    diagonal, pairs = square.diagonal(), square[np.triu_indices(len(square), 1)]
    is_mirrored = np.allclose(square, square.T, ROUNDING, 0)
    if not (is_mirrored and np.allclose(diagonal, diagonal[0], ROUNDING, 0)):
        return False
    # Mostly equal cells are symmetric by chance.
    edges = pairs[pairs != 0]
    has_gaps = len(edges) < len(pairs)
    return len(set(edges.tolist())) >= 3 or (has_gaps and len(edges) >= 6)
