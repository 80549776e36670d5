"""Seeded synthetic files, in the shapes that users bring. Each writer returns its path."""

import gzip
import shutil

import networkx as nx
import numpy as np

from . import inputs

_ROWS_A_WRITE = 10**6


def correlations(n_matrices, n_regions=400):
    """Correlation matrices of signals that share a few sources, as a brain's regions do."""
    rng = np.random.default_rng(0)
    mixing = rng.normal(size=(n_regions, 10))
    signals = (
        mixing @ rng.normal(size=(10, 200)) + 3 * rng.normal(size=(n_regions, 200))
        for _ in range(n_matrices)
    )
    stack = np.stack([np.corrcoef(signal) for signal in signals])
    return (stack + stack.swapaxes(1, 2)) / 2


def write_matrices(folder, stack, number="%.6f", delimiter=",", *, named=False):
    """With `named`, there is a header row and column, in quotes as R writes them."""
    folder.mkdir()
    names = [f'"region {region}"{delimiter}' * named for region in range(stack.shape[1])]
    header = (f'""{delimiter}' + "".join(names)[:-1] + "\n") * named
    row = delimiter.join([number] * stack.shape[1]) + "\n"
    form = "".join(name + row for name in names)
    for subject, matrix in enumerate(stack):
        (folder / f"{subject}.csv").write_text(header + form % tuple(matrix.ravel().tolist()))
    return folder


def write_edges(path, n_edges, row="%d %d\n", *, comments=False, decimal="."):
    """Uniformly random pairs, ten a node. A third field in `row` gets weights."""
    rng = np.random.default_rng(0)
    n_fields = row.count("%")
    with path.open("w") as file:
        for first in range(0, n_edges, _ROWS_A_WRITE):
            n_rows = min(_ROWS_A_WRITE, n_edges - first)
            cells = np.empty((n_rows, 3), object)
            cells[:, :2] = rng.integers(n_edges // 10, size=(n_rows, 2))
            cells[:, 2] = np.linspace(0.01, 1, n_rows)[np.arange(n_rows) * 7919 % n_rows]
            thousand = row * 1000 + "# a comment\n" * comments
            text = thousand * (n_rows // 1000) % tuple(cells[:, :n_fields].ravel())
            file.write(text.replace(".", decimal))
    return path


def write_gzip(path, plain):
    with plain.open("rb") as source, gzip.open(path, "wb", compresslevel=6) as packed:
        shutil.copyfileobj(source, packed)
    return path


def write_graph6(path, n_graphs):
    """A thousand graphs of the size of molecules, repeated."""
    graphs = inputs.to_networkx(inputs.molecules(1000))
    lines = [nx.to_graph6_bytes(graph, header=False) for graph in graphs]
    path.write_bytes(b"".join(lines) * (n_graphs // 1000))
    return path
