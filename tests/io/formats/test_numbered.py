"""DIMACS, METIS, KONECT, Pajek and Matrix Market."""

import itertools

import numpy as np
import pytest
import scipy.io
from scipy import sparse

from fastdhc import InputError, read

PATH = {("1", "2"): 7, ("2", "3"): 0.5}
BANNER = "%%MatrixMarket matrix"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.col", "c a comment\n\np edge 4 2\nn 1 5\ne 1 2 7\nc between\ne 3 2 0.5\n"),
        ("twice_listed.txt", "p col 4 2\ne 1 2 7\ne 2 1 7\ne 2 3 .5\ne 3 2 .5\n"),
        ("twice_counted", "p edge 4 4\ne 1 2 7\ne 2 3 .5\n"),
        ("pace.gr", "p tw 4 2\n1 2 7\n2 3 .5\n"),
        ("a.graph", "% a comment\n4 2 1\n2 7\n1 7 3 0.5\n% between\n2 0.5\n\n"),
        ("trimmed.graph", "4 2 001\r\n2 7\r\n1 7 3 0.5\r\n2 0.5"),
        ("loop.metis", "4 3 1\n2 7\n1 7 3 0.5\n2 0.5 3 9\n\n\n\n"),
        ("out.a", "% sym posweighted\n% 2 4 4\n1\t2\t7\t1200\n2 3 0.5 0\n"),
        ("a.net", "% a comment\n*Network x\n*Vertices 4\n*Arcs\n*Edges\n1 2 7 c Red\n2 3 .5\n"),
        ("matrix.net", "*Vertices 4\n*Matrix\n0 7 0 0\n7 0 .5 0\n0 .5 0 0\n0 0 0 0\n"),
        ("a.txt", f"{BANNER} coordinate real symmetric\n%\n4 4 3\n2 1 7\n3 2 .5\n4 1 0\n"),
        ("one_mark.mtx", f"{BANNER[1:]} coordinate real general\n4 4 2\n1 2 7\n2 3 .5\n"),
    ],
)
def test_a_weighted_path_and_a_lone_node(read_text, links, name, text):
    batch = read_text(name, text, weighted=True)
    assert (batch.n_nodes.tolist(), links(batch)) == ([4], PATH)
    assert links(read_text(name, text)) == dict.fromkeys(PATH)


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("p sp 3 2\na 1 2 7\na 2 3 0.5\n", {}),
        ("p max 3 2\nn 1 s\nn 3 t\na 1 2 7\na 2 3 0.5\n", {}),
        ("p min 3 2\na 1 2 0 9 7\na 2 3 0 9 0.5\n", {"weight": "cost"}),
        ("% asym signed\n1 2 7\n2 3 0.5\n", {}),
        ('*vertices 3\n*arcs :1 "likes"\n1 2 7\n*arcs :2\n2 3 0.5\n', {}),
    ],
)
def test_arcs(read_text, links, text, options):
    assert links(read_text("arcs", text, weighted=True, directed=True, **options)) == PATH
    with pytest.raises(InputError, match="is directed"):
        read_text("arcs", text)


@pytest.mark.parametrize(
    ("sizes", "n_node_weights", "weights"), list(itertools.product((0, 1), (0, 1, 3), (0, 1)))
)
def test_every_metis_format_code(read_text, links, sizes, n_node_weights, weights):
    header = f"4 2 {sizes}{min(n_node_weights, 1)}{weights} {n_node_weights or ''}"
    lines = [
        " ".join(["4"] * (sizes + n_node_weights) + [f"{v} {w if weights else ''}" for v, w in row])
        for row in ([(2, 7)], [(1, 7), (3, 5)], [(2, 5)], [])
    ]
    batch = read_text("a.graph", "\n".join([header, *lines]), weighted=bool(weights))
    assert links(batch) == {("1", "2"): 7 if weights else None, ("2", "3"): 5 if weights else None}


@pytest.mark.parametrize("kind", ["unweighted", "rating", ""])
def test_konect_keeps_two_sides_apart(read_text, kind):
    batch = read_text("a.edges", f"% bip {kind}\n% 3 3 2\n1 1\n1 2\n2 2\n")
    assert batch.node_names.tolist() == [1, 2, 3, 1, 2]
    assert batch.node_labels.tolist() == [0, 0, 0, 1, 1]
    assert batch.indices.tolist() == [3, 4, 4, 0, 0, 1]


def test_konect_by_its_kind_of_weights(read_text, links):
    parallel = "% sym positive\n1 2\n2 1 3 99\n2 3 1 0\n"
    assert links(read_text("out.a", parallel, weighted=True)) == {("1", "2"): 4, ("2", "3"): 1}
    changing = "% sym dynamic\n1 2 +1 0\n2 3 +1 1\n2 1 -1 2\n3 2 -1 3\n2 3 +1 4\n"
    assert links(read_text("out.b", changing)) == {("2", "3"): None}
    assert read_text("out.c", "% sym weighted\n1 2 0\n2 3 -4\n").n_edges.tolist() == [2]
    with pytest.raises(InputError, match="no weights"):
        read_text("out.d", "% sym unweighted\n1 2 1 1200\n", threshold=0)


