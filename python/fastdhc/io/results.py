"""Results on their way to a file, and how such a file is known again."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from fastdhc._util.types import Array
from fastdhc.graphs.recipe import Recipe

_BYTES_A_NAME = 64

# The columns that say what a row is, which are also all that a names file holds.
KEY_HEADERS = (
    ["name", "density", "achieved_density"],
    ["name"],
    ["graph", "node", "density"],
    ["graph", "node"],
    ["node"],
    ["column"],
)
_FIRST_VALUE = {
    "name": re.compile(
        r"(dhce|graphmax)_0|nodes(: .*)?|.*: (degree|strength|round \d+|coreness)", re.DOTALL
    ),
    "graph": re.compile("degree|strength"),
}
_OF_THE_AUTHORS = re.compile(r"Embeddings\d+")
_OF_COMPARE = ["effect", "se", "t", "p", "q", "p_max"]


@dataclass(frozen=True)
class SparseRows:
    """A CSR matrix with ascending columns. Importing SciPy's would double a short command."""

    indptr: Array
    indices: Array
    data: Array
    shape: tuple[int, int]
    dtype: np.dtype[Any]  # of the matrix, which `data` may hold in a narrower one

    @staticmethod
    def of_dense(matrix: Array) -> "SparseRows":
        rows, columns = np.nonzero(matrix)
        indptr = np.searchsorted(rows, np.arange(len(matrix) + 1))
        return SparseRows(indptr, columns, matrix[rows, columns], matrix.shape, matrix.dtype)

    @property
    def nbytes(self) -> int:
        return self.indptr.nbytes + self.indices.nbytes + self.data.nbytes

    def __getitem__(self, rows: slice) -> "SparseRows":
        indptr = self.indptr[rows.start : rows.stop + 1]
        entries = slice(indptr[0], indptr[-1])
        indices, data = self.indices[entries], self.data[entries]
        shape = len(indptr) - 1, self.shape[1]
        return SparseRows(indptr - indptr[0], indices, data, shape, self.dtype)

    def to_dense(self) -> Array:
        matrix = np.zeros(self.shape, self.dtype)
        matrix[np.repeat(np.arange(len(matrix)), np.diff(self.indptr)), self.indices] = self.data
        return matrix


@dataclass(frozen=True)
class SideBySide:
    """Dense matrices that are joined a few rows at a time, so that no whole copy is made."""

    blocks: Sequence[Array]

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.blocks[0]), sum(block.shape[1] for block in self.blocks)

    @property
    def nbytes(self) -> int:
        return sum(block.nbytes for block in self.blocks)

    def __getitem__(self, rows: slice) -> Array:
        return np.hstack([block[rows] for block in self.blocks])


@dataclass(frozen=True)
class Rows:
    """A chunk of results: the columns that say what each row is, and the rows' values."""

    keys: dict[str, Array]
    values: Any  # an array, SparseRows or SideBySide
    recipe: Recipe = field(default_factory=dict)  # of the graphs behind them

    def __len__(self) -> int:
        return int(self.values.shape[0])

    @property
    def width(self) -> int:
        return int(self.values.shape[1])

    @property
    def nbytes(self) -> int:
        """Roughly."""
        return int(self.values.nbytes) + _BYTES_A_NAME * len(self)

    def pieces(self, n_rows: int) -> Iterator["Rows"]:
        """Cut into at least one piece, of no more rows than this."""
        for first in range(0, max(len(self), 1), step := max(n_rows, 1)):
            part = slice(first, first + step)
            keys = {name: key[part] for name, key in self.keys.items()}
            yield replace(self, keys=keys, values=self.values[part])


def is_own_header(cells: Sequence[str]) -> bool:
    """Whether a table is one that fastdhc, or the tool of DHC-E's authors, wrote."""
    header = list(cells)
    if header in KEY_HEADERS:
        return True
    if header[:1] in (["node"], ["column"]):
        return header[1:] == _OF_COMPARE
    for keys in KEY_HEADERS:
        if header[: len(keys)] == keys and _FIRST_VALUE[keys[0]].fullmatch(header[len(keys)]):
            return True
    return header[:1] in (["name"], ["graph"]) and any(map(_OF_THE_AUTHORS.fullmatch, header[1:5]))
