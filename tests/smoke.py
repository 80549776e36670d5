"""Checks an installed wheel: it must run the C++ kernels, and give the right embedding."""

import networkx as nx
import numpy as np

import fastdhc

graphs = [
    nx.karate_club_graph(),
    nx.barabasi_albert_graph(400, 9),
    nx.gnm_random_graph(20_000, 90_000),
]
embedding = fastdhc.dhce(graphs, backend="cpp", n_threads=2)
np.testing.assert_allclose(embedding[0, :3], [2.8572, 2.0514, 1.7259], atol=1e-4)
for graph in graphs:
    cores = nx.core_number(graph)
    assert fastdhc.h_index_sequence(graph, backend="cpp")[-1].tolist() == [cores[v] for v in graph]
print("fastdhc", fastdhc.__version__, "runs on its C++ kernels")
