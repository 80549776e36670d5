"""What the formats share whose nodes have ids, and whose nodes and edges have values under keys."""

import html
import re
from array import array
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from itertools import chain, count
from typing import Any

import numpy as np

from fastdhc._util.arrays import from_objects
from fastdhc._util.errors import InputError
from fastdhc.adapters.keyed import find_node_columns, find_weights
from fastdhc.graphs.drafts import Entries, Meaning, Origin
from fastdhc.graphs.options import InputOptions
from fastdhc.io.formats.numbered import draft_graph

_ENTITY = re.compile(r"&#?\w+;")


def unescape(text: str) -> str:
    """Resolve entities such as `&quot;`. Without its semicolon, as in `R&D`, none is one."""
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text) if "&" in text else text


class Values:
    """The values of nodes, or of edges: a list for each key, with None where there is none."""

    def __init__(self) -> None:
        self.columns: defaultdict[str, list[Any]] = defaultdict(list)
        self.defaults: dict[str, Any] = {}

    def set(self, key: str, index: int, value: Any) -> None:
        column = self.columns[key]
        if index == len(column):
            column.append(value)
        else:
            column.extend([None] * (index + 1 - len(column)))
            column[index] = value

    def set_from(self, key: str, first: int, values: Iterable[Any]) -> None:
        """Set the values of new nodes or edges, from that index on."""
        column = self.columns[key]
        column.extend(chain([None] * (first - len(column)), values))

    def add(self, key: str, index: int, value: Any) -> None:
        """Set a value. One that comes again makes a list."""
        column = self.columns[key]
        if index >= len(column) or column[index] is None:
            self.set(key, index, value)
        elif isinstance(column[index], list):
            column[index].append(value)
        else:
            column[index] = [column[index], value]

    def complete(self, length: int) -> dict[str, list[Any]]:
        """Return every key's list at its full length, with the defaults that the file declares."""
        for key in self.columns.keys() | self.defaults.keys():
            column = self.columns[key]
            column.extend([None] * (length - len(column)))
            if key in self.defaults:
                column[:] = [self.defaults[key] if value is None else value for value in column]
        return dict(self.columns)


class KeyedGraph:
    """One graph as it is being read. A node is numbered when its id is first mentioned."""

    def __init__(self, meaning: Meaning) -> None:
        self.meaning = meaning
        self.position: defaultdict[Hashable, int] = defaultdict(count().__next__)
        self.ends = array("i")  # the source and the target of each edge
        self.contrary: list[int] = []  # edges that are arcs among edges, or edges among arcs
        self.nodes, self.edges = Values(), Values()

    def add_edge(self, source: Hashable, target: Hashable, is_arc: bool | None = None) -> int:
        """Add an edge, which may say itself whether it has a direction, and return its index."""
        index = len(self.ends) >> 1
        self.ends.append(self.position[source])
        self.ends.append(self.position[target])
        if is_arc is not None and is_arc != (self.meaning is Meaning.ARCS):
            self.contrary.append(index)
        return index

    def add_edges(self, sources: Iterable[Hashable], targets: Iterable[Hashable]) -> int:
        """Add many edges, and return the index of the first."""
        first = len(self.ends) >> 1
        ids = chain.from_iterable(zip(sources, targets, strict=True))
        self.ends.extend(map(self.position.__getitem__, ids))
        return first

    def check_declared(self, where: str, ids: list[Hashable]) -> None:
        """Refuse an id that two nodes have, or that only an edge mentions."""
        seen: set[Hashable] = set()
        for node in ids:
            if node in seen:
                raise InputError(f"{where}: two nodes have the id {node!r}; give each its own")
            seen.add(node)
        if len(seen) < len(self.position):
            stray = next(node for node in self.position if node not in seen)
            raise InputError(f"{where}: an edge leads to {stray!r}, which is no node's id; add it")

    def draft(
        self,
        origin: Origin,
        options: InputOptions,
        name_keys: tuple[str, ...] = (),
        name_of: Callable[[Any], Any] | None = None,
    ) -> Entries:
        """Draft the graph. A node is called by the first of `name_keys` in use, or by its id."""
        place = origin.name_graph(0)
        names = list(self.position if name_of is None else map(name_of, self.position))
        nodes = self.nodes.complete(len(names))
        if key := next((k for k in name_keys if k in nodes and k != options.node_label), None):
            given = nodes.pop(key)
            names = [old if new is None else new for old, new in zip(names, given, strict=True)]

        rows, cols = np.frombuffer(self.ends, np.intc).reshape(-1, 2).T
        edges = self.edges.complete(len(rows))
        if "value" in edges and "weight" not in map(str.lower, edges):  # as in Newman's and D3's
            edges["weight"] = edges["value"]
        weights = find_weights(place, edges, edges.__getitem__, options) if len(rows) else None

        meaning = self.meaning
        is_arc = np.full(len(rows), meaning is Meaning.ARCS)
        is_arc[self.contrary] = meaning is not Meaning.ARCS
        if self.contrary and not is_arc.any():
            meaning = Meaning.EDGES
        elif self.contrary:  # beside arcs, an edge is an arc in each direction
            meaning, mirrored = Meaning.ARCS, ~is_arc & (rows != cols)
            rows, cols = np.append(rows, cols[mirrored]), np.append(cols, rows[mirrored])
            weights = None if weights is None else np.append(weights, weights[mirrored])

        draft = draft_graph(origin.where, meaning, from_objects(names), rows, cols)
        draft.first_graph, draft.columns.graphs = origin.first_graph or 0, origin.columns().graphs
        if weights is not None:
            draft.columns.edges["weights"] = weights
        if names:
            draft.columns.nodes |= find_node_columns(place, nodes, nodes.__getitem__, options)
        return draft


def with_origins(where: str, graphs: list[KeyedGraph]) -> list[tuple[KeyedGraph, Origin]]:
    """Pair each of a file's graphs with its place."""
    if len(graphs) == 1:
        return [(graphs[0], Origin(where))]
    return [(graph, Origin(where, None, number)) for number, graph in enumerate(graphs)]
