"""Holds results on disk until all are in, and their width is known."""

import pickle
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from tempfile import SpooledTemporaryFile
from typing import Any, NamedTuple

import numpy as np

from fastdhc._util.limits import check_automatic_width
from fastdhc.graphs.batch import GraphBatch
from fastdhc.io.writing import Rows

_KEPT_IN_MEMORY = 1 << 25


class Spooled(NamedTuple):
    chunks: Iterator[Rows]
    n_rows: int
    width: int


def rows_of(batch: GraphBatch, values: object) -> Rows:
    """Set a batch's names, and its densities if any were asked for, beside its vectors."""
    keys = {"name": batch.names}
    if batch.requested_density is not None:
        keys |= {"density": batch.requested_density, "achieved_density": batch.density}
    return Rows(keys, values)


def transform_chunks(batches: Iterable[GraphBatch], estimator: Any) -> Iterator[Rows]:
    """Yield a fitted estimator's rows for batch after batch."""
    for batch in batches:
        values = estimator.transform(batch)
        yield rows_of(batch, values.tocsr() if hasattr(values, "tocsr") else np.asarray(values))


@contextmanager
def spooled(chunks: Iterable[Rows], *, check_width: bool) -> Iterator[Spooled]:
    """Take all chunks, then give them back. Narrow ones are widened by their last column."""
    n_chunks = n_rows = width = 0
    with SpooledTemporaryFile(_KEPT_IN_MEMORY) as file:  # nameless: only we write what we unpickle
        for rows in chunks:
            n_chunks, n_rows = n_chunks + 1, n_rows + rows.values.shape[0]
            width = max(width, rows.values.shape[1])
            if check_width:
                check_automatic_width(n_rows, width)
            pickle.dump(rows, file, pickle.HIGHEST_PROTOCOL)
        file.seek(0)
        yield Spooled((_widened(pickle.load(file), width) for _ in range(n_chunks)), n_rows, width)


def _widened(rows: Rows, width: int) -> Rows:
    missing = width - rows.values.shape[1]
    return Rows(rows.keys, np.pad(rows.values, ((0, 0), (0, missing)), "edge")) if missing else rows
