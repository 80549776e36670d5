"""The kernels that check and build graphs."""

from enum import IntEnum
from typing import Protocol

from fastdhc._backends.interface.common import Csr


class Flaw(IntEnum):
    """What keeps arrays from being simple undirected graphs, from the mildest to the gravest."""

    NONE = 0
    ASYMMETRIC = 1
    UNTIDY = 2  # a row is unsorted, or has a loop or a repeat
    STRAY_INDEX = 3
    STRAY_OFFSET = 4


class GraphKernels(Protocol):
    def check(self, csr: Csr, n_threads: int, /) -> int:
        """Return the gravest Flaw. Only graph_offsets must be sound."""
