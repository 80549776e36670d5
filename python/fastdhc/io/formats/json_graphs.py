"""Reads JSON: lists of pairs, or objects with nodes and edges, alone or in collections."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from fastdhc._util.arrays import from_objects
from fastdhc._util.errors import InputError
from fastdhc._util.types import Array
from fastdhc.graphs.drafts import Draft, Entries, Meaning, Origin
from fastdhc.graphs.options import InputOptions
from fastdhc.io.formats.json_pairs import (
    GRAPHS_A_DRAFT,
    draft_numbered,
    draft_pairs,
    find_numbered,
    is_pair,
    is_pairs,
)
from fastdhc.io.formats.keyed import KeyedGraph, Values
from fastdhc.io.source import NotAGraphError, Source, parsed_as

SIGNATURE = rb'\s*(?:\[\s*)?\{\s*"(?:[^"\\]|\\.)*+"\s*:'
_MAY_HOLD_GRAPHS = re.compile(rb'"(?:edges|links|adjacency)"|\[\s*\[')
_EDGE_KEYS = ("edges", "links", "adjacency")


def read_json(source: Source, options: InputOptions) -> Iterator[Draft]:
    where, text = source.label, source.read()
    if not _MAY_HOLD_GRAPHS.search(text):  # such as the sidecar of a scan
        raise _no_graphs(where)
    with parsed_as(source, "JSON"):
        numbered = find_numbered(text)
    if numbered:
        yield from draft_numbered(where, numbered, options)
        return
    with parsed_as(source, "JSON"):
        content = json.loads(str(text, "utf-8-sig"), object_pairs_hook=_without_repeats)
    del text

    if _is_object(content):
        yield _draft_object(content, Origin(where), options)
    elif is_pairs(content):
        yield draft_pairs([content], Origin(where))
    elif isinstance(content, dict):
        yield from _collection(where, list(content.values()), from_objects(list(content)), options)
    elif isinstance(content, list):
        yield from _collection(where, content, None, options)
    else:
        raise _no_graphs(where)


def _without_repeats(items: list[tuple[str, Any]]) -> dict[str, Any]:
    mapping = dict(items)
    if len(mapping) < len(items):
        key = Counter(key for key, _ in items).most_common(1)[0][0]
        raise ValueError(f"the key {key!r} comes twice in one object")
    return mapping


def _collection(
    where: str, graphs: list[Any], names: Array | None, options: InputOptions
) -> Iterator[Draft]:
    def origin(start: int, stop: int) -> Origin:
        return Origin(where, None if names is None else names[start:stop], start)

    if all(map(_is_object, graphs)):
        for index, graph in enumerate(graphs):
            yield _draft_object(graph, origin(index, index + 1), options)
    elif all(isinstance(graph, list) for graph in graphs) and any(filter(is_pairs, graphs)):
        for start in range(0, len(graphs), GRAPHS_A_DRAFT):
            stop = start + GRAPHS_A_DRAFT
            yield draft_pairs(graphs[start:stop], origin(start, stop))
    elif names is None and all(isinstance(row, list) for row in graphs):
        raise InputError(str(_no_graphs(where)))  # a table, which may well be meant as a graph
    else:
        raise _no_graphs(where)


def _no_graphs(where: str) -> NotAGraphError:
    return NotAGraphError(
        f'{where}: is JSON, but neither pairs of nodes, nor an object with "edges" or "links", '
        "nor a collection of these; save a graph with networkx.node_link_data, or a matrix as CSV"
    )


def _is_object(content: Any) -> bool:
    if not isinstance(content, dict):
        return False
    content = content.get("elements", content)
    return isinstance(content, dict) and any(isinstance(content.get(k), list) for k in _EDGE_KEYS)


def _draft_object(content: dict[str, Any], origin: Origin, options: InputOptions) -> Entries:
    """Draft an object as NetworkX, D3, Cytoscape or Graph2Vec has it."""
    place = origin.name_graph(0)
    graph = KeyedGraph(_meaning(content))
    try:
        ids = _fill(graph, content.get("elements", content), ids_are_text="elements" in content)
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise InputError(
            f'{place}: each node needs an "id", and each edge a "source" and a "target" '
            f"({type(error).__name__}: {error}); save it with networkx.node_link_data"
        ) from error
    if ids:
        graph.check_declared(place, ids)
    draft = graph.draft(origin, options, ("name",))
    draft.is_undirected = content.get("directed") is False
    return draft


def _meaning(content: dict[str, Any]) -> Meaning:
    is_directed = content.get("directed")
    if is_directed is None:
        return Meaning.LISTED
    if is_directed:
        return Meaning.ARCS
    return Meaning.MIRRORED if "adjacency" in content else Meaning.EDGES


def _fill(graph: KeyedGraph, content: dict[str, Any], *, ids_are_text: bool) -> list[Any]:
    """Add the nodes and edges, and return the ids of the nodes that are declared.

    Cytoscape's ids are text, but NetworkX writes the ends of its edges as the nodes were.
    """
    nodes = content.get("nodes", [])
    if isinstance(nodes, dict):
        nodes = [_flat(values) | {"id": node} for node, values in nodes.items()]
    ids = []
    for index, node in enumerate(nodes):
        values = _flat(node) if isinstance(node, dict) else {"id": node}
        ids.append(_hashable(values.pop("id", index)))  # D3's edges may give positions
        _keep(graph.nodes, graph.position[ids[-1]], values)

    if "adjacency" in content:
        edges = [
            values | {"source": node, "target": values["id"]}
            for node, neighbours in zip(ids, content["adjacency"], strict=True)
            for values in neighbours
        ]
    else:
        edges = content["edges"] if "edges" in content else content["links"]
    spelt = {str(node): node for node in ids} if ids_are_text else {}

    def node_of(end: Any) -> Any:
        end = _hashable(end)
        return spelt.get(str(end), end) if spelt else end

    for edge in edges:
        if isinstance(edge, dict):
            values = _flat(edge)
            keys = ("from", "to") if "from" in values else ("source", "target")
            source, target = node_of(values.pop(keys[0])), node_of(values.pop(keys[1]))
            _keep(graph.edges, graph.add_edge(source, target), values)
        elif not is_pair(edge):
            raise TypeError(f"{str(edge)[:60]} is not a pair")
        else:
            graph.add_edge(*edge)

    if isinstance(features := content.get("features"), dict):  # whose keys can only be strings
        known = {str(node): node for node in graph.position}
        for name, feature in features.items():
            graph.nodes.set("feature", graph.position[known.get(name, name)], _hashable(feature))
    return ids


def _flat(values: dict[str, Any]) -> dict[str, Any]:
    """Cytoscape keeps an element's values one level down."""
    inner = values.get("data")
    return (
        inner if isinstance(inner, dict) and values.keys().isdisjoint(("id", "source")) else values
    )


def _hashable(value: Any) -> Any:
    """A tuple, such as a node of a grid, is saved as a list."""
    return tuple(map(_hashable, value)) if isinstance(value, list) else value


def _keep(columns: Values, index: int, values: dict[str, Any]) -> None:
    for key, value in values.items():
        columns.set(key, index, value)
