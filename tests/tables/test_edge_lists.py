"""Each kind of edge list gives the right graph, or a refusal whose advice leads to it."""

import re

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fastdhc import InputError, InputWarning
from tests.reference import edges_of, pairs

EDGES = [(1, 2), (2, 3), (3, 1), (3, 4), (4, 5), (5, 6), (6, 4), (2, 5)]


def lines(form, header=None):
    """Write the edges, where {u} and {v} are the ends and {k} counts the rows."""
    rows = [form.format(u=u, v=v, k=k, t=20 * k) for k, (u, v) in enumerate(EDGES, 1)]
    return "\n".join([header] * (header is not None) + rows) + "\n"


def named(form="{}"):
    return pairs((form.format(u), form.format(v)) for u, v in EDGES)


@pytest.mark.parametrize(
    ("header", "form", "node"),
    [
        ("edge_id,node1,node2", "{k},{u},{v}", "{}"),
        ("t i j Ci Cj", "{t} {u} {v} A B", "{}"),
        ("weight,t,target,source", "0.5,{t},{v},{u}", "{}"),
        (",from,to", "{k},{u},{v}", "{}"),
        ("Unnamed: 0,a,b", "{k},{u},{v}", "{}"),
        ('"from" "to"', '"{k}" "n{u}" "n{v}"', "n{}"),
        ("from to", "{t} n{u} n{v}", "n{}"),
        (",Unnamed: 0,0,1", "{k},{k},{u},{v}", "{}"),
        ('"V1" "V2" "V3"', '"{k}" {u} {v} 0.5', "{}"),
        ("#node1\tnode2\tscore", "n{u}\tn{v}\t0.{k}", "n{}"),
        ("# FromNodeId\tToNodeId", "{u}\t{v}", "{}"),
        ("protein1 protein2 combined_score", "P{u} P{v} {t}", "P{}"),
        ("Interactor A;Interactor B", "P{u};P{v}", "P{}"),
        ("subject\tpredicate\tobject", "n{u}\tbinds\tn{v}", "n{}"),
        (":START_ID,:END_ID,:TYPE", "{u},{v},KNOWS", "{}"),
        ("source,target,start,end", "{u},{v},{k},{t}", "{}"),
        ("source,target,note", "n{u},n{v},ref:{k};ref:{t}", "n{}"),
        (None, "n{u},n{v},ref:{k};ref:{t}", "n{}"),
        ("source,target,note", 'n{u},n{v},"two\nlines, {k}"', "n{}"),
        ("from;to", "Doe, {u};Doe, {v}", "Doe, {}"),
        (None, "Left Pole {u}\tLeft Pole {v}", "Left Pole {}"),
        (None, "{u} {v}\t0.{k}", "{}"),
        (None, "{u} {v} 0,{k}", "{}"),
        (None, "{u} {v} {k}", "{}"),
        (None, "{u},{v},-{k},1289241911.7", "{}"),
        (None, "{u} {v} friend", "{}"),
        (None, "{u}.000e+00 {v}.000e+00", "{}"),
        (None, "node{u},node{v}", "node{}"),
        ("level_0,level_1,0", "n{u},n{v},0.{k}", "n{}"),
        ("level_0,level_1,0", "{u},{v},0.{k}", "{}"),
        (",,0", "n{u},n{v},0.{k}", "n{}"),
        ("id,parent_id", "{u},{v}", "{}"),
        (None, "C{u},C{v}", "C{}"),
        ("0,1", "n{u},n{v}", "n{}"),
        ("Exported:,2024\nsource,target", "{u},{v}", "{}"),
        ("sep=;\nsource;target", "{u};{v}", "{}"),
        ("source,target", "{u},{v},", "{}"),
        ("source,target", "/item/{{{u}}},/item/{{{v}}}", "/item/{{{}}}"),
        ("source,target", "00{u},00{v}", "00{}"),
        ("source,target", "a#{u},a#{v}", "a#{}"),
        (
            "w,source,target",
            "0.5,115292150460684697{u},115292150460684697{v}",
            "115292150460684697{}",
        ),
        ("graph_id,source,target", "7,{u},{v}", "{}"),
    ],
)
def test_the_ends_are_found(read_text, header, form, node):
    assert edges_of(read_text(lines(form, header)), named=True) == named(node)


