import functools

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

import fastdhc
from tests import reference, strategies


def with_a_tail(graph):
    """Make a graph too large for the smallest kernel, and give it many narrow rounds."""
    return nx.disjoint_union(graph, nx.lollipop_graph(3, 520))


CASES = {
    "no nodes": nx.Graph,
    "no edges": lambda: nx.empty_graph(5),
    "one edge": lambda: nx.path_graph(2),
    "karate": nx.karate_club_graph,
    "path": lambda: nx.path_graph(301),
    "grid": lambda: nx.grid_2d_graph(40, 45),
    "star": lambda: nx.star_graph(63),
    "wheel": lambda: nx.wheel_graph(2500),
    "bipartite": lambda: nx.complete_bipartite_graph(7, 300),
    "cliques": lambda: nx.ring_of_cliques(30, 20),
    "lollipop": lambda: nx.lollipop_graph(270, 40),
    "dense": lambda: nx.gnp_random_graph(500, 0.6, seed=0),
    "small H-indices": lambda: nx.triangular_lattice_graph(30, 60),
    "H-indices of 8": lambda: with_a_tail(nx.turan_graph(10, 5)),
    "degrees that fall to 8": lambda: with_a_tail(nx.complete_bipartite_graph(8, 12)),
    "H-indices of 9": lambda: with_a_tail(nx.complete_graph(10)),
    "a degree of 127": lambda: with_a_tail(nx.wheel_graph(128)),
    "a degree of 128": lambda: with_a_tail(nx.wheel_graph(129)),
    "regular": lambda: nx.circulant_graph(600, range(1, 20)),
    "dense and large": lambda: reference.uneven_graph(2300, 120),
    "levels on rows and on a matrix": lambda: nx.powerlaw_cluster_graph(3000, 4, 0.5, seed=0),
    "levels that collapse": lambda: nx.gnm_random_graph(3000, 21_000, seed=0),
    "levels that crumble": lambda: nx.power(nx.path_graph(1500), 10),
    "hubs without a core": lambda: nx.complete_bipartite_graph(12, 2000),
    "shared by threads": lambda: reference.uneven_graph(20_000, 12),
    **{f"clique {n}": functools.partial(nx.complete_graph, n) for n in (16, 17, 18, 64, 65, 256)},
    **{
        f"{n} nodes, degree {degree}": functools.partial(reference.uneven_graph, n, degree)
        for switch in (32, 64, 128, 256, 512, 1024, 2048)
        for n in (switch, switch + 1)
        for degree in (3, 24)
    },
}


@functools.cache
def solved(case):
    graph = CASES[case]()
    return graph, reference.rounds(graph), list(nx.core_number(graph).values())


@pytest.mark.usefixtures("every_kernel")
@pytest.mark.parametrize("case", CASES)
def test_every_round_matches_the_definition(case):
    graph, rounds, cores = solved(case)
    batch = fastdhc.as_batch(graph)
    alone = fastdhc.dhce(batch, n_threads=1)
    assert_allclose(alone, [list(map(reference.entropy, rounds))], rtol=0, atol=1e-12)
    for n_threads in (1, 2, 5):
        assert fastdhc.h_index_sequence(batch, n_threads=n_threads).tolist() == rounds
        assert fastdhc.coreness(batch, n_threads=n_threads).tolist() == cores
        assert_array_equal(fastdhc.dhce(batch, n_threads=n_threads), alone)
    for order in (0, 1, 2, 7, 10**30):
        assert fastdhc.h_index(batch, order).tolist() == rounds[min(order, len(rounds) - 1)]


@pytest.mark.usefixtures("every_kernel")
@pytest.mark.parametrize("n_threads", [1, 2, 5])
def test_a_batch_equals_its_graphs_one_by_one(n_threads):
    graphs, rounds, cores = zip(*map(solved, CASES), strict=True)
    batch = fastdhc.as_batch(graphs)
    embedding = fastdhc.dhce(batch, n_threads=n_threads)
    assert_array_equal(
        embedding, np.vstack([fastdhc.dhce(one, embedding.shape[1]) for one in batch])
    )
    assert_array_equal(fastdhc.coreness(batch, n_threads=n_threads), np.concatenate(cores))
    second = np.concatenate([own[min(2, len(own) - 1)] for own in rounds])
    assert_array_equal(fastdhc.h_index(batch, 2, n_threads=n_threads), second)


