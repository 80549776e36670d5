import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

import fastdhc
from fastdhc import InputError, as_batch
from fastdhc.adapters import objects
from fastdhc.graphs.options import InputOptions
from fastdhc.tables import molecules
from tests import reference, strategies


def to_pyg(graph):
    torch, data = map(pytest.importorskip, ["torch", "torch_geometric.data"])
    edge_index = torch.tensor(list(graph.to_directed().edges), dtype=torch.long).reshape(-1, 2).T
    return data.Data(edge_index=edge_index, num_nodes=len(graph))


def to_igraph(graph):
    return pytest.importorskip("igraph").Graph(len(graph), list(graph.edges))


def sparse_as(layout):
    return lambda graph: sparse.coo_array(nx.to_numpy_array(graph)).asformat(layout)


FORMS = {
    "networkx": lambda graph: graph,
    "named nodes": lambda graph: nx.relabel_nodes(graph, lambda node: ("n", str(node))),
    "view": lambda graph: graph.subgraph(list(graph)),
    "multigraph": lambda graph: nx.compose(nx.MultiGraph(graph), nx.MultiGraph(graph)),
    "float": nx.to_numpy_array,
    "bool": lambda graph: nx.to_numpy_array(graph, dtype=bool),
    "fortran": lambda graph: nx.to_numpy_array(graph, order="F"),
    "upper triangle": lambda graph: np.triu(nx.to_numpy_array(graph)),
    "lists": lambda graph: nx.to_numpy_array(graph).tolist(),
    "csr_matrix": lambda graph: sparse.csr_matrix(nx.to_numpy_array(graph)),
    **{layout: sparse_as(layout) for layout in ("csr", "csc", "coo", "lil", "dok", "bsr")},
    "frame": lambda graph: nx.to_pandas_adjacency(nx.relabel_nodes(graph, "n{}".format)),
    "igraph": to_igraph,
    "pyg": to_pyg,
}


def assert_holds(batch, graphs):
    assert batch.n_nodes.tolist() == [len(graph) for graph in graphs]
    assert reference.edges_of(batch) == reference.pairs(nx.disjoint_union_all(graphs).edges)


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_graphs(form):
    graphs = [nx.gnp_random_graph(n, 0.4, seed=n) for n in (1, 9, 5, 9, 2, 30)]
    assert_holds(as_batch(FORMS[form](graph) for graph in graphs), graphs)
    assert_holds(as_batch(FORMS[form](graphs[1])), graphs[1:2])


@given(
    st.lists(
        st.tuples(strategies.graphs(1, 12), st.sampled_from(list(FORMS))), min_size=1, max_size=6
    )
)
def test_mixed_forms_keep_their_order(items):
    batch = as_batch([FORMS[form](graph) for graph, form in items])
    assert_holds(batch, [graph for graph, _ in items])
    assert batch.names.tolist() == [str(position) for position in range(len(items))]


def test_stack_and_reused_buffer():
    graphs = [nx.gnp_random_graph(6, 0.5, seed=seed) for seed in range(4)]
    stack = np.array([nx.to_numpy_array(graph) for graph in graphs])
    assert_holds(as_batch(stack), graphs)

    def refill(buffer):
        for matrix in stack:
            buffer[:] = matrix
            yield buffer

    assert_holds(as_batch(refill(np.empty((6, 6)))), graphs)


def test_networkx_annotations():
    graph = nx.Graph([("x", "y"), ("y", "y"), ("y", 3)])
    nx.set_node_attributes(graph, {"x": "C", "y": "O"}, "label")
    nx.set_node_attributes(graph, {"x": [1, 2], "y": [3, 4], 3: [5, 6]}, "attributes")
    batch = as_batch(graph)
    assert batch.node_names.tolist() == ["x", "y", 3]
    assert batch.node_labels.tolist() == ["C", "O", ""]
    assert batch.node_attributes.tolist() == [[1, 2], [3, 4], [5, 6]]
    assert batch.cleaning.self_loops == 1
    with pytest.raises(InputError, match="no node has 'element'"):
        as_batch(graph, node_label="element")


def test_igraph_annotations():
    graph = to_igraph(nx.path_graph(3))
    graph.vs["name"], graph.vs["label"], graph.es["weight"] = list("abc"), [7, 8, 7], [0.2, 0.9]
    batch = as_batch(graph, threshold=0.5)
    assert reference.edges_of(batch, named=True) == reference.pairs(["bc"])
    assert batch.node_labels.tolist() == [7, 8, 7]


