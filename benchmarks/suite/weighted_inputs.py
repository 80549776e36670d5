"""Weighted and directed benchmark inputs, by name."""

import numpy as np
from scipy import sparse

import fastdhc

from . import inputs, studies


def log_normal(batch):
    """Give a graph's edges weights whose logarithms are standard normal."""
    upper = sparse.triu(batch.to_scipy(), format="csr")
    upper.data = np.random.default_rng(0).lognormal(size=upper.nnz)
    return fastdhc.as_batch(upper + upper.T, weighted=True)


def from_arcs(n_nodes, tails, heads):
    entries = np.ones(len(tails), bool), (tails, heads)
    return fastdhc.as_batch(sparse.coo_array(entries, shape=(n_nodes, n_nodes)), directed=True)


def uniform_arcs(n_nodes, n_arcs):
    return from_arcs(n_nodes, *np.random.default_rng(0).integers(n_nodes, size=(2, n_arcs)))


def thinned(batch):
    """Make a real network directed, by dropping three in ten of its arcs."""
    tails, heads = batch.to_scipy().nonzero()
    kept = np.random.default_rng(0).random(len(tails)) < 0.7
    return from_arcs(int(batch.n_nodes[0]), tails[kept], heads[kept])


def _directed(name):
    return lambda: fastdhc.read(inputs.data_path(f"directed/{name}"), directed=True, ends=(0, 1))


WEIGHTED = {
    "ABIDE": lambda: fastdhc.as_batch(studies.abide()[0], weighted=True, absolute=True),
    "mice": lambda: fastdhc.as_batch(studies.mice()[0], weighted=True),
    "email-Enron": lambda: log_normal(inputs.ALL["email-Enron"]()),
    "R-MAT 2^17 x 16": lambda: log_normal(inputs.rmat(17)),
    "uniform 50k x 8": lambda: log_normal(inputs.uniform(50_000, 400_000)),
}
DIRECTED = {
    "C. elegans": _directed("celegans_herm_full_edgelist.csv"),
    "Bitcoin OTC": _directed("soc-sign-bitcoinotc.csv.gz"),
    "email-Enron, thinned": lambda: thinned(inputs.ALL["email-Enron"]()),
    "gowalla, thinned": lambda: thinned(inputs.ALL["gowalla"]()),
    "uniform 500k x 8": lambda: uniform_arcs(500_000, 4 * 10**6),
    "R-MAT 2^20 x 16": lambda: from_arcs(1 << 20, *inputs.rmat_arcs(20)),
}
