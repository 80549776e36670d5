"""The definitions, written as plainly as possible, and sharing nothing with the package."""

import math
from collections import Counter

import networkx as nx
import numpy as np


def h_operator(values):
    return sum(value >= rank for rank, value in enumerate(sorted(values, reverse=True), 1))


def rounds(graph):
    """Every round of a simple NetworkX graph, as lists in node order."""
    found = [{node: len(graph[node]) for node in graph}]
    while True:
        last = found[-1]
        following = {node: h_operator(last[other] for other in graph[node]) for node in graph}
        if following == last:
            return [list(values.values()) for values in found]
        found.append(following)


def entropy(values):
    shares = [count / len(values) for count in Counter(values).values()]
    return -math.fsum(share * math.log2(share) for share in shares)


def embedding(graphs):
    rows = [[entropy(values) for values in rounds(graph)] for graph in graphs]
    width = max(map(len, rows))
    return np.array([row + row[-1:] * (width - len(row)) for row in rows])


def edges_of(batch, *, named=False):
    """The edges of a batch, as a set of unordered pairs of ids or names."""
    nodes = list(map(str, batch.node_names)) if named else range(len(batch.indptr) - 1)
    rows = np.repeat(np.arange(len(nodes)), np.diff(batch.indptr))
    arcs = [(nodes[u], nodes[v]) for u, v in zip(rows, batch.indices, strict=True)]
    edges = set(map(frozenset, arcs))
    assert len(arcs) == len(set(arcs)) == 2 * len(edges), "not simple and symmetric"
    return edges


def pairs(edges):
    return set(map(frozenset, edges))


def uneven_graph(n_nodes, mean_degree, seed=0):
    """A random graph whose degrees vary widely, so that it takes many rounds."""
    rng = np.random.default_rng(seed)
    graph = nx.empty_graph(n_nodes)
    ends = (n_nodes * rng.random((n_nodes * mean_degree // 2, 2)) ** 2).astype(int)
    graph.add_edges_from(rng.permutation(n_nodes)[ends].tolist())
    graph.remove_edges_from(list(nx.selfloop_edges(graph)))
    return graph