@pytest.mark.parametrize(
    ("header", "form", "advice", "options"),
    [
        (None, "{t} {u} {v}", "ends=(1, 2)", {"ends": (1, 2)}),
        (None, "1500000{k}00 {u} {v} X Y", "ends=(1, 2)", {"ends": (1, 2)}),
        (None, "{k},{u},{v}", "ends=(1, 2)", {"ends": (1, 2)}),
        (None, "s1,{u},{v}", "ends=(1, 2)", {"ends": (1, 2)}),
        (None, "0.{k},{u},{v}", "ends=", {"ends": (1, 2)}),
        (None, "{u} binds {v}", "ends=(0, 2)", {"ends": (0, 2)}),
        ("when,a,b", "{t},{u},{v}", 'ends=("a", "b")', {"ends": ("a", "b")}),
        ("a,b,start,end", "{u},{v},{k},{t}", 'ends=("a", "b")', {"ends": ("a", "b")}),
        ("from,to,source,target", "{u},{v},x,y", 'ends=("from", "to")', {"ends": ("from", "to")}),
        (None, "{u} {v} 0", "ends=(0, 1)", {"ends": (0, 1)}),
        ("6 8", "{u} {v}", "header=True and n_nodes=6", {"header": True, "n_nodes": 6}),
        ("6 6 8", "{u} {v} 1", "header=True and n_nodes=6", {"header": True, "n_nodes": 6}),
        ("0,1,2", "{u},{v},0.{k}", "header=True", {"header": True}),
        ("subject,source,target", "s{k},{u},{v}", "by=False", {"by": False}),
    ],
)
def test_advice_leads_to_the_graph(read_text, header, form, advice, options):
    text = lines(form, header)
    with pytest.raises(InputError, match=re.escape(advice)):
        read_text(text)
    assert edges_of(read_text(text, **options), named=True) == named()


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        (lines("{t} {u} {v}"), "ends="),
        (lines("{u} {v} 0"), "threshold=0"),
        (lines("{u},{v}") + "Total,8\n", "line 9.*'Total'"),
        (lines("s{k},{u},{v}", "subject,source,target"), 'by="subject"'),
        (lines("n{u},n{v}", "from,to") * 2, "line 10 repeats the header"),
        ("n1 n2\n" + lines("n{u} n{v} 2"), "line 1 has 2 cells"),
        ("x y\n" + lines("n{u} n{v} 2"), "line 1 has 2 cells"),
        (lines("{u} {v} 0.5", "source target"), "line 1 has 2 names"),
        (lines("1.2345{u}E+17,1.2345{v}E+17"), "lost its last digits"),
        ("NaN,2,5\n" + lines("{u},{v},{k}"), "line 1: NaN"),
        (",2,5\n" + lines("{u},{v},{k}"), "line 1: a node is missing"),
        ("l,2,5\n" + lines("{u},{v},{k}"), "line 1: 'l'"),
        (lines("n{u},1,2024-01-0{k}", "source,weight,when"), "ends="),
        ("(2, 1)\n" + lines("({u}, {v})"), "printout"),
        (lines("| n{u} | n{v} |", "| from | to |\n|:---|:---|"), "printout"),
        ("(2, 1) (1, 1) {}\n" + lines("({u}, 0) ({v}, 0) {{}}"), "printout"),
        ("a 2\nb {}\nc {}\nb 1\nc {}\nc 0\nd 1\nc {}\n", "read_multiline_adjlist"),
        (lines("-{u}1 -{v}3 {t}"), "coordinates"),
        (lines("{u},{v},0.{k}", "x,y,z"), "coordinates"),
        (lines("{k},{t}", ",0"), "table of nodes"),
        (lines("{k},P{k}", "Id,Label"), "table of nodes"),
        ("from,to\n1,2\n,3\n,4\n2,3\n", "merged cells"),
        (lines("{u},{v}") + "#N/A,4\n", "line 9"),
    ],
)
def test_saying_that_it_is_an_edge_list_switches_no_guard_off(read_text, text, advice):
    for name, options in ("g.csv", {}), ("g.csv", {"format": "edgelist"}), ("g.edges", {}):
        with pytest.raises(InputError, match=advice):
            read_text(text, name, **options)


