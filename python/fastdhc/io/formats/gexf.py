"""Reads GEXF. A dynamic graph has every node and edge that it has at any time."""

from collections.abc import Iterator

from fastdhc.graphs.drafts import Draft, Meaning
from fastdhc.graphs.options import InputOptions
from fastdhc.io.formats.keyed import KeyedGraph, Values
from fastdhc.io.formats.xml_events import PROLOG, parse_xml, typed
from fastdhc.io.source import Source

SIGNATURE = PROLOG + rb"<(?:\w+:)?gexf[\s>]"


def read_gexf(source: Source, options: InputOptions) -> Iterator[Draft]:
    listener = _Listener()
    for graph, origin in parse_xml(source, "GEXF", listener):
        if listener.is_from_gephi and "weight" in graph.edges.columns:
            graph.edges.defaults.setdefault("weight", 1.0)  # Gephi writes a 1 by leaving it out
        yield graph.draft(origin, options, ("label",))


class _Listener:
    def __init__(self) -> None:
        self.text: list[str] = []
        self.graphs: list[KeyedGraph] = []
        self.is_from_gephi = False
        self._domain = "node"  # of the <attributes> that is open
        self._declared: dict[tuple[str, str], tuple[str, str]] = {}  # titles and types
        self._latest = ("", "")  # of those
        self._owners: list[tuple[str, int]] = []  # the open nodes and edge

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self.text.clear()
        tag = tag.rpartition(":")[2]
        if tag == "edge":
            graph, said = self.graphs[-1], attributes.get("type")
            is_arc = None if said is None else said.lower() == "directed"
            index = graph.add_edge(attributes["source"], attributes["target"], is_arc)
            self._owners.append(("edge", index))
            if "weight" in attributes:
                graph.edges.set("weight", index, typed(attributes["weight"], "double"))
        elif tag == "node":
            graph = self.graphs[-1]
            index = graph.position[attributes["id"]]
            self._owners.append(("node", index))
            if attributes.get("label"):
                graph.nodes.set("label", index, attributes["label"])
        elif tag == "attvalue" and self._owners:
            domain, index = self._owners[-1]
            key = attributes["id"] if "id" in attributes else attributes["for"]  # 1.0 has the id
            title, kind = self._declared.get((domain, key), (key, "string"))
            value = typed(attributes["value"], kind)
            if attributes.keys() <= {"for", "id", "value"}:
                self._values(domain).set(title, index, value)
            else:  # it holds for a time, and others may follow
                self._values(domain).add(title, index, value)
        elif tag == "graph":
            is_directed = attributes.get("defaultedgetype") == "directed"
            self.graphs.append(KeyedGraph(Meaning.ARCS if is_directed else Meaning.EDGES))
        elif tag == "attributes":
            self._domain = attributes.get("class", "node")
        elif tag == "attribute":
            key = attributes["id"]
            title = key if key == "weight" else attributes.get("title", key)
            self._latest = self._declared[self._domain, key] = title, attributes.get("type", "")

    def end(self, tag: str) -> None:
        tag = tag.rpartition(":")[2]
        if tag in ("edge", "node"):
            self._owners.pop()
        elif tag == "default":
            title, kind = self._latest
            self._values(self._domain).defaults[title] = typed("".join(self.text).strip(), kind)
        elif tag == "creator":
            self.is_from_gephi = "".join(self.text).strip().lower().startswith("gephi")

    def _values(self, domain: str) -> Values:
        return self.graphs[-1].edges if domain == "edge" else self.graphs[-1].nodes
