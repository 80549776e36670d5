"""GraphML, GEXF, GML and JSON, in the forms that the round trips do not reach."""

import json

import networkx as nx
import pytest

from fastdhc import InputError, InputWarning, read


def graphml(body, keys="", default="undirected"):
    return f'<graphml>{keys}<graph edgedefault="{default}">{body}</graph></graphml>'


def gexf(edges, creator="other", attributes=""):
    return (
        f"<gexf><meta><creator>{creator}</creator></meta><graph>{attributes}<nodes>"
        '<node id="0" label="a"/><node id="1" label="b"/><node id="2" label="c"/></nodes>'
        f"<edges>{edges}</edges></graph></gexf>"
    )


def test_graphml_defaults_and_types(read_text, links):
    keys = (
        '<key id="w" for="edge" attr.name="fibres" attr.type="int"><default>4</default></key>'
        '<key id="l" for="node" attr.name="label" attr.type="long"><default>6</default></key>'
    )
    body = (
        '<node id="a"><data key="l">8</data><port name="p"><data key="l">9</data></port></node>'
        '<node id="b"/><edge source="a" target="b"/>'
        '<edge source="b" target="c"><data key="w"> 2 </data></edge>'
    )
    batch = read_text("a.xml", graphml(body, keys), weighted=True, weight="fibres")
    assert links(batch) == {("a", "b"): 4, ("b", "c"): 2}
    assert batch.node_labels.tolist() == [8, 6, 6]


def test_graphml_of_yed_with_a_group(read_text, links):
    def drawn(label):
        shape = f"<y:ShapeNode><y:NodeLabel>{label}<y:LabelModel/></y:NodeLabel></y:ShapeNode>"
        return f'<data key="d0">{shape}</data>'

    inner = f'<node id="g::x">{drawn("X")}</node><edge source="g::x" target="a"/>'
    body = f'<node id="a">{drawn("A")}</node><node id="g"><graph>{inner}</graph>{drawn("G")}</node>'
    batch = read_text("a.graphml", graphml(body, '<key id="d0" for="node" yfiles.type="x"/>'))
    assert batch.node_names.tolist() == ["a", "g", "g::x"]
    assert batch.node_labels.tolist() == ["A", "G", "X"]
    assert set(links(batch)) == {("a", "g::x")}


def test_mixed_direction(read_text, links):
    mixed = {
        "a.graphml": graphml(
            '<edge source="a" target="b" directed="false"/><edge source="b" target="c"/>',
            default="directed",
        ),
        "a.gexf": gexf(
            '<edge source="0" target="1"/><edge source="1" target="2" type="directed"/>'
        ),
    }
    for name, text in mixed.items():
        arcs = links(read_text(name, text, directed=True))
        assert set(arcs) == {("a", "b"), ("b", "a"), ("b", "c")}
        with pytest.raises(InputError, match="is directed"):
            read_text(name, text)


def test_several_graphs_in_a_file(read_text):
    two = graphml('<node id="a"/></graph><graph><edge source="a" target="b"/>')
    assert read_text("a.graphml", two).n_nodes.tolist() == [1, 2]
    assert read_text("a.gml", "graph [ ] graph [ node [ id 1 ] ]").n_nodes.tolist() == [0, 1]


def test_only_gephi_means_1_by_no_weight(read_text, links):
    edges = '<edge source="0" target="1"/><edge source="1" target="2" weight="3.0"/>'
    batch = read_text("a.gexf", gexf(edges, "Gephi 0.10"), weighted=True)
    assert links(batch) == {("a", "b"): 1, ("b", "c"): 3}
    with pytest.raises(InputError, match="nan="):
        read_text("a.gexf", gexf(edges, "NetworkX 3.6"), weighted=True)


def test_gexf_attributes(read_text, links):
    attributes = (
        '<attributes class="edge"><attribute id="0" title="calls" type="integer">'
        "<default>2</default></attribute></attributes>"
    )
    edges = (
        '<edge source="0" target="1"/><edge source="1" target="2"><attvalues>'
        '<attvalue for="0" value="5"/><attvalue for="weight" value="1" start="0"/>'
        '<attvalue for="weight" value="2" start="9"/></attvalues></edge>'
    )
    text = gexf(edges, attributes=attributes)
    batch = read_text("a.gexf", text, weighted=True, weight="calls")
    assert links(batch) == {("a", "b"): 2, ("b", "c"): 5}
    with pytest.raises(InputError, match="one real number for each edge"):
        read_text("a.gexf", text, weighted=True)


def test_gml(read_text, links):
    text = """# a comment
        Creator "x [" graph [ edge [ source 7 target 3 value 1e-05 graphics [ value 9 ] ]
        node [ id 3 label "C" name "R&D &copy" ] node [ id 7 label "C" name "&quot;[&#233;]" ]
        edge [ source 3 target 7 value 1e-05 ] ]"""
    assert read_text("a.gml", text).node_names.tolist() == ["C", "C"]
    batch = read_text("a.gml", text, weighted=True, node_label="label")
    assert links(batch) == {('"[é]', "R&D &copy"): 1e-05}
    assert batch.node_labels.tolist() == ["C", "C"]


