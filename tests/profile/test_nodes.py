import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fastdhc
from fastdhc import InputError, NodeProfile
from tests import reference


@given(st.integers(0, 1000))
def test_columns_follow_names_and_not_the_order_of_nodes(seed):
    graphs = [nx.gnp_random_graph(9, 0.4, seed + number) for number in range(3)]
    expected = []
    for graph in graphs:
        rounds = np.array(reference.rounds(graph))
        expected.append(rounds[[0, min(1, len(rounds) - 1), -1]].T.ravel().tolist())
    shuffled = nx.Graph()
    shuffled.add_nodes_from(np.random.default_rng(seed).permutation(9).tolist())
    shuffled.add_edges_from(graphs[2].edges)
    assert NodeProfile().fit_transform([*graphs[:2], shuffled]).tolist() == expected


def test_weighted_and_saved(tmp_path):
    graph = nx.Graph()
    edges = [("a", "b", 3), ("a", "c", 2), ("b", "c", 1), ("c", "d", 2), ("d", "e", 0.5)]
    graph.add_weighted_edges_from(edges)
    NodeProfile([0, "coreness"], weighted=True).fit(graph).save(tmp_path / "model")
    model = fastdhc.load(tmp_path / "model")
    assert model.transform(graph).tolist() == [[5, 3, 4, 3, 5, 3, 2.5, 2, 0.5, 0.5]]
    assert model.get_feature_names_out()[:2].tolist() == ["a: strength", "a: coreness"]
    with pytest.raises(InputError, match="weighted"):
        model.transform(fastdhc.as_batch(nx.Graph(["ab", "cd", "de"])))


def test_direction():
    star = nx.DiGraph([(0, 1), (0, 2)])
    assert NodeProfile(0, mode="out").fit_transform(star).tolist() == [[2, 0, 0]]


@pytest.mark.parametrize(
    ("other", "message"),
    [
        (nx.Graph(["ab"]), "lacks the node 'c'"),
        (nx.Graph(["ab", "cd"]), "has a node 'd'"),
        (nx.path_graph(3), "lacks the node 'a'"),
    ],
)
def test_other_nodes_are_refused(other, message):
    graph = nx.Graph(["ab", "bc"])
    with pytest.raises(InputError, match=message):
        NodeProfile().fit([graph, other])
    with pytest.raises(InputError, match=message):
        NodeProfile().fit(graph).transform(other)


@pytest.mark.parametrize("orders", [[], [1, 1], [-1], ["last"], [0.5]])
def test_unusable_rounds(orders):
    with pytest.raises(InputError, match=r"orders=.*each round once"):
        NodeProfile(orders).fit(nx.path_graph(3))
