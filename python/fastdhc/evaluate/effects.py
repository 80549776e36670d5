"""The result of a test at each node, or each column."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from fastdhc._util.text import printable
from fastdhc._util.types import Array
from fastdhc.evaluate.report import as_table
from fastdhc.evaluate.values import some_of

LEVEL = 0.05
_STATISTICS = ("effect", "se", "t", "p", "q", "p_max")
_MIN_ROWS, _MAX_ROWS = 5, 30


@dataclass(frozen=True, repr=False, eq=False)
class Effects:
    """A value for each node or column, in their order. One that does not vary has NaN.

    It prints as the strongest effects. `pandas.DataFrame(effects.to_dict())` is the whole table.

    Attributes
    ----------
    names : array of str
    effect, se : array
        The difference between the groups, or the slope on the target; and its standard error.
    t, p : array
        The t statistic, with `df` degrees of freedom, and its two-sided p-value.
    q : array
        The false discovery rate, by Benjamini and Hochberg's method.
    p_max : array
        The family-wise p-value, from the largest |t| of each permutation. NaN without any.
    n_graphs, n_missing : int
        The graphs that were used, and those left out for a missing value.
    meaning : str
        What an effect is, with its sign.
    """

    names: Array
    effect: Array
    se: Array
    t: Array
    p: Array
    q: Array
    p_max: Array
    df: int
    n_graphs: int
    n_missing: int
    n_permutations: int
    unit: Literal["node", "column"]
    meaning: str
    notes: list[str]

    def __len__(self) -> int:
        return len(self.names)

    @property
    def constant(self) -> Array:
        """Marks those that are the same in all graphs, or that the covariates explain wholly."""
        return np.asarray(np.isnan(self.t))

    def to_dict(self) -> dict[str, Array]:
        return {self.unit: self.names} | {name: getattr(self, name) for name in _STATISTICS}

    def summary(self) -> str:
        """Say in a few lines what was tested, and what was found."""
        tested = f"Of {(~self.constant).sum():,} {self.unit}s"
        found = f"{tested}, q <= {LEVEL} for {(self.q <= LEVEL).sum():,}"
        if self.n_permutations:
            found += (
                f", and p_max <= {LEVEL} for {(self.p_max <= LEVEL).sum():,} "
                f"({self.n_permutations:,} permutations)"
            )
        lines = [
            f"Effect: {self.meaning}; {self.df:,} degrees of freedom.",
            *self.notes,
            f"{found}.",
        ]
        if self.constant.any():
            lines.append(
                "Not tested, since they are constant or the covariates explain them wholly: "
                f"{some_of(self.names[self.constant].tolist())}."
            )
        return "\n".join(map(printable, lines))

    def __repr__(self) -> str:
        strongest = np.argsort(-abs(self.t), kind="stable")[: (~self.constant).sum()]
        shown = strongest[: np.clip((self.q <= LEVEL).sum(), _MIN_ROWS, _MAX_ROWS)]
        statistics = _STATISTICS if self.n_permutations else _STATISTICS[:-1]
        columns = [[self.unit, *map(printable, self.names[shown])]]
        columns += [
            [name, *map("{:.3g}".format, getattr(self, name)[shown])] for name in statistics
        ]
        return f"{as_table(columns)}\n\n{self.summary()}"
