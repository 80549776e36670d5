"""Lines up the nodes of graphs that share them, as the scans of one atlas do."""

from collections.abc import Sequence

import numpy as np

from fastdhc._util.errors import InputError
from fastdhc._util.types import Array
from fastdhc.graphs.batch import GraphBatch

_REMEDY = (
    "give graphs that have the same nodes. An edge list does not show its isolated nodes: number "
    "the nodes, and give their count with n_nodes="
)


def first_nodes(batch: GraphBatch) -> list[str]:
    """Return the names of the first graph's nodes, as text. Unnamed ones have their position."""
    if not len(batch) or not batch.n_nodes[0]:
        raise InputError("the first graph has no nodes; give graphs that have the same nodes")
    return list(map(str, batch.node_names[: batch.n_nodes[0]].tolist()))


def find_nodes(batch: GraphBatch, nodes: Sequence[str], owner: str) -> Array:
    """Return where each graph has each of the nodes, as (n_graphs, n_nodes) ids in the batch.

    A graph with any other nodes is refused. `owner` says whose nodes they are, for the message.
    """
    names, offsets = batch.node_names, batch.graph_offsets
    ids = np.empty((len(batch), len(nodes)), np.int64)
    orders: dict[tuple[object, ...], Array] = {}  # most studies list their nodes in one order
    for graph in range(len(batch)):
        own = tuple(names[offsets[graph] : offsets[graph + 1]].tolist())
        if own not in orders:
            orders[own] = _order(batch.names[graph], list(map(str, own)), nodes, owner)
        ids[graph] = orders[own]
    return ids + offsets[:-1, None]


def _order(graph: str, own: list[str], nodes: Sequence[str], owner: str) -> Array:
    if own == list(nodes):
        return np.arange(len(nodes))
    position = {name: number for number, name in enumerate(own)}
    wanted = set(nodes)
    if lacking := [name for name in nodes if name not in position]:
        raise InputError(f"graph {graph!r} lacks the node {lacking[0]!r} of {owner}; {_REMEDY}")
    if extra := [name for name in own if name not in wanted]:
        raise InputError(f"graph {graph!r} has a node {extra[0]!r}, which {owner} lacks; {_REMEDY}")
    if not len(own) == len(nodes) == len(wanted):
        raise InputError(
            f"graph {graph!r} lists its nodes otherwise than {owner}, and some share a name, so "
            "they cannot be matched; give each node a name of its own"
        )
    return np.array([position[name] for name in nodes])
