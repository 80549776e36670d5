"""Simple twins of the C++ kernels. cpp/frontier_kernel.hpp and cpp/entropy.hpp give the methods.

Each kernel serves the graphs between successive `offsets`. Node ids are unsigned in the inner
loops, which spares numba its test for negative indices.
"""

from typing import Any, TypeVar, cast

import numba
import numpy as np

from fastdhc._backends._interface import Flaw
from fastdhc._util.types import Array

STOP, ROUND = 0, 1  # positions in `signals`, which the calling thread watches

_Function = TypeVar("_Function")


def _kernel(function: _Function) -> _Function:
    return cast(_Function, numba.njit(function, nogil=True, cache=True, error_model="numpy"))


def _inline(function: _Function) -> _Function:
    return cast(_Function, numba.njit(function, inline="always"))


_id: Any = np.uint32


@_inline
def _row(indptr: Array, v: int) -> range:
    return range(np.uint64(indptr[v]), np.uint64(indptr[v + 1]))


@_inline
def _term(size: int, unit: float, table: Array) -> int:
    return int((table[size] if size < len(table) else size * np.log2(size)) * unit)


@_kernel
def run_rounds(
    indptr: Array, indices: Array, offsets: Array, signals: Array, orders: Array, out: Array
) -> tuple[Array, Array]:
    """Write the rounds in `orders` to `out`. Return the entropies of all, and where each ends."""
    largest = np.diff(offsets).max() + 1
    value, slack, falling, fallen_from, lower, count = np.empty((6, largest), np.int32)
    tally = np.zeros(largest, np.int32)
    table = np.arange(min(largest, 1024)) * np.log2(np.maximum(np.arange(min(largest, 1024)), 1))
    entropies = np.empty(offsets[-1] - offsets[0] + len(offsets))
    ends = np.zeros(len(offsets), np.int64)
    written = 0
    for g in range(len(offsets) - 1):
        first, n = offsets[g], offsets[g + 1] - offsets[g]
        rows = indptr[first:]
        unit = 2.0 ** (56 - int(np.log2(n + 1)))
        count[: n + 1] = 0
        max_degree = 0
        for v in range(n):
            degree = rows[v + 1] - rows[v]
            value[v], falling[v] = degree, v
            count[degree] += 1
            max_degree = max(max_degree, degree)
        spread = _term(n, unit, table)
        for degree in range(max_degree + 1):
            spread -= _term(count[degree], unit, table)

        n_falling, order, this_round = n, 0, 0
        while not signals[STOP]:
            if written == len(entropies):
                entropies = np.concatenate((entropies, entropies))
            entropies[written] = spread / (unit * max(n, 1))
            written += 1
            while order < len(orders) and orders[order] == this_round:
                out[order, first : first + n] = value[:n]
                order += 1
            if order == len(orders) > 0:
                break

            n_changed = 0
            for i in range(n_falling):
                v = _id(falling[i])
                h = value[v]
                if h <= 1 or signals[STOP]:
                    continue
                for e in _row(rows, v):
                    tally[_id(min(value[_id(indices[e] - first)], h))] += 1
                support = tally[h]
                while support < h:
                    h -= 1
                    support += tally[_id(h)]
                tally[: value[v] + 1] = 0
                slack[v] = support - h
                fallen_from[n_changed], lower[n_changed], falling[n_changed] = value[v], h, v
                n_changed += h < value[v]
            if n_changed == 0:
                break

            changed = falling[:n_changed].copy()
            for i in range(n_changed):
                value[changed[i]] = lower[i]
                for level, step in ((fallen_from[i], -1), (lower[i], 1)):
                    spread += _term(count[level], unit, table)
                    count[level] += step
                    spread -= _term(count[level], unit, table)
            n_falling = 0
            for i in range(n_changed):
                if signals[STOP]:
                    break
                low, high = lower[i], fallen_from[i]
                for e in _row(rows, changed[i]):
                    u = _id(indices[e] - first)
                    passed = (value[u] > low) & (value[u] <= high)
                    falling[_id(n_falling)] = u
                    n_falling += passed & (slack[u] == 0)
                    slack[u] -= passed
            signals[ROUND] = this_round = this_round + 1
        for rest in range(order, len(orders)):
            out[rest, first : first + n] = value[:n]
        ends[g + 1] = written
    return entropies[:written].copy(), ends


@_kernel
def align(entropies: Array, ends: Array, out: Array) -> None:
    """Lay sequences out as rows. The last column, and all past a row's end, take its last round."""
    width = out.shape[1]
    for g in range(len(ends) - 1):
        out[g] = entropies[ends[g + 1] - 1]
        for column in range(min(ends[g + 1] - ends[g], width - 1)):
            out[g, column] = entropies[ends[g] + column]


@_kernel
def peel(indptr: Array, indices: Array, offsets: Array, signals: Array, core: Array) -> None:
    """Write coreness: for k = 0, 1, ..., remove nodes of degree k until none is left."""
    remaining = np.arange(offsets[0], offsets[-1]).astype(np.uint32)
    queue = np.empty(len(remaining) + 1, np.uint32)
    for v in remaining:
        core[v] = indptr[v + 1] - indptr[v]
    level, n_remaining = 0, len(remaining)
    while n_remaining:
        kept = head = tail = 0
        for v in remaining[:n_remaining]:
            remaining[_id(kept)] = queue[_id(tail)] = v
            kept += core[v] > level
            tail += core[v] == level
        while head < tail and not signals[STOP]:
            for e in _row(indptr, queue[head]):
                u = _id(indices[e])
                degree = core[u]
                core[u] = degree - (degree > level)
                queue[_id(tail)] = u
                tail += degree == level + 1
            head += 1
        level, n_remaining = level + 1, 0 if signals[STOP] else kept


@_kernel
def find_flaw(indptr: Array, indices: Array, offsets: Array, signals: Array) -> int:
    """Return the gravest Flaw of the rows, testing symmetry as cpp/check.hpp describes."""
    untidy, fingerprint, half = False, np.uint64(0), np.uint64(32)
    for g in range(len(offsets) - 1):
        for v in range(offsets[g], offsets[g + 1]):
            previous = -1
            for e in _row(indptr, v):
                u = indices[e]
                if not offsets[g] <= u < offsets[g + 1] or signals[STOP]:
                    return Flaw.STRAY_INDEX.value
                untidy |= (u <= previous) | (u == v)
                previous = u
                x = np.uint64(min(u, v) << 32 | max(u, v)) * np.uint64(0x9E3779B97F4A7C15)
                fingerprint ^= (x ^ x >> half) * np.uint64(0xD6E8FEB86659FD93)
    return Flaw.UNTIDY.value if untidy else Flaw.ASYMMETRIC.value if fingerprint else 0
