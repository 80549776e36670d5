"""The options that say how input becomes simple graphs."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields
from difflib import get_close_matches
from functools import cached_property
from numbers import Integral, Real
from typing import Any, Literal

import numpy as np

from fastdhc import _backends
from fastdhc._backends import Merge
from fastdhc._util.errors import InputError, require_integer

# These apply to every input. Each of the others only applies to some.
BUILDER_OPTIONS = frozenset(
    {"density", "threshold", "absolute", "symmetrize", "repeated", "directed", "weighted", "nan"}
    | {"n_threads", "backend"}
)


@dataclass(frozen=True, kw_only=True)
class InputOptions:
    """The options of `as_batch` and `read`. `as_batch` documents them."""

    density: float | Sequence[float] | None = None
    threshold: float | None = None
    absolute: bool = False
    symmetrize: bool | Literal["max", "mean", "sum"] = False
    repeated: Literal["max", "sum"] = "max"
    directed: bool = False
    weighted: bool = False
    nan: Literal["raise", "drop"] = "raise"
    format: Literal["matrix", "edgelist", "crosstab"] | None = None
    header: bool | None = None
    delimiter: str | None = None
    decimal: Literal[".", ","] | None = None
    comments: bool | None = None
    ids: Literal["text"] | None = None
    ends: tuple[str | int, str | int] | None = None
    by: str | int | None = None  # False says that all rows are one graph
    smiles: str | int | None = None
    column: str | int | None = None
    properties: str | Sequence[str] | None = None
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
        for name in keywords.keys() - _DEFAULTS.keys():
            guess = "".join(f" (did you mean {n}=?)" for n in get_close_matches(name, _DEFAULTS, 1))
            raise TypeError(
                f"there is no option {name}={guess}; the options are {', '.join(_DEFAULTS)}"
            )
        return cls(**keywords)

    def __post_init__(self) -> None:
        self._check_values()
        self._check_combinations()

    def _check_values(self) -> None:
        for name in self._touched():
            value = getattr(self, name)
            if isinstance(value, np.bool_):
                object.__setattr__(self, name, value := bool(value))
            if name in _CHOICES and not _is_among(value, _CHOICES[name]):
                usable = " or ".join(
                    repr(choice) for choice in _CHOICES[name] if choice is not None
                )
                raise _unusable(name, value, usable.replace("'", '"'))
            if name in _KINDS and not _KINDS[name][0](value):
                raise _unusable(name, value, _KINDS[name][1])
        if self.n_nodes is not None:
            require_integer("n_nodes", self.n_nodes, 0)
        if self.n_threads is not None:
            require_integer("n_threads", self.n_threads, 1)
        if self.backend is not None:
            _backends.select(self.backend)

    def _check_combinations(self) -> None:
        if len(set(self.densities)) < len(self.densities):
            raise InputError(
                "density= lists a value twice, which would repeat each graph; drop one"
            )
        if self.density is not None and self.threshold is not None:
            raise InputError("density= and threshold= both choose the edges: give one of them")
        if self.directed and self.symmetrize:
            raise InputError(
                "directed=True (which mode= implies) keeps the directions, and symmetrize= merges "
                "them: give one of them"
            )
        if self.weighted and self.threshold is not None and self.threshold < 0:
            raise InputError(
                f"threshold={self.threshold} keeps negative weights, and weighted=True needs "
                "positive ones: give threshold=0, or absolute=True"
            )
        if not self.uses_weights:
            for name in self.given & {"weight", "absolute", "repeated"}:
                raise InputError(
                    f"nothing would use {name}={getattr(self, name)!r}: pass weighted=True to keep "
                    "the weights, or density= or threshold= to choose edges by them"
                )
        if self.timeseries is not None:
            for name in self.given & {"format", "ends", "n_nodes", "weight", "smiles"}:
                raise InputError(
                    f"timeseries= says that the input holds signals, so {name}= cannot apply: give "
                    "one of them"
                )
        if self.format == "matrix":
            for name in self.given & {"ends", "n_nodes"}:
                raise InputError(f'{name}= is for edge lists, so drop it, or format="matrix"')

    @cached_property
    def given(self) -> frozenset[str]:
        """The options that are not at their defaults."""
        return frozenset(
            name for name in self._touched() if not _is_default(name, vars(self)[name])
        )

    def _touched(self) -> list[str]:
        values = vars(self)
        return [name for name, default in _DEFAULTS.items() if values[name] is not default]

    @property
    def thread_count(self) -> int:
        """The threads that a kernel may use."""
        return _backends.thread_count(self.n_threads)

    @property
    def merge_of_directions(self) -> Merge:
        """How a pair's two directions become one weight."""
        return _MERGES.get(self.symmetrize, Merge.LARGEST)

    @cached_property
    def densities(self) -> tuple[float, ...]:
        """The densities asked for: none, one or several."""
        return () if self.density is None else tuple(np.ravel(self.density))

    @property
    def property_names(self) -> Sequence[str]:
        """The columns or properties of molecules that are asked for: none, one or several."""
        return [self.properties] if isinstance(self.properties, str) else self.properties or []

    @property
    def selects(self) -> bool:
        """Whether weights decide which pairs are edges."""
        return self.density is not None or self.threshold is not None

    @property
    def uses_weights(self) -> bool:
        """Whether weights choose the edges, or are kept."""
        return self.selects or self.weighted


