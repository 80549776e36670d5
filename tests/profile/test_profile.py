import re
from collections import Counter

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fastdhc
from fastdhc import DHCProfile, InputError
from tests import reference, strategies

ORDERS = {"degree": 0, "H-index": 1, "round 2": 2, "round 4": 4, "round 8": 8, "coreness": 10**6}


def labelled(graph, labels="CNO"):
    nx.set_node_attributes(graph, {v: labels[v * v % 5 % len(labels)] for v in graph}, "label")
    return graph


def members_by_name(graph, name):
    """Read a column's name as a person would, and find what it speaks of."""
    rounds = reference.rounds(graph)

    def meets(node, condition):
        quantity, _, value = condition.partition(" is ")
        if quantity == "label":
            return graph.nodes[node]["label"] == value
        low, _, high = value.partition(" to ")
        return int(low) <= rounds[min(ORDERS[quantity], len(rounds) - 1)][node] <= int(high or low)

    def fits(node, conditions):
        return all(meets(node, condition) for condition in conditions.split(" and ") if condition)

    unit, _, rest = name.partition(": ")
    if unit == "nodes":
        return [node for node in graph if fits(node, rest)]
    a, b = re.findall(r"\((.*?)\)", rest) or ["", ""]
    return sorted(
        (u, v) for u, v in graph.edges if (fits(u, a) and fits(v, b)) or (fits(u, b) and fits(v, a))
    )


@given(st.lists(strategies.graphs(1, 24).map(labelled), min_size=1, max_size=3), st.data())
def test_each_column_counts_what_its_name_says(backend, graphs, data):
    model = DHCProfile(0, backend=backend).fit(graphs)
    names, counts = model.get_feature_names_out(), model.transform(graphs[0]).toarray()[0]
    for column in data.draw(st.lists(st.integers(0, len(names) - 1), min_size=5, max_size=5)):
        expected = members_by_name(graphs[0], names[column])
        assert counts[column] == len(expected)
        assert model.members(graphs[0], column) == expected


def test_no_type_is_missing():
    graph = labelled(reference.uneven_graph(60, 4))
    model = DHCProfile(0).fit(graph)
    totals = Counter()
    for name, count in zip(
        model.get_feature_names_out(), model.transform(graph).toarray()[0], strict=True
    ):
        totals[re.sub(r" is \w+( to \d+)?", "", name)] += count
    assert len(totals) > 15
    for view, total in totals.items():
        assert total == (len(graph) if view.startswith("nodes") else graph.number_of_edges())


def test_node_order_and_label_type_do_not_matter():
    graph = labelled(reference.uneven_graph(40, 4), [6, 7, 8])
    shuffled = nx.Graph()
    shuffled.add_nodes_from(
        (v, {"label": float(graph.nodes[v]["label"])}) for v in reversed(list(graph))
    )
    shuffled.add_edges_from(graph.edges)
    model = DHCProfile().fit(graph)
    assert np.array_equal(model.transform(graph).toarray(), model.transform(shuffled).toarray())


def test_unseen_labels_and_empty_graphs():
    model = DHCProfile(0).fit(labelled(nx.path_graph(4)))
    others = [labelled(nx.path_graph(4), "X"), nx.empty_graph(0), labelled(nx.path_graph(4))]
    unseen, empty, known = model.transform(others).toarray()
    uses_label = np.array(["label" in name for name in model.get_feature_names_out()])
    assert unseen.tolist() == (known * ~uses_label).tolist()
    assert not empty.any()
    with pytest.raises(InputError, match="no node"):
        DHCProfile().fit(nx.empty_graph(0))


def test_rows_of_labels_are_joined():
    batch = fastdhc.as_batch(nx.path_graph(3)).annotate(node_labels=[[1, 2], [1, 3], [1, 2]])
    assert DHCProfile().fit(batch).members(batch, "nodes: label is 1/2") == [0, 2]


def test_rare_types_are_left_out():
    graphs = [nx.path_graph(3)] * 50 + [nx.star_graph(3)] * 5 + [nx.star_graph(4)] * 4
    names = DHCProfile().fit(graphs).get_feature_names_out()
    assert "nodes: degree is 3" in names
    assert "nodes: degree is 4" not in names


def test_hubs_share_their_columns():
    hubs = [nx.star_graph(leaves) for leaves in range(1000, 1100)]
    assert DHCProfile().fit_transform(hubs).shape[1] < 30


def test_a_model_without_labels_ignores_them():
    model = DHCProfile().fit(nx.path_graph(6))
    rows = model.transform([nx.path_graph(6), labelled(nx.path_graph(6))]).toarray()
    assert rows.all()
    assert np.array_equal(*rows)


@pytest.mark.parametrize(
    ("options", "message"), [({"weighted": True}, "weights"), ({"directed": True}, "direction")]
)
def test_weights_and_direction_are_refused(options, message):
    matrix = np.array([[0, 1.0], [1, 0]])
    batch, model = fastdhc.as_batch(matrix, **options), DHCProfile().fit(nx.path_graph(2))
    with pytest.raises(InputError, match=f"cannot use {message}"):
        DHCProfile().fit(batch)
    with pytest.raises(InputError, match=f"cannot use {message}|fitted on graphs made without"):
        model.transform(batch)


@pytest.mark.parametrize("parameters", [{"radius": -1}, {"radius": 21}, {"max_columns": 0}])
def test_unusable_parameters(parameters):
    with pytest.raises(InputError, match=f"{next(iter(parameters))}="):
        DHCProfile(**parameters).fit(nx.path_graph(2))


@pytest.mark.parametrize("column", ["nodes: degree is 9", 10**6, 1.0])
def test_members_of_no_column(column):
    with pytest.raises(InputError, match="no column"):
        DHCProfile().fit(nx.path_graph(2)).members(nx.path_graph(2), column)
