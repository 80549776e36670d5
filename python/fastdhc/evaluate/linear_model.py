"""One linear model for each of many columns.

Each column is fitted as `effect * target + covariates`. By the Frisch-Waugh-Lovell theorem, that is
a regression through the origin of what the covariates leave of the column on what they leave of the
target.
"""

from typing import NamedTuple

import numpy as np
from scipy import linalg, stats

from fastdhc._util.types import Array
from fastdhc.evaluate.permutations import Permutations

_NOTHING_LEFT = 1e-10  # of a vector's length, which is then rounding error


class Fit(NamedTuple):
    """A value for each column; NaN for one of which the covariates leave nothing."""

    effect: Array
    se: Array
    t: Array
    p: Array
    p_max: Array


def basis_of(columns: Array) -> Array:
    """Return an orthonormal basis of what the columns add to a constant. They may be redundant."""
    centred: Array = columns - columns.mean(axis=0)
    centred = centred[:, _is_left(centred, columns)]
    if not centred.size:
        return centred
    return np.asarray(linalg.orth(centred / np.linalg.norm(centred, axis=0), _NOTHING_LEFT))


def explains(basis: Array, values: Array) -> bool:
    """Whether a basis and a constant leave nothing of a vector, or of any column of a matrix."""
    return not _is_left(_residuals(basis, values), values).any()


def degrees_of_freedom(basis: Array) -> int:
    return int(basis.shape[0] - basis.shape[1] - 2)  # less the constant and the target


def fit_columns(columns: Array, target: Array, basis: Array, permutations: Permutations) -> Fit:
    """Fit and test each column."""
    residuals = _residuals(basis, columns)
    tested = _is_left(residuals, columns)
    residuals, regressor = residuals[:, tested], _residuals(basis, target)
    length, df = np.linalg.norm(regressor), degrees_of_freedom(basis)

    effect = regressor @ residuals / length**2
    errors = residuals - np.outer(regressor, effect)
    se = np.linalg.norm(errors, axis=0) * _is_left(errors, residuals) / (length * np.sqrt(df))
    with np.errstate(divide="ignore"):  # a column that the target explains wholly
        t = effect / se
    p_max = permutations.family_wise_p(residuals, regressor, basis)

    results = np.full((len(Fit._fields), len(tested)), np.nan)
    results[:, tested] = effect, se, t, 2 * stats.t.sf(abs(t), df), p_max
    return Fit(*results)


def _residuals(basis: Array, values: Array) -> Array:
    centred = values - values.mean(axis=0)
    return np.asarray(centred - basis @ (basis.T @ centred))


def _is_left(residuals: Array, values: Array) -> Array:
    lengths = np.linalg.norm(residuals, axis=0), np.linalg.norm(values, axis=0)
    return np.asarray(lengths[0] > _NOTHING_LEFT * lengths[1])
