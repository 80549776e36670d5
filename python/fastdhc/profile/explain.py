"""Traces columns back to the nodes and edges of a graph."""

from typing import Any

import numpy as np

from fastdhc._backends.type_keys import colour_keys, edge_keys, node_keys
from fastdhc._util.types import Array
from fastdhc.graphs import csr
from fastdhc.profile.neighbourhoods import FAMILIES, row_of
from fastdhc.profile.typed_graphs import TypedGraphs
from fastdhc.profile.types import Types


def members(graph: TypedGraphs, key: int) -> list[Any]:
    """Return the names of the nodes that have a type, or for edges pairs of them."""
    names = graph.batch.node_names
    if row_of(key) >= 0:
        return list(names[colour_keys(graph.typing, row_of(key)) == key].tolist())
    for keys in node_keys(graph.typing):
        if key in keys:
            return list(names[keys == key].tolist())
    ends = csr.edges(graph.batch.csr)
    for keys in edge_keys(graph.typing, *ends):
        if key in keys:
            return list(zip(*(names[end[keys == key]].tolist() for end in ends), strict=True))
    return []


def attribute(graphs: TypedGraphs, types: Types, weights: Array) -> Array:
    """Give each occurrence of a type its column's weight, and share that among its nodes."""
    typing, (indptr, indices, _) = graphs.typing, graphs.batch.csr
    n_nodes, degrees = len(indptr) - 1, np.diff(indptr)

    def weights_of(keys: Array) -> Array:
        known, columns = types.find(keys)
        found = np.zeros(len(keys))
        found[known] = weights[columns]
        return found

    # A neighbourhood's weight goes back the way that its colour came: in each round, a node shares
    # it equally with its neighbours. Thus all radii take one pass, from the widest down.
    shares = np.zeros(n_nodes)
    for row in reversed(range(len(typing.colours))):
        shares += weights_of(colour_keys(typing, row))
        if row > 0 and row % len(FAMILIES) == 0:
            shares /= degrees + 1
            shares += np.bincount(indices, np.repeat(shares, degrees), n_nodes)

    for keys in node_keys(typing):
        shares += weights_of(keys)
    ends = csr.edges(graphs.batch.csr)
    halves = sum(map(weights_of, edge_keys(typing, *ends)), np.zeros(len(ends[0]))) / 2
    for end in ends:
        shares += np.bincount(end, halves, n_nodes)
    return shares
