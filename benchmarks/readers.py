"""From files and from objects to an embedding, beside the library call that only reads them."""

import tempfile
import tracemalloc
from functools import partial
from pathlib import Path

import networkx as nx
import numpy as np

import fastdhc
from benchmarks.report import best_of_each, duration, print_header, print_row, ratio
from benchmarks.suite import inputs


def embed_files(path):
    return fastdhc.dhce(fastdhc.read(path))


def compare(name, ours, peer_name, peer):
    own, other = best_of_each([ours, peer], budget=0.3)
    print_row(name, duration(own), peer_name, duration(other), ratio(other / own))


def compare_files(name, path, files, **options):
    def load():
        for file in files:
            np.loadtxt(file, **options)

    compare(name, partial(embed_files, path), "`np.loadtxt`", load)


def write_edge_list(folder, n_edges):
    path = Path(folder, f"{n_edges}.txt")
    ends = np.random.default_rng(0).integers(n_edges // 10, size=2 * n_edges)
    path.write_text("%d %d\n" * n_edges % tuple(ends.tolist()))
    return path


def peak_bytes(call):
    tracemalloc.start()
    call()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak


def growth(name, small, large):
    seconds = best_of_each([small, large])
    print_row(name, ratio(seconds[1] / seconds[0]), ratio(peak_bytes(large) / peak_bytes(small)))


def print_speeds(folder):
    print_header("input", "to embedding", "peer", "its time", "gain")
    brain = inputs.data_path("brain/subjects")
    compare_files("brain folder", brain, list(brain.iterdir()), delimiter=",")
    for name in "MUTAG", "NCI1", "PROTEINS_full", "IMDB-BINARY":
        path = inputs.data_path(f"tu/{name}")
        used = [file for file in path.glob(f"{name}_*.txt") if "_edge_" not in file.name]
        compare_files(name, path, used, delimiter=",")
    lists = [write_edge_list(folder, n_edges) for n_edges in (10**6, 10**7)]
    compare_files("1M-edge list", lists[0], lists[:1])
    compare_files("10M-edge list", lists[1], lists[1:])

    for name in "NCI1", "brain networks":
        graphs = inputs.to_networkx(inputs.COLLECTIONS[name]())
        peer = partial(lambda graphs: [nx.to_scipy_sparse_array(graph) for graph in graphs], graphs)
        compare(
            f"{name} in NetworkX", partial(fastdhc.dhce, graphs), "`nx.to_scipy_sparse_array`", peer
        )
    molecules = inputs.molecules(1000)
    matrices = [graph.to_scipy() for graph in molecules] * 100
    compare(
        "100,000 SciPy graphs",
        partial(fastdhc.dhce, matrices),
        "`.tocoo()` on each",
        lambda: [m.tocoo() for m in matrices],
    )
    from torch_geometric.data import Batch

    from benchmarks.pyg_model import to_data

    items = [to_data(graph.csr, np.ones((graph.n_nodes[0], 1))) for graph in molecules] * 100
    compare(
        "100,000 PyG graphs",
        partial(fastdhc.dhce, items),
        "`Batch.from_data_list`",
        partial(Batch.from_data_list, items),
    )


def print_growth(folder):
    lists = [write_edge_list(folder, n_edges) for n_edges in (10**6, 10**7)]
    brain = inputs.data_path("brain/subjects")
    matrices = [graph.to_scipy() for graph in inputs.molecules(1000)] * 100
    print_header("ten times the input", "time", "peak memory in Python and NumPy")
    growth("edge list, 1M to 10M", *(partial(embed_files, path) for path in lists))
    growth(
        "folder, 40 to 400 matrices",
        *(partial(embed_files, list(brain.iterdir()) * n) for n in (1, 10)),
    )
    growth(
        "SciPy graphs, 10,000 to 100,000",
        *(partial(fastdhc.dhce, matrices[:n]) for n in (10**4, 10**5)),
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        print_growth(temporary)  # first, while the collector has little to walk
        print_speeds(temporary)
