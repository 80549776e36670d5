"""The rounds without weights. cpp/rounds/frontier.hpp and entropy.hpp give the methods.

Each kernel serves the graphs between successive `offsets`. `indptr` and `indices` list each node's
sources, and `dependents` the nodes that it counts for.
"""

import numpy as np

from fastdhc._backends.twins.influence import Rows
from fastdhc._backends.twins.jit import inline, kernel, row, unsigned
from fastdhc._backends.twins.slices import ROUND, STOP
from fastdhc._util.types import Array

_SWEEP_RATIO = 5
_FEW_NODES = 256


@inline
def _term(size: int, unit: float, table: Array) -> int:
    return int((table[size] if size < len(table) else size * np.log2(size)) * unit)


@inline
def _spread(n: int, class_sizes: Array, unit: float, table: Array) -> int:
    spread = _term(n, unit, table)
    for size in class_sizes:
        spread -= _term(size, unit, table)
    return spread


@kernel
def run_rounds(
    indptr: Array,
    indices: Array,
    offsets: Array,
    signals: Array,
    dependents: Rows,
    orders: Array,
    out: Array,
) -> tuple[Array, Array]:
    """Write the rounds in `orders` to `out`. Return the entropies of all, and where each ends."""
    # In A + A.T a degree can pass the number of nodes.
    largest = 2 * np.diff(offsets).max() + 1
    value, slack, falling, changed, fallen_from, lower, count = np.empty((7, largest), np.int32)
    tally = np.zeros(largest, np.int32)
    table = np.arange(min(largest, 1024)) * np.log2(np.maximum(np.arange(min(largest, 1024)), 1))
    entropies = np.empty(offsets[-1] - offsets[0] + len(offsets))
    ends = np.zeros(len(offsets), np.int64)
    onward_indptr, onward = dependents[:2]
    final = 1 if dependents.is_symmetric else 0  # no value falls from here
    written = 0
    for g in range(len(offsets) - 1):
        first, n = offsets[g], offsets[g + 1] - offsets[g]
        rows = indptr[first:]
        unit = 2.0 ** (56 - int(np.log2(n + 1)))
        count[: 2 * n + 1] = 0
        max_degree = 0
        for v in range(n):
            degree = rows[v + 1] - rows[v]
            value[v], falling[v] = degree, v
            count[degree] += 1
            max_degree = max(max_degree, degree)
        spread = _spread(n, count[: max_degree + 1], unit, table)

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
                if h <= final or signals[STOP]:
                    continue
                for e in row(rows, v):
                    tally[unsigned(min(value[unsigned(indices[e] - first)], h))] += 1
                support = tally[h]
                while support < h:
                    h -= 1
                    support += tally[unsigned(h)]
                for level in range(value[v] + 1):
                    tally[unsigned(level)] = 0
                slack[v] = support - h
                fallen_from[n_changed], lower[n_changed], changed[n_changed] = value[v], h, v
                n_changed += h < value[v]
            if n_changed == 0:
                break

            signals[ROUND] = this_round = this_round + 1

            if n_changed * _SWEEP_RATIO > n > _FEW_NODES:  # a sweep in memory order is then cheaper
                for i in range(n_changed):
                    value[unsigned(changed[i])] = lower[i]
                    count[unsigned(fallen_from[i])] -= 1
                    count[unsigned(lower[i])] += 1
                spread = _spread(n, count[: max_degree + 1], unit, table)
                for i in range(n):
                    falling[i] = i
                n_falling = n
                continue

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
                for e in row(onward_indptr, first + changed[i]):
                    u = unsigned(onward[e] - first)
                    passed = (value[u] > low) & (value[u] <= high)
                    falling[unsigned(n_falling)] = u
                    n_falling += passed & (slack[u] == 0)
                    slack[u] -= passed
        for rest in range(order, len(orders)):
            out[rest, first : first + n] = value[:n]
        ends[g + 1] = written
    return entropies[:written].copy(), ends


@kernel
def peel(
    indptr: Array, indices: Array, offsets: Array, signals: Array, dependents: Rows, core: Array
) -> None:
    """Write coreness: for k = 0, 1, ..., remove nodes of degree k until none is left."""
    onward_indptr, onward = dependents[:2]
    first, last = offsets[0], offsets[-1]
    remaining, queue = np.empty(last - first, np.uint32), np.empty(last - first + 1, np.uint32)
    for i in range(last - first):
        remaining[i] = v = unsigned(first + i)
        core[v] = indptr[unsigned(v + 1)] - indptr[v]
    level, n_remaining = 0, len(remaining)
    while n_remaining:
        kept = head = tail = 0
        for v in remaining[:n_remaining]:
            remaining[unsigned(kept)] = queue[unsigned(tail)] = v
            kept += core[v] > level
            tail += core[v] == level
        while head < tail and not signals[STOP]:
            for e in row(onward_indptr, queue[head]):
                u = unsigned(onward[e])
                degree = core[u]
                core[u] = degree - (degree > level)
                queue[unsigned(tail)] = u
                tail += degree == level + 1
            head += 1
        level, n_remaining = level + 1, 0 if signals[STOP] else kept
