"""Benchmark inputs by name: public data from $FASTDHC_DATA, and seeded generated graphs."""

import os
from pathlib import Path

import networkx as nx
import numpy as np
from scipy import sparse, spatial

import fastdhc
from fastdhc.graphs import csr


def data_path(relative):
    """Return a file of the public data. asv takes NotImplementedError for "skip"."""
    path = Path(os.environ.get("FASTDHC_DATA", "no data"), relative)
    if not path.exists():
        raise NotImplementedError(f"needs $FASTDHC_DATA/{relative}")
    return path


def from_edges(n_nodes, sources, targets):
    entries = np.ones(len(sources), bool), (sources, targets)
    return fastdhc.as_batch(sparse.coo_array(entries, shape=(n_nodes, n_nodes)), symmetrize=True)


def rmat(scale, edges_a_node=16):
    return from_edges(1 << scale, *rmat_arcs(scale, edges_a_node))


def rmat_arcs(scale, edges_a_node=16):
    """Graph500's Kronecker graph, with shuffled ids."""
    rng = np.random.default_rng(0)
    sources, targets = np.zeros((2, edges_a_node << scale), np.int32)
    for _ in range(scale):
        draw = rng.random(len(sources), np.float32)
        sources = sources << 1 | (draw >= 0.76)
        targets = targets << 1 | ((draw >= 0.57) & (draw < 0.76) | (draw >= 0.95))
    ids = rng.permutation(1 << scale).astype(np.int32)
    return ids[sources], ids[targets]


def uniform(n_nodes, n_edges):
    return from_edges(n_nodes, *np.random.default_rng(0).integers(n_nodes, size=(2, n_edges)))