@pytest.mark.parametrize("indent", [None, 1])
@pytest.mark.parametrize("large", [2**40, 2**62], ids=["by the kernel", "by Python"])
def test_json_collections(read_text, indent, large):
    graphs = {'"é"': [[10, large], [10, 3]], "empty": [], "01": [[3, 4]]}
    batch = read_text("a.json", json.dumps(graphs, indent=indent))
    assert batch.names.tolist() == ['"é"', "empty", "01"]
    assert batch.node_names.tolist() == [3, 10, large, 3, 4]
    assert batch.indices.tolist() == [1, 0, 2, 1, 4, 3]


def test_long_json_collections(read_text):
    stars = {f"g{n}": [[0, leaf] for leaf in range(1, n % 3 + 2)] for n in range(5000)}
    batch = read_text("a.json", json.dumps(stars))
    assert batch.names.tolist() == list(stars)
    assert batch.n_edges.tolist() == list(map(len, stars.values()))
    many = read_text("b.json", json.dumps([[["a", "b"], ["b", str(n)]] for n in range(5000)]))
    assert many.n_edges.tolist() == [2] * 5000
    assert (many.names[-1], many[-1:].node_names.tolist()) == ("b.json:5000", ["a", "b", "4999"])


def test_json_objects(read_text, links):
    d3 = {
        "nodes": [{"name": "a"}, {"name": "b"}],
        "links": [{"source": 1, "target": 0, "value": 3}],
    }
    assert links(read_text("a.json", json.dumps(d3), weighted=True)) == {("a", "b"): 3}
    graph2vec = {"edges": [[0, 1]], "features": {"1": "N", "0": "C", "2": "O"}}
    batch = read_text("b.json", json.dumps([graph2vec, d3]))
    assert (batch.n_nodes.tolist(), batch[:1].node_labels.tolist()) == ([3, 2], ["C", "N", "O"])


def test_a_sidecar_is_passed_over(tmp_path):
    (tmp_path / "a.json").write_text("[[0, 1], [1, 2]]")
    (tmp_path / "b.json").write_text('{"EchoTime": 0.03, "Affine": [[1.0, 0.0], [0.0, 1.0]]}')
    with pytest.warns(InputWarning, match=r"b\.json"):
        assert read(tmp_path).names.tolist() == ["a.json"]
    (tmp_path / "c.json").write_text("[[0, 1, 0.5], [1, 2, 0.5]]")
    with pytest.raises(InputError, match=r"c\.json.*node_link_data"):
        read(tmp_path)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.graphml", graphml("\n<hyperedge/>"), "line 2: cannot use a <hyperedge>"),
        ("a.graphml", graphml('<edge source="a"/>'), "lacks its attribute 'target'"),
        ("a.graphml", graphml("")[:-5], "not a readable GraphML"),
        ("a.gexf", "<gexf></gexf>", "no <graph>"),
        ("a.gml", "graph [ node [ id 1 ] node [ id 1 ] ]", "two nodes have the id"),
        ("a.gml", "graph [ node [ id 1 ] edge [ source 1 target 2 ] ]", "leads to '?2"),
        ("a.gml", "graph [\nnode [ label 1 ] ]", "line 2: the node needs one id"),
        ("a.gml", "graph [ node [ id 1 ]", "cut short"),
        ("a.gml", "graph [\n5 5 ]", "line 2.*not a key"),
        ("a.json", '{"a": [[0, 1]], "a": [[1, 2]]}', "'a' comes twice"),
        ("a.json", '{"a": [[0, 1]], "b": [[1, 2], [2, 3, 4]]}', r"graph 'b': \[2, 3, 4\]"),
        ("a.json", '{"nodes": [{"id": "a"}], "links": [{"source": 0, "target": 0}]}', "leads to 0"),
        ("a.json", '{"edges": [{"u": 0, "v": 1}]}', '"source"'),
        ("a.json", '{"a": [["b", 0.5]]}', "neither pairs"),
    ],
)
def test_refusals(read_text, name, text, message):
    with pytest.raises(InputError, match=message):
        read_text(name, text)


@pytest.mark.parametrize("graph", [nx.path_graph(3), nx.grid_2d_graph(2, 2)])
def test_cytoscape_from_networkx(read_text, links, graph):
    found = read_text("g.json", json.dumps(nx.cytoscape_data(graph)))
    assert set(links(found)) == {tuple(sorted(map(str, edge))) for edge in graph.edges}


def test_gml_edges_may_change_their_form_anywhere(read_text, links):
    forms = {
        4100: "edge [ target {1} source {0} weight {2} ]",
        8300: 'edge [ source {0} target {1} label "a ] b" weight {2} ]',
        8301: "edge [source {0} target {1} weight {2}]",
        8400: "edge [ source {0} # weight 0 ]\n target {1} weight {2} ]",
        8500: "edge [ source {0} target {1} graphics [ weight 0 ] weight {2} ]",
        8600: "edge [ source {0} target {1} ]",
    }
    usual = "edge [ source {0} target {1} weight {2} ]"
    edges = [forms.get(k, usual).format(k, k + 1, k + 0.5) for k in range(9000)]
    nodes = [f"node [ id {k} ]" for k in range(9001)]
    text = "\n".join(["graph [", *nodes, *edges, "]"])
    batch = read_text("g.gml", text, weighted=True, nan="drop")
    assert links(batch) == {
        tuple(sorted([str(k), str(k + 1)])): k + 0.5 for k in range(9000) if k != 8600
    }
