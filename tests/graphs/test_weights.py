"""Weights and direction, in every form that can carry them, against plain matrix arithmetic."""

import json
import pickle

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

import fastdhc
from fastdhc import GraphBatch, InputError, as_batch
from fastdhc.graphs.batch import require_plain

pytestmark = pytest.mark.filterwarnings("ignore:a density could not be reached")


def to_igraph(matrix, directed=True):
    cells = np.argwhere(matrix if directed else np.triu(matrix))
    weights = {"weight": matrix[tuple(cells.T)].tolist()}
    igraph = pytest.importorskip("igraph")
    return igraph.Graph(len(matrix), cells.tolist(), directed=directed, edge_attrs=weights)


def to_pyg(matrix):
    torch, data = map(pytest.importorskip, ["torch", "torch_geometric.data"])
    cells = torch.tensor(np.argwhere(matrix).T)
    return data.Data(
        edge_index=cells, edge_weight=torch.tensor(matrix[matrix != 0]), num_nodes=len(matrix)
    )


ARC_FORMS = {
    "dense": np.array,
    "column-major": np.asfortranarray,
    "float32": lambda matrix: matrix.astype(np.float32),
    "csr": sparse.csr_array,
    "csc": sparse.csc_array,
    "networkx": lambda matrix: nx.from_numpy_array(matrix, create_using=nx.DiGraph),
    "igraph": to_igraph,
    "pyg": to_pyg,
    "batch": lambda matrix: as_batch(matrix, weighted=True, directed=True),
}
EDGE_FORMS = {
    **{name: ARC_FORMS[name] for name in ("dense", "csr", "pyg")},
    "triangle": np.triu,
    "sparse triangle": lambda matrix: sparse.coo_array(np.tril(matrix)),
    "networkx": nx.from_numpy_array,
    "igraph": lambda matrix: to_igraph(matrix, directed=False),
    "batch": lambda matrix: as_batch(matrix, weighted=True),
}
MERGES = {"max": np.maximum, "sum": np.add, "mean": lambda a, b: (a + b) / 2}


@st.composite
def arc_weights(draw):
    n, rng = draw(st.integers(1, 7)), np.random.default_rng(draw(st.integers(0, 999)))
    return rng.integers(-4, 9, (n, n)).clip(0) / 4 * ~np.eye(n, dtype=bool)


def matrix_of(batch):
    return batch.to_scipy().toarray()


@given(arc_weights(), st.sampled_from(list(ARC_FORMS)))
def test_arcs(backend, matrix, form):
    given_as = ARC_FORMS[form](matrix)
    both = as_batch(given_as, directed=True, weighted=True, backend=backend)
    assert (matrix_of(both) == matrix).all()
    assert (both.directed, both.weights.dtype) == (True, np.float64)
    assert both.n_edges == np.count_nonzero(matrix)
    strong = as_batch(given_as, directed=True, threshold=1, backend=backend)
    assert strong.weights is None
    assert (matrix_of(strong) == (matrix > 1)).all()


@given(arc_weights(), st.sampled_from(list(ARC_FORMS)), st.sampled_from(list(MERGES)))
def test_symmetrize(matrix, form, merge):
    batch = as_batch(ARC_FORMS[form](matrix), symmetrize=merge, weighted=True)
    assert not batch.directed
    assert (matrix_of(batch) == MERGES[merge](matrix, matrix.T)).all()


@given(arc_weights(), st.sampled_from(list(EDGE_FORMS)))
def test_edges_keep_their_weights_at_each_density(matrix, form):
    matrix = np.maximum(matrix, matrix.T)
    batch = as_batch([EDGE_FORMS[form](matrix)] * 2, weighted=True, density=[0.4, 1])
    falling = np.sort(matrix[np.triu_indices(len(matrix), 1)])[::-1]
    n_wanted = int(0.4 * len(falling) + 0.5)
    strongest = matrix * (matrix >= falling[n_wanted - 1]) if n_wanted else 0 * matrix
    for graph, expected in zip(batch, [strongest, matrix] * 2, strict=True):
        assert (matrix_of(graph) == expected).all()


