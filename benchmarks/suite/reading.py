"""From a user's files to the embedding, and what each such job is compared with.

A peer only parses, unless its name says more, and is told the types, which is its quickest way.
"""

import gzip
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

import fastdhc

from . import files, inputs

TEN_DENSITIES = np.linspace(0.05, 0.5, 10).round(2).tolist()
_correlations = cache(files.correlations)


def _matrices(n_matrices=100, **layout):
    return lambda path: files.write_matrices(path, _correlations(n_matrices), **layout)


def _edges(n_edges=10**7, row="%d %d\n", **layout):
    return lambda path: files.write_edges(path, n_edges, row, **layout)


WRITERS = {
    "matrices": _matrices(),
    "matrices-10": _matrices(10),
    "matrices-named": _matrices(named=True),
    "matrices-tabs": _matrices(number="%r", delimiter="\t"),
    "ids.txt": _edges(),
    "ids-1M.txt": _edges(10**6),
    "names.csv": _edges(2 * 10**6, "User%d,User%d\n"),
    "names-200k.csv": _edges(2 * 10**5, "User%d,User%d\n"),
    "weights.txt": _edges(row="%d %d %.3f\n"),
    "comments.txt": _edges(comments=True),
    "commas.csv": _edges(row="%d;%d;%.3f\n", decimal=","),
    "ids.txt.gz": lambda path: files.write_gzip(path, written(path.parent, "ids.txt")),
    "graphs.g6": partial(files.write_graph6, n_graphs=10**6),
    "graphs-100k.g6": partial(files.write_graph6, n_graphs=10**5),
}


def written(folder, name):
    """Return the input of that name, which is written on first use."""
    path = Path(folder, name)
    return path if path.exists() else WRITERS[name](path)


def embed(path, **options):
    return fastdhc.dhce(fastdhc.read(path, **options))


class Job(NamedTuple):
    ours: Callable[[], object]
    peer: Callable[[], object]


def _polars(paths, types, **options):
    """Several files are read in one parallel plan, which beats a loop."""
    import polars as pl

    schema = {str(column): getattr(pl, kind) for column, kind in enumerate(types)}
    pl.collect_all([pl.scan_csv(path, schema=schema, **options) for path in paths])


def matrices(name, folder, separator=","):
    path, named = written(folder, name), name.endswith("named")
    types = ["String"] * named + ["Float64"] * 400
    peer = partial(
        _polars, list(path.iterdir()), types, has_header=False, skip_rows=named, separator=separator
    )
    return Job(partial(embed, path, density=0.1), peer)


def edge_list(name, kind, separator, folder):
    path = written(folder, name)
    peer = partial(_polars, [path], [kind] * 2, has_header=False, separator=separator)
    return Job(partial(embed, path), peer)


def _igraph_coreness(path):
    import igraph

    igraph.Graph.Read_Edgelist(str(path), directed=False).coreness()


def _networkit_coreness(path):
    import networkit

    graph = networkit.graphio.EdgeListReader(" ", 0).read(str(path))
    graph.removeSelfLoops()
    networkit.centrality.CoreDecomposition(graph).run()


def coreness(peer, folder):
    path = written(folder, "ids.txt")
    return Job(lambda: fastdhc.coreness(fastdhc.read(path)), partial(peer, path))


def beside_plain(name, folder):
    return Job(partial(embed, written(folder, name)), partial(embed, written(folder, "ids.txt")))


def packed(folder):
    path, plain = written(folder, "ids.txt.gz"), written(folder, "ids.txt")

    def unpack_and_embed():
        with gzip.open(path) as file:
            while file.read(1 << 20):
                pass
        embed(plain)

    return Job(partial(embed, path), unpack_and_embed)


def array(densities, _):
    stack = _correlations(100)

    def at(density):
        return fastdhc.dhce(fastdhc.as_batch(stack, density=density))

    return Job(partial(at, densities), stack.max if densities == 0.1 else partial(at, 0.1))


def public_folder(relative, _):
    path = inputs.data_path(relative)
    unread = ("_edge_", "README", "_map_")
    parts = [part for part in path.iterdir() if not any(word in part.name for word in unread)]

    def load():
        for part in parts:
            np.loadtxt(part, float if "attributes" in part.name else np.int64, delimiter=",")

    return Job(partial(embed, path), load)


def streamed(folder):
    path = written(folder, "graphs.g6")

    def stream():
        for _ in fastdhc.iter_dhce(path):
            pass

    return Job(stream, partial(fastdhc.dhce, fastdhc.read(path)))


_LOADTXT = "`np.loadtxt`"
_PLAIN = "the plain list"

# The peer's name, the target for our time over the peer's, and what makes the job in a folder.
JOBS = {
    "100 matrices of 400 x 400, CSV": ("polars", 0.5, partial(matrices, "matrices")),
    "100 matrices with names": ("polars", 0.5, partial(matrices, "matrices-named")),
    "100 matrices with tabs and 17 digits": (
        "polars",
        0.5,
        partial(matrices, "matrices-tabs", separator="\t"),
    ),
    "10M edges, whole ids": ("polars", 3, partial(edge_list, "ids.txt", "Int64", " ")),
    "10M edges, to coreness": ("igraph, to coreness", 0.1, partial(coreness, _igraph_coreness)),
    "10M edges, to coreness, again": (
        "NetworKit, to coreness",
        0.1,
        partial(coreness, _networkit_coreness),
    ),
    "2M edges, text names": (
        "polars, with categories",
        1,
        partial(edge_list, "names.csv", "Categorical", ","),
    ),
    "10M edges with weights": (_PLAIN, 1.5, partial(beside_plain, "weights.txt")),
    "10M edges with comments": (_PLAIN, 1.5, partial(beside_plain, "comments.txt")),
    "10M edges with decimal commas": (_PLAIN, 1.5, partial(beside_plain, "commas.csv")),
    "10M edges in gzip": (f"{_PLAIN}, and `gzip` unpacking", 1.5, packed),
    "the 100 matrices as an array": ("`stack.max()`", 6, partial(array, 0.1)),
    "the array at ten densities": ("one density", 4, partial(array, TEN_DENSITIES)),
    **{
        name: (_LOADTXT, 0.4, partial(public_folder, f"tu/{name}"))
        for name in ("MUTAG", "NCI1", "PROTEINS_full", "IMDB-BINARY", "MSRC_21")
    },
    "40 binary brain networks": (_LOADTXT, None, partial(public_folder, "brain/subjects")),
    "1M graphs in graph6, streamed": ("`dhce` on the prepared graphs", 3, streamed),
}
