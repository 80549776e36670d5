import gzip
from contextlib import suppress

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fastdhc import InputError, read
from tests.reference import edges_of, pairs

GRAPH = nx.lollipop_graph(4, 3)
NAMES = ["Précunéus", "海馬", "V1 left", "a'b", "Ω", "x.y", "NA1"]
STYLES = st.fixed_dictionaries(
    {
        "delimiter": st.sampled_from([",", ";", "\t", " ", ", ", "   "]),
        "line_end": st.sampled_from(["\n", "\r\n", "\r"]),
        "above": st.sampled_from(
            [[], ["# made by a script"], ["Network of my study", ""], ["% a, b; c"]]
        ),
        "blank_lines": st.booleans(),
        "mark": st.sampled_from(["", "\ufeff"]),
        "ends_in_newline": st.booleans(),
        "file": st.sampled_from(["g.csv", "g.TXT", "g.tsv", "g.csv.gz"]),
    }
)


def save(folder, rows, style):
    lines = [
        style["delimiter"].join(f'"{c}"' if " " in c or not c else c for c in row) for row in rows
    ]
    if style["blank_lines"]:
        lines.insert(2, "")
    text = style["line_end"].join(style["above"] + lines + [""] * style["ends_in_newline"])
    content = (style["mark"] + text).encode()
    path = folder / style["file"]
    path.write_bytes(gzip.compress(content) if path.suffix == ".gz" else content)
    return path


def spell(value, form, style):
    text = form.format(value)
    return text.replace(".", ",") if style["delimiter"] == ";" else text


@given(
    STYLES,
    st.booleans(),
    st.booleans(),
    st.sampled_from(["{:.0f}", "{:.1f}", "{:.3e}"]),
    st.booleans(),
)
def test_matrix_as_it_is_saved(tmp_path, style, header, index, form, numbered):
    names = [str(node) for node in GRAPH] if numbered else NAMES
    rows = [[spell(value, form, style) for value in row] for row in nx.to_numpy_array(GRAPH)]
    if index:
        rows = [[name, *row] for name, row in zip(names, rows, strict=True)]
    if header:
        rows.insert(0, [""] * index + names)
    batch = read(save(tmp_path, rows, style))
    assert edges_of(batch) == pairs(GRAPH.edges)
    if header or index:
        assert list(map(str, batch.node_names)) == names


IDS = {
    "from 0": list(range(7)),
    "from 1": list(range(1, 8)),
    "gaps": [3, 10, 11, 500, 7, 90, 91],
    "huge": [2**62 + node for node in range(7)],
    "past 64 bits": [10**25 + node for node in range(7)],
    "names": NAMES,
}


@given(STYLES, st.sampled_from(list(IDS)), st.booleans(), st.booleans(), st.booleans())
def test_edge_list_as_it_is_saved(tmp_path, style, ids, header, weights, both_ways):
    names = list(map(str, IDS[ids]))
    edges = [[names[u], names[v]] for u, v in (GRAPH.to_directed() if both_ways else GRAPH).edges]
    rows = [edge + [spell(0.5, "{}", style)] * weights for edge in edges]
    if header:
        rows.insert(0, ["source", "target"] + ["weight"] * weights)
    assert edges_of(read(save(tmp_path, rows, style)), named=True) == pairs(edges)


def test_networkx_edge_data(read_text):
    text = "a b {'weight': 0.2}\nb c {'weight': 0.9}\nc a {'weight': 1}\nc d {'weight': 0.1}\n"
    assert edges_of(read_text(text, threshold=0.5), named=True) == pairs(["bc", "ac"])


def test_gephi_edge_table(read_text):
    text = "Source,Target,Type,Weight\nBjo\u0308rn,b,Undirected,1\nBj\u00f6rn,c,Undirected,2\n"
    assert edges_of(read_text(text), named=True) == pairs([("Björn", "b"), ("Björn", "c")])


def test_n_nodes_adds_isolated_ones(read_text):
    batch = read_text("1,2\n2,4\n4,1\n", n_nodes=5)
    assert batch.node_names.tolist() == [0, 1, 2, 3, 4]
    assert edges_of(batch) == pairs([(1, 2), (2, 4), (1, 4)])


def test_columns_in_another_order_than_rows(read_text):
    batch = read_text(",d,c,b,a\na,0,0,1,0\nb,0,1,0,1\nc,0,0,1,0\nd,0,0,0,0\n")
    assert edges_of(batch, named=True) == pairs(["ab", "bc"])


def test_small_table_needs_a_format(read_text):
    with pytest.raises(InputError, match="format="):
        read_text("0,1\n1,0\n")
    assert read_text("0,1\n1,2\n", format="edgelist").n_nodes == 3


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "holds no data"),
        ("0,1,1,0\n1,0,1\n1,1,0,0\n0,0,0,0\n", "line 2 has 3 cells"),
        ("0,1,1,0\n1,0,1,0\n1,1,0,0\n", "missing row"),
        ("0,1,1,0\n1,0,x,0\n1,1,0,0\n0,0,0,0\n", "line 2, column 3: 'x'"),
        ("# c\n0,1,1,0\n\n1,0,,0\n1,1,0,0\n0,0,0,0\n", 'line 4, column 3 is NaN.*nan="drop"'),
        ("1,2\n2,3\n3,4.5\n", "line 3"),
        ("1,2\n2,3\n3,oops\n4,5\n", "line 3"),
        ("subject,group\ns1,ASD\ns2,HC\ns3,HC\n", "g.csv"),
        ("name,dhce_0,dhce_1\na,1.5,2.5\n", "results"),
        ("a,b\nb,c\n".encode("utf-16"), "UTF-8"),
        ("é,b\nb,c\nc,é\n".encode("latin-1"), "UTF-8"),
    ],
)
def test_errors_name_the_place(read_text, text, message):
    with pytest.raises(InputError, match=message):
        read_text(text)


CELLS = st.sampled_from(
    ["0", "1", "2", "1.5", "-1", "", "a", "b", "nan", "inf", '"', "#", "1e400", "9" * 30, "{}"]
)


@given(
    st.lists(st.lists(CELLS, max_size=5), max_size=6),
    st.sampled_from(",; \t"),
    st.sampled_from(
        [
            {},
            {"density": 0.5},
            {"format": "edgelist"},
            {"format": "matrix", "header": True},
            {"n_nodes": 9},
        ]
    ),
)
def test_any_table_is_a_simple_graph_or_an_input_error(read_text, rows, delimiter, options):
    with suppress(InputError):
        batch = read_text("\n".join(map(delimiter.join, rows)), **options)
        assert len(edges_of(batch)) == np.sum(batch.n_edges)
