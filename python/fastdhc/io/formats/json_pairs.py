"""Drafts the graphs of a JSON file that are lists of pairs. Each has the nodes that appear in it.

Published collections have the form {"name": [[0, 1], [1, 2]], ...} and millions of edges. They go
to the parsing kernel, since a Python list for each edge takes far more time and memory.
"""

import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

import numpy as np

from fastdhc._util.arrays import by_first_mention, from_objects, offsets_of, renumber
from fastdhc._util.errors import InputError
from fastdhc._util.types import Array
from fastdhc.graphs.drafts import Entries, Meaning, Origin
from fastdhc.graphs.options import InputOptions
from fastdhc.io.parsing import Dialect, Role, parse_table

GRAPHS_A_DRAFT = 1 << 12
_OPENING = re.compile(rb"\s*\{")
_NUMBERED_GRAPH = re.compile(
    rb'\s*+("(?:[^"\\]|\\.)*+")\s*+:\s*+'
    rb"\[((?:\s*+\[\s*+\d{1,18}+\s*+,\s*+\d{1,18}+\s*+\]\s*+,?)*+)\s*+\]\s*+(?:,|(\}\s*\Z))"
)
_PAIR_A_LINE = bytes.maketrans(b"][,\r\n", b"\n    ")


def find_numbered(text: memoryview) -> dict[str, bytes] | None:
    """Return the text of each graph's pairs, if the file holds named pairs of numbers alone."""
    found = _OPENING.match(text)
    keys, bodies = [], []
    while found and (found := _NUMBERED_GRAPH.match(text, found.end())):
        keys.append(found[1])
        bodies.append(found[2])
        if found[3]:
            graphs = dict(zip(json.loads(b"[%b]" % b",".join(keys)), bodies, strict=True))
            is_one_object = not graphs.keys().isdisjoint(("edges", "links", "nodes"))
            return None if is_one_object or len(graphs) < len(keys) else graphs
    return None


def draft_numbered(
    where: str, graphs: dict[str, bytes], options: InputOptions
) -> Iterator[Entries]:
    """Draft what `find_numbered` found."""
    names, bodies = from_objects(list(graphs)), list(graphs.values())
    for start in range(0, len(bodies), GRAPHS_A_DRAFT):
        part = slice(start, start + GRAPHS_A_DRAFT)
        text = b"".join(bodies[part]).translate(_PAIR_A_LINE)
        table = parse_table(where, text, Dialect(" "), [Role.INTEGER] * 2, options)
        n_edges = [body.count(b"[") for body in bodies[part]]
        yield _draft(table.integers.ravel(), n_edges, Origin(where, names[part], start))


def is_pair(edge: Any) -> bool:
    return isinstance(edge, list) and len(edge) == 2 and set(map(type, edge)) <= {int, str}


def is_pairs(content: Any) -> bool:
    """Judge by the first edge, whose ends must be alike: ["a", 3] may be a weighted neighbour."""
    if not isinstance(content, list):
        return False
    return not content or (is_pair(content[0]) and type(content[0][0]) is type(content[0][1]))


def draft_pairs(graphs: list[list[Any]], origin: Origin) -> Entries:
    """Draft lists that Python has parsed."""
    for number, edges in enumerate(graphs):
        for edge in edges:
            if not is_pair(edge):
                raise InputError(
                    f"{origin.name_graph(number)}: {str(edge)[:60]} is not a pair of whole numbers "
                    "or strings; mend it, or save weighted graphs with networkx.node_link_data"
                )
    ends = from_objects(list(chain.from_iterable(chain.from_iterable(graphs))))
    return _draft(ends, list(map(len, graphs)), origin)


def _draft(ends: Array, n_edges: list[int], origin: Origin) -> Entries:
    if ends.dtype == object:
        distinct, codes = by_first_mention(ends.tolist())
        names = from_objects(distinct)
    else:
        names, codes = renumber(ends)
    graph_of_end = np.repeat(np.arange(len(n_edges)), 2 * np.array(n_edges))
    nodes, positions = renumber(graph_of_end * len(names) + codes)
    graph_of_node, codes = np.divmod(nodes, max(len(names), 1))
    offsets = offsets_of(np.bincount(graph_of_node, minlength=len(n_edges)))
    columns = origin.columns()
    columns.nodes["names"] = names[codes]
    return Entries(
        Meaning.LISTED,
        offsets,
        positions[::2],
        positions[1::2],
        where=origin.where,
        first_graph=origin.first_graph or 0,
        columns=columns,
    )
