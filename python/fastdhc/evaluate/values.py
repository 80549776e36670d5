"""What a column about graphs holds: classes or measurements, and which cells are missing."""

from collections.abc import Sequence
from enum import Enum, auto
from typing import Any, NamedTuple

import numpy as np

from fastdhc._util.errors import InputError
from fastdhc._util.types import Array
from fastdhc.io.parsing import Dialect, parse_number

_FEW_LEVELS = 10
_MAX_LISTED = 5


class Kind(Enum):
    NAMES = auto()  # text, or at most two numbers
    CODES = auto()  # whole numbers that look like numbered classes
    COUNTS = auto()  # whole numbers that do not, such as ages in years
    REAL = auto()


class Values(NamedTuple):
    """A column, as its distinct values in order and each graph's position among them."""

    levels: Array  # as they were given
    numbers: Array | None  # the levels as floats, if all are numbers
    codes: Array  # -1 where the cell is missing
    kind: Kind

    @property
    def missing(self) -> Array:
        return np.asarray(self.codes < 0)

    @property
    def is_measurement(self) -> bool:
        return self.kind in (Kind.COUNTS, Kind.REAL)

    def take(self, graphs: Array) -> "Values":
        """Return the column for some graphs, none of them missing, with only their levels."""
        used, codes = np.unique(self.codes[graphs], return_inverse=True)
        numbers = None if self.numbers is None else self.numbers[used]
        return Values(self.levels[used], numbers, codes, self.kind)

    def as_floats(self, what: str) -> Array:
        """Return each graph's number, or NaN."""
        if self.numbers is None:
            raise InputError(
                f"{what} must be numbers, and are the categories {some_of(self.levels.tolist())}; "
                "choose a column of numbers"
            )
        return np.asarray(np.append(self.numbers, np.nan)[self.codes])


def read_values(given: Any, what: str, *, categorical: bool = False) -> Values:
    """Take a list, an array or a Series. `what` names it in messages, in the plural."""
    cells = np.asarray(given)
    if cells.ndim != 1:
        raise InputError(f"{what} have shape {cells.shape}; give a list with one for each graph")
    if cells.dtype.kind in "biuf":
        levels, codes = np.unique(cells, return_inverse=True)
        parsed: list[float | None] = levels.astype(float).tolist()
    else:
        texts = ["" if cell is None else str(cell) for cell in cells.tolist()]
        levels, codes = np.unique(np.array(texts, object), return_inverse=True)
        parsed = [np.nan if text == "<NA>" else number_in(text, Dialect()) for text in levels]

    is_word = np.array([number is None for number in parsed], bool)
    numbers = np.array(parsed, float)
    present = is_word | ~np.isnan(numbers)
    codes = np.where(present, np.cumsum(present) - 1, -1)[codes]
    levels, numbers, is_word = levels[present], numbers[present], is_word[present]
    if categorical or str(getattr(given, "dtype", "")) == "category":
        return Values(levels, None, codes, Kind.NAMES)
    if is_word.any():
        _refuse_stray_words(levels[is_word].tolist(), np.unique(numbers[~is_word]), what)
        return Values(levels, None, codes, Kind.NAMES)
    if np.isinf(numbers).any():
        raise InputError(f"{what} hold an infinity; correct it, or leave it empty")
    # As numbers, "1" and "1.0" are one value, and 10 follows 9.
    numbers, first, merged = np.unique(numbers, return_index=True, return_inverse=True)
    return Values(levels[first], numbers, np.append(merged, -1)[codes], _kind_of(numbers))


def number_in(cell: str, dialect: Dialect) -> float | None:
    """As `parse_number`, but also with the minus sign of typeset tables."""
    return parse_number(cell.replace("\N{MINUS SIGN}", "-"), dialect)


def some_of(names: Sequence[Any]) -> str:
    """List the first few of some names, for a message."""
    more = f" and {len(names) - _MAX_LISTED:,} more" if len(names) > _MAX_LISTED else ""
    return ", ".join(map(repr, names[:_MAX_LISTED])) + more


def _kind_of(numbers: Array) -> Kind:
    if len(numbers) <= 2:
        return Kind.NAMES
    if (numbers % 1).any():
        return Kind.REAL
    numbered_from_one = -1 <= numbers[0] <= 1 and numbers[-1] < 2 * len(numbers)
    return Kind.CODES if len(numbers) <= _FEW_LEVELS or numbered_from_one else Kind.COUNTS


def _refuse_stray_words(words: list[str], numbers: Array, what: str) -> None:
    """Keep a measurement with a cell such as "<5" or "unknown" from passing for classes."""
    if len(numbers) > len(words) and _kind_of(numbers) in (Kind.COUNTS, Kind.REAL):
        raise InputError(
            f"{what} are numbers, except for {some_of(words)}; correct that, or leave it empty"
        )
