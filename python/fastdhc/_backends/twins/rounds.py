"""Twins of the rounds. cpp/rounds/frontier_kernel.hpp and entropy.hpp give the methods.

Each kernel serves the graphs between successive `offsets`.
"""

from collections.abc import Callable

import numpy as np

from fastdhc._backends.interface.common import Csr, Report
from fastdhc._backends.twins.jit import inline, kernel, row, unsigned
from fastdhc._backends.twins.slices import ROUND, STOP, map_slices
from fastdhc._util.types import Array


class RoundsTwin:
    def entropies(
        self, csr: Csr, allocate: Callable[[int], Array], n_threads: int, report: Report
    ) -> Array:
        no_orders, no_rows = np.empty(0, np.int64), np.empty((0, 0), np.int32)
        slices = map_slices(_run_rounds, csr, n_threads, report, no_orders, no_rows)
        out = allocate(max((int(np.diff(ends).max()) for _, ends in slices), default=1))
        first = 0
        for entropies, ends in slices:
            _align(entropies, ends, out[first:])
            first += len(ends) - 1
        return out

    def rounds(self, csr: Csr, orders: Array, n_threads: int, report: Report) -> Array:
        out = np.empty((len(orders), len(csr.indptr) - 1), np.int32)
        map_slices(_run_rounds, csr, n_threads, report, orders, out)
        return out

    def coreness(self, csr: Csr, n_threads: int, report: Report) -> Array:
        out = np.empty(len(csr.indptr) - 1, np.int32)
        map_slices(_peel, csr, n_threads, report, out)
        return out


@inline
def _term(size: int, unit: float, table: Array) -> int:
    return int((table[size] if size < len(table) else size * np.log2(size)) * unit)


@kernel
def _run_rounds(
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
                v = unsigned(falling[i])
                h = value[v]
                if h <= 1 or signals[STOP]:
                    continue
                for e in row(rows, v):
                    tally[unsigned(min(value[unsigned(indices[e] - first)], h))] += 1
                support = tally[h]
                while support < h:
                    h -= 1
                    support += tally[unsigned(h)]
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
                for e in row(rows, changed[i]):
                    u = unsigned(indices[e] - first)
                    passed = (value[u] > low) & (value[u] <= high)
                    falling[unsigned(n_falling)] = u
                    n_falling += passed & (slack[u] == 0)
                    slack[u] -= passed
            signals[ROUND] = this_round = this_round + 1
        for rest in range(order, len(orders)):
            out[rest, first : first + n] = value[:n]
        ends[g + 1] = written
    return entropies[:written].copy(), ends


@kernel
def _align(entropies: Array, ends: Array, out: Array) -> None:
    """Lay sequences out as rows. The last column, and all past a row's end, take its last round."""
    width = out.shape[1]
    for g in range(len(ends) - 1):
        out[g] = entropies[ends[g + 1] - 1]
        for column in range(min(ends[g + 1] - ends[g], width - 1)):
            out[g, column] = entropies[ends[g] + column]


@kernel
def _peel(indptr: Array, indices: Array, offsets: Array, signals: Array, core: Array) -> None:
    """Write coreness: for k = 0, 1, ..., remove nodes of degree k until none is left."""
    remaining = np.arange(offsets[0], offsets[-1]).astype(np.uint32)
    queue = np.empty(len(remaining) + 1, np.uint32)
    for v in remaining:
        core[v] = indptr[v + 1] - indptr[v]
    level, n_remaining = 0, len(remaining)
    while n_remaining:
        kept = head = tail = 0
        for v in remaining[:n_remaining]:
            remaining[unsigned(kept)] = queue[unsigned(tail)] = v
            kept += core[v] > level
            tail += core[v] == level
        while head < tail and not signals[STOP]:
            for e in row(indptr, queue[head]):
                u = unsigned(indices[e])
                degree = core[u]
                core[u] = degree - (degree > level)
                queue[unsigned(tail)] = u
                tail += degree == level + 1
            head += 1
        level, n_remaining = level + 1, 0 if signals[STOP] else kept