@pytest.mark.parametrize("form", ["dense", "csr", "networkx"])
def test_a_directed_density_counts_ordered_pairs(form):
    matrix = np.arange(16.0).reshape(4, 4) * ~np.eye(4, dtype=bool)
    batch = as_batch(ARC_FORMS[form](matrix), directed=True, density=0.25)
    assert (matrix_of(batch) == (matrix >= 12)).all()
    assert batch.density == 0.25


def test_an_undirected_graph_has_both_arcs():
    assert as_batch(nx.path_graph(3), directed=True).n_edges == 4


@pytest.mark.parametrize("form", sorted(EDGE_FORMS.keys() - {"batch"}))
def test_correlations_in_any_form_need_a_rule(form):
    correlations = np.corrcoef(np.random.default_rng(0).random((8, 30)))
    others = [nx.path_graph(9), nx.complete_graph(9)]
    with pytest.raises(InputError, match=r"graph 2: .*density=.*threshold=.*weighted=True"):
        fastdhc.dhce([*others, EDGE_FORMS[form](correlations)])


def test_complete_graphs_that_are_no_weighted_matrices():
    weights = np.abs(np.corrcoef(np.random.default_rng(0).random((8, 30))))
    lacking = nx.from_numpy_array(weights)
    lacking.remove_edge(0, 1)
    equal, small = nx.from_numpy_array(np.full((8, 8), 2.0)), nx.from_numpy_array(weights[1:, 1:])
    assert as_batch([lacking, equal, small]).n_edges.tolist() == [27, 28, 21]


def test_all_pairs_hide_behind_neither_zeros_nor_isolated_nodes_nor_another_key():
    rows, cols = np.triu_indices(8, 1)
    pairs = np.column_stack([rows, cols, np.arange(28) / 28])
    stored = sparse.coo_array((pairs[:, 2], (rows, cols)), shape=(9, 9))
    graph = nx.empty_graph(10)
    graph.add_weighted_edges_from(zip(rows, cols, pairs[:, 2], strict=True), weight="r")
    for given_as in stored, graph:
        with pytest.raises(InputError, match="every pair"):
            as_batch(given_as)
    stored.data = stored.data.round()
    assert as_batch(stored).n_edges == 13


def test_a_missing_weight_never_becomes_one():
    graph = nx.Graph([(0, 1, {"weight": 0.9}), (1, 2)])
    matrix = nx.to_numpy_array(graph)
    other = to_igraph(matrix, directed=False)
    other.es[1]["weight"] = None
    matrix[1, 2] = matrix[2, 1] = np.nan
    for given_as in graph, other, to_pyg(matrix):
        with pytest.raises(InputError, match=r'node 1 to node 2 is NaN.*nan="drop"'):
            as_batch(given_as, threshold=0.5)
        assert as_batch(given_as, threshold=0.5, nan="drop").n_edges == 1
        assert as_batch(given_as).n_edges == 2


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"threshold": 0}, r"graph 1: has no weights for threshold=.*weight=.*\['cost'\]"),
        ({"weighted": True, "weight": "cost"}, r"graph 0: has no weights called 'cost'.*'weight'"),
        ({"weight": "cost"}, "weighted=True.*density=.*threshold="),
    ],
)
def test_each_graph_needs_the_weights_that_are_asked_for(options, message):
    graphs = [nx.Graph([(0, 1, {"weight": 2})]), nx.Graph([(0, 1, {"cost": 2})])]
    for given_as in graphs, list(map(pytest.importorskip("igraph").Graph.from_networkx, graphs)):
        with pytest.raises(InputError, match=message):
            as_batch(given_as, **options)


def test_parallel_edges_and_repeated_cells():
    graph = nx.MultiGraph([(0, 1, {"weight": 2}), (1, 0, {"weight": 3})])
    assert as_batch(graph, weighted=True).weights.tolist() == [3, 3]
    assert as_batch(graph, weighted=True, repeated="sum").weights.tolist() == [5, 5]
    cells = sparse.coo_array(([2, 3, 1, -1], ([0, 0, 1, 1], [1, 1, 2, 2])), shape=(3, 3))
    assert as_batch(cells, weighted=True, threshold=0).weights.tolist() == [5, 5]


