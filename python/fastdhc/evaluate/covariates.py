"""Covariates, from a table of numbers and categories to the columns of a linear model."""

from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

import numpy as np

from fastdhc._util.errors import InputError
from fastdhc._util.types import Array
from fastdhc.evaluate.alignment import aligned
from fastdhc.evaluate.values import Kind, Values, read_values, some_of

_MAX_CATEGORIES = 2000


class Covariate(NamedTuple):
    name: str
    values: Values
    is_numeric: bool

    def columns(self) -> Array:
        """Return a column of numbers, or a column of 0 and 1 for each category."""
        if self.is_numeric:
            return self.values.as_floats(self.name)[:, None]
        n_categories = len(self.values.levels)
        if n_categories > _MAX_CATEGORIES:
            raise InputError(
                f"the covariate {self.name!r} has {n_categories:,} categories, which is past the "
                f"limit of {_MAX_CATEGORIES:,}; if it names subjects, give it as groups="
            )
        return np.asarray(self.values.codes[:, None] == np.arange(n_categories), float)

    def __str__(self) -> str:
        taken_as = "a number" if self.is_numeric else f"{len(self.values.levels)} categories"
        return f"{self.name} ({taken_as})"


def read_covariates(
    given: Any, categorical: Collection[str], names: Array | None
) -> list[Covariate]:
    """Take a DataFrame, a dict of columns, a matrix with a row for each graph, or one column."""
    columns = _named_columns(given)
    categorical = [categorical] if isinstance(categorical, str) else list(map(str, categorical))
    if unknown := [name for name in categorical if name not in columns]:
        raise InputError(
            f"categorical= names {some_of(unknown)}, and the covariates are "
            f"{some_of(list(columns)) or 'none'}; name some of those"
        )
    covariates = []
    for name, cells in columns.items():
        what = f"the values of {name!r}"
        values = read_values(aligned(cells, names, what), what, categorical=name in categorical)
        covariates.append(Covariate(name, values, _is_numeric(values)))
    return covariates


def _is_numeric(values: Values) -> bool:
    # A line through numbered sites would leave their differences in the data, whereas a category
    # for each of a few true numbers only costs degrees of freedom.
    if values.kind == Kind.CODES:
        repeated = 2 * len(values.levels) <= len(values.codes)
        return values.levels.dtype.kind == "f" or not repeated
    return values.numbers is not None


def _named_columns(given: Any) -> dict[str, Any]:
    if given is None:
        return {}
    if isinstance(given, Mapping):
        return {str(name): cells for name, cells in given.items()}
    if hasattr(given, "columns"):
        return {str(name): given[name] for name in given.columns}
    matrix = given if isinstance(given, np.ndarray) else np.asarray(given, object)
    if matrix.ndim == 1:
        return {str(getattr(given, "name", None) or 0): given}
    if matrix.ndim != 2:
        raise InputError(
            f"the covariates have shape {matrix.shape}; give a DataFrame, a dict of columns, or a "
            "matrix with a row for each graph"
        )
    return {str(number): cells.tolist() for number, cells in enumerate(matrix.T)}
