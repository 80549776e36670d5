"""Which nodes can share a row.

After r layers, a GIN's output for a node depends only on its Weisfeiler-Lehman colour of round r
(Xu et al., 2019). So each layer needs one row for each colour, and not one for each node.
"""

from typing import NamedTuple

import numpy as np

from fastdhc import _backends
from fastdhc._backends import Csr
from fastdhc._util.arrays import starts_of_runs
from fastdhc._util.types import Array
from fastdhc.graphmax.features import EncodedGraphs
from fastdhc.graphs.csr import rows_of

_WORTH_SHARING = 0.9  # with more rows than this share, the bookkeeping costs what it saves
_ODD = np.uint64(0x9E3779B97F4A7C15)


class Partition(NamedTuple):
    """Nodes in classes, which are in the order of their first nodes."""

    class_of: Array
    first_nodes: Array
    sizes: Array
    offsets: Array  # of each class in `neighbours`
    neighbours: Array  # of its first node

    @staticmethod
    def of_single_nodes(csr: Csr) -> "Partition":
        nodes = np.arange(len(csr.indptr) - 1, dtype=np.int32)
        return Partition(nodes, nodes, np.ones_like(nodes), csr.indptr, csr.indices)

    @property
    def n_classes(self) -> int:
        return len(self.first_nodes)


def partitions(graphs: EncodedGraphs, depth: int) -> list[Partition]:
    """Return classes of nodes with equal rows, for the input and after each of `depth` layers.

    No class of the last spans two graphs. It divides each of the others, and stands in for those
    that are nearly as fine.
    """
    csr, n_nodes = graphs.csr, len(graphs.seeds)
    if np.count_nonzero(starts_of_runs(np.sort(graphs.seeds))) >= _WORTH_SHARING * n_nodes:
        return [Partition.of_single_nodes(csr)] * (depth + 1)
    kernels = _backends.select(graphs.backend)
    colours = kernels.refine(csr, graphs.seeds[None], depth, 1, lambda *_: None)[:, 0]
    within_graphs = colours[-1] + rows_of(csr.graph_offsets).astype(np.uint64) * _ODD
    finest = Partition(*kernels.quotient(csr, within_graphs))
    if finest.n_classes > _WORTH_SHARING * n_nodes:
        finest = Partition.of_single_nodes(csr)
    found = []
    for row in colours[:-1]:
        partition = Partition(*kernels.quotient(csr, row))
        if partition.n_classes > _WORTH_SHARING * finest.n_classes:
            break
        found.append(partition)
    return found + [finest] * (depth + 1 - len(found))
