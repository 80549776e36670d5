"""The pairs of nodes on which the periphery encoder is to reconstruct the adjacency."""

from typing import NamedTuple

import numpy as np
from torch import Tensor

from fastdhc._backends.interface.layers import SparseRows
from fastdhc._util.arrays import offsets_of, pack, ranges, renumber
from fastdhc._util.types import Array
from fastdhc.graphmax.engines.interface import SparseMatrix
from fastdhc.graphmax.rows import Rows
from fastdhc.graphs import csr


class Pairs(NamedTuple):
    """Distinct pairs of rows, and the share of the loss that each has."""

    matrix: SparseMatrix
    shares: Tensor


def edges_and_non_edges(rows: Rows, pairs_a_node: int, rng: np.random.Generator) -> list[Pairs]:
    """Sample the edges, or the pairs, of a graph with more than `pairs_a_node` for each node."""
    indptr, _, node_offsets = rows.csr
    n_nodes = np.diff(node_offsets)
    budget = pairs_a_node * n_nodes
    low, high = csr.edges(rows.csr)
    edge_offsets = indptr[node_offsets] // 2
    graphs, chosen, edge_weights = _all_or_sample(np.diff(edge_offsets), budget, rng)
    chosen += edge_offsets[graphs]

    graphs, positions, pair_weights = _all_or_sample(n_nodes * (n_nodes - 1) // 2, budget, rng)
    first, second = (end + node_offsets[graphs] for end in csr.nth_pair(positions))
    # The pairs ascend by their second node, so each edge can be looked up among them.
    keys, edge_keys = pack(second, first), pack(high, low)
    starts, ends = (np.searchsorted(keys, edge_keys, side) for side in ("left", "right"))
    pair_weights[ranges(starts, ends - starts)] = 0
    return [
        _merged(rows, low[chosen], high[chosen], edge_weights),
        _merged(rows, second, first, pair_weights),
    ]


def _merged(rows: Rows, first: Array, second: Array, weights: Array) -> Pairs:
    row_of = rows.row_of.astype(np.int64)
    keys, positions = renumber(row_of.take(first) * len(rows) + row_of.take(second))
    first, second = np.divmod(keys, max(len(rows), 1))
    offsets = offsets_of(np.bincount(first, minlength=len(rows)))
    shares = np.bincount(positions, weights) / max(weights.sum(), 1)
    return Pairs(
        rows.engine.sparse(SparseRows(offsets, second.astype(np.int32), len(rows))),
        rows.engine.tensor(shares.astype(np.float32)),
    )


def _all_or_sample(counts: Array, budget: Array, rng: np.random.Generator) -> tuple[Array, ...]:
    """Choose items of each graph. Returns their graphs, positions, and how many each stands for."""
    taken = np.minimum(counts, budget)
    graphs = np.repeat(np.arange(len(counts)), taken)
    weights = (counts / np.maximum(taken, 1))[graphs]
    # One from each equal stretch of the items, which is all of them if the stretch is 1.
    stretches = ranges(np.zeros_like(taken), taken) + rng.random(len(graphs))
    return graphs, np.minimum((stretches * weights).astype(np.int64), counts[graphs] - 1), weights