def preferential(n_nodes, edges_a_node):
    """Batagelj and Brandes's method: each new edge copies one end of an earlier one."""
    n_edges = n_nodes * edges_a_node
    copied = (np.random.default_rng(0).random(n_edges) * 2 * np.arange(n_edges)).astype(np.int64)
    while (is_copy := copied % 2 == 1).any():
        copied[is_copy] = copied[copied[is_copy] // 2]
    return from_edges(n_nodes, np.arange(n_edges) // edges_a_node, copied // 2 // edges_a_node)


def heavy_tailed(n_nodes, n_edges):
    """The configuration model. Degrees follow a power law of exponent 1.2, which fades past 220."""
    rng = np.random.default_rng(0)
    degrees = np.arange(1, n_nodes)
    shares = degrees**-1.2 * np.exp(-degrees / 220)
    drawn = rng.choice(degrees, n_nodes, p=shares / shares.sum())
    ends = np.repeat(np.arange(n_nodes), np.rint(drawn * 2 * n_edges / drawn.sum()).astype(int))
    return from_edges(n_nodes, *rng.permutation(ends)[: len(ends) // 2 * 2].reshape(2, -1))


def grid(side):
    ids = np.arange(side * side).reshape(side, side)
    sources, targets = (
        np.r_[ids[:-1].ravel(), ids[:, :-1].ravel()],
        np.r_[ids[1:].ravel(), ids[:, 1:].ravel()],
    )
    return from_edges(side * side, sources, targets)


def dense(n_nodes, density):
    return fastdhc.as_batch(np.triu(np.random.default_rng(0).random((n_nodes, n_nodes)) < density))


def bipartite(n_users, n_items, n_edges):
    rng = np.random.default_rng(0)
    popular = (n_items * rng.random(n_edges) ** 3).astype(int)
    return from_edges(n_users + n_items, rng.integers(n_users, size=n_edges), n_users + popular)


def tree(n_nodes):
    children = np.arange(1, n_nodes)
    return from_edges(n_nodes, children, np.random.default_rng(0).integers(children))


def geometric(n_nodes, degree):
    points = np.random.default_rng(0).random((n_nodes, 2))
    pairs = spatial.KDTree(points).query_pairs(
        (degree / np.pi / n_nodes) ** 0.5, output_type="ndarray"
    )
    return from_edges(n_nodes, *pairs.T)


def ring_of_cliques(n_cliques, size):
    starts, n_nodes = np.arange(n_cliques) * size, n_cliques * size
    low, high = ((starts[:, None] + end).ravel() for end in np.triu_indices(size, 1))
    return from_edges(n_nodes, np.r_[low, starts], np.r_[high, (starts + size + 1) % n_nodes])


def hub(n_nodes):
    """A sparse random graph, and one node that knows all others."""
    sources, targets = np.random.default_rng(0).integers(n_nodes, size=(2, 2 * n_nodes))
    return from_edges(
        n_nodes, np.r_[sources, np.zeros(n_nodes, int)], np.r_[targets, np.arange(n_nodes)]
    )


def path(n_nodes):
    return from_edges(n_nodes, np.arange(n_nodes - 1), np.arange(1, n_nodes))


def molecules(n_graphs, seed=0):
    """Chains of 15 to 35 nodes with short branches and three rings."""
    rng = np.random.default_rng(seed)
    sizes = rng.integers(15, 36, n_graphs)
    offsets = np.r_[0, np.cumsum(sizes)]
    nodes, firsts = np.arange(offsets[-1]), np.repeat(offsets[:-1], sizes)
    parents = np.maximum(nodes - rng.geometric(0.7, len(nodes)), firsts)
    rings = np.repeat(offsets[:-1], 3) + rng.integers(np.repeat(sizes, 3) - 5)
    whole = from_edges(len(nodes), np.r_[nodes, rings], np.r_[parents, rings + 5])
    return fastdhc.GraphBatch.from_csr(whole.indptr, whole.indices, offsets)


def meshes(n_graphs, n_nodes):
    """Triangulated closed surfaces: the hulls of random points on a sphere."""
    rng = np.random.default_rng(0)
    graphs = []
    for size in rng.integers(n_nodes // 2, n_nodes * 3 // 2, n_graphs):
        points = rng.normal(size=(size, 3))
        corners = spatial.ConvexHull(points / np.linalg.norm(points, axis=1)[:, None]).simplices
        graphs.append(from_edges(size, corners.ravel(), np.roll(corners, 1, axis=1).ravel()))
    return fastdhc.as_batch(graphs)


def _public(relative):
    return lambda: fastdhc.read(data_path(relative))


COLLECTIONS = {
    "brain networks": _public("brain/subjects"),
    "NCI1": _public("tu/NCI1"),
    "PROTEINS": _public("tu/PROTEINS"),
    "IMDB-BINARY": _public("tu/IMDB-BINARY"),
    "REDDIT-BINARY": _public("tu/REDDIT-BINARY.zip"),
}
NETWORKS = {
    "email-Enron": _public("single/email-Enron.txt.gz"),
    "facebook": _public("single/facebook_combined.txt"),
    "gowalla": _public("single/gowalla.txt.gz"),
    "ukroad": _public("single/ukroad.txt.gz"),
}
LARGE = {
    "R-MAT 2^20 x 16": lambda: rmat(20),
    "preferential 1M x 8": lambda: preferential(10**6, 8),
    "uniform 1M x 8": lambda: uniform(10**6, 8 * 10**6),
    "grid 1000 x 1000": lambda: grid(1000),
}
FAMILIES = {
    "heavy-tailed 7k": lambda: heavy_tailed(7100, 113_000),
    "meshes of 1,400": lambda: meshes(40, 1400),
    "dense 600": lambda: dense(600, 0.5),
    "dense 2000": lambda: dense(2000, 0.2),
    "dense 5000": lambda: dense(5000, 0.3),
    "bipartite": lambda: bipartite(300_000, 50_000, 3 * 10**6),
    "tree 1M": lambda: tree(10**6),
    "geometric 500k": lambda: geometric(500_000, 12),
    "ring of cliques": lambda: ring_of_cliques(20_000, 15),
    "one giant hub": lambda: hub(10**6),
    "path 50k": lambda: path(50_000),
    "molecules 200k": lambda: molecules(200_000),
    "one large among small": lambda: fastdhc.as_batch(
        [molecules(5000), rmat(18), molecules(5000, 1)]
    ),
}
ALL = COLLECTIONS | NETWORKS | LARGE | FAMILIES


def to_networkx(batch, *, labelled=False):
    """Return plain graphs with nodes from 0. Labels go where karateclub looks for them."""
    graphs = []
    for graph in batch:
        graphs.append(nx.empty_graph(int(graph.n_nodes[0])))
        graphs[-1].add_edges_from(np.column_stack(csr.edges(graph.csr)).tolist())
        if labelled and graph.node_labels is not None:
            nx.set_node_attributes(
                graphs[-1], dict(enumerate(graph.node_labels.tolist())), "feature"
            )
    return graphs
