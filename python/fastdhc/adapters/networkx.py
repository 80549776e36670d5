"""Drafts NetworkX graphs."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import chain, count
from typing import Any

import numpy as np

from fastdhc import _backends
from fastdhc._util.arrays import from_objects
from fastdhc._util.types import Array
from fastdhc.adapters.keyed import find_node_columns, find_weights, has_attributes
from fastdhc.graphs import csr
from fastdhc.graphs.columns import join_tables
from fastdhc.graphs.drafts import Adjacency, Entries, Meaning, Origin
from fastdhc.graphs.index_arrays import local_entries
from fastdhc.graphs.options import InputOptions


def draft_networkx(
    graphs: Sequence[Any], options: InputOptions, origin: Origin, *, annotated: bool = True
) -> Entries | Adjacency:
    """Draft graphs of one class. Unless `annotated`, leave out the costly columns of nodes."""
    draft = _walk_natively(graphs, options, origin) or _list_edges(graphs, options, origin)
    if annotated:
        draft.columns.nodes = _node_columns(graphs, options, origin)
    return draft


def _walk_natively(
    graphs: Sequence[Any], options: InputOptions, origin: Origin
) -> Adjacency | None:
    """Draft simple undirected graphs whose weights cannot matter. Return None for others."""
    if options.uses_weights or graphs[0].is_directed() or graphs[0].is_multigraph():
        return None
    walked = _backends.csr_from_dicts([graph._adj for graph in graphs], options.backend)
    if walked is None:
        return None
    adjacency, n_loops = walked
    for graph in csr.complete_graphs(adjacency).tolist():
        if any(chain.from_iterable(row.values() for row in graphs[graph]._adj.values())):
            return None  # it may be a weighted matrix, which the builder must see
    return Adjacency(adjacency, n_loops, where=origin.where, columns=origin.columns())


def _list_edges(graphs: Sequence[Any], options: InputOptions, origin: Origin) -> Entries:
    ends: list[int] = []
    weights, n_edges = [], []
    for index, graph in enumerate(graphs):
        position = dict(zip(graph, count()))
        data = []
        for source, target, values in graph.edges(data=True):
            ends += position[source], position[target]
            data.append(values)
        n_edges.append(len(data))
        if data:
            keys = dict.fromkeys(chain.from_iterable(data))
            found = find_weights(origin.name_graph(index), keys, partial(_values, data), options)
            weights.append(np.full(len(data), np.nan) if found is None else found)
    rows, cols = np.array(ends, np.int64).reshape(-1, 2).T
    meaning = Meaning.ARCS if graphs[0].is_directed() else Meaning.EDGES
    n_nodes = np.array(list(map(len, graphs)))
    draft = local_entries(meaning, n_nodes, np.array(n_edges), rows, cols, origin)
    if weights:
        draft.columns.edges["weights"] = np.concatenate(weights)
    return draft


def _node_columns(graphs: Sequence[Any], options: InputOptions, origin: Origin) -> dict[str, Array]:
    names = from_objects(list(chain.from_iterable(graphs)))
    everyone = list(chain.from_iterable(graph._node.values() for graph in graphs))
    if not any(everyone) and options.node_label is None and options.node_attributes is None:
        return {"names": names}
    key_sets = set(map(tuple, everyone))
    if len(key_sets) == 1 and not has_attributes(keys := key_sets.pop(), options):
        # All nodes have the same keys, so that each graph alone would make this same choice.
        found = find_node_columns(origin.name_graph(0), keys, partial(_values, everyone), options)
    else:
        found = _columns_by_graph(graphs, options, origin)
    return found | {"names": names}


def _columns_by_graph(
    graphs: Sequence[Any], options: InputOptions, origin: Origin
) -> dict[str, Array]:
    is_asked = options.node_label is not None or options.node_attributes is not None
    tables: list[dict[str, Array]] = [{} for _ in graphs]
    for index, graph in enumerate(graphs):
        data = graph._node.values()
        if any(data) or (is_asked and data):
            keys, values_of = set(chain.from_iterable(data)), partial(_values, list(data))
            tables[index] = find_node_columns(origin.name_graph(index), keys, values_of, options)
    return join_tables(tables, lambda index: np.arange(len(graphs[index])))


def _values(data: Sequence[Mapping[Any, Any]], key: Any) -> list[Any]:
    return [values.get(key) for values in data]
