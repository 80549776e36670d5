"""The rounds with weights. cpp/rounds/strength.hpp and weight_classes.hpp give the arithmetic.

The arguments are those of unweighted_rounds.py, and then the weights of the sources.
"""

import heapq
import math

import numpy as np

from fastdhc._backends.twins.influence import Rows
from fastdhc._backends.twins.jit import inline, kernel, row
from fastdhc._backends.twins.slices import ROUND, STOP
from fastdhc._util.types import Array


@inline
def _bit_width(number: int) -> int:
    width = 0
    while number >> width:
        width += 1
    return width


@kernel
def _sum_rows(indptr: Array, weights: Array, scale: float) -> Array:
    sums = np.zeros(len(indptr) - 1, np.int64)
    for v in range(len(sums)):
        for e in row(indptr, v):
            sums[v] += int(weights[e] * scale)
    return sums


@kernel
def _strengths(indptr: Array, weights: Array) -> tuple[Array, float]:
    """Return the strengths of one graph's nodes in fixed point, and its scale."""
    if indptr[0] == indptr[-1]:
        return _sum_rows(indptr, weights, 1.0), 1.0
    max_degree = np.diff(indptr).max()
    exponent = 62 - _bit_width(max_degree) - math.frexp(weights[indptr[0] : indptr[-1]].max())[1]
    cautious = _sum_rows(indptr, weights, math.ldexp(1.0, min(exponent, 1022)))
    spare_bits = 62 - _bit_width(cautious.max() + max_degree)
    if spare_bits > 8:
        exponent += spare_bits
    scale = math.ldexp(1.0, min(exponent, 1022))
    return _sum_rows(indptr, weights, scale), scale


@kernel
def _classes_a_unit(strengths: Array, n_entries: int) -> float:
    total = float((strengths >> 31).sum()) * 2.0**31 + float((strengths & 0x7FFFFFFF).sum())
    return n_entries / total * (1 + 2.0**-44) if total else 0.0


@kernel
def _resize_class(sizes: dict[int, int], found: int, step: int, unit: float) -> int:
    """Return the change in the sum of size * log2(size), in fixed point."""
    old = sizes[found] if found in sizes else 0  # noqa: SIM401 (numba's get is optional)
    new = sizes[found] = old + step
    return int(new * np.log2(max(new, 1)) * unit) - int(old * np.log2(max(old, 1)) * unit)


@kernel
def _h_operator(values: Array, weights: Array, scale: float, bound: int) -> int:
    """The largest min(w_1 + ... + w_k, y_k). Values above `bound` need no order."""
    total = 0
    for i in range(len(values)):
        total += int(weights[i] * scale) * (values[i] >= bound)
    h = min(total, bound)
    if h < bound:
        in_doubt = np.flatnonzero((values > h) & (values < bound))
        for i in in_doubt[np.argsort(-values[in_doubt])]:
            total += int(weights[i] * scale)
            h = max(h, min(total, values[i]))
    return h


@kernel
def run_rounds(
    indptr: Array,
    indices: Array,
    offsets: Array,
    signals: Array,
    dependents: Rows,
    orders: Array,
    out: Array,
    weights: Array,
) -> tuple[Array, Array]:
    """Write the rounds in `orders` to `out`. Return the entropies of all, and where each ends."""
    entropies = []
    ends = np.zeros(len(offsets), np.int64)
    for g in range(len(offsets) - 1):
        first, end = offsets[g], offsets[g + 1]
        n = end - first
        value, scale = _strengths(indptr[first : end + 1], weights)
        per_unit = _classes_a_unit(value, indptr[end] - indptr[first])
        unit = 2.0 ** (57 - _bit_width(n))
        sizes = {0: 0}
        spread = int(n * np.log2(max(n, 1)) * unit)
        for strength in value:
            spread -= _resize_class(sizes, int(strength * per_unit + 0.5), 1, unit)

        due, is_due = list(range(n)), np.zeros(n, np.bool_)
        around = np.empty(2 * n, np.int64)
        order = this_round = 0
        while not signals[STOP]:
            entropies.append(spread / (unit * max(n, 1)))
            while order < len(orders) and orders[order] == this_round:
                out[order, first:end] = value / scale
                order += 1
            if order == len(orders) > 0:
                break

            changes = []
            for v in due:
                if signals[STOP]:
                    break
                is_due[v] = False
                start, stop = indptr[first + v], indptr[first + v + 1]
                for e in range(start, stop):
                    around[e - start] = value[indices[e] - first]
                h = _h_operator(around[: stop - start], weights[start:stop], scale, value[v])
                if h < value[v]:
                    changes.append((v, value[v], h))
            if not changes:
                break

            for v, old, new in changes:
                value[v] = new
                spread -= _resize_class(sizes, int(old * per_unit + 0.5), -1, unit)
                spread -= _resize_class(sizes, int(new * per_unit + 0.5), 1, unit)
            due.clear()
            for v, old, new in changes:
                for e in row(dependents.indptr, first + v):
                    u = dependents.indices[e] - first
                    if new < value[u] <= old and not is_due[u]:
                        is_due[u] = True
                        due.append(u)
            signals[ROUND] = this_round = this_round + 1
        for rest in range(order, len(orders)):
            out[rest, first:end] = value / scale
        ends[g + 1] = len(entropies)
    return np.array(entropies), ends


@kernel
def peel(
    indptr: Array,
    indices: Array,
    offsets: Array,
    signals: Array,
    dependents: Rows,
    core: Array,
    weights: Array,
) -> None:
    """Write s-coreness: remove the node of least remaining strength, again and again."""
    for g in range(len(offsets) - 1):
        first, end = offsets[g], offsets[g + 1]
        strength, scale = _strengths(indptr[first : end + 1], weights)
        is_gone = np.zeros(end - first, np.bool_)
        heap = [(strength[v], v) for v in range(end - first)]
        heapq.heapify(heap)
        level = 0
        while heap and not signals[STOP]:
            least, v = heapq.heappop(heap)
            if is_gone[v]:
                continue
            is_gone[v] = True
            level = max(level, least)
            core[first + v] = level / scale
            for e in row(dependents.indptr, first + v):
                u = dependents.indices[e] - first
                if not is_gone[u]:
                    strength[u] -= int(dependents.weights[e] * scale)
                    heapq.heappush(heap, (strength[u], u))