@given(st.integers(0, 999), st.integers(30, 200), st.integers(2, 50), st.booleans())
def test_weights_and_times_are_not_taken_for_nodes(read_text, seed, n_nodes, heaviest, is_sorted):
    rng = np.random.default_rng(seed)
    edges = np.array(nx.gnm_random_graph(n_nodes, 4 * n_nodes, seed).edges)
    edges = edges if is_sorted else rng.permuted(rng.permutation(edges), axis=1)
    weights = rng.integers(1, heaviest, len(edges), endpoint=True)
    times = 20 * np.sort(rng.integers(0, 500, len(edges)))

    def text(*columns):
        return "".join(" ".join(map(str, row)) + "\n" for row in np.column_stack(columns))

    assert edges_of(read_text(text(edges, weights)), named=True) == pairs(
        edges.astype(str).tolist()
    )
    for first in times, np.arange(len(edges)):
        with pytest.raises(InputError, match=r"ends=\(1, 2\)"):
            read_text(text(first, edges))


def test_a_large_sorted_list_with_whole_weights(read_text):
    rng = np.random.default_rng(0)
    edges = np.sort(rng.integers(0, 10**6, (40_000, 2)), axis=0) + np.array([0, 10**4])
    text = "".join(f"{u} {v} {1 + u % 9}\n" for u, v in edges.tolist())
    assert read_text(text).n_edges == len(pairs(edges.tolist()))


def test_names_that_start_as_comments_do(read_text):
    text = "#ai,n1\n#ai,n2\n" + lines("n{u},n{v}")
    with pytest.raises(InputError, match=r"line 1 .*'#ai'.*comments=False"):
        read_text(text)
    tagged = pairs([("#ai", "n1"), ("#ai", "n2")])
    assert edges_of(read_text(text, comments=False), named=True) == named("n{}") | tagged
    assert edges_of(read_text(text, comments=True), named=True) == named("n{}")
    assert edges_of(read_text("#7,8\n" + lines("{u},{v}")), named=True) == named()


def test_na_is_a_name_only_in_quotes_or_on_request(read_text):
    text = lines('"n{u}","n{v}"', '"from","to"')
    with pytest.raises(InputError, match=r'line 10: NA .*nan="drop".*ids="text"'):
        read_text(text + '"n7",NA\n')
    dropped = read_text(text + '"n7",NA\n', nan="drop")
    assert (dropped.n_nodes, edges_of(dropped, named=True)) == (7, named("n{}"))
    for batch in read_text(text + '"n7","NA"\n'), read_text(text + "n7,NA\n", ids="text"):
        assert edges_of(batch, named=True) == named("n{}") | pairs([("n7", "NA")])


def test_spellings_of_a_number(read_text):
    assert read_text("01,1\n1,2\n2,01\n").node_names.tolist() == ["01", "1", "2"]
    assert read_text("1.0,2\n1,1e+05\n2,100000\n").node_names.tolist() == [1, 2, 100000]
    sections = read_text("1.1,1.10\n1.10,2\n2,1.1\n", ids="text")
    assert sections.node_names.tolist() == ["1.1", "1.10", "2"]


def test_names_that_differ_only_in_case(read_text):
    with pytest.warns(InputWarning, match="'Ada' and 'ada'"):
        assert read_text("from,to\nAda,bo\nbo,ada\n").n_nodes == 3


def test_a_graph_for_each_value_of_a_column(read_text):
    text = "source,subject,target,weight\n5,s2,6,1\n1,s1,2,3\n6,s2,9,2\n"
    graphs = read_text(text, by="subject", weighted=True)
    assert graphs.names.tolist() == ["s2", "s1"]
    assert [edges_of(graph, named=True) for graph in graphs] == [pairs(["56", "69"]), pairs(["12"])]
    assert graphs.weights.tolist() == [1, 1, 2, 2, 3, 3]
    padded = read_text(text, by=1, n_nodes=10)
    assert padded.n_nodes.tolist() == [10, 10]
    assert edges_of(padded[1]) == pairs([(1, 2)])
    assert read_text(text, by=1, n_nodes=3).node_names.tolist() == [5, 6, 9, 1, 2, "isolated 1"]


def test_arcs_run_from_the_source_wherever_it_stands(read_text):
    arcs = read_text("target,source\n1,2\n1,3\n", directed=True).to_scipy().toarray()
    assert arcs.tolist() == [[0, 0, 0], [1, 0, 0], [1, 0, 0]]


