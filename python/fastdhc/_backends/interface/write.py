"""The kernel that spells out a table of results."""

from typing import NamedTuple, Protocol, TypeAlias

from fastdhc._util.types import Array


class TextCells(NamedTuple):
    """One column. Each cell, quoted already, is followed by one byte that is no part of it."""

    text: Array  # uint8
    offsets: Array  # int64


class SparseCells(NamedTuple):
    """Whole numbers, with the columns of each row ascending."""

    indptr: Array  # int64
    indices: Array  # int32
    values: Array  # int64
    width: int


# An array is a contiguous int64 or float64 matrix. No block is without columns.
Cells: TypeAlias = Array | TextCells | SparseCells


class WriteKernels(Protocol):
    def format_table(
        self, blocks: list[Cells], n_rows: int, delimiter: str, n_threads: int, /
    ) -> list[memoryview]:
        """Set the blocks side by side, and return their lines in consecutive parts.

        Numbers are written as `repr` writes them, so they read back exactly.
        """
