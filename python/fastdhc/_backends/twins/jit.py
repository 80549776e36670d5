"""How the twins are compiled."""

import contextlib
from typing import Any, TypeVar, cast

import numba
import numpy as np

from fastdhc._util.types import Array

_Function = TypeVar("_Function")

# An unsigned index spares numba its test for negative ones.
unsigned: Any = np.uint32


def kernel(function: _Function) -> _Function:
    """Compile at the first call, to run without the GIL, and cache on disk where that can be."""
    compiled = numba.njit(function, nogil=True, error_model="numpy")
    with contextlib.suppress(RuntimeError):  # no folder is writable
        compiled.enable_caching()
    return cast(_Function, compiled)


def inline(function: _Function) -> _Function:
    """Compile into each kernel that calls it."""
    return cast(_Function, numba.njit(function, inline="always"))


@inline
def row(indptr: Array, v: int) -> range:
    """Return the positions of a node's entries."""
    return range(np.uint64(indptr[v]), np.uint64(indptr[v + 1]))
