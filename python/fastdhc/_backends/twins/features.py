"""Twins of refining and counting. cpp/features/ gives the methods."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from fastdhc._backends.interface.common import Csr, Report
from fastdhc._backends.interface.features import Typing
from fastdhc._backends.twins.jit import kernel
from fastdhc._backends.twins.slices import map_slices
from fastdhc._backends.type_keys import colour_keys, edge_keys, node_keys
from fastdhc._util.arrays import offsets_of, pack, ranges, renumber, sort_distinct, unpack
from fastdhc._util.types import Array

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


class FeatureTwin:
    def refine(
        self, csr: Csr, seeds: Array, n_rounds: int, n_threads: int, report: Report
    ) -> Array:
        rounds = [_mix(seeds)]
        for _ in range(n_rounds):
            running = np.cumulative_sum(rounds[-1][:, csr.indices], axis=1, include_initial=True)
            rounds.append(_mix(rounds[-1] * _GOLDEN + np.diff(running[:, csr.indptr])))
        return np.array(rounds)

    def quotient(self, csr: Csr, colours: Array) -> tuple[Array, Array, Array, Array, Array]:
        _, firsts, positions = np.unique(colours, return_index=True, return_inverse=True)
        first_nodes, class_of = renumber(firsts[positions])
        degrees = np.diff(csr.indptr)[first_nodes]
        return (
            class_of.astype(np.int32),
            first_nodes.astype(np.int32),
            np.bincount(class_of).astype(np.int32),
            offsets_of(degrees),
            csr.indices[ranges(csr.indptr[first_nodes], degrees)],
        )

    def ring_degrees(self, csr: Csr, n_threads: int, report: Report) -> Array:
        out = np.diff(csr.indptr).astype(np.int32)
        map_slices(_subtract_bridges, csr, n_threads, report, out)
        return out

    def census(
        self, csr: Csr, typing: Typing, min_graphs: int, n_threads: int, report: Report
    ) -> tuple[Array, Array, Array]:
        found = []
        for keys, graphs, are_colours in _occurrences(csr, typing):
            types, firsts, positions = np.unique(keys, return_index=True, return_inverse=True)
            n_graphs = np.bincount(unpack(sort_distinct(pack(graphs, positions)))[1])
            witnesses = firsts if are_colours else np.full(len(types), -1)
            found.append(np.array([types, n_graphs, witnesses])[:, n_graphs >= min_graphs])
        table = np.hstack(found)
        types, n_graphs, witnesses = table.take(np.argsort(table[0]), axis=1)
        return types, n_graphs, witnesses

    def count_types(
        self, csr: Csr, typing: Typing, keys: Array, n_threads: int, report: Report
    ) -> tuple[Array, Array, Array]:
        total = sparse.csr_array((len(csr.graph_offsets) - 1, len(keys)))
        for found, graphs, _ in _occurrences(csr, typing):
            columns = np.searchsorted(keys, found)
            known = np.append(keys, -1)[columns] == found
            ones = np.ones(np.count_nonzero(known))
            total += sparse.csr_array((ones, (graphs[known], columns[known])), total.shape)
        return total.data, total.indices.astype(np.int32), total.indptr.astype(np.int64)


def _mix(x: Array) -> Array:
    x = x + _GOLDEN
    x = (x ^ x >> 30) * np.uint64(0xBF58476D1CE4E5B9)
    x = (x ^ x >> 27) * np.uint64(0x94D049BB133111EB)
    return np.asarray(x ^ x >> 31)


def _occurrences(csr: Csr, typing: Typing) -> Iterator[tuple[Array, Array, bool]]:
    """Yield the keys of each view or row of colours, their graphs, and whether they are colours."""
    graph_of = np.repeat(np.arange(len(csr.graph_offsets) - 1), np.diff(csr.graph_offsets))
    rows = np.repeat(np.arange(len(graph_of)), np.diff(csr.indptr))
    sources, targets = rows[rows < csr.indices], csr.indices[rows < csr.indices]
    for keys in node_keys(typing):
        yield keys, graph_of, False
    for keys in edge_keys(typing, sources, targets):
        yield keys, graph_of[sources], False
    for row in range(len(typing.colours)):
        yield colour_keys(typing, row), graph_of, True


@kernel
def _subtract_bridges(
    indptr: Array, indices: Array, offsets: Array, signals: Array, out: Array
) -> None:
    first, n = offsets[0], offsets[-1] - offsets[0]
    depth_of = np.full(n, -1, np.int64)
    path, next_entry, reach = np.empty((3, n), np.int64)  # each by depth
    for root in range(first, first + n):
        if depth_of[root - first] >= 0:
            continue
        depth = depth_of[root - first] = 0
        path[0], next_entry[0], reach[0] = root, indptr[root], 0
        while depth >= 0:
            if next_entry[depth] < indptr[path[depth] + 1]:
                u = indices[next_entry[depth]]
                next_entry[depth] += 1
                if depth_of[u - first] < 0:
                    depth += 1
                    depth_of[u - first] = depth
                    path[depth], next_entry[depth], reach[depth] = u, indptr[u], depth
                elif depth_of[u - first] != depth - 1:
                    reach[depth] = min(reach[depth], depth_of[u - first])
            else:
                if depth > 0:
                    reach[depth - 1] = min(reach[depth - 1], reach[depth])
                    if reach[depth] == depth:
                        out[path[depth]] -= 1
                        out[path[depth - 1]] -= 1
                depth -= 1
