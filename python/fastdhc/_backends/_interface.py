"""The few kernels that a backend provides. Everything else is written once, above them."""

from collections.abc import Callable
from enum import IntEnum
from typing import NamedTuple, Protocol, TypeAlias

from fastdhc._util.types import Array


class Csr(NamedTuple):
    """Graphs as the diagonal blocks of one matrix, in contiguous arrays of exactly these types."""

    indptr: Array  # int64
    indices: Array  # int32
    graph_offsets: Array  # int64


class Flaw(IntEnum):
    """What keeps arrays from being simple undirected graphs, from the mildest to the gravest."""

    NONE = 0
    ASYMMETRIC = 1
    UNTIDY = 2  # a row is unsorted, or has a loop or a repeat
    STRAY_INDEX = 3
    STRAY_OFFSET = 4


# Takes the graphs finished and the round reached, many times a second, on the calling thread.
Report: TypeAlias = Callable[[int, int], None]


class Backend(Protocol):
    """All methods answer Ctrl-C. All but `check` trust their arrays."""

    def check(self, csr: Csr, n_threads: int, /) -> int:
        """Return the gravest Flaw. Only graph_offsets must be sound."""

    def entropies(
        self, csr: Csr, allocate: Callable[[int], Array], n_threads: int, report: Report, /
    ) -> Array:
        """Fill and return `allocate(longest sequence)`, a float64 matrix with a row a graph."""

    def rounds(self, csr: Csr, orders: Array, n_threads: int, report: Report, /) -> Array:
        """Return a row of node values for each of the ascending int64 `orders`."""

    def coreness(self, csr: Csr, n_threads: int, report: Report, /) -> Array:
        """Return the coreness of each node."""
