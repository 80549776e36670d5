"""Drafts the graph objects of other libraries, many at a time, without importing them."""

from collections.abc import Callable, Mapping, Sequence
from itertools import chain, count
from typing import Any

import numpy as np

from fastdhc import _backends
from fastdhc._util.errors import InputError
from fastdhc._util.types import Array
from fastdhc.graphs import columns
from fastdhc.graphs.batch import Cleaning, GraphBatch
from fastdhc.graphs.build import build, check_undirected
from fastdhc.graphs.drafts import Entries, Reading
from fastdhc.graphs.options import InputOptions
from fastdhc.graphs.raw import SparseArrays, local_entries, sparse_entries

NameGraph = Callable[[int], str]

_LABEL_KEYS = ("label", "node_label", "feature")
_ATTRIBUTE_KEYS = ("attributes", "x")


def from_scipy(matrices: Sequence[Any], rules: InputOptions, name_graph: NameGraph) -> GraphBatch:
    """Convert sparse arrays or matrices of one format."""
    layout = matrices[0].format
    if layout in ("csr", "csc"):
        arrays = [SparseArrays(m.shape, m.indptr, m.indices, m.data) for m in matrices]
    else:
        matrices = matrices if layout == "coo" else [matrix.tocoo() for matrix in matrices]
        layout, arrays = "coo", [SparseArrays(m.shape, m.row, m.col, m.data) for m in matrices]
    return build(sparse_entries(layout, arrays, name_graph), rules)


def from_networkx(
    graphs: Sequence[Any], rules: InputOptions, name_graph: NameGraph, *, annotated: bool = True
) -> GraphBatch:
    """Convert NetworkX graphs of one class."""
    check_undirected(name_graph(0), graphs[0].is_directed(), rules)
    found = _networkx_columns(graphs, rules) if annotated else {}
    plain = not (rules.selects or graphs[0].is_directed() or graphs[0].is_multigraph())
    if plain and (walked := _backends.csr_from_dicts([graph._adj for graph in graphs])):
        return GraphBatch(walked[0], found, Cleaning(self_loops=walked[1]))

    ends: list[int] = []
    weights: list[Any] = []
    n_edges = []
    for graph in graphs:
        position = dict(zip(graph, count()))
        edges = list(graph.edges(data=(rules.weight or "weight"), default=1))
        ends += [position[end] for edge in edges for end in edge[:2]]
        weights += [edge[2] for edge in edges] if rules.selects else []
        n_edges.append(len(edges))
    draft = _undirected(list(map(len, graphs)), n_edges, ends, weights, name_graph)
    draft.columns = found
    return build(draft, rules)


def from_igraph(graphs: Sequence[Any], rules: InputOptions, name_graph: NameGraph) -> GraphBatch:
    """Convert igraph graphs."""
    weights: list[Any] = []
    for index, graph in enumerate(graphs):
        check_undirected(name_graph(index), graph.is_directed(), rules)
        if rules.selects:
            weighted = (rules.weight or "weight") in graph.edge_attributes()
            weights += graph.es[(rules.weight or "weight")] if weighted else [1] * graph.ecount()
    ends = list(chain.from_iterable(chain.from_iterable(g.get_edgelist() for g in graphs)))
    n_nodes, n_edges = [g.vcount() for g in graphs], [g.ecount() for g in graphs]
    draft = _undirected(n_nodes, n_edges, ends, weights, name_graph)
    keys = {key for graph in graphs for key in graph.vertex_attributes()}

    def values_of(key: str) -> list[Any]:
        by_graph = (
            g.vs[key] if key in g.vertex_attributes() else [None] * g.vcount() for g in graphs
        )
        return list(chain.from_iterable(by_graph))

    draft.columns = _node_columns(keys, values_of, rules)
    if "name" in keys:
        draft.columns["node_names"] = columns.from_objects(values_of("name"))
    return build(draft, rules)


def _undirected(
    n_nodes: list[int], n_edges: list[int], ends: list[int], weights: list[Any], name: NameGraph
) -> Entries:
    rows, cols = np.array(ends, np.int64).reshape(-1, 2).T
    draft = local_entries(
        Reading.UNDIRECTED, np.array(n_nodes), np.array(n_edges), rows, cols, name
    )
    draft.name_cell = "the weight between nodes {} and {}".format
    draft.weights = np.fromiter(weights, object, len(weights)) if weights else None
    return draft


def _networkx_columns(graphs: Sequence[Any], rules: InputOptions) -> dict[str, Array]:
    data: list[Mapping[str, Any]] = list(chain.from_iterable(g._node.values() for g in graphs))
    keys = set(chain.from_iterable(data))
    found = _node_columns(keys, lambda key: [node.get(key) for node in data], rules)
    found["node_names"] = columns.from_objects(list(chain.from_iterable(graphs)))
    return found


def _node_columns(
    keys: set[str], values_of: Callable[[str], list[Any]], rules: InputOptions
) -> dict[str, Array]:
    """Find labels and attributes under the keys that were asked for, or the customary ones."""
    found = {}
    for key in _choose_keys("node_label", rules.node_label, _LABEL_KEYS, keys):
        found["node_labels"] = columns.from_objects(
            ["" if v is None else v for v in values_of(key)]
        )
    blocks = []
    for key in _choose_keys("node_attributes", rules.node_attributes, _ATTRIBUTE_KEYS, keys):
        values = values_of(key)
        try:
            gap = np.full(np.shape(next((v for v in values if v is not None), 0)), np.nan)
            block = np.array([gap if value is None else value for value in values], float)
        except (TypeError, ValueError) as error:
            if rules.node_attributes is None:
                continue  # a customary name, put to another use
            raise InputError(
                f"node_attributes={key!r} must name numbers, or rows of one length: {error}"
            ) from error
        if rules.node_attributes or key != "x" or block.ndim > 1:  # a lone x is a drawing's
            blocks.append(block.reshape(len(values), -1))
    if blocks:
        found["node_attributes"] = np.hstack(blocks)
    return found


def _choose_keys(
    option: str, asked: str | Sequence[str] | None, customary: Sequence[str], present: set[str]
) -> Sequence[str]:
    if asked is None:
        return [key for key in customary if key in present][:1]
    asked = [asked] if isinstance(asked, str) else asked
    if missing := [key for key in asked if key not in present]:
        raise InputError(
            f"no node has {missing[0]!r}; choose {option}= among {sorted(map(str, present))}"
        )
    return asked
