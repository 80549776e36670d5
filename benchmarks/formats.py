"""From a file in each graph format to coreness, beside the fastest library that reads it."""

import argparse
import json
import tempfile
from functools import partial
from pathlib import Path

import igraph
import networkit
import networkx as nx
import numpy as np
import scipy.io

import fastdhc
from benchmarks.report import best_of_each, duration, print_header, print_row, ratio
from benchmarks.suite.format_files import OPTIONS, write_files


def by_igraph(read):
    return "igraph", lambda path: read(path).coreness()


def by_networkit(reader):
    def run(path):
        return networkit.centrality.CoreDecomposition(reader.read(path)).run()

    return "NetworKit", run


def by_networkx(read):
    return "NetworkX", lambda path: nx.core_number(read(path))


def read_node_link(path):
    return nx.node_link_graph(json.loads(Path(path).read_text()), edges="edges")


LARGE, SMALL = 16, 14
CASES = {
    "a.graph": ("METIS", LARGE, [by_networkit(networkit.graphio.METISGraphReader())]),
    "out.a": ("KONECT", LARGE, [by_networkit(networkit.graphio.KONECTGraphReader())]),
    "a.max": ("DIMACS", LARGE, [by_igraph(igraph.Graph.Read_DIMACS)]),
    "a.net": ("Pajek", LARGE, [by_igraph(igraph.Graph.Read_Pajek)]),
    "a.mtx": (
        "Matrix Market",
        LARGE,
        [("SciPy, to CSR only", lambda path: scipy.io.mmread(path).tocsr())],
    ),
    "a.adjlist": ("adjacency list", SMALL, [by_networkx(nx.read_adjlist)]),
    "a.gml": (
        "GML",
        SMALL,
        [by_igraph(igraph.Graph.Read_GML), by_networkit(networkit.graphio.GMLGraphReader())],
    ),
    "a.graphml": ("GraphML", SMALL, [by_igraph(igraph.Graph.Read_GraphML)]),
    "a.gexf": ("GEXF", SMALL, [by_networkx(nx.read_gexf)]),
    "a.json": ("JSON", SMALL, [by_networkx(read_node_link)]),
}


def ours(path):
    return fastdhc.coreness(fastdhc.read(path, **OPTIONS.get(path.name, {})))


def compare(folder, name):
    title, scale, peers = CASES[name]
    graph, path = write_files(folder, scale, [name]), folder / name
    assert np.array_equal(ours(path), fastdhc.coreness(graph))
    calls = [partial(ours, path), *(partial(run, str(path)) for _, run in peers)]
    own, *times = best_of_each(calls, n_turns=2, budget=0.2)
    best, peer = min(zip(times, (peer for peer, _ in peers), strict=True))
    print_row(
        title, f"{graph.n_edges[0]:,}", duration(own), peer, duration(best), ratio(best / own)
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", default=list(CASES))
    print_header("format", "edges", "fastdhc", "fastest peer", "its time", "gain")
    with tempfile.TemporaryDirectory() as folder:
        for name in parser.parse_args().files:
            compare(Path(folder), name)


if __name__ == "__main__":
    main()
