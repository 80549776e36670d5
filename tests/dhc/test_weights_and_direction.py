import functools

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

import fastdhc
from fastdhc.dhc.functions import rounds
from tests.dhc import weighted_reference as reference

MODES = [None, "in", "out", "all"]
DIRECTED = MODES[1:]
WEIGHTS = {
    "none": lambda rng, shape: np.ones(shape),
    "ties": lambda rng, shape: rng.integers(1, 4, shape).astype(float),
    "whole": lambda rng, shape: np.ceil(rng.lognormal(6, 2, shape)),
    "real": lambda rng, shape: rng.lognormal(size=shape),
    "1e-12 to 1e12": lambda rng, shape: 10 ** rng.uniform(-12, 12, shape),
}


def random_matrix(n_nodes, degree, weights, mode, seed=0):
    """Degrees in and out vary widely and apart, so there are hubs, sinks and sources."""
    rng = np.random.default_rng(seed)
    tails, heads = 3 * rng.random((2, n_nodes)) ** 2
    present = rng.random((n_nodes, n_nodes)) * n_nodes < degree * np.outer(tails, heads)
    matrix = present * WEIGHTS[weights](rng, present.shape)
    np.fill_diagonal(matrix, 0)
    return matrix if mode else np.maximum(matrix, matrix.T)


def batch_of(matrices, weights, mode):
    return fastdhc.as_batch(matrices, weighted=weights != "none", directed=bool(mode))


def large_graph(weights, mode, n_nodes=12_000):
    rng = np.random.default_rng(1)
    ends = (n_nodes * rng.random((2, 7 * n_nodes)) ** 2).astype(int)
    matrix = sparse.csr_array((np.ones(ends.shape[1]), tuple(ends)), shape=(n_nodes, n_nodes))
    matrix.data = WEIGHTS[weights](rng, matrix.nnz)
    return batch_of(matrix if mode else matrix.maximum(matrix.T), weights, mode)


@functools.cache
def solved(weights, mode):
    sizes = [(0, 0), (1, 0), (9, 0), (8, 5), (33, 30), (64, 4), (65, 9), (200, 12), (520, 5)]
    matrices = [random_matrix(*size, weights, mode) for size in sizes]
    sources = [reference.sources_of(matrix, mode) for matrix in matrices]
    all_rounds = list(map(reference.rounds, sources))
    entropies = list(map(reference.entropies, sources, all_rounds))
    width = max(map(len, entropies))

    def padded(row):
        return row + row[-1:] * (width - len(row))

    return (
        batch_of(matrices, weights, mode),
        np.hstack([padded(own) for own in all_rounds]),
        list(map(padded, entropies)),
        np.concatenate(list(map(reference.peel, sources))),
    )


@pytest.mark.usefixtures("every_kernel")
@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("weights", ["none", "ties", "whole"])
def test_every_round_matches_the_definition(weights, mode):
    batch, values, entropies, peeled = solved(weights, mode)
    sequence = fastdhc.h_index_sequence(batch, mode=mode)
    assert sequence.dtype == (np.int32 if weights == "none" else np.float64)
    assert_array_equal(sequence, values)
    assert_array_equal(fastdhc.h_index(batch, 2, mode=mode), values[2])
    assert_array_equal(fastdhc.coreness(batch, mode=mode), peeled)
    assert_allclose(fastdhc.dhce(batch, mode=mode), entropies, rtol=0, atol=1e-12)


