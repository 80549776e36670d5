"""The sixteen data sets of the DHC-E paper, as NetworkX graphs and their classes.

The paper gives no generator settings. Sparsity is taken as edge density, small-world graphs are
rewired with probability 0.1, and BA graphs get as close to the density as they can: at most 0.5.
"""

import functools
from itertools import product

import networkx as nx

import fastdhc

from . import inputs


def _small_world(n, density, seed):
    return nx.watts_strogatz_graph(n, round(density * (n - 1)), 0.1, seed)


def _scale_free(n, density, seed):
    m = min(range(1, n // 2 + 1), key=lambda m: abs(m * (n - m) - density * n * (n - 1) / 2))
    return nx.barabasi_albert_graph(n, m, seed)


def _simulated(with_random, sizes, densities):
    models = [_small_world, _scale_free, nx.gnp_random_graph][: 2 + with_random]
    settings = list(product(models, sizes, densities, range(10)))
    graphs = [model(n, density, seed) for seed, (model, n, density, _) in enumerate(settings)]
    return graphs, [model.__name__ for model, *_ in settings]


def _real(relative):
    batch = fastdhc.read(inputs.data_path(relative))
    classes = ["ASD" in name for name in batch.names] if batch.targets is None else batch.targets
    return inputs.to_networkx(batch), classes


def _mixed(*classes):
    parts = [(load(name)[0], names) for names in classes for name in names.split()]
    return [g for graphs, _ in parts for g in graphs], [c for graphs, c in parts for _ in graphs]


_RECIPES = {
    "B1": (_simulated, False, [100], [0.1]),
    "B2": (_simulated, False, [100], [0.1, 0.9]),
    "B3": (_simulated, False, [100, 200], [0.1, 0.9]),
    "B4": (_real, "tu/MUTAG"),
    "B5": (_real, "tu/highschool_ct1"),
    "B6": (_real, "brain/subjects"),
    "B7": (_mixed, "B4", "B5"),
    "B8": (_mixed, "B5", "B6"),
    "M1": (_simulated, True, [100], [0.1]),
    "M2": (_simulated, True, [100], [0.1, 0.9]),
    "M3": (_simulated, True, [100, 200], [0.1, 0.9]),
    "M4": (_real, "tu/MSRC_9"),
    "M5": (_real, "tu/MSRC_21"),
    "M6": (_real, "tu/MSRC_21C"),
    "M7": (_mixed, "B4", "B5", "M4"),
    "M8": (_mixed, "B4", "B5", "B6", "M4 M5 M6"),
}
NAMES = list(_RECIPES)


@functools.cache
def load(name):
    make, *arguments = _RECIPES[name]
    return make(*arguments)
