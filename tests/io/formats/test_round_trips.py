"""What NetworkX, igraph and SciPy write comes back with its names, weights and direction."""

import codecs
import json
from contextlib import suppress

import networkx as nx
import pytest
import scipy.io
from hypothesis import given, settings
from hypothesis import strategies as st

from fastdhc import InputError, read

NAMES = ["01", "1", "a b", "é", "R&D", "x<y", "{z}"]
WORDS = ["01", "1", "e", "R&D", "x<y", "{z}", "NA"]
NUMBERS = list("1234567")


def by_json(convert):
    return lambda graph, path: path.write_text(json.dumps(convert(graph)))


def by_igraph(write):
    def save(graph, path):
        igraph = pytest.importorskip("igraph")
        other = igraph.Graph(directed=graph.is_directed())
        other.add_vertices(list(graph))
        other.add_edges(list(graph.edges), {"weight": [w for *_, w in graph.edges(data="weight")]})
        write(other, str(path))

    return save


def write_mtx(graph, path):
    symmetry = "general" if graph.is_directed() else "symmetric"
    scipy.io.mmwrite(path, nx.to_scipy_sparse_array(graph), symmetry=symmetry)


WRITERS = {
    "nx.graphml": (NAMES, nx.write_graphml),
    "nx.gexf": (NAMES, nx.write_gexf),
    "nx.gml": (NAMES, nx.write_gml),
    "nx.net": (NAMES, nx.write_pajek),
    "links.json": (NAMES, by_json(lambda graph: nx.node_link_data(graph, edges="links"))),
    "adjacency.json": (NAMES, by_json(nx.adjacency_data)),
    "nx.cyjs": (NAMES, by_json(nx.cytoscape_data)),
    "igraph.graphml": (NAMES, by_igraph(lambda graph, path: graph.write_graphml(path))),
    "igraph.gml": (NAMES, by_igraph(lambda graph, path: graph.write_gml(path))),
    "igraph.net": (NAMES, by_igraph(lambda graph, path: graph.write_pajek(path))),
    "igraph.lgl": (WORDS, by_igraph(lambda graph, path: graph.write_lgl(path))),
    "scipy.mtx": (NUMBERS, write_mtx),
}
WEIGHTS = st.sampled_from([1.0, 2.0, 0.25, 1e-07, 3.5e11])
PAIRS = st.tuples(st.integers(0, 6), st.integers(0, 6)).filter(lambda pair: pair[0] != pair[1])


def write(folder, name, arcs, *, directed):
    names, writer = WRITERS[name]
    graph = nx.DiGraph() if directed else nx.Graph()
    graph.add_nodes_from(names)
    graph.add_weighted_edges_from((names[u], names[v], w) for (u, v), w in arcs.items())
    writer(graph, folder / name)
    return graph


@pytest.mark.parametrize("name", WRITERS)
@settings(max_examples=12)
@given(arcs=st.dictionaries(PAIRS, WEIGHTS, min_size=1, max_size=12), directed=st.booleans())
def test_round_trip(tmp_path, links, name, arcs, directed):
    graph = write(tmp_path, name, arcs, directed=directed)
    batch = read(tmp_path / name, weighted=True, directed=directed)
    assert sorted(map(str, batch.node_names)) == sorted(graph)
    assert links(batch) == {
        (u, v) if directed else tuple(sorted((u, v))): w for u, v, w in graph.edges(data="weight")
    }


@pytest.mark.parametrize("name", WRITERS)
def test_line_ends_and_a_byte_order_mark_change_nothing(tmp_path, links, name):
    write(tmp_path, name, {(0, 1): 2.0, (1, 2): 0.5, (5, 2): 1.0}, directed=False)
    content, expected = (tmp_path / name).read_bytes(), links(read(tmp_path / name, weighted=True))
    for end in b"\r\n", b"\r":
        (tmp_path / name).write_bytes(codecs.BOM_UTF8 + content.replace(b"\n", end))
        assert links(read(tmp_path / name, weighted=True)) == expected


@pytest.mark.parametrize("name", [name for name in WRITERS if not name.endswith(("lgl", "mtx"))])
def test_declared_direction_is_believed_under_any_name(tmp_path, name):
    write(tmp_path, name, {(0, 1): 1.0, (1, 0): 1.0}, directed=True)
    renamed = (tmp_path / name).rename(tmp_path / "renamed.txt")
    with pytest.raises(InputError, match="is directed"):
        read(renamed)
    assert read(renamed, symmetrize=True).n_edges.tolist() == [1]


@pytest.mark.parametrize("name", WRITERS)
@settings(max_examples=25)
@given(st.floats(0, 1, exclude_max=True), st.none() | st.sampled_from(list(b'09-. \n"[]<>*#a\xff')))
def test_a_damaged_file_is_a_graph_or_an_input_error(tmp_path, name, place, byte):
    write(tmp_path, name, {(0, 1): 2.0, (1, 2): 0.5, (5, 2): 1.0}, directed=False)
    content = (tmp_path / name).read_bytes()
    at = int(place * len(content))
    damage = b"" if byte is None else bytes([byte]) + content[at + 1 :]
    (tmp_path / name).write_bytes(content[:at] + damage)
    with suppress(InputError):
        assert read(tmp_path / name, weighted=True).n_edges.sum() <= 4
