import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fastdhc
from fastdhc import DHCProfile, InputError
from tests import strategies


@settings(max_examples=20)
@given(st.lists(strategies.graphs(1, 12), min_size=2, max_size=3))
def test_the_nodes_of_a_graph_add_up_to_a_linear_model(graphs):
    batch = fastdhc.as_batch(graphs)
    model = DHCProfile().fit(batch[1:])
    weights = np.random.default_rng(0).normal(size=len(model.get_feature_names_out()))
    sums = np.add.reduceat(model.attribute(batch, weights), batch.graph_offsets[:-1])
    assert sums == pytest.approx(model.transform(batch) @ weights)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("nodes: label is CH2", [0, 1, 1, 0]),
        ("edges: from (label is CH2) to (label is CH3)", [1 / 2, 1 / 2, 0, 0]),
        ("neighbourhood of radius 0: OH D1", [0, 0, 0, 1]),
        ("skeleton of radius 1: C(C)(O)", [0, 1 / 3, 1 / 3, 1 / 3]),
        ("neighbourhood of radius 2: OH D1 (CH2 D2 (CH2 D2))", [0, 1 / 6, 5 / 12, 5 / 12]),
    ],
)
def test_where_the_weight_of_one_column_goes(name, expected):
    propanol = fastdhc.from_smiles(["CCCO"])
    model = DHCProfile().fit(propanol)
    weights = model.get_feature_names_out() == name
    assert model.attribute(propanol, weights[None]) == pytest.approx(expected)


def test_unusable_weights():
    model = DHCProfile().fit(graph := nx.path_graph(3))
    width = len(model.get_feature_names_out())
    for weights in np.ones(width + 1), np.ones((3, width)):
        with pytest.raises(InputError, match=f"one for each of the {width} columns"):
            model.attribute(graph, weights)
    with pytest.raises(InputError, match="not finite"):
        model.attribute(graph, np.full(width, np.nan))
