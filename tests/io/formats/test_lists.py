"""Adjacency lists, SIF and LGL."""

import networkx as nx
import pytest

from fastdhc import InputError, read


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("delimiter", [None, ","])
def test_adjacency_lists_of_networkx(tmp_path, links, directed, delimiter):
    graph = nx.gnm_random_graph(9, 7, seed=1, directed=directed)
    nx.write_adjlist(graph, tmp_path / "a.adjlist", delimiter=delimiter or " ")
    batch = read(tmp_path / "a.adjlist", directed=directed, delimiter=delimiter)
    assert batch.n_nodes.tolist() == [9]
    assert set(links(batch)) == {(str(u), str(v)) for u, v in graph.edges}


def test_sif(read_text, links):
    batch = read_text("a.sif", "a pp 01 1\n#b pd a\nlone\npd pp pd\n")
    assert sorted(batch.node_names) == ["#b", "01", "1", "a", "lone", "pd"]
    assert set(links(batch)) == {("01", "a"), ("1", "a"), ("#b", "a")}
    assert set(links(read_text("b.sif", "a b\tbinds to\tc d\n"))) == {("a b", "c d")}


def test_names_may_start_as_comments_do(read_text, links):
    batch = read_text("a.adjlist", "a #b\n#b c\n", comments=False)
    assert set(links(batch)) == {("#b", "a"), ("#b", "c")}


@pytest.mark.parametrize(
    ("name", "text", "options", "message"),
    [
        ("a.adjlist", "1,2,3\n2,3\n", {}, "line 1.*delimiter="),
        ("a.adjlist", "1: 2 3\n", {}, "line 1.*colon"),
        ("a.adjlist", "a b\nb #c\n#c a\n", {}, "line 2.*comments=False"),
        ("a.adjlist", "a 1\nb {}\n", {}, "multiline"),
        ("a.adjlist", "a b\n", {"threshold": 0}, "no weights"),
        ("a.sif", "\n", {}, "holds no data"),
        ("a.sif", "a pp b\na b\n", {}, "line 2 has two cells"),
        ("a.sif", "PARTICIPANT_A\tINTERACTION_TYPE\tPARTICIPANT_B\tPMID\n", {}, "ends="),
        ("a.lgl", "b 1\n# a\n", {}, "line 1 is neither"),
        ("a.lgl", "# a\nb heavy\n", {}, "line 2: 'heavy' is not a number"),
        ("a.lgl", "# a\nb 2\nc\n", {"threshold": 0}, "nan="),
    ],
)
def test_refusals(read_text, name, text, options, message):
    with pytest.raises(InputError, match=message):
        read_text(name, text, **options)


def test_names_with_spaces_are_not_cut_in_a_file_of_networkx(tmp_path):
    graph = nx.Graph([("New York", "Rome"), ("Rome", "San Jose")])
    nx.write_adjlist(graph, tmp_path / "g.adjlist")
    with pytest.raises(InputError, match="'York' starts no line"):
        read(tmp_path / "g.adjlist")
    nx.write_adjlist(graph, tmp_path / "g.adjlist", delimiter="\t")
    assert read(tmp_path / "g.adjlist", delimiter="\t").node_names.tolist() == list(graph)
