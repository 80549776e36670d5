"""Reads GraphML. A nested graph's nodes and edges join those of the graph around it."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from fastdhc.graphs.drafts import Draft, Meaning
from fastdhc.graphs.options import InputOptions
from fastdhc.io.formats.keyed import KeyedGraph, Values
from fastdhc.io.formats.xml_events import PROLOG, UnusableElementError, parse_xml, typed
from fastdhc.io.source import Source

SIGNATURE = PROLOG + rb"<(?:\w+:)?graphml[\s>]"


def read_graphml(source: Source, options: InputOptions) -> Iterator[Draft]:
    for graph, origin in parse_xml(source, "GraphML", _Listener()):
        # igraph numbers its nodes n0, n1 and so on, and keeps their names under a key.
        is_numbered = all(node == f"n{position}" for node, position in graph.position.items())
        yield graph.draft(origin, options, ("name",) if is_numbered else ())


class _Key(NamedTuple):
    name: str
    type: str = "string"
    domain: str = "all"


class _Listener:
    def __init__(self) -> None:
        self.text: list[str] = []
        self.graphs: list[KeyedGraph] = []
        self._keys: dict[str, _Key] = {}
        self._defaults: dict[_Key, Any] = {}
        self._key = _Key("")  # of the <key> or <data> that is open
        self._data_depth = 0  # tags that are open, from a <data> inwards
        self._has_markup = False  # that <data> holds a drawing, and no value
        self._directed: list[bool] = []  # the default of each open graph
        self._owners: list[tuple[Values, int] | None] = [None]  # whom a <data> would belong to

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if self._data_depth:
            self._data_depth, self._has_markup = self._data_depth + 1, True
            if tag.endswith(":NodeLabel"):
                self.text.clear()
            return
        self.text.clear()
        tag = tag.rpartition(":")[2]
        if tag == "data":
            self._key = self._keys.get(attributes["key"]) or _Key(attributes["key"])
            self._data_depth, self._has_markup = 1, False
        elif tag == "edge":
            graph, said = self.graphs[-1], attributes.get("directed")
            is_arc = self._directed[-1] if said is None else said.lower() in ("true", "1")
            index = graph.add_edge(attributes["source"], attributes["target"], is_arc)
            self._owners.append((graph.edges, index))
        elif tag == "node":
            graph = self.graphs[-1]
            self._owners.append((graph.nodes, graph.position[attributes["id"]]))
        elif tag == "port":
            self._owners.append(None)
        elif tag == "graph":
            self._start_graph(is_directed=attributes.get("edgedefault") == "directed")
        elif tag == "key":
            self._key = self._keys[attributes["id"]] = _Key(
                attributes.get("attr.name", attributes["id"]),
                attributes.get("attr.type", "string"),
                attributes.get("for", "all"),
            )
        elif tag in ("hyperedge", "locator"):
            raise UnusableElementError(f"cannot use a <{tag}>; write its content as plain edges")

    def end(self, tag: str) -> None:
        if self._data_depth:
            self._data_depth -= 1
            if self._data_depth == 0 and not self._has_markup:
                self._keep(self._key.name, typed("".join(self.text), self._key.type))
            elif tag.endswith(":NodeLabel"):  # yEd's
                self._keep("label", "".join(self.text).strip() or None)
            return
        tag = tag.rpartition(":")[2]
        if tag in ("edge", "node", "port"):
            self._owners.pop()
        elif tag == "graph":
            self._owners.pop()
            self._directed.pop()
        elif tag == "default":
            self._defaults[self._key] = typed("".join(self.text).strip(), self._key.type)

    def _start_graph(self, *, is_directed: bool) -> None:
        if not self._directed:
            graph = KeyedGraph(Meaning.ARCS if is_directed else Meaning.EDGES)
            for key, default in self._defaults.items():
                for domain, values in ("node", graph.nodes), ("edge", graph.edges):
                    if default is not None and key.domain in (domain, "all"):
                        values.defaults[key.name] = default
            self.graphs.append(graph)
        self._directed.append(is_directed)
        self._owners.append(None)

    def _keep(self, key: str, value: Any) -> None:
        owner = self._owners[-1]
        if owner is not None and value is not None:
            owner[0].set(key, owner[1], value)