def _is_default(name: str, value: object) -> bool:
    return _is_among(value, [_DEFAULTS[name]])


def _is_among(value: object, choices: Sequence[object]) -> bool:
    return any(isinstance(value, type(choice)) and value == choice for choice in choices)


def _is_real(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and not math.isnan(value)


def _is_density(value: Any) -> bool:
    shares = np.array(value, object).ravel()
    return len(shares) > 0 and all(_is_real(share) and 0 <= share <= 1 for share in shares)


def _is_text(value: object) -> bool:
    return isinstance(value, str) and value != ""


def _is_column(value: object) -> bool:
    is_position = isinstance(value, Integral) and not isinstance(value, bool) and int(value) >= 0
    return isinstance(value, str) or is_position


def _is_pair_of_columns(value: object) -> bool:
    if not isinstance(value, list | tuple) or len(value) != 2:
        return False
    return all(map(_is_column, value)) and bool(value[0] != value[1])


def _is_keys(value: object) -> bool:
    keys = value if isinstance(value, list | tuple) else [value]
    return len(keys) > 0 and all(map(_is_text, keys))


def _unusable(name: str, value: object, usable: str) -> InputError:
    return InputError(f"{name}={value!r} is not usable: give {usable}")


_DEFAULTS = {field.name: field.default for field in fields(InputOptions)}
_MERGES: dict[object, Merge] = {"mean": Merge.MEAN, "sum": Merge.SUM}
_CHOICES: dict[str, tuple[object, ...]] = {
    **dict.fromkeys(("absolute", "directed", "weighted", "skip_bad"), (True, False)),
    "symmetrize": (True, False, "max", "mean", "sum"),
    "repeated": ("max", "sum"),
    "nan": ("raise", "drop"),
    "format": (None, "matrix", "edgelist", "crosstab"),
    "decimal": (None, ".", ","),
    "ids": (None, "text"),
    **dict.fromkeys(("header", "comments"), (None, True, False)),
    "timeseries": (None, "columns", "rows"),
}
_A_COLUMN = (_is_column, "a name, or a position from 0")
_KINDS: dict[str, tuple[Callable[[Any], bool], str]] = {
    "density": (_is_density, "the share of node pairs to keep, from 0 to 1, such as 0.1 for 10%"),
    "threshold": (_is_real, "a number"),
    "delimiter": (_is_text, 'the character between cells, such as ";"'),
    "ends": (_is_pair_of_columns, "two different columns, by name or by position from 0"),
    "pattern": (_is_text, 'a glob, such as "*.csv"'),
    "node_attributes": (_is_keys, "a key, or a list of keys"),
    "by": (lambda value: value is False or _is_column(value), f"{_A_COLUMN[1]}, or False"),
    **dict.fromkeys(("smiles", "column", "weight"), _A_COLUMN),
    "properties": (_is_keys, "a column's name, or a list of names"),
    **dict.fromkeys(("variable", "names", "node_label"), (_is_text, "a name")),
}
