"""What the kernels are measured against. Building a peer's graph is never timed."""

import numba
import numpy as np

from fastdhc.graphs import csr


@numba.njit(cache=True)
def _sweep(indptr, indices, graph_offsets):
    entropies = []
    for g in range(len(graph_offsets) - 1):
        first, n = graph_offsets[g], graph_offsets[g + 1] - graph_offsets[g]
        value = np.diff(indptr[first : first + n + 1]).astype(np.int32)
        following, count = np.empty_like(value), np.zeros(n + 1, np.int32)
        changed = True
        while changed:
            entropy = 0.0
            for size in np.bincount(value):
                if size:
                    entropy -= size / n * np.log2(size / n)
            entropies.append(entropy)
            changed = False
            for v in range(n):
                h = value[v]
                count[: h + 1] = 0
                for e in range(indptr[first + v], indptr[first + v + 1]):
                    count[min(value[indices[e] - first], h)] += 1
                support = count[h]
                while support < h:
                    h -= 1
                    support += count[h]
                following[v] = h
                changed |= h != value[v]
            value, following = following, value
    return np.array(entropies)


def plain_sweep(batch):
    """DHC-E by the obvious compiled loop: every node, every round, H-index by counting."""
    return lambda: _sweep(*batch.csr)


def _edges(batch):
    return tuple(ends.astype(np.uint64) for ends in csr.edges(batch.csr))


def igraph_coreness(batch):
    import igraph

    return igraph.Graph(len(batch.indptr) - 1, np.column_stack(_edges(batch)).astype(int)).coreness


def networkit_coreness(batch):
    """Return a call that takes the number of threads."""
    import networkit

    graph = networkit.Graph(len(batch.indptr) - 1)
    graph.addEdges(_edges(batch))

    def run(n_threads):
        networkit.setNumberOfThreads(n_threads)
        return networkit.centrality.CoreDecomposition(graph).run()

    return run