@pytest.mark.parametrize("form", ["dense", "csr", "networkx"])
def test_weights_must_be_positive_and_finite(form):
    matrix = np.array([[-9, 2, -3], [2, 0, 0], [-3, 0, 0]], float)
    given_as = EDGE_FORMS[form](matrix)
    with pytest.raises(InputError, match=r"is -3.*threshold=0.*absolute=True"):
        as_batch(given_as, weighted=True)
    assert as_batch(given_as, weighted=True, threshold=0).weights.tolist() == [2, 2]
    assert as_batch(given_as, weighted=True, absolute=True).weights.tolist() == [2, 3, 2, 3]
    matrix[0, 2] = matrix[2, 0] = np.inf
    with pytest.raises(InputError, match=r"graph 1: .*0.*2.* is infinite"):
        as_batch([np.eye(2), EDGE_FORMS[form](matrix)], weighted=True, density=[0.5, 1])


@pytest.mark.parametrize("form", sorted(ARC_FORMS.keys() - {"batch"}))
def test_direction_needs_an_option(form):
    with pytest.raises(InputError, match=r"directed=True.*symmetrize=True"):
        as_batch(ARC_FORMS[form](np.roll(np.eye(3), 1, axis=1)))


@pytest.fixture
def stack():
    rng = np.random.default_rng(0)
    return rng.random((4, 30, 30)) * (rng.random((4, 30, 30)) < 0.5) * ~np.eye(30, dtype=bool)


@pytest.mark.parametrize("size", [4, 30])
def test_a_batch_keeps_both_through_indexing_joining_and_pickling(stack, size):
    stack = stack[:, :size, :size]
    batch = as_batch(stack, weighted=True, directed=True)
    batch = pickle.loads(pickle.dumps(GraphBatch.concatenate([batch[[3, 0, 3]], batch[1:3]])))
    assert batch.directed
    assert (matrix_of(batch) == sparse.block_diag(stack[[3, 0, 3, 1, 2]]).toarray()).all()
    with pytest.raises(InputError, match="same weighted="):
        GraphBatch.concatenate([batch, as_batch(nx.path_graph(2))])
    with pytest.raises(InputError, match="Method cannot use weights"):
        require_plain(batch, "Method")
    with pytest.raises(InputError, match="Method cannot use direction"):
        require_plain(as_batch(batch, threshold=0), "Method")


def test_from_csr_and_mapped_folders(stack, tmp_path, backend):
    arcs = sparse.csr_array(stack[0])
    arrays = {"indptr": arcs.indptr.astype(np.int64), "indices": arcs.indices, "weights": arcs.data}
    batch = GraphBatch.from_csr(**arrays, directed=True, backend=backend)
    assert np.shares_memory(batch.weights, arcs.data)
    assert (matrix_of(batch) == stack[0]).all()
    summed = GraphBatch.from_csr(**arrays, symmetrize="sum", backend=backend)
    assert (matrix_of(summed) == stack[0] + stack[0].T).all()
    with pytest.raises(InputError, match="not symmetric"):
        GraphBatch.from_csr([0, 1, 2], [1, 0], weights=[1, 2], backend=backend)

    for name, array in arrays.items():
        np.save(tmp_path / name, array)
    (tmp_path / "directed").touch()
    with pytest.raises(InputError, match="is directed"):
        fastdhc.read(tmp_path)
    assert (matrix_of(fastdhc.read(tmp_path, directed=True, weighted=True)) == stack[0]).all()
    strong = fastdhc.read(tmp_path, symmetrize="mean", threshold=0.5)
    assert (matrix_of(strong) == (stack[0] + stack[0].T > 1)).all()


