"""Selects edges by `threshold=` or `density=`: what the two mean, and doing it on sparse graphs."""

import math
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise

import numpy as np

from fastdhc._util.arrays import bars_at
from fastdhc._util.limits import check_node_count
from fastdhc._util.types import Array
from fastdhc.graphs import csr
from fastdhc.graphs.edges import Edges
from fastdhc.graphs.options import InputOptions


def ranks_for(n_nodes: int, options: InputOptions) -> tuple[int, ...]:
    """Return how many pairs each density asks of a graph, rounded half up."""
    n_pairs = n_nodes * (n_nodes - 1) // (1 if options.directed else 2)
    return tuple(_share(str(density), n_pairs) for density in options.densities)


def bar_for(dtype: np.dtype[np.generic], options: InputOptions) -> float:
    """Return the threshold as values of that type hold it, so that 0.3 is never above 0.3."""
    if options.threshold is None:
        return 0.0
    if dtype.kind != "f" or dtype.itemsize >= 8:
        return float(options.threshold)
    with np.errstate(over="ignore"):
        return float(np.array(options.threshold, dtype))


def select_sparse(edges: Edges, dtype: np.dtype[np.generic], options: InputOptions) -> Edges:
    """Select among edges whose weights came as `dtype`. Each graph comes once for each density."""
    assert edges.weights is not None
    if not options.densities:
        return edges.keep(edges.weights > bar_for(dtype, options))
    indptr, _, offsets = edges.csr
    bounds = indptr[offsets]
    entries_a_pair = 1 if options.directed else 2
    bars = np.empty((len(offsets) - 1, len(options.densities)))
    for graph, (begin, end) in enumerate(pairwise(bounds.tolist())):
        ranks = ranks_for(int(offsets[graph + 1] - offsets[graph]), options)
        bars[graph] = bars_at(edges.weights[begin:end], [rank * entries_a_pair for rank in ranks])
    results = [edges.keep(edges.weights > np.repeat(own, np.diff(bounds))) for own in bars.T]
    return results[0] if len(results) == 1 else _interleave(results, options.weighted)


@lru_cache(maxsize=1024)
def _share(density: str, n_pairs: int) -> int:
    # The decimal that the user wrote, since 0.35 * 10 in binary falls short of 3.5.
    return math.floor(Fraction(density) * n_pairs + Fraction(1, 2))


def _interleave(results: list[Edges], weighted: bool) -> Edges:
    """Put the first graph of each result first, then the second graph of each, and so on."""
    n_nodes = len(results) * (len(results[0].csr.indptr) - 1)
    check_node_count("the graphs at all densities", n_nodes, n_nodes)
    joined = csr.join([result.csr for result in results])
    order = np.arange(len(joined.graph_offsets) - 1).reshape(len(results), -1).T.ravel()
    weights: Array | None = None
    if weighted:
        weights = np.concatenate([r.weights for r in results if r.weights is not None])
        weights = csr.take_entries(joined, order, weights)
    return Edges(csr.take(joined, order)[0], weights, results[0].cleaning)