def test_pajek_sections(read_text, links):
    text = '*Vertices 4\n1 "a *b"\n3 c 0.1 0.2\n4 ""\n*Edgeslist\n1 2 3\n*Arcs\n3 4 c Blue\n'
    arcs = [("a *b", "2"), ("2", "a *b"), ("a *b", "c"), ("c", "a *b"), ("c", "4")]
    assert links(read_text("a.net", text, directed=True)) == dict.fromkeys(arcs)
    two_modes = "*Vertices 5 2\n*Matrix\n1 0 2\n0 3 0\n"
    expected = {("1", "3"): 1, ("1", "5"): 2, ("2", "4"): 3}
    assert links(read_text("b.net", two_modes, weighted=True)) == expected
    project = (
        "*Network a\n*Vertices 2\n*Edges\n1 2\n*Partition p\n*Vertices 2\n7\n8\n"
        "*Network b\n*Vertices 1000000\n"
    )
    assert read_text("c.paj", project).n_nodes.tolist() == [2, 10**6]


@pytest.mark.parametrize("symmetry", ["general", "symmetric", "skew-symmetric"])
@pytest.mark.parametrize("convert", [np.array, sparse.coo_array])
def test_matrix_market_agrees_with_scipy(tmp_path, symmetry, convert):
    cells = np.random.default_rng(0).normal(size=(6, 6))
    matrix = {"general": cells, "symmetric": cells + cells.T, "skew-symmetric": cells - cells.T}
    scipy.io.mmwrite(tmp_path / "a.mtx", convert(matrix[symmetry]), symmetry=symmetry)
    batch = read(tmp_path / "a.mtx", threshold=0, weighted=True, directed=True)
    found = sparse.csr_array((batch.weights, batch.indices, batch.indptr), (6, 6)).toarray()
    np.testing.assert_allclose(found, matrix[symmetry].clip(0) * (1 - np.eye(6)))


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.col", "c\np edge 3 3\ne 1 2\ne 2 3\n", "line 2 declares 3 edges, but the file has 2"),
        ("a.col", "p edge 3 2\ne 1 2\ne 2 4\n", "line 3: there is no node 4"),
        ("a.col", "p edge 3 2\ne 1 2\na 2 3\n", "line 3 starts with 'a'"),
        ("a.col", "p edge 3 2\ne 1 2 5\ne 2 3\n", "line 3"),
        ("a.gr", "1 2\n2 3\n", r"extension \.edges"),
        ("a.gr", "p min 2 1\na 1 2 0 9 7\n", "lower.*capacity.*cost"),
        ("a.graph", "3 2\n2\n1 3\n", "declares 2 edges, but the file has 1"),
        ("a.graph", "3 2\n1\n0 2\n1\n", "line 3: there is no node 0"),
        ("a.graph", "2 1\n\n2\n1\n", "more lines follow"),
        ("a.graph", "4 4\n1 2\n1 3\n2 3\n3 4\n", r"one end only.*\.edges"),
        ("a.graph", "2 1 1\n2\n1 5\n", "line 2 lacks a weight"),
        ("a.graph", "2 2\n2 0.5\n1 0.5\n", "line 2: 0.5 is not a node"),
        ("a.graph", "2 1\n2\nx\n", "line 3: 'x' is not a number"),
        ("a.graph", "2000000000 0\n", "past the limit"),
        ("out.a", "% sym posweighted\n% 3 3 3\n1 2 1\n", "line 2 declares 3 edges"),
        ("out.a", "% bip posweighted\n% 1 3 2\n1 3 1\n", "line 3: there is no node 3"),
        ("out.a", "% sym dynamic\n1 2 5\n", "line 2 neither adds"),
        ("a.net", "*Vertices 3\n*Edges\n1 2 5\n2 3\n", "line 4"),
        ("a.net", "*Vertices 3\n*Edges\n1 2\n", "no weights"),
        ("a.net", "*Vertices 3\n*Edges\n1 2 1,5\n", "line 3, column 3: '1,5' is not a number"),
        ("a.net", "*Vertices 3\r1 a\r*Edges\r1 4\r", "line 4: there is no node 4"),
        ("a.net", "*Vertices 3\n*Events\n", r"line 2: cannot use a section \*events"),
        ("a.net", "*Vertices 3\n1 2\n1 3\n", "vertex 1 has several lines"),
        ("a.net", "*Vertices 2\n*Matrix\n0 1\n", "1 rows for 2 vertices"),
        ("a.net", "*Vertices 99999999\n*Matrix\n0 1\n", "far shorter"),
        ("a.net", "*Vertices 99999999999\n*Edges\n1 2\n", "past the limit"),
        ("a.mtx", f"{BANNER} coordinate pattern general\n3 3 99999999999\n1 2\n", "declares"),
        ("a.mtx", f"{BANNER} coordinate pattern general\n2000000000 2000000000 0\n", "limit"),
        ("a.mtx", f"{BANNER} coordinate pattern general\n2 3 1\n1 2\n", "square"),
        ("a.mtx", f"{BANNER} coordinate complex general\n2 2 1\n1 2 1 1\n", "real values"),
        ("a.mtx", f"{BANNER} array real general\n900000 900000\n1\n", "declares"),
    ],
)
def test_refusals(read_text, name, text, message):
    with pytest.raises(InputError, match=message):
        read_text(name, text, weighted=True)
