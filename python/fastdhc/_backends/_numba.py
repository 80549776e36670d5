"""The fallback backend: runs the numba kernels over slices of a batch, in a thread pool."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from itertools import pairwise
from typing import Any

import numpy as np

from fastdhc._backends import _numba_kernels as kernels
from fastdhc._backends._interface import Csr, Flaw, Report
from fastdhc._util.types import Array

_MIN_SLICE, _MAX_SLICE = 1 << 16, 1 << 21  # nodes and entries
_POLL_SECONDS = 0.05


class NumbaBackend:
    """Implements the Backend protocol. Threads share graphs, but not the work of one graph."""

    def check(self, csr: Csr, n_threads: int) -> int:
        indptr = csr.indptr
        if indptr[0] != 0 or indptr[-1] != len(csr.indices) or (indptr[1:] < indptr[:-1]).any():
            return Flaw.STRAY_OFFSET
        return max(_map_slices(kernels.find_flaw, csr, n_threads, lambda *_: None), default=0)

    def entropies(
        self, csr: Csr, allocate: Callable[[int], Array], n_threads: int, report: Report
    ) -> Array:
        no_orders, no_rows = np.empty(0, np.int64), np.empty((0, 0), np.int32)
        slices = _map_slices(kernels.run_rounds, csr, n_threads, report, no_orders, no_rows)
        out = allocate(max((int(np.diff(ends).max()) for _, ends in slices), default=1))
        first = 0
        for entropies, ends in slices:
            kernels.align(entropies, ends, out[first:])
            first += len(ends) - 1
        return out

    def rounds(self, csr: Csr, orders: Array, n_threads: int, report: Report) -> Array:
        out = np.empty((len(orders), len(csr.indptr) - 1), np.int32)
        _map_slices(kernels.run_rounds, csr, n_threads, report, orders, out)
        return out

    def coreness(self, csr: Csr, n_threads: int, report: Report) -> Array:
        out = np.empty(len(csr.indptr) - 1, np.int32)
        _map_slices(kernels.peel, csr, n_threads, report, out)
        return out


def _map_slices(
    kernel: Callable[..., Any], csr: Csr, n_threads: int, report: Report, *arguments: Array
) -> list[Any]:
    """Call kernel(indptr, indices, some graph offsets, signals, *arguments) on each slice."""
    indptr, indices, offsets = csr
    signals = np.zeros(2, np.int64)
    total = len(indptr) + len(indices)
    if total < _MIN_SLICE:
        return [kernel(*csr, signals, *arguments)] if len(offsets) > 1 else []

    step = min(max(total // (2 * n_threads) + 1, _MIN_SLICE), _MAX_SLICE)
    cuts = np.searchsorted(offsets + indptr[offsets], np.arange(0, total - 1, step))
    bounds = np.union1d(cuts, len(offsets) - 1).tolist()
    # Compiled code never sees Ctrl-C, so this thread only waits, and passes it on.
    pool = ThreadPoolExecutor(n_threads)
    try:
        futures = [
            pool.submit(kernel, indptr, indices, offsets[begin : end + 1], signals, *arguments)
            for begin, end in pairwise(bounds)
        ]
        for graphs_done, future in zip(bounds, futures, strict=False):
            while wait([future], _POLL_SECONDS).not_done:
                report(graphs_done, int(signals[kernels.ROUND]))
        return [future.result() for future in futures]
    except BaseException:
        signals[kernels.STOP] = 1
        raise
    finally:
        pool.shutdown(wait=not signals[kernels.STOP], cancel_futures=True)
