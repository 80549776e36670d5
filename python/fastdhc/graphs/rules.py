"""The options that say how input becomes simple undirected graphs."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from numbers import Real
from typing import Literal

import numpy as np

from fastdhc._errors import InputError, require_integer
from fastdhc._types import Array


@dataclass(frozen=True, kw_only=True)
class Rules:
    """The options of `as_batch` and `read`. `as_batch` documents them."""

    density: float | Sequence[float] | None = None
    threshold: float | None = None
    absolute: bool = False
    symmetrize: bool = False
    nan: Literal["raise", "drop"] = "raise"
    format: Literal["matrix", "edgelist"] | None = None
    header: bool | None = None
    n_nodes: int | None = None
    variable: str | None = None
    weight: str = "weight"
    node_label: str | None = None
    node_attributes: str | Sequence[str] | None = None

    def __post_init__(self) -> None:
        if self.density is not None:
            if self.threshold is not None:
                raise InputError("density= and threshold= both choose the edges: give one of them")
            if not self.densities or not all(_is_real(d) and 0 <= d <= 1 for d in self.densities):
                raise InputError(
                    f"density={self.density!r} is not usable: give the share of node pairs to "
                    "keep, from 0 to 1, such as 0.1 for 10%"
                )
        if self.threshold is not None and not _is_real(self.threshold):
            raise InputError(f"threshold={self.threshold!r} is not usable: give a number")
        if self.nan not in ("raise", "drop"):
            raise InputError(f'nan={self.nan!r} is not usable: give "raise" or "drop"')
        if self.format not in (None, "matrix", "edgelist"):
            raise InputError(f'format={self.format!r} is not usable: give "matrix" or "edgelist"')
        if self.n_nodes is not None:
            require_integer("n_nodes", self.n_nodes, 0)

    @cached_property
    def densities(self) -> tuple[float, ...]:
        """The densities asked for: none, one or several."""
        return () if self.density is None else tuple(np.ravel(self.density))

    @property
    def selects(self) -> bool:
        """Whether weights decide which pairs are edges."""
        return self.density is not None or self.threshold is not None


def strongest(values: Array, n_nodes: int, density: float) -> Array:
    """Mark the positive values among the strongest share of a graph's pairs, with all ties."""
    # The decimal that the user wrote, since 0.35 * 10 in binary falls short of 3.5.
    wanted = math.floor(Fraction(str(density)) * math.comb(n_nodes, 2) + Fraction(1, 2))
    if wanted == 0:
        return np.zeros(len(values), bool)
    cutoff = np.partition(values, -wanted)[-wanted] if wanted < len(values) else 0
    return values >= cutoff if cutoff > 0 else values > 0


def _is_real(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and not math.isnan(value)
