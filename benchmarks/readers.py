"""From files and from objects to an embedding, beside the library call that only reads them."""

import argparse
import re
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import networkx as nx
import numpy as np

import fastdhc
from benchmarks.report import best_of_each, duration, print_header, print_row, ratio
from benchmarks.suite import inputs, reading

# Prints the peak of a fresh process, beside what it held before and what it keeps. Linux only.
PEAK = """
import re, sys, fastdhc
def status(key):
    return 1024 * int(re.search(key + r":\\s*(\\d+)", open("/proc/self/status").read())[1])
def size(array):
    return array.nbytes + (sum(map(sys.getsizeof, array)) if array.dtype == object else 0)
read, dhce, convert = fastdhc.read, fastdhc.dhce, fastdhc.convert_edge_list
before, kept = status("VmRSS"), []
{work}
print(status("VmHWM") - before - sum(map(size, kept)))
"""
EMBED = """
graphs = read({path!r}, **{options!r})
kept = [*graphs.csr, graphs.names, dhce(graphs)]
kept += [graphs.node_names] if len(graphs) == 1 else []
"""
EDGE_LISTS = {"10M edges, whole ids": "ids.txt", "2M edges, text names": "names.csv"}
MEASURED_FOR_MEMORY = {
    "100 matrices": "matrices",
    **EDGE_LISTS,
    "10M edges with decimal commas": "commas.csv",
    "1M graphs in graph6, read whole": "graphs.g6",
}
TENFOLD = {
    "edge list, 1M to 10M": ("ids-1M.txt", "ids.txt"),
    "text names, 200,000 to 2M edges": ("names-200k.csv", "names.csv"),
    "folder, 10 to 100 matrices": ("matrices-10", "matrices"),
    "graph6, 100,000 to 1M graphs": ("graphs-100k.g6", "graphs.g6"),
}


def options_for(name):
    return {"density": 0.1} if name.startswith("matrices") else {}


def share(value):
    return f"{value:.3f}x" if value < 0.1 else ratio(value)


def print_files(folder, chosen):
    print_header("input", "to embedding", "peer", "its time", "ours over peer's", "target")
    for name in filter(chosen, reading.JOBS):
        peer_name, target, make = reading.JOBS[name]
        own, other = best_of_each(make(folder), budget=0.3)
        goal = "" if target is None else f"{target}x" + ", missed" * (own > target * other)
        print_row(name, duration(own), peer_name, duration(other), share(own / other), goal)


def peak_bytes(work):
    return int(subprocess.check_output([sys.executable, "-c", PEAK.format(work=work)]))


def print_memory(folder, chosen):
    print_header("input", "its size", "peak memory beside the result, for each byte")
    for title in filter(chosen, MEASURED_FOR_MEMORY):
        path = reading.written(folder, MEASURED_FOR_MEMORY[title])
        size = sum(file.stat().st_size for file in (path.iterdir() if path.is_dir() else [path]))
        peak = peak_bytes(EMBED.format(path=str(path), options=options_for(path.name)))
        print_row(title, f"{size / 1e6:.0f} MB", f"{peak / size:.1f}")


def print_growth(folder, chosen):
    print_header("ten times the input", "time")
    for title in filter(chosen, TENFOLD):
        calls = [
            partial(reading.embed, reading.written(folder, name), **options_for(name))
            for name in TENFOLD[title]
        ]
        small, large = best_of_each(calls, budget=0.3)
        print_row(title, ratio(large / small))


def print_convert(folder, chosen):
    def convert(path):
        with tempfile.TemporaryDirectory(dir=folder) as temporary:
            fastdhc.convert_edge_list(path, Path(temporary, "graph"))

    print_header("input", "`convert`", "its peak memory", "`read`")
    for title in filter(chosen, EDGE_LISTS):
        path = reading.written(folder, EDGE_LISTS[title])
        own, whole = best_of_each([partial(convert, path), partial(fastdhc.read, path)])
        with tempfile.TemporaryDirectory(dir=folder) as temporary:
            peak = peak_bytes(f"convert({str(path)!r}, {temporary!r} + '/graph')")
        print_row(title, duration(own), f"{peak / 1e6:.0f} MB", duration(whole))


def print_objects(_, chosen):
    from torch_geometric.data import Batch

    from benchmarks.pyg_model import to_data

    def compare(name, graphs, peer_name, peer):
        if chosen(name):
            own, other = best_of_each([partial(fastdhc.dhce, graphs), partial(peer, graphs)])
            print_row(name, duration(own), peer_name, duration(other), share(own / other))

    def to_sparse(graphs):
        return [nx.to_scipy_sparse_array(graph, weight=None, dtype=np.int8) for graph in graphs]

    print_header("input", "to embedding", "peer", "its time", "ours over peer's")
    for name in "NCI1", "brain networks":
        graphs = inputs.to_networkx(inputs.COLLECTIONS[name]())
        compare(f"{name} in NetworkX", graphs, "`nx.to_scipy_sparse_array`", to_sparse)
    molecules = inputs.molecules(1000)
    matrices = [graph.to_scipy() for graph in molecules] * 100
    compare(
        "100,000 SciPy graphs", matrices, "`.tocoo()` on each", lambda ms: [m.tocoo() for m in ms]
    )
    items = [to_data(graph.csr, np.ones((graph.n_nodes[0], 1))) for graph in molecules] * 100
    compare("100,000 PyG graphs", items, "`Batch.from_data_list`", Batch.from_data_list)


TABLES = {
    "files": print_files,
    "memory": print_memory,
    "growth": print_growth,
    "convert": print_convert,
    "objects": print_objects,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", nargs="+", choices=list(TABLES), default=list(TABLES))
    parser.add_argument("--rows", default="", help="a regular expression that chooses rows")
    parser.add_argument("--folder", help="keeps the inputs, of 1.5 GB, for the next run")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        for table in arguments.tables:
            TABLES[table](arguments.folder or temporary, re.compile(arguments.rows).search)
