import json
import re
from collections import Counter, defaultdict
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fastdhc
from fastdhc import DHCProfile
from tests import reference, strategies

ELEMENTS = {"CH2": "C", "C": "C", "NH3+": "N"}


def with_atoms(graph):
    nx.set_node_attributes(graph, {v: list(ELEMENTS)[v * v % 7 % 3] for v in graph}, "label")
    return graph


def centres_by_tree(graph, radius):
    """Walk out from each node, never straight back, and note the tree of what is met."""
    bridges = Counter(node for bridge in nx.bridges(graph) for node in bridge)

    def seed(family, node):
        label, degree = graph.nodes[node]["label"], graph.degree[node]
        if family == "skeleton":
            return ELEMENTS[label]
        return f"{label} D{degree} ring{degree - bridges[node]}".removesuffix(" ring0")

    def tree(family, node, parent, depth):
        onward = [u for u in graph[node] if u != parent] if depth else []
        return seed(family, node), tuple(sorted(tree(family, u, node, depth - 1) for u in onward))

    centres = defaultdict(list)
    for family in "neighbourhood", "skeleton":
        for depth in range(radius + 1):
            for node in graph:
                centres[family, depth, tree(family, node, None, depth)].append(node)
    return centres


def read_name(name):
    """Read a column's name as a person would."""
    family, radius, text = re.fullmatch(r"(\w+) of radius (\d+): (.*)", name).groups()
    open_trees = []
    for seed, closing, repeats in re.findall(r"\(([^()]+)|(\))(\d*)", f"(top({text})"):
        if closing:
            seed, branches = open_trees.pop()
            open_trees[-1][1].extend([(seed, tuple(sorted(branches)))] * int(repeats or 1))
        else:
            open_trees.append((seed.strip(), []))
    return family, int(radius), open_trees[0][1][0]


def neighbourhood_columns(model):
    names = model.get_feature_names_out()
    return {name: column for column, name in enumerate(names) if " of radius " in name}


@st.composite
def molecule_like(draw):
    n_nodes, seed = draw(st.integers(1, 14)), draw(st.integers(0, 10**6))
    graph = nx.gnm_random_graph(n_nodes, draw(st.integers(0, n_nodes + 2)), seed)
    for node in graph:
        graph.remove_edges_from(list(graph.edges(node))[3:])
    return with_atoms(graph)


@settings(max_examples=25)
@given(st.lists(molecule_like(), min_size=1, max_size=3), st.integers(1, 3))
def test_the_columns_are_the_trees_of_the_nodes(backend, graphs, radius):
    model = DHCProfile(radius, backend=backend)
    rows = model.fit_transform(graphs).toarray()
    columns = {read_name(name): column for name, column in neighbourhood_columns(model).items()}
    assert len(columns) == len(neighbourhood_columns(model))
    for graph, row in zip(graphs, rows, strict=True):
        expected = centres_by_tree(graph, radius)
        counted = {tree: row[column] for tree, column in columns.items() if row[column]}
        assert counted == {tree: len(centres) for tree, centres in expected.items()}
        assert model.members(graph, columns[max(expected)]) == expected[max(expected)]


def test_a_chemist_can_read_the_names():
    aspirin = fastdhc.from_smiles(["CC(=O)Oc1ccccc1C(=O)O"])
    model = DHCProfile().fit(aspirin)
    assert model.members(aspirin, "neighbourhood of radius 1: C D3 (O D1)(OH D1)(C D3 ring2)") == [
        10
    ]
    assert model.members(aspirin, "skeleton of radius 2: C(C)(O)(O(C))") == [1]
    assert model.members(aspirin, "skeleton of radius 1: C(C)(O)2") == [1, 10]


def test_radius_tells_apart_what_the_rounds_cannot():
    xylenes = fastdhc.from_smiles(["Cc1cccc(C)c1", "Cc1ccc(C)cc1"])
    assert np.array_equal(*DHCProfile(0).fit_transform(xylenes).toarray())
    assert not np.array_equal(*DHCProfile().fit_transform(xylenes).toarray())


def test_ring_edges_tell_apart_what_refinement_cannot():
    decalin, bicyclopentyl = "C1CCC2CCCCC2C1", "C1CCC(C1)C1CCCC1"
    rows = DHCProfile().fit_transform(fastdhc.from_smiles([decalin, bicyclopentyl]))
    assert not np.array_equal(*rows.toarray())


def test_a_type_is_the_same_beside_any_data():
    molecule = ["CC(=O)Nc1ccc(O)cc1"]
    alone, beside = (
        DHCProfile().fit(fastdhc.from_smiles(smiles))
        for smiles in (molecule, ["BrB(Br)[Na]", "[NH3+]CC(=O)[O-]", *molecule])
    )
    rows = []
    for model in alone, beside:
        row = model.transform(fastdhc.from_smiles(molecule))
        rows.append(dict(zip(model.get_feature_names_out()[row.indices], row.data, strict=True)))
    assert rows[0] == rows[1]


@given(strategies.graphs(1, 24).map(with_atoms))
@settings(max_examples=10)
def test_a_radius_adds_columns_and_changes_none(graph):
    narrow, wide = DHCProfile(0), DHCProfile()
    row = narrow.fit_transform(graph).toarray()
    assert np.array_equal(wide.fit_transform(graph).toarray()[:, : row.size], row)
    assert list(wide.get_feature_names_out()[: row.size]) == list(narrow.get_feature_names_out())


def test_long_trees_and_odd_labels_get_short_distinct_names():
    graph = reference.uneven_graph(80, 12)
    odd = ["C)(C", "node", "", "D1", "C"]
    nx.set_node_attributes(graph, {v: odd[v % 5] for v in graph}, "label")
    names = list(neighbourhood_columns(DHCProfile(3).fit(graph)))
    assert len(names) == DHCProfile(3).fit_transform(graph).shape[1] - len(
        DHCProfile(0).fit(graph).get_feature_names_out()
    )
    assert max(map(len, names)) < 450
    assert {f"skeleton of radius 0: {text}" for text in ("'C)(C'", "'node'", "node")} < set(names)


def test_a_model_of_format_1_has_radius_0():
    saved = Path(__file__).parents[1] / "saved" / "DHCProfile-1.safetensors"
    model = fastdhc.load(saved)
    assert model.get_params()["radius"] == 0
    assert list(model.get_feature_names_out()) == list(
        json.loads(saved.with_suffix(".json").read_text())
    )
    with pytest.raises(fastdhc.InputError, match="no node labels"):
        model.transform(nx.path_graph(3))
