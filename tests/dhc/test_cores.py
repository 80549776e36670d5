import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fastdhc
from tests import reference, strategies


@given(st.lists(strategies.graphs(min_nodes=1), max_size=3), st.sampled_from([None, 0, 2, 5]))
def test_each_core_is_that_of_networkx(graphs, k):
    cores = fastdhc.k_core(graphs, k)
    for core, graph in zip(cores, graphs, strict=True):
        expected = nx.relabel_nodes(nx.k_core(graph, k), str)
        assert set(map(str, core.node_names)) == set(expected)
        assert reference.edges_of(core, named=True) == reference.pairs(expected.edges)


def test_graphs_without_nodes_keep_their_place():
    graphs = [nx.Graph(), nx.lollipop_graph(3, 2), nx.Graph()]
    assert fastdhc.k_core(graphs).n_nodes.tolist() == [0, 3, 0]
    assert fastdhc.k_core(nx.Graph()).n_nodes.tolist() == [0]


def test_a_core_keeps_names_labels_weights_and_direction():
    graph = nx.DiGraph()
    graph.add_weighted_edges_from([("a", "b", 2), ("b", "a", 3), ("b", "c", 9), ("c", "a", 0.5)])
    nx.set_node_attributes(graph, {"a": "x", "b": "y", "c": "z"}, "label")
    core = fastdhc.k_core({"trade": graph}, mode="out", weighted=True)
    assert core.directed
    assert (core.names.tolist(), core.node_names.tolist()) == (["trade"], ["a", "b"])
    assert (core.node_labels.tolist(), core.weights.tolist()) == (["x", "y"], [2, 3])


def test_rounding_keeps_no_node_out():
    ring = nx.Graph()
    ring.add_weighted_edges_from([(0, 1, 0.1), (1, 2, 0.7), (2, 3, 0.1), (3, 0, 0.7)])
    assert fastdhc.k_core(ring, 0.8, weighted=True).n_nodes == 4
    assert fastdhc.k_core(ring, 0.80001, weighted=True).n_nodes == 0


@pytest.mark.parametrize("k", [-1, "2", float("nan"), True])
def test_a_bad_k_is_named(k):
    with pytest.raises(fastdhc.InputError, match="k="):
        fastdhc.k_core(nx.path_graph(3), k)
