"""What the kernels of all areas take."""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from fastdhc._util.types import Array


class Csr(NamedTuple):
    """Graphs as the diagonal blocks of one matrix, in contiguous arrays of exactly these types."""

    indptr: Array  # int64
    indices: Array  # int32
    graph_offsets: Array  # int64


# Takes the graphs finished and the round reached, many times a second, on the calling thread.
Report: TypeAlias = Callable[[int, int], None]
