"""The kernels of the H-index rounds."""

from collections.abc import Callable
from typing import Protocol

from fastdhc._backends.interface.common import Csr, Report
from fastdhc._util.types import Array


class RoundsKernels(Protocol):
    """All methods trust their arrays."""

    def entropies(
        self, csr: Csr, allocate: Callable[[int], Array], n_threads: int, report: Report, /
    ) -> Array:
        """Fill and return `allocate(longest sequence)`, a float64 matrix with a row a graph."""

    def rounds(self, csr: Csr, orders: Array, n_threads: int, report: Report, /) -> Array:
        """Return a row of node values for each of the ascending int64 `orders`."""

    def coreness(self, csr: Csr, n_threads: int, report: Report, /) -> Array:
        """Return the coreness of each node."""
