"""Readers for GraphML, GML and Pajek, which NetworkX parses."""

import re
import warnings
from collections.abc import Iterator
from itertools import islice
from typing import Any

from fastdhc._util.arrays import from_objects
from fastdhc._util.errors import InputError
from fastdhc.adapters.networkx import draft_networkx
from fastdhc.graphs.drafts import Draft, Origin
from fastdhc.graphs.options import InputOptions
from fastdhc.io.source import Source, parsed_as
from fastdhc.io.text import ENCODING, content_lines

_MAX_PAJEK_NODES = 10**7


def read_graphml(source: Source, rules: InputOptions) -> Iterator[Draft]:
    from networkx.readwrite.graphml import GraphMLReader

    with parsed_as(source, "GraphML"), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # of keys without a type, and of ports
        graphs = list(GraphMLReader(force_multigraph=True)(path=source.path))
    if not graphs:
        raise InputError(
            f"{source.label}: has no <graph> in the GraphML namespace; export it again"
        )
    return (_convert(source, graph, rules) for graph in graphs)


def read_gml(source: Source, rules: InputOptions) -> Iterator[Draft]:
    import networkx as nx

    with parsed_as(source, "GML"):
        text = source.path.read_text(ENCODING)
        if not re.search(r"^\s*multigraph\s", text, re.MULTILINE):
            # NetworkX refuses repeated edges unless the file announces them.
            text = re.sub(r"\bgraph\s*\[", r"\g<0> multigraph 1 ", text, count=1)
        graph = nx.parse_gml(text.encode("ascii", "xmlcharrefreplace").decode(), label=None)
    key = "label" if rules.node_label != "label" else "name"
    names = [data.pop(key, node) for node, data in graph.nodes(data=True)]
    for *_, data in graph.edges(data=True):
        if "value" in data:
            data.setdefault("weight", data["value"])
    yield _convert(source, graph, rules, names)


def read_pajek(source: Source, rules: InputOptions) -> Iterator[Draft]:
    import networkx as nx

    with parsed_as(source, "Pajek"):
        names, sections = _pajek_sections(source)
        # Names may repeat, and NetworkX would merge their nodes, so it sees numbers only.
        vertices = [f"*vertices {len(names)}", *(f"{v} {v}" for v in range(1, len(names) + 1))]
        graph = nx.MultiDiGraph() if sections["*arcs"] else nx.MultiGraph()
        graph.add_nodes_from(map(str, range(1, len(names) + 1)))
        for heading, lines in sections.items():
            if lines:
                graph.add_edges_from(nx.parse_pajek([*vertices, heading, *lines]).edges(data=True))
    if len(graph) != len(names):
        stray = next(islice(graph, len(names), None))
        raise InputError(f"{source.label}: an edge leads to {stray}, which *Vertices lacks; add it")
    yield _convert(source, graph, rules, names)


def _pajek_sections(source: Source) -> tuple[list[Any], dict[str, list[str]]]:
    """Split the file, since NetworkX takes whatever follows one section for more of it."""
    names: list[Any] | None = None
    sections: dict[str, list[str]] = {"*arcs": [], "*edges": []}
    heading = ""
    for number, text in content_lines(source):
        words = text.split()
        if words[0].startswith("*"):
            heading = words[0].lower()
            if heading == "*vertices" and names is None and int(words[1]) <= _MAX_PAJEK_NODES:
                names = list(range(1, int(words[1]) + 1))
            elif heading not in ("*network", "*arcs", "*edges", "*arcslist", "*edgeslist"):
                raise InputError(
                    f"{source.label}: line {number}: cannot use {text.strip()[:40]!r}; save one "
                    f"network of up to {_MAX_PAJEK_NODES:,} vertices, with *Edges or *Arcs"
                )
        elif heading == "*vertices" and names and 0 < int(words[0]) <= len(names):
            if label := re.match(r'\s*\d+\s+(?:"([^"]*)"|(\S+))', text):
                names[int(words[0]) - 1] = label[1] or label[2] or int(words[0])
        elif heading.endswith("list"):
            sections[heading.removesuffix("list")] += [f"{words[0]} {end}" for end in words[1:]]
        elif heading in sections and len(words) > 1:
            sections[heading].append(" ".join(words[:3]))
        else:
            raise InputError(
                f"{source.label}: line {number} is neither a vertex nor an edge; mend it"
            )
    if names is None:
        raise InputError(
            f"{source.label}: has no *Vertices line; if it is no Pajek file, rename it"
        )
    return names, sections


def _convert(
    source: Source, graph: Any, rules: InputOptions, names: list[Any] | None = None
) -> Draft:
    draft = draft_networkx([graph], rules, Origin(source.label))
    if names is not None:
        draft.columns.nodes["names"] = from_objects(names)
    return draft
