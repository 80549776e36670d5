"""Drafts SciPy's sparse arrays and matrices."""

from collections.abc import Sequence
from typing import Any

from fastdhc.graphs.drafts import Entries, Origin
from fastdhc.graphs.index_arrays import SparseArrays, sparse_entries


def draft_scipy(matrices: Sequence[Any], origin: Origin) -> Entries:
    """Draft sparse arrays or matrices that have one format."""
    layout = matrices[0].format
    if layout in ("csr", "csc"):
        arrays = [SparseArrays(m.shape, m.indptr, m.indices, m.data) for m in matrices]
        return sparse_entries(layout, arrays, origin)
    if layout != "coo":
        matrices = [matrix.tocoo() for matrix in matrices]
    arrays = [SparseArrays(m.shape, m.row, m.col, m.data) for m in matrices]
    return sparse_entries("coo", arrays, origin)
