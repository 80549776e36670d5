"""The options that say how input becomes simple undirected graphs."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from difflib import get_close_matches
from fractions import Fraction
from functools import cached_property
from numbers import Real
from typing import Any, Literal

import numpy as np

from fastdhc._util.errors import InputError, require_integer
from fastdhc._util.types import Array


@dataclass(frozen=True, kw_only=True)
class InputOptions:
    """The options of `as_batch` and `read`. `as_batch` documents them."""

    density: float | Sequence[float] | None = None
    threshold: float | None = None
    absolute: bool = False
    symmetrize: bool | Literal["max", "mean", "sum"] = False
    directed: bool = False
    weighted: bool = False
    nan: Literal["raise", "drop"] = "raise"
    format: Literal["matrix", "edgelist"] | None = None
    header: bool | None = None
    delimiter: str | None = None
    ends: tuple[str | int, str | int] | None = None
    by: str | int | None = None
    smiles: str | int | None = None
    timeseries: Literal["columns", "rows"] | None = None
    n_nodes: int | None = None
    pattern: str | None = None
    variable: str | None = None
    names: str | None = None
    weight: str | int | None = None
    node_label: str | None = None
    node_attributes: str | Sequence[str] | None = None
    skip_bad: bool = False
    n_threads: int | None = None
    backend: str | None = None

    @classmethod
    def from_keywords(cls, keywords: Mapping[str, Any]) -> "InputOptions":
        """Take a caller's keywords, and refuse one that is no option."""
        known = [field.name for field in fields(cls)]
        for name in keywords.keys() - set(known):
            guess = "".join(f" (did you mean {n}=?)" for n in get_close_matches(name, known, 1))
            raise TypeError(
                f"there is no option {name}={guess}; the options are {', '.join(known)}"
            )
        return cls(**keywords)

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

    @property
    def uses_weights(self) -> bool:
        """Whether weights choose the edges, or are kept."""
        return self.selects or self.weighted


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
