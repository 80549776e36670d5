"""Runs a numba kernel over slices of a batch, in a thread pool."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from itertools import pairwise
from typing import Any

import numpy as np

from fastdhc._backends.interface.common import Csr, Report

STOP, ROUND = 0, 1  # positions in `signals`, which the calling thread watches

_MIN_SLICE, _MAX_SLICE = 1 << 16, 1 << 21  # nodes and entries
_POLL_SECONDS = 0.05


def map_slices(
    kernel: Callable[..., Any], csr: Csr, n_threads: int, report: Report, *arguments: object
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
                report(graphs_done, int(signals[ROUND]))
        return [future.result() for future in futures]
    except BaseException:
        signals[STOP] = 1
        raise
    finally:
        pool.shutdown(wait=not signals[STOP], cancel_futures=True)