def test_which_column_is_the_weight(read_text):
    timed = lines("{u} {v} {t} {k}", "src dst time fibres")
    with pytest.raises(InputError, match=r"\['time', 'fibres'\]"):
        read_text(timed, threshold=5)
    with pytest.raises(InputError, match=r"'fibers'.*'fibres'"):
        read_text(timed, threshold=5, weight="fibers")
    assert read_text(timed, threshold=5, weight="fibres").n_edges == 3
    plain = lines("{t} {u} {v} {k}")
    with pytest.raises(InputError, match=r"weight=, among \[0, 3\]"):
        read_text(plain, ends=(1, 2), threshold=5)
    assert read_text(plain, ends=(1, 2), threshold=5, weight=3).n_edges == 3
    assert read_text("1 2 0\n2 3 1\n3 1 2\n3 4 1\n", threshold=0).n_edges == 3


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("g.txt", "a b {'weight': 2}\nb c {}\nc a {'weight': 1}\n"),
        ("g.ncol", "a b 2\nb c\nc a 1\n"),
    ],
)
def test_a_missing_weight_never_becomes_one(read_text, name, text):
    assert read_text(text, name).n_edges == 3
    with pytest.raises(InputError, match="line 2"):
        read_text(text, name, threshold=0.5)
    assert read_text(text, name, threshold=0.5, nan="drop").n_edges == 2


@pytest.mark.parametrize("delimiter", [" ", ",", "\t"])
def test_edge_data_as_networkx_writes_it(tmp_path, read_text, delimiter):
    graph = nx.Graph()
    for k, (u, v) in enumerate(EDGES, 1):
        graph.add_edge(u, v, note="a, 'fibres': 0", fibres=np.float64(k), where={"fibres": 0})
    text = "\n".join(nx.generate_edgelist(graph, delimiter))
    assert edges_of(read_text(text), named=True) == named()
    assert read_text(text, threshold=5, weight="fibres").n_edges == 3


@pytest.mark.parametrize("header", ["source,target,weight", "a,b,r", None])
def test_all_pairs_with_unequal_values_are_a_matrix(read_text, header):
    rows = [f"{u},{v},0.{u}{v}" for u in range(1, 9) for v in range(u)]
    text = "\n".join([header] * bool(header) + rows)
    for options in {}, {"ends": (0, 1)}:
        with pytest.raises(InputError, match="density="):
            read_text(text, **options)
    assert read_text(text, density=0.25, weight=2).n_edges == 9


def test_a_delimiter_is_never_guessed(read_text):
    text = lines("n{u} n{v} 0,{k}")
    with pytest.raises(InputError, match='delimiter="," or delimiter=" "'):
        read_text(text)
    assert edges_of(read_text(text, delimiter=" "), named=True) == named("n{}")
    assert edges_of(read_text(lines("{u}:{v}"), delimiter=":"), named=True) == named()


def test_a_header_of_unknown_words_is_asked_about(read_text):
    text = lines("n{u},n{v}", "bait,prey")
    with pytest.raises(InputError, match="header=True or header=False"):
        read_text(text)
    assert read_text(text, header=True).n_nodes == 6
    assert read_text(text, ends=("bait", "prey")).n_nodes == 6
    assert read_text(text, header=False).n_nodes == 8
    assert read_text("u,v\nv,w\nw,u\n").n_edges == 3


@pytest.mark.parametrize(
    ("header", "advice"), [("Drug_ID,Drug,Y", "Drug"), ("CID,mol,Class", "mol"), (None, 1)]
)
def test_smiles_are_not_taken_for_nodes(read_text, header, advice):
    text = "d1,CC(=O)O,0.5\nd2,c1ccccc1,1.5\nd3,CCO,2.5\n"
    assert read_text("id,ConnectivitySMILES,y\n" + text).n_nodes.tolist() == [4, 6, 3]
    text = text if header is None else f"{header}\n{text}"
    with pytest.raises(InputError, match=f'smiles="?{advice}'):
        read_text(text)
    assert read_text(text, smiles=advice).n_nodes.tolist() == [4, 6, 3]


def test_bars_within_smiles_are_no_delimiter(read_text):
    text = "smiles\tid\tMW\nC[C@H](N)O |&1:1|\tZ2\t4\nC[C@H](F)CO |&1:1|\tZ3\t4\n"
    for variant in text, text.replace("\t", ","):
        assert read_text(variant).n_nodes.tolist() == [4, 5]
