"""From matrices and entries in memory to a batch, and cutting and joining batches."""

import numpy as np

import fastdhc
from fastdhc.graphs.build import build
from fastdhc.graphs.drafts import Entries, Meaning
from fastdhc.graphs.options import InputOptions

from . import inputs

TEN_DENSITIES = [step / 20 for step in range(1, 11)]


def correlations(n_graphs, n_regions, dtype="float64"):
    """Of signals that share a few sources, so that most are positive, as a brain's are."""
    rng = np.random.default_rng(0)

    def one():
        shared = (0.4 + 0.3 * rng.normal(size=(n_regions, 6))) @ rng.normal(size=(6, 200))
        return np.corrcoef(shared + 2 * rng.normal(size=(n_regions, 200)))

    return np.array([one() for _ in range(n_graphs)], dtype)


def random_entries(n_edges):
    n_nodes = n_edges // 10
    rows, cols = np.random.default_rng(0).integers(n_nodes, size=(2, n_edges), dtype=np.int32)
    return Entries(Meaning.LISTED, np.array([0, n_nodes]), rows, cols, where="random")


class Selecting:
    params = (["float64", "float32"],)
    param_names = ("cells",)

    def setup(self, dtype):
        self.stack = correlations(100, 400, dtype)

    def time_one_density(self, dtype):
        fastdhc.as_batch(self.stack, density=0.1)

    def time_ten_densities(self, dtype):
        fastdhc.as_batch(self.stack, density=TEN_DENSITIES)

    def time_weighted(self, dtype):
        fastdhc.as_batch(self.stack, weighted=True, threshold=0)


class Compressing:
    params = ([100, 10**6, 10**7],)
    param_names = ("edges",)

    def setup(self, n_edges):
        self.draft, self.options = random_entries(n_edges), InputOptions()

    def time_build(self, n_edges):
        build(self.draft, self.options)

    def peakmem_build(self, n_edges):
        build(self.draft, self.options)


class Batches:
    def setup(self):
        self.batch = inputs.molecules(20_000)
        self.parts, self.order = list(self.batch), np.random.default_rng(0).permutation(20_000)

    def time_concatenate(self):
        fastdhc.GraphBatch.concatenate(self.parts)

    def time_shuffle(self):
        self.batch[self.order]

    def time_iterate(self):
        list(self.batch)
