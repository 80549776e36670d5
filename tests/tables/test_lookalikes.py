"""Tables that parse as edge lists and are something else, and edge lists that resemble them."""

import networkx as nx
import numpy as np
import pytest

from fastdhc import InputError, as_batch, convert_edge_list, read
from tests.reference import edges_of, pairs

pandas = pytest.importorskip("pandas")

RNG = np.random.default_rng(0)
RANDOM = nx.gnm_random_graph(30, 90, seed=3)  # has no edge 0-1
UNSORTED = np.array(RANDOM.edges)
SORTED = np.argwhere(np.triu(nx.to_numpy_array(RANDOM)))


def named(edges):
    return pairs(np.array(edges)[:, :2].astype(int).astype(str).tolist())


def saved(rows, **options):
    return pandas.DataFrame(rows).to_csv(index=False, **options)


@pytest.mark.parametrize(
    "edges",
    [
        UNSORTED,
        RNG.permutation(SORTED),
        SORTED + 1,
        SORTED[:5] + 100,
        SORTED * 2,
        SORTED * 1.0,
        np.argwhere(nx.to_numpy_array(RANDOM)),
        np.column_stack([SORTED, RNG.integers(3, 9, 90)]),
    ],
    ids=["unsorted", "shuffled", "from 1", "few", "far", "floats", "both ways", "weighted"],
)
def test_the_header_of_pandas_does_not_become_an_edge(tmp_path, read_text, edges):
    with pytest.raises(InputError, match=r"line 1 .*header=True") as caught:
        read_text(saved(edges))
    assert "header=False" in str(caught.value)
    with pytest.raises(InputError, match=r"line 1 .*header=True"):
        convert_edge_list(tmp_path / "g.csv", tmp_path / "graph")
    assert edges_of(read_text(saved(edges), header=True), named=True) == named(edges)
    with_edge = named(edges) | pairs(["01"])
    assert edges_of(read_text(saved(edges), header=False), named=True) == with_edge


def test_a_header_that_changes_nothing_is_not_asked_about(read_text):
    edges = RNG.permutation([*SORTED, (1, 0)])
    assert edges_of(read_text(saved(edges)), named=True) == named(edges)
    with pytest.raises(InputError, match="header=True"):
        read_text(saved(edges), directed=True)


@pytest.mark.parametrize(
    "graph",
    [
        nx.karate_club_graph(),
        nx.path_graph(50),
        nx.cycle_graph(50),
        nx.star_graph(50),
        nx.balanced_tree(4, 3),
        nx.barabasi_albert_graph(50, 1, seed=0),
        nx.watts_strogatz_graph(50, 4, 0.1, seed=0),
        nx.Graph((2 * pair, 2 * pair + 1) for pair in range(30)),
    ],
)
def test_ordinary_lists_start_with_the_edge_0_1(read_text, graph):
    for edges in list(graph.edges), list(graph.to_directed().edges):
        assert edges[0] == (0, 1)
        assert edges_of(read_text(saved(edges, header=False)), named=True) == named(edges)


CLASSES = RNG.integers(0, 4, 40)


@pytest.mark.parametrize(
    ("columns", "header"),
    [
        ({"a": range(40), "b": CLASSES}, False),
        ({"a": RNG.permutation(40) * 7 + 10, "b": CLASSES, "c": 0.5}, False),
        ({"a": range(1, 11), "b": [1, 2, 2, 3, 1, 3, 3, 2, 1, 2]}, False),
        ({"paper": range(40), "topic": CLASSES + 100}, True),
        ({"a": [f"gene{k}" for k in range(40)], "b": CLASSES}, False),
        ({"a": range(40), "b": [f"region{k}" for k in range(40)]}, False),
    ],
)
def test_a_table_of_nodes_is_no_graph(tmp_path, read_text, columns, header):
    text = saved(columns, header=header)
    with pytest.raises(InputError, match=r'table of nodes.*format="edgelist"'):
        read_text(text, "labels.txt")
    (tmp_path / "graph.edges").write_text(saved(SORTED, header=False))
    with pytest.raises(InputError, match=r"labels\.txt: could be an edge list"):
        read(tmp_path)
    assert edges_of(read(tmp_path, pattern="*.edges"), named=True) == named(SORTED)

    rows = [row.split(",")[:2] for row in text.splitlines()[header:]]
    stars = pairs(row for row in rows if row[0] != row[1])
    assert edges_of(read_text(text, format="edgelist"), named=True) == stars
    assert edges_of(read_text(text, "stars.edges"), named=True) == stars


@pytest.mark.parametrize("graph", [nx.star_graph(40), nx.balanced_tree(3, 4), nx.path_graph(40)])
def test_children_beside_their_parents_are_a_tree(read_text, graph):
    edges = [(child, parent) for parent, child in graph.edges]
    assert edges_of(read_text(saved(edges, header=False)), named=True) == named(edges)


def test_a_header_says_that_stars_are_edges(read_text):
    for header in ("source", "target"), ("id", "parent"):
        assert (
            read_text(saved(dict(zip(header, [range(4, 44), CLASSES], strict=True)))).n_edges == 40
        )


@pytest.mark.parametrize("edge_index", [[[0, 0, 1], [1, 2, 2]], [[0, 0], [1, 2]]])
def test_a_small_array_could_have_its_edges_either_way(edge_index):
    array = np.array(edge_index)
    with pytest.raises(InputError, match=r"edge_index.*ends=\(0, 1\).*transposes"):
        as_batch(array, format="edgelist")
    assert edges_of(as_batch(array.T, format="edgelist", ends=(0, 1))) == pairs(array.T.tolist())
