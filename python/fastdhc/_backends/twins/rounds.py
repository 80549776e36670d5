"""The twin of the rounds: chooses their kernels, and lays out the results."""

from collections.abc import Callable
from typing import Any

import numpy as np

from fastdhc._backends.interface.common import Csr, Report
from fastdhc._backends.interface.rounds import Network
from fastdhc._backends.twins import unweighted_rounds, weighted_rounds
from fastdhc._backends.twins.influence import orient
from fastdhc._backends.twins.jit import kernel
from fastdhc._backends.twins.slices import map_slices
from fastdhc._util.types import Array

_RUN_ROUNDS = unweighted_rounds.run_rounds, weighted_rounds.run_rounds
_PEEL = unweighted_rounds.peel, weighted_rounds.peel


class RoundsTwin:
    def entropies(
        self, network: Network, allocate: Callable[[int], Array], n_threads: int, report: Report
    ) -> Array:
        no_orders, no_rows = np.empty(0, np.int64), _node_values(network, 0)
        slices = _run(*_RUN_ROUNDS, network, n_threads, report, no_orders, no_rows)
        out = allocate(max((int(np.diff(ends).max()) for _, ends in slices), default=1))
        first = 0
        for entropies, ends in slices:
            _align(entropies, ends, out[first:])
            first += len(ends) - 1
        return out

    def rounds(self, network: Network, orders: Array, n_threads: int, report: Report) -> Array:
        out = _node_values(network, len(orders))
        _run(*_RUN_ROUNDS, network, n_threads, report, orders, out)
        return out

    def coreness(self, network: Network, n_threads: int, report: Report) -> Array:
        out: Array = _node_values(network, 1)[0]
        _run(*_PEEL, network, n_threads, report, out)
        return out


def _node_values(network: Network, n_rows: int) -> Array:
    dtype = np.int32 if network.weights is None else np.float64
    return np.empty((n_rows, len(network.csr.indptr) - 1), dtype)


def _run(
    unweighted: Callable[..., Any],
    weighted: Callable[..., Any],
    network: Network,
    n_threads: int,
    report: Report,
    *arguments: Array,
) -> list[Any]:
    """Call the kernel that suits the network on each slice of it."""
    sources, dependents = orient(network)
    csr = Csr(sources.indptr, sources.indices, network.csr.graph_offsets)
    if network.weights is None:
        return map_slices(unweighted, csr, n_threads, report, dependents, *arguments)
    if not (np.isfinite(network.weights).all() and (network.weights >= 0).all()):
        raise ValueError("a weight is negative or not finite")
    return map_slices(weighted, csr, n_threads, report, dependents, *arguments, sources.weights)


@kernel
def _align(entropies: Array, ends: Array, out: Array) -> None:
    """Lay sequences out as rows. The last column, and all past a row's end, take its last round."""
    width = out.shape[1]
    for g in range(len(ends) - 1):
        out[g] = entropies[ends[g + 1] - 1]
        for column in range(min(ends[g + 1] - ends[g], width - 1)):
            out[g, column] = entropies[ends[g] + column]
