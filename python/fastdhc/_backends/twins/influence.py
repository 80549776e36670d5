"""Who counts for whom in the rounds, as in cpp/rounds/influence.hpp."""

from typing import NamedTuple

import numpy as np

from fastdhc._backends.interface.rounds import Mode, Network
from fastdhc._backends.twins.jit import kernel, row
from fastdhc._util.types import Array


class Rows(NamedTuple):
    indptr: Array
    indices: Array
    weights: Array  # empty if there are none
    is_symmetric: bool


def orient(network: Network) -> tuple[Rows, Rows]:
    """Return each node's sources, and its dependents."""
    csr, mode, weights = network
    given = _rows(csr.indptr, csr.indices, np.empty(0) if weights is None else weights, mode)
    if mode == Mode.UNDIRECTED:
        return given, given
    turned = _rows(*_transpose(given, mode == Mode.ALL), mode)
    if mode == Mode.OUT:
        return given, turned
    if mode == Mode.IN:
        return turned, given
    return turned, turned


def _rows(indptr: Array, indices: Array, weights: Array, mode: Mode) -> Rows:
    rows = Rows(indptr.view(), indices.view(), weights.view(), mode not in (Mode.IN, Mode.OUT))
    for array in rows[:3]:  # numba would compile anew for each mix of writable and read-only
        array.flags.writeable = False
    return rows


@kernel
def _transpose(given: Rows, keep_given: bool) -> tuple[Array, Array, Array]:
    n_nodes, copies = len(given.indptr) - 1, 2 if keep_given else 1
    indptr = np.zeros(n_nodes + 1, np.int64)
    for u in given.indices:
        indptr[u + 1] += 1
    indptr = np.cumsum(indptr) + given.indptr * (copies - 1)
    free = indptr.copy()
    indices = np.empty(copies * len(given.indices), np.int32)
    weights = np.empty(copies * len(given.weights))
    for v in range(n_nodes):
        for e in row(given.indptr, v):
            u = np.int64(given.indices[e])
            for copy in range(copies):
                owner, other = (v, u) if copy else (u, v)
                indices[free[owner]] = other
                if len(weights):
                    weights[free[owner]] = given.weights[e]
                free[owner] += 1
    return indptr, indices, weights
