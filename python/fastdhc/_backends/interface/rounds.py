"""The kernels of the H-index rounds."""

from collections.abc import Callable
from enum import IntEnum
from typing import NamedTuple, Protocol

from fastdhc._backends.interface.common import Csr, Report
from fastdhc._util.types import Array


class Mode(IntEnum):
    """Which arcs count for a node. cpp/rounds/network.hpp has the same numbers."""

    UNDIRECTED = 0
    IN = 1
    OUT = 2
    ALL = 3


class Network(NamedTuple):
    """Graphs with all that bears on their rounds. No field has a default, so none is forgotten."""

    csr: Csr  # with direction, a row lists the heads of a node's arcs
    mode: Mode
    weights: Array | None  # float64, beside csr.indices


class RoundsKernels(Protocol):
    """All methods trust the Csr, and raise ValueError for a weight that is negative or not finite.

    Node values are int32, or float64 if there are weights.
    """

    def entropies(
        self, network: Network, allocate: Callable[[int], Array], n_threads: int, report: Report, /
    ) -> Array:
        """Fill and return `allocate(longest sequence)`, a float64 matrix with a row a graph."""

    def rounds(self, network: Network, orders: Array, n_threads: int, report: Report, /) -> Array:
        """Return a row of node values for each of the ascending int64 `orders`."""

    def coreness(self, network: Network, n_threads: int, report: Report, /) -> Array:
        """Return the coreness of each node."""
