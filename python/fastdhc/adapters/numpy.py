"""Drafts dense arrays: NumPy's, and whatever converts to them, such as lists and tensors."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from fastdhc._util.errors import InputError
from fastdhc._util.types import Array
from fastdhc.adapters.torch import to_numpy
from fastdhc.graphs.drafts import Matrices, Origin
from fastdhc.graphs.index_arrays import check_square
from fastdhc.graphs.options import InputOptions
from fastdhc.graphs.timeseries import correlate


def to_array(item: Any, where: str) -> Array:
    """Return an item as a plain array. A masked cell is a missing one."""
    if isinstance(item, np.ma.MaskedArray):
        return np.asarray(np.ma.filled(item.astype(float), np.nan))
    try:
        return to_numpy(item)
    except (TypeError, ValueError) as error:
        raise InputError(
            f"{where}: is not a dense array with rows of one length: {error}"
        ) from error


def draft_arrays(arrays: Sequence[Array], options: InputOptions, origin: Origin) -> Matrices:
    """Draft arrays of one shape and type, or one stack of them."""
    if arrays[0].ndim == 3:
        stack, origin = arrays[0], origin.for_several(len(arrays[0]))
    elif len(arrays) == 1:
        stack = arrays[0][None]
    else:
        stack = np.array(arrays)
    if options.timeseries is not None and stack.ndim == 3:
        stack = correlate(origin, stack, options)
    if len(stack):
        check_square(origin.name_graph(0), stack.shape[1:])
    else:
        stack = np.empty((0, 0, 0))
    return Matrices(stack, where=origin.where, columns=origin.columns())