@settings(max_examples=settings().max_examples // 2)
@given(
    st.integers(0, 24),
    st.sampled_from([1, 3, 20]),
    st.sampled_from(["real", "1e-12 to 1e12"]),
    st.sampled_from(MODES),
    st.integers(0, 999),
)
def test_real_weights_are_right_to_the_stated_precision(
    backend, n_nodes, degree, weights, mode, seed
):
    matrix = random_matrix(n_nodes, degree, weights, mode, seed)
    exact = np.array(reference.rounds(reference.sources_of(matrix, mode)), float)
    batch = batch_of(matrix, weights, mode)
    found = rounds(batch, range(len(exact)), None, backend, mode)
    assert_allclose(found, exact, rtol=2**-52, atol=2 * n_nodes * 2**-53 * exact.max(initial=0))
    last = fastdhc.h_index_sequence(batch, mode=mode, backend=backend)[-1]
    assert_array_equal(fastdhc.coreness(batch, mode=mode, backend=backend), last)

    order = np.random.default_rng(seed).permutation(n_nodes)
    shuffled = batch_of(matrix[np.ix_(order, order)], weights, mode)
    assert_array_equal(rounds(shuffled, range(len(exact)), None, backend, mode), found[:, order])


@pytest.mark.usefixtures("core")
@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("weights", ["none", "real"])
def test_threads_and_backends_agree_on_a_large_graph(weights, mode):
    batch = large_graph(weights, mode)
    values = fastdhc.h_index_sequence(batch, mode=mode, backend="numba")
    entropies = fastdhc.dhce(batch, mode=mode, n_threads=1)
    assert_allclose(fastdhc.dhce(batch, mode=mode, backend="numba"), entropies, rtol=0, atol=1e-12)
    for n_threads in (1, 3):
        assert_array_equal(rounds(batch, range(len(values)), n_threads, "cpp", mode), values)
        assert_array_equal(fastdhc.coreness(batch, mode=mode, n_threads=n_threads), values[-1])
    assert_array_equal(fastdhc.dhce(batch, mode=mode, n_threads=3), entropies)


@pytest.mark.parametrize("mode", DIRECTED)
def test_the_last_round_is_igraphs_coreness(backend, mode):
    igraph = pytest.importorskip("igraph")
    dense = batch_of(random_matrix(700, 200, "none", mode), "none", mode)
    for batch in dense, large_graph("none", mode):
        arcs = np.column_stack(batch.to_scipy().nonzero())
        expected = igraph.Graph(int(batch.n_nodes[0]), arcs.tolist(), directed=True).coreness(mode)
        assert fastdhc.coreness(batch, mode=mode, backend=backend).tolist() == expected
        assert fastdhc.h_index(batch, 10**9, mode=mode, backend=backend).tolist() == expected


def test_a_worked_example(backend):
    graph = nx.Graph()
    graph.add_weighted_edges_from([(0, 1, 3), (0, 2, 2), (1, 2, 1), (2, 3, 2), (3, 4, 0.5)])
    sequence = fastdhc.h_index_sequence(graph, weighted=True, backend=backend)
    assert sequence[[0, -1]].tolist() == [[5, 4, 5, 2.5, 0.5], [3, 3, 3, 2, 0.5]]


def test_a_chain_of_arcs_unravels_from_its_end(backend):
    chain = nx.path_graph(4, nx.DiGraph)
    outwards = [[1, 1, 1, 0], [1, 1, 0, 0], [1, 0, 0, 0], [0, 0, 0, 0]]
    assert fastdhc.h_index_sequence(chain, mode="out", backend=backend).tolist() == outwards
    assert_array_equal(
        fastdhc.h_index_sequence(chain, mode="in", backend=backend), np.fliplr(outwards)
    )
    mutual = nx.DiGraph([(0, 1), (1, 0)])
    assert fastdhc.coreness(mutual, mode="all", backend=backend).tolist() == [2, 2]


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("weight", [1e-12, 0.1, 1, 7, 1e12])
def test_equal_weights_give_plain_dhce(backend, weight, mode):
    matrices = [random_matrix(n, degree, "none", mode) for n, degree in [(40, 20), (300, 4)]]
    weighted = [matrix * weight for matrix in matrices]
    assert_allclose(
        fastdhc.dhce(weighted, weighted=True, mode=mode, backend=backend),
        fastdhc.dhce(matrices, mode=mode),
        rtol=0,
        atol=1e-12,
    )


@pytest.mark.parametrize("factor", [2.0**-900, 2.0**-40, 0.5, 2.0**40, 2.0**900])
def test_a_power_of_two_changes_no_entropy(backend, factor):
    matrices = [random_matrix(n, degree, "real", None) for n, degree in [(40, 20), (300, 4)]]
    scaled = [matrix * factor for matrix in matrices]
    run = functools.partial(fastdhc.dhce, weighted=True, backend=backend)
    assert_array_equal(run(scaled), run(matrices))
    assert_array_equal(run([scaled[0], matrices[1]]), run(matrices))  # each has its own scale


@pytest.mark.usefixtures("every_kernel")
@pytest.mark.parametrize("unit", [1, 0.1, 0.7, 1e-9])
def test_a_half_rounds_up_in_any_unit(unit):
    # Two edges, with a mean of 2: the values 1 and 3 fall in the classes 1 and 2.
    # A pair with the mean weight is in class 1 too.
    graph = nx.Graph()
    graph.add_weighted_edges_from([(0, 1, unit), (2, 3, 3 * unit), (4, 5, 2 * unit)])
    assert_allclose(fastdhc.dhce(graph, weighted=True), [[reference.entropy([1, 1, 2])]])


def test_classes_far_above_the_others(backend):
    n = 600_000
    weights = np.ones(n // 2)
    weights[:3] = 1e12, 1e12, 2e12
    pairs = fastdhc.GraphBatch.from_csr(
        np.arange(n + 1), np.arange(n) ^ 1, weights=weights.repeat(2)
    )
    shares = np.array([4, 2, n - 6]) / n
    expected = -(shares * np.log2(shares)).sum()
    assert_allclose(fastdhc.dhce(pairs, backend=backend), [[expected]], rtol=0, atol=1e-12)


@pytest.mark.parametrize(
    ("weight", "remedy"), [(-1, "absolute=True"), (np.inf, "inf"), (np.nan, "nan=")]
)
def test_unusable_weights_are_refused(weight, remedy):
    with pytest.raises(fastdhc.InputError, match=remedy):
        fastdhc.coreness([[0, weight], [weight, 0]], weighted=True)


def test_kernels_refuse_weights_that_changed_after_the_check(backend):
    weights = np.ones(2)
    batch = fastdhc.GraphBatch.from_csr([0, 1, 2], np.array([1, 0], np.int32), weights=weights)
    weights[:] = np.nan
    with pytest.raises(ValueError, match="not finite"):
        fastdhc.coreness(batch, backend=backend)


@pytest.mark.parametrize(
    "function",
    [
        fastdhc.dhce,
        fastdhc.h_index,
        fastdhc.h_index_sequence,
        fastdhc.coreness,
        fastdhc.k_core,
        lambda graphs, **keywords: fastdhc.DHCE(**keywords).fit(graphs),
        lambda graphs, **keywords: fastdhc.DHCE(3, **keywords).fit(graphs),
    ],
)
def test_direction_is_never_ignored(function):
    chain = nx.path_graph(4, nx.DiGraph)
    with pytest.raises(fastdhc.InputError, match="mode="):
        function(fastdhc.as_batch(chain, directed=True))
    with pytest.raises(fastdhc.InputError, match="directed=True"):
        function(chain)
    with pytest.raises(fastdhc.InputError, match='"in", "out" or "all"'):
        function(chain, mode="both")


def test_an_undirected_edge_is_two_arcs():
    club = nx.karate_club_graph()
    cores = fastdhc.coreness(club)
    for graph in club, fastdhc.as_batch(club):
        assert_array_equal(fastdhc.coreness(graph, mode="in"), cores)
        assert_array_equal(fastdhc.coreness(graph, mode="all"), 2 * cores)


def test_a_mode_needs_direction():
    chain = nx.path_graph(4, nx.DiGraph)
    for graph in chain, fastdhc.as_batch(chain, directed=True):
        for options in {"directed": False}, {"symmetrize": True}:
            with pytest.raises(fastdhc.InputError, match="direct"):
                fastdhc.coreness(graph, mode="in", **options)


def test_the_estimator_keeps_its_mode_and_weights(tmp_path):
    matrices = [random_matrix(30, 6, "real", "in", seed) for seed in range(4)]
    expected = fastdhc.dhce(matrices, mode="in", weighted=True)
    model = fastdhc.DHCE(mode="in", weighted=True)
    assert_array_equal(model.fit_transform(matrices), expected)
    model.fit(matrices).save(tmp_path / "model.safetensors")
    assert_array_equal(fastdhc.load(tmp_path / "model.safetensors").transform(matrices), expected)


def test_a_model_fitted_with_weights_never_runs_without():
    club = nx.karate_club_graph()
    weighted = fastdhc.as_batch(club, weighted=True)
    model = fastdhc.DHCE().fit(weighted)
    assert_array_equal(model.transform(club), fastdhc.dhce(weighted))
    with pytest.raises(fastdhc.InputError, match="weighted"):
        model.transform(fastdhc.as_batch(club))
    with pytest.raises(fastdhc.InputError, match="weighted"):
        fastdhc.DHCE().fit(club).transform(weighted)