@pytest.mark.usefixtures("every_kernel")
@given(st.lists(strategies.graphs(max_nodes=80), min_size=1, max_size=6))
def test_random_batches_match_the_definition(graphs):
    assert_allclose(fastdhc.dhce(graphs), reference.embedding(graphs), rtol=0, atol=1e-12)
    sequence = fastdhc.h_index_sequence(graphs)
    assert (np.diff(sequence, axis=0) <= 0).all()
    assert_array_equal(sequence[-1], fastdhc.coreness(graphs))


@given(strategies.graphs(), st.integers(0, 99))
def test_relabelling_changes_nothing(backend, graph, seed):
    matrix = nx.to_numpy_array(graph)
    order = np.random.default_rng(seed).permutation(len(graph))
    shuffled = matrix[np.ix_(order, order)]
    assert_array_equal(
        fastdhc.dhce(shuffled, backend=backend), fastdhc.dhce(matrix, backend=backend)
    )
    assert_array_equal(fastdhc.h_index(shuffled, backend=backend), fastdhc.h_index(matrix)[order])


@pytest.mark.usefixtures("every_kernel")
@pytest.mark.parametrize("n_leaves", [32_766, 32_767, 32_768, 70_000])
def test_degrees_past_sixteen_bits(n_leaves):
    graph = nx.star_graph(n_leaves)
    graph.add_edges_from((-1, leaf) for leaf in range(2, n_leaves + 1))
    rounds = reference.rounds(graph)
    assert fastdhc.h_index_sequence(graph).tolist() == rounds
    assert_allclose(
        fastdhc.dhce(graph)[0], list(map(reference.entropy, rounds)), rtol=0, atol=1e-12
    )
    assert fastdhc.coreness(graph).tolist() == rounds[-1]


@pytest.mark.usefixtures("every_kernel")
def test_a_long_path_loses_two_nodes_a_round():
    n = 200_000  # rounds x nodes would be 2e10
    path = sparse.eye_array(n, k=1)
    share = np.arange(2, n, 2) / n
    expected = np.append(-share * np.log2(share) - (1 - share) * np.log2(1 - share), 0)
    assert_allclose(fastdhc.dhce(path)[0], expected, rtol=0, atol=1e-12)
    with pytest.raises(fastdhc.InputError, match="h_index"):
        fastdhc.h_index_sequence(path)


def test_rounds_are_synchronous(backend):
    row = fastdhc.dhce(nx.karate_club_graph(), backend=backend)[0]
    assert_allclose(row[:3], [2.8572, 2.0514, 1.7259], atol=5e-5)


def test_width_keeps_the_coreness_last(backend):
    graph = nx.lollipop_graph(4, 12)
    full = reference.embedding([graph])[0]
    for width, columns in (1, [-1]), (3, [0, 1, -1]), (len(full) + 2, [*range(len(full)), -1, -1]):
        assert_allclose(fastdhc.dhce(graph, width, backend=backend)[0], full[columns], atol=1e-12)


def test_no_graphs(backend):
    assert fastdhc.dhce([], backend=backend).shape == (0, 1)
    assert fastdhc.coreness([], backend=backend).shape == (0,)
    assert fastdhc.h_index_sequence([], backend=backend).shape == (1, 0)


@pytest.mark.parametrize(
    ("argument", "value"),
    [("width", 0), ("width", 2.5), ("width", 10**12), ("n_threads", 0), ("backend", "gpu")],
)
def test_bad_arguments_are_named(argument, value):
    with pytest.raises(fastdhc.InputError, match=argument):
        fastdhc.dhce(nx.path_graph(3), **{argument: value})


def test_one_long_sequence_among_many_is_refused(backend):
    graphs = [np.zeros((100_000, 1, 1)), nx.path_graph(4000)]
    with pytest.raises(fastdhc.InputError, match="width="):
        fastdhc.dhce(graphs, backend=backend)
    assert fastdhc.dhce(graphs, 4, backend=backend).shape == (100_001, 4)
