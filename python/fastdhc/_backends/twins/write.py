"""Spells out a table of results, with NumPy."""

from itertools import pairwise

import numpy as np

from fastdhc._backends.interface.write import Cells, SparseCells, TextCells
from fastdhc._util.types import Array


class WriteTwin:
    def format_table(
        self, blocks: list[Cells], n_rows: int, delimiter: str, n_threads: int, /
    ) -> list[memoryview]:
        rows = np.column_stack([_spelt(block, n_rows) for block in blocks]).tolist()
        return [memoryview(b"".join(delimiter.encode().join(row) + b"\n" for row in rows))]


def _spelt(block: Cells, n_rows: int) -> Array:
    if isinstance(block, TextCells):
        text = block.text.tobytes()
        return np.array([text[a : b - 1] for a, b in pairwise(block.offsets.tolist())], object)
    if isinstance(block, SparseCells):
        cells = np.full((n_rows, block.width), b"0", object)
        rows = np.repeat(np.arange(n_rows), np.diff(block.indptr))
        cells[rows, block.indices] = _spelt(block.values, n_rows)
        return cells
    # Results repeat few values many times. Their bits tell 0.0 from -0.0.
    bits, positions = np.unique(block.view(np.int64), return_inverse=True)
    distinct = [repr(value).encode() for value in bits.view(block.dtype).tolist()]
    return np.array(distinct, object)[positions]