def test_pyg_lists_batches_and_datasets_agree():
    graphs = [nx.path_graph(3), nx.empty_graph(2), nx.cycle_graph(4)]
    items = list(map(to_pyg, graphs))
    import torch
    from torch_geometric.data import Batch, InMemoryDataset

    for target, item in enumerate(items):
        item.x, item.y = torch.eye(4)[: item.num_nodes], torch.tensor([target])
    dataset = InMemoryDataset()
    dataset._data, dataset.slices = dataset.collate(items)
    for given_as in items, Batch.from_data_list(items), dataset:
        batch = as_batch(given_as)
        assert_holds(batch, graphs)
        assert batch.targets.tolist() == [0, 1, 2]
        assert batch.node_labels.tolist() == [0, 1, 2, 0, 1, 0, 1, 2, 3]
    assert_holds(as_batch(dataset[[2, 0]]), [graphs[2], graphs[0]])


def test_frame_of_edges():
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame({"weight": [0.1, 0.9], "source": ["a", "b"], "target": ["b", "c"]})
    assert reference.edges_of(as_batch(frame), named=True) == reference.pairs(["ab", "bc"])
    assert reference.edges_of(as_batch(frame, threshold=0.5), named=True) == reference.pairs(["bc"])


def test_input_is_never_modified():
    matrix = sparse.csr_array(([1.0, 0.0, 1.0, 1.0], [2, 1, 0, 0], [0, 3, 3, 4]), shape=(3, 3))
    before = [array.copy() for array in (matrix.data, matrix.indices, matrix.indptr)]
    assert as_batch(matrix).cleaning == (1, 0, 1)
    assert all(map(np.array_equal, before, (matrix.data, matrix.indices, matrix.indptr)))


def test_damaged_scipy_matrix():
    matrix = sparse.csr_array(np.eye(2)[::-1])
    matrix.indices[0] = 99
    with pytest.raises(InputError, match=r"graph 1: .* node 99"):
        as_batch([sparse.csr_array(np.eye(2)), matrix])


@pytest.mark.parametrize(
    ("given_as", "remedy"),
    [
        ("subjects/", "fastdhc.read"),
        (None, "not a graph"),
        ([nx.path_graph(2), 5], "graph 1"),
        (np.zeros((3, 2)), "edgelist"),
        (np.array([["a", "b"], ["c", "d"]]), "real numbers"),
        (np.ones((2, 2), complex), "real numbers"),
        ([[0, 1], [1]], "one length"),
        (nx.DiGraph([(0, 1)]), "symmetrize=True"),
        (sparse.coo_array((10**9, 10**9)), "limit"),
    ],
)
def test_refusals(given_as, remedy):
    with pytest.raises(InputError, match=remedy):
        fastdhc.dhce(given_as)


def test_each_graph_has_its_own_key_of_labels():
    first, second = nx.path_graph(2), nx.path_graph(2)
    nx.set_node_attributes(first, "a", "label")
    nx.set_node_attributes(second, "b", "feature")
    assert as_batch([first, second]).node_labels.tolist() == list("aabb")


def test_the_backend_that_is_asked_for_builds_the_graphs(core, monkeypatch):
    monkeypatch.setattr(core, "Backend", None)
    monkeypatch.setattr(core, "csr_from_dicts", None)
    monkeypatch.setenv("FASTDHC_BACKEND", "no such backend")
    graphs = [form(nx.path_graph(3)) for form in (FORMS["networkx"], FORMS["float"], FORMS["csr"])]
    assert as_batch(graphs, backend="numba").n_edges.tolist() == [2, 2, 2]


def test_streams_hold_little_of_large_objects(monkeypatch):
    pandas = pytest.importorskip("pandas")
    monkeypatch.setattr(objects, "_CHUNK_BYTES", 100)
    monkeypatch.setattr(molecules, "_PART_ROWS", 2)
    graph = nx.complete_graph(9)
    for item in graph, as_batch(graph), FORMS["csr"](graph), FORMS["frame"](graph):
        assert list(map(len, objects.iter_batches(iter([item] * 2), InputOptions()))) == [1, 1]
    frame = pandas.DataFrame({"smiles": ["C", "CC", "CCC"]})
    parts = objects.iter_batches(frame, InputOptions())
    assert [part.n_nodes.tolist() for part in parts] == [[1, 2], [3]]
