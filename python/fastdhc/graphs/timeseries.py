"""Turns the signals of regions into the matrix of their Pearson correlations."""

from contextlib import AbstractContextManager, nullcontext
from functools import cache
from typing import Any

import numpy as np

from fastdhc._util.errors import InputError
from fastdhc._util.limits import check_result_size
from fastdhc._util.types import Array
from fastdhc.graphs.drafts import Origin
from fastdhc.graphs.options import InputOptions
from fastdhc.graphs.symmetry import starts_with_a_matrix

_MIN_TIME_POINTS = 3  # two points always correlate fully


def correlate(
    where: str | Origin, signals: Array, options: InputOptions, names: Array | None = None
) -> Array:
    """Return an (n_graphs, n, n) stack, for one table of signals or for a stack of tables.

    `options.timeseries` says which way the signals lie, and messages call them by `names`. A signal
    that is constant, or wholly missing, has no correlation. With nan="drop" its region has no
    edges, and a time point at which another signal is missing is left out.
    """
    if isinstance(where, str):
        where = Origin(where, first_graph=0 if signals.ndim == 3 else None)
    if signals.ndim not in (2, 3) or signals.dtype.kind not in "buif":
        raise InputError(
            f"{where.name_graph(0)}: timeseries= needs a table of real numbers, or a stack of "
            f"them, and not {signals.shape} of {signals.dtype}"
        )
    stack = signals if signals.ndim == 3 else signals[None]
    if options.timeseries == "columns":
        stack = stack.transpose(0, 2, 1)
    n_graphs, n_regions = stack.shape[:2]
    remedy = f"check that the regions are the {options.timeseries}, as timeseries= says"
    check_result_size(n_graphs * n_regions, n_regions, remedy)
    result = np.empty((n_graphs, n_regions, n_regions))
    with _thread_limit(options):
        for graph, own in enumerate(stack):
            if starts_with_a_matrix(own):
                raise InputError(
                    f"{where.name_graph(graph)}: holds a symmetric matrix, and not signals; drop "
                    "timeseries=, or leave it out"
                )
            scores = _standardise(where.name_graph(graph), own, options, names)
            np.matmul(scores, scores.T, out=result[graph])
            np.fill_diagonal(result[graph], 0)
    return np.clip(result, -1, 1, out=result)


def _standardise(where: str, given: Array, options: InputOptions, names: Array | None) -> Array:
    """Return each row with mean 0 and length 1, or as NaN if it has no correlation."""

    def name_signal(region: int) -> str:
        unit = "column" if options.timeseries == "columns" else "row"
        if names is not None:
            return f"the signal in {unit} {str(names[region])!r}"
        return f"the signal in {unit} {region + 1} of {len(given)}"

    signals = np.array(given, float, order="C")
    missing = ~np.isfinite(signals)
    if missing.any():
        if options.nan == "raise":
            region, time = divmod(int(missing.argmax()), signals.shape[1])
            raise InputError(
                f"{where}: {name_signal(region)} is NaN, empty or infinite at time point "
                f'{time + 1}; mend it, or pass nan="drop" to leave such time points out'
            )
        is_absent = missing.all(axis=1)
        signals[is_absent] = 0
        signals = signals[:, ~missing[~is_absent].any(axis=0)]
    if signals.shape[1] < _MIN_TIME_POINTS:
        raise InputError(
            f"{where}: has {signals.shape[1]} whole time points, and a correlation needs "
            f"{_MIN_TIME_POINTS}; check that the regions are the {options.timeseries}"
        )
    spread = np.ptp(signals, axis=1, keepdims=True)
    if options.nan == "raise" and not spread.all():
        raise InputError(
            f"{where}: {name_signal(int(spread.argmin()))} is constant, so it has no correlation; "
            'pass nan="drop" to keep its region as a node without edges'
        )
    signals -= signals.mean(axis=1, keepdims=True)
    signals /= np.where(spread > 0, spread, np.nan)  # so that no square overflows or vanishes
    signals /= np.linalg.norm(signals, axis=1, keepdims=True)
    return signals


def _thread_limit(options: InputOptions) -> AbstractContextManager[Any]:
    if options.n_threads is None:
        return nullcontext()
    limit: AbstractContextManager[Any] = _blas().limit(limits=options.n_threads)
    return limit


@cache
def _blas() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")
