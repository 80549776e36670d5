"""Drafts igraph graphs."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np

from fastdhc._util.arrays import from_objects
from fastdhc._util.types import Array
from fastdhc.adapters.keyed import find_node_columns, find_weights
from fastdhc.graphs.columns import join_tables
from fastdhc.graphs.drafts import Entries, Meaning, Origin
from fastdhc.graphs.index_arrays import local_entries
from fastdhc.graphs.options import InputOptions


def draft_igraph(graphs: Sequence[Any], options: InputOptions, origin: Origin) -> Entries:
    """Draft graphs that are all directed, or all undirected."""
    n_nodes = np.array([graph.vcount() for graph in graphs])
    n_edges = np.array([graph.ecount() for graph in graphs])
    ends = chain.from_iterable(chain.from_iterable(graph.get_edgelist() for graph in graphs))
    rows, cols = np.fromiter(ends, np.int64, 2 * n_edges.sum()).reshape(-1, 2).T
    meaning = Meaning.ARCS if graphs[0].is_directed() else Meaning.EDGES
    draft = local_entries(meaning, n_nodes, n_edges, rows, cols, origin)

    if options.uses_weights or any(graph.edge_attributes() for graph in graphs):
        weights = [_weights(graph, options, origin.name_graph(i)) for i, graph in enumerate(graphs)]
        draft.columns.edges["weights"] = np.concatenate(weights)
    is_asked = options.node_label is not None or options.node_attributes is not None
    if is_asked or any(graph.vertex_attributes() for graph in graphs):
        tables = [_nodes(graph, options, origin.name_graph(i)) for i, graph in enumerate(graphs)]
        draft.columns.nodes = join_tables(tables, lambda index: np.arange(n_nodes[index]))
    return draft


def _weights(graph: Any, options: InputOptions, where: str) -> Array:
    found = None
    if graph.ecount():
        found = find_weights(where, graph.edge_attributes(), graph.es.get_attribute_values, options)
    return np.full(graph.ecount(), np.nan) if found is None else found


def _nodes(graph: Any, options: InputOptions, where: str) -> dict[str, Array]:
    if not graph.vcount():
        return {}
    keys = graph.vertex_attributes()
    found = find_node_columns(where, keys, graph.vs.get_attribute_values, options)
    if "name" in keys:
        found["names"] = from_objects(graph.vs["name"])
    return found
