"""The kernels that check and build graphs."""

from enum import IntEnum
from typing import NamedTuple, Protocol

import numpy as np

from fastdhc._backends.interface.common import Csr
from fastdhc._util.types import Array


class Flaw(IntEnum):
    """What keeps arrays from being simple undirected graphs, from the mildest to the gravest."""

    NONE = 0
    ASYMMETRIC = 1
    UNTIDY = 2  # a row is unsorted, or has a loop or a repeat
    STRAY_INDEX = 3
    STRAY_OFFSET = 4


class Merge(IntEnum):
    """How two weights become one. A missing one (NaN) counts for nothing."""

    LARGEST = 0
    SUM = 1
    MEAN = 2

    def apply(self, first: Array, second: Array) -> Array:
        result: Array = np.fmax(first, second)
        if self is Merge.LARGEST:
            return result
        if self is Merge.MEAN:
            first, second, result = first / 2, second / 2, result / 2
        with np.errstate(invalid="ignore", over="ignore"):
            return np.where(np.isnan(first) | np.isnan(second), result, first + second)


class Trait(IntEnum):
    """Bits that say what some cell off a matrix's diagonal is like, after `absolute`."""

    MISSING = 1
    NEGATIVE = 2
    NOT_BINARY = 4
    UPPER = 8  # it is above the diagonal, and not zero
    LOWER = 16
    UNEQUAL = 32  # it differs from its mirror image by over `tolerance` times the smaller


class Selection(NamedTuple):
    """Which pairs of a dense matrix are edges."""

    ranks: tuple[int, ...]  # a graph for each: that many of the strongest positive pairs, with ties
    bar: float  # without ranks, one graph: the pairs above this
    merge: Merge  # of a pair's two cells
    tolerance: float
    absolute: bool
    directed: bool  # each cell is a pair of its own, and its own mirror image
    weighted: bool


class GraphKernels(Protocol):
    def check(self, csr: Csr, n_threads: int, weights: Array | None = None, /) -> int:
        """Return the gravest Flaw. Only graph_offsets must be sound.

        Unequal weights in the two directions of an edge make it ASYMMETRIC.
        """

    def compress(
        self,
        n_nodes: int,
        rows: Array,
        cols: Array,
        weights: Array | None,
        mirror: bool,
        repeats: Merge,
        n_threads: int,
        /,
    ) -> tuple[Array, Array, Array | None, int]:
        """Sort int32 entries, and with `mirror` their transposes, into simple CSR.

        Returns indptr, indices, float64 weights if any were given, and the loops left out.
        """

    def select_edges(
        self, stack: Array, selection: Selection, n_threads: int, /
    ) -> tuple[Array, Array, Array | None, Array]:
        """Select from matrices of float64, float32 or uint8, whose rows are contiguous.

        Returns the indptr, indices and weights of all graphs, matrix by matrix, and each
        matrix's Trait bits.
        """
