"""What the first cells of a table look like. All that is decided about it rests on this."""

import functools
import math
from collections.abc import Iterable, Sequence
from enum import Enum, auto
from itertools import chain, count, pairwise
from operator import eq

from fastdhc._backends.cells import to_number


class Kind(Enum):
    """Of a cell, or of a column."""

    EMPTY = auto()  # or a mark such as NA
    INTEGER = auto()  # 12
    WHOLE = auto()  # 12.0
    FRACTION = auto()  # 1.2
    WORD = auto()


NUMBERS = (Kind.INTEGER, Kind.WHOLE, Kind.FRACTION)


def value_of(cell: str) -> float | None:
    """Return a cell's number, with either decimal mark. A missing one is NaN, and a word None."""
    return to_number(cell.encode(errors="surrogateescape"), ",")


@functools.lru_cache(1 << 12)
def kind_of(cell: str) -> Kind:
    if cell.isascii() and cell.removeprefix("-").isdecimal():
        return Kind.INTEGER
    value = value_of(cell)
    if value is None:
        return Kind.WORD
    if math.isnan(value):
        return Kind.EMPTY
    return Kind.WHOLE if value.is_integer() else Kind.FRACTION


def is_word(cell: str) -> bool:
    return kind_of(cell) is Kind.WORD


def kind_of_column(cells: Iterable[str]) -> Kind:
    """Judge by the majority, so that one stray word is later reported as a bad cell."""
    kinds = list(map(kind_of, set(cells)))
    if kinds and kinds.count(kinds[0]) == len(kinds):
        return kinds[0]
    n_words = kinds.count(Kind.WORD)
    if n_words and 2 * n_words >= len(kinds) - kinds.count(Kind.EMPTY):
        return Kind.WORD
    return next((kind for kind in reversed(NUMBERS) if kind in kinds), Kind.EMPTY)


def whole_number(cell: str) -> float:
    """Return a cell's value if it is a whole number, and else NaN."""
    value = value_of(cell)
    return value if value is not None and value.is_integer() else math.nan


def rises(cells: Sequence[str]) -> bool:
    """Whether cells are rising whole numbers, as node ids are and no row of a real matrix is."""
    return all(a < b for a, b in pairwise(chain([-math.inf], map(whole_number, cells))))


def counts(cells: Sequence[str]) -> bool:
    """Whether cells count upward from 0 or 1."""
    return any(all(map(eq, map(whole_number, cells), count(first))) for first in (0, 1))


def is_symmetric(rows: Sequence[Sequence[str]]) -> bool:
    """Whether a square of cells equals its mirror image."""
    return [tuple(row) for row in rows] == list(zip(*rows, strict=False))
