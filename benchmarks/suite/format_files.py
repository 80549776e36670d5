"""One synthetic graph, saved in each of the graph formats."""

import json
from itertools import pairwise

from . import inputs


def _lines(template, *columns):
    return "".join(map(template.format, *columns))


def _metis(n, edges, rows):
    return f"{n} {len(edges[0])}\n" + "".join(" ".join(map(str, row)) + "\n" for row in rows)


def _adjacency_list(_, edges, rows):
    later = ([u, *(v for v in row if v > u)] for u, row in enumerate(rows, 1))
    return "".join(" ".join(map(str, row)) + "\n" for row in later)


def _node_link(n, edges, _):
    links = [{"source": u, "target": v} for u, v in zip(*edges, strict=True)]
    nodes = [{"id": v} for v in range(1, n + 1)]
    return json.dumps({"directed": False, "multigraph": False, "nodes": nodes, "edges": links})


# Each takes the number of nodes, the two ends of each edge, and each node's neighbours, from 1.
WRITERS = {
    "a.graph": _metis,
    "a.adjlist": _adjacency_list,
    "a.json": _node_link,
    "a.max": lambda n, edges, _: (
        f"p max {n} {len(edges[0])}\nn 1 s\nn 2 t\n" + _lines("a {} {} 1\n", *edges)
    ),
    "out.a": lambda n, edges, _: (
        f"% sym unweighted\n% {len(edges[0])} {n} {n}\n" + _lines("{} {}\n", *edges)
    ),
    "a.mtx": lambda n, edges, _: (
        f"%%MatrixMarket matrix coordinate pattern symmetric\n{n} {n} {len(edges[0])}\n"
        + _lines("{1} {0}\n", *edges)
    ),
    "a.net": lambda n, edges, _: (
        f"*Vertices {n}\n"
        + _lines('{0} "v{0}"\n', range(1, n + 1))
        + "*Edges\n"
        + _lines("{} {} 1\n", *edges)
    ),
    "a.gml": lambda n, edges, _: (
        "graph [\n"
        + _lines('  node [\n    id {0}\n    label "v{0}"\n  ]\n', range(1, n + 1))
        + _lines("  edge [\n    source {}\n    target {}\n  ]\n", *edges)
        + "]\n"
    ),
    "a.graphml": lambda n, edges, _: (
        '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
        '<graph edgedefault="undirected">\n'
        + _lines('  <node id="v{}"/>\n', range(1, n + 1))
        + _lines('  <edge source="v{}" target="v{}"/>\n', *edges)
        + "</graph>\n</graphml>\n"
    ),
    "a.gexf": lambda n, edges, _: (
        '<gexf xmlns="http://www.gexf.net/1.2draft" version="1.2">\n<graph>\n<nodes>\n'
        + _lines('  <node id="{0}" label="v{0}"/>\n', range(1, n + 1))
        + "</nodes>\n<edges>\n"
        + _lines('  <edge id="{}" source="{}" target="{}"/>\n', range(len(edges[0])), *edges)
        + "</edges>\n</graph>\n</gexf>\n"
    ),
}
OPTIONS = {"a.max": {"symmetrize": True}}


def write_files(folder, scale, names=tuple(WRITERS)):
    """Save an R-MAT graph of 2**scale nodes under some of the names, and return it."""
    graph = inputs.rmat(scale)
    neighbours = (graph.indices + 1).tolist()
    rows = [neighbours[start:stop] for start, stop in pairwise(graph.indptr.tolist())]
    pairs = [(u, v) for u, row in enumerate(rows, 1) for v in row if u < v]
    edges = list(zip(*pairs, strict=True))
    for name in names:
        (folder / name).write_text(WRITERS[name](len(rows), edges, rows))
    return graph
