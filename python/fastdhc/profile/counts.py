"""Rows of counts as plain arrays, for callers that have no need of SciPy."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from fastdhc._util.types import Array

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_SPARE_ROOM = 1.25  # memory that is never written costs nothing
_MAX_GROWTH = 64  # the first rows may be far fuller than the rest


class Counts(NamedTuple):
    """A CSR matrix of graphs by columns, with sorted rows."""

    data: Array
    indices: Array
    indptr: Array
    shape: tuple[int, int]

    def to_scipy(self) -> "csr_array":
        from scipy import sparse

        index = sparse.get_index_dtype(maxval=max(len(self.data), *self.shape))  # trees need int32
        arrays = self.data, self.indices.astype(index, copy=False), self.indptr.astype(index)
        return sparse.csr_array(arrays, self.shape)


def stacked(parts: Iterable[Counts], shape: tuple[int, int]) -> Counts:
    """Join rows as they come, without holding them twice. The first show how much room all need."""
    data, indices = np.empty(0), np.empty(0, np.int32)
    indptr, n_rows = np.zeros(shape[0] + 1, np.int64), 0
    for part in parts:
        start, rows = indptr[n_rows], slice(n_rows + 1, n_rows + 1 + part.shape[0])
        indptr[rows] = start + part.indptr[1:]
        n_rows, stop = n_rows + part.shape[0], start + len(part.data)
        if stop > len(data):
            room = int(_SPARE_ROOM * stop * min(shape[0] / n_rows, _MAX_GROWTH))
            data, indices = _with_room(data[:start], room), _with_room(indices[:start], room)
        data[start:stop], indices[start:stop] = part.data, part.indices
    data.resize(indptr[-1], refcheck=False)
    indices.resize(indptr[-1], refcheck=False)
    return Counts(data, indices, indptr, shape)


def _with_room(items: Array, room: int) -> Array:
    larger = np.empty(room, items.dtype)
    larger[: len(items)] = items
    return larger