@given(arc_weights(), st.integers(0, 999))
def test_subgraph(matrix, seed):
    labels = [f"l{node}" for node in range(len(matrix))]
    batch = as_batch([matrix] * 2, weighted=True, directed=True).annotate(node_labels=labels * 2)
    masks = np.random.default_rng(seed).random((2, len(matrix))) < 0.6
    for graph, mask in zip(batch.subgraph(masks.ravel()), masks, strict=True):
        assert (matrix_of(graph) == matrix[np.ix_(mask, mask)]).all()
        assert graph.node_names.tolist() == np.flatnonzero(mask).tolist()
        assert graph.node_labels.tolist() == [f"l{node}" for node in graph.node_names]


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph])
def test_exports_give_the_graph_back(kind):
    pytest.importorskip("igraph")
    graph = kind(name="g")
    for number, node in enumerate("xyz"):
        graph.add_node(node, label=node.upper(), attributes=[number, 0.5])
    graph.add_weighted_edges_from([("y", "x", 2.0), ("y", "z", 0.5)])
    options = {"weighted": True, "directed": graph.is_directed()}
    batch = as_batch({"g": graph}, **options)
    assert nx.utils.graphs_equal(batch.to_networkx(), graph)
    assert nx.utils.graphs_equal(as_batch({"g": batch.to_igraph()}, **options).to_networkx(), graph)
    with pytest.raises(InputError, match=r"one graph, not 2"):
        batch[[0, 0]].to_networkx()


def test_networkx_does_not_merge_nodes_that_share_a_name():
    graph = as_batch(nx.path_graph(3)).annotate(node_names=list("aba")).to_networkx()
    assert dict(graph.nodes(data="name")) == {0: "a", 1: "b", 2: "a"}
    assert list(graph.edges) == [(0, 1), (1, 2)]


PATH = nx.Graph([(0, 1, {"weight": 4}), (1, 2, {"weight": 2})])
UNDIRECTED = {
    "sparse.mtx": "%%MatrixMarket matrix coordinate real symmetric\n3 3 2\n2 1 4\n3 2 2\n",
    "dense.mtx": "%%MatrixMarket matrix array real symmetric\n3 3\n0\n4\n0\n0\n2\n0\n",
    "g.metis": "3 2 1\n2 4\n1 4 3 2\n2 2\n",
    "adjacency.json": json.dumps(nx.adjacency_data(PATH)),
    "cytoscape.json": json.dumps(nx.cytoscape_data(PATH)),
    "g.gml": "\n".join(nx.generate_gml(PATH)),
    "g.net": "\n".join(nx.generate_pajek(PATH)),
    "converted": "source,target,weight\n0,1,4\n1,2,2\n",
}


@pytest.mark.parametrize("merge", ["sum", "mean"])
@pytest.mark.parametrize("name", UNDIRECTED)
def test_what_is_declared_undirected_has_no_directions_to_merge(tmp_path, name, merge):
    (path := tmp_path / name).write_text(UNDIRECTED[name])
    if name == "converted":
        fastdhc.convert_edge_list(path, tmp_path / "folder", weighted=True)
        path = tmp_path / "folder"
    assert fastdhc.read(path, weighted=True, symmetrize=merge).weights.tolist() == [4, 4, 2, 2]


def test_an_absent_direction_counts_as_zero(tmp_path):
    (tmp_path / "g.csv").write_text(UNDIRECTED["converted"])
    triangle = np.triu(nx.to_numpy_array(PATH))
    for merge, expected in ("mean", [2, 2, 1, 1]), ("sum", [4, 4, 2, 2]):
        options = {"weighted": True, "symmetrize": merge}
        assert fastdhc.read(tmp_path / "g.csv", **options).weights.tolist() == expected
        for matrix in triangle, sparse.csr_array(triangle):
            assert as_batch(matrix, **options).weights.tolist() == expected


def test_weights_too_small_for_their_digits_are_refused():
    matrix = nx.to_numpy_array(nx.karate_club_graph()) / 7
    expected = fastdhc.dhce(matrix, weighted=True)
    assert np.array_equal(fastdhc.dhce(matrix * 2.0**-956, weighted=True), expected)
    with pytest.raises(InputError, match="graph 1: all its weights are below 1e-288"):
        fastdhc.dhce([matrix, matrix * 2.0**-1060], weighted=True)
    matrix[0, 1] = matrix[1, 0] = 2.0**-1060
    assert as_batch(matrix, weighted=True).n_edges == 78
