"""Which nodes can share a row.

After r layers, a GIN's output for a node depends only on its Weisfeiler-Lehman colour of round r
(Xu et al., 2019). So each layer needs one row for each colour, and not one for each node.
"""

from typing import NamedTuple

import numpy as np

from fastdhc import _backends
from fastdhc._util.arrays import starts_of_runs
from fastdhc._util.types import Array
from fastdhc.graphmax.features import EncodedGraphs
from fastdhc.graphs.csr import rows_of

_WORTH_SHARING = 0.85  # with more rows than this share, the bookkeeping costs what it saves
_ODD = np.uint64(0x9E3779B97F4A7C15)


class Partition(NamedTuple):
    """Nodes in classes. The classes are in the order of their first nodes."""

    first_nodes: Array
    class_of: Array

    @staticmethod
    def of_single_nodes(n_nodes: int) -> "Partition":
        nodes = np.arange(n_nodes)
        return Partition(nodes, nodes)

    @property
    def n_classes(self) -> int:
        return len(self.first_nodes)


def partitions(graphs: EncodedGraphs, depth: int) -> list[Partition]:
    """Return classes of nodes with equal rows, for the input and after each of `depth` layers.

    No class of the last spans two graphs. It divides each of the others, and stands in for those
    that are nearly as fine.
    """
    n_nodes = len(graphs.seeds)
    single = Partition.of_single_nodes(n_nodes)
    if np.count_nonzero(starts_of_runs(np.sort(graphs.seeds))) >= _WORTH_SHARING * n_nodes:
        return [single] * (depth + 1)
    kernels = _backends.select(graphs.backend)
    colours = kernels.refine(graphs.csr, graphs.seeds[None], depth, 1, lambda *_: None)[:, 0]
    finest = _by_hash(colours[-1] + rows_of(graphs.csr.graph_offsets).astype(np.uint64) * _ODD)
    if finest.n_classes > _WORTH_SHARING * n_nodes:
        finest = single
    found = []
    for row in colours[:-1]:
        merged = _by_hash(row.take(finest.first_nodes))
        if merged.n_classes > _WORTH_SHARING * finest.n_classes:
            break
        first_nodes = finest.first_nodes.take(merged.first_nodes)
        found.append(Partition(first_nodes, merged.class_of.take(finest.class_of)))
    found += [finest] * (depth + 1 - len(found))
    if sum(own.n_classes for own in found[1:]) > _WORTH_SHARING * depth * n_nodes:
        return [single] * (depth + 1)
    return found


def _by_hash(hashes: Array) -> Partition:
    """Group equal hashes, several times faster than `np.unique`.

    Positions ride in the low bits of a plain sort. Hashes that agree in all the other bits may
    then split each other's classes, which costs a row, but are never taken for equal.
    """
    positions = np.arange(len(hashes))
    low_bits = (1 << len(hashes).bit_length()) - 1
    order = np.sort(hashes.view(np.int64) & ~low_bits | positions) & low_bits
    starts = starts_of_runs(hashes.take(order))
    first_of_run = order[starts]
    first_nodes = np.sort(first_of_run)
    class_of = np.empty_like(positions)
    class_of[first_nodes] = positions[: len(first_nodes)]
    class_of[order] = class_of.take(first_of_run).take(np.cumsum(starts) - 1)
    return Partition(first_nodes, class_of)
