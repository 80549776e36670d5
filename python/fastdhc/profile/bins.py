"""Bins for degrees and H-indices: exact below 16, and then four to each doubling."""

import numpy as np

from fastdhc._util.types import Array

_EXACT = 16
BIN_STARTS = np.r_[np.arange(_EXACT), np.ceil(2 ** np.arange(4, 31.1, 0.25))].astype(np.int64)


def binned(values: Array) -> Array:
    """Return the bin of each value, in an array of the same type."""
    highest = int(values.max(initial=0))
    if highest <= _EXACT:
        return values
    bin_of = np.searchsorted(BIN_STARTS, np.arange(highest + 1), side="right") - 1
    bins, large = values.copy(), values > _EXACT
    bins[large] = bin_of[values[large]]
    return bins


def bin_in_words(number: int, to: str = " to ") -> str:
    """Return the value of a bin, or its range, such as "20 to 22"."""
    low, high = BIN_STARTS[number], BIN_STARTS[number + 1] - 1
    return f"{low}{to}{high}" if high > low else str(low)
