"""Tables of numbers, as text, as sheets, as DataFrames and in Parquet."""

import tracemalloc

import networkx as nx
import numpy as np
import openpyxl
import pytest

from fastdhc import InputError, as_batch, read
from tests.reference import edges_of, pairs

pandas = pytest.importorskip("pandas")

GRAPH = nx.relabel_nodes(nx.lollipop_graph(4, 3), dict(enumerate("ijuvabc")))
ADJACENCY = nx.to_pandas_adjacency(GRAPH, dtype=int)
EDGES = nx.to_pandas_edgelist(GRAPH)


def as_frame(frame, _, **options):
    return as_batch(frame, **options)


def saved_by(writer, name):
    def save_and_read(frame, folder, **options):
        getattr(frame, writer)(folder / name)
        return read(folder / name, **options)

    return save_and_read


@pytest.fixture(
    params=[
        as_frame,
        saved_by("to_csv", "g.csv"),
        saved_by("to_excel", "g.xlsx"),
        saved_by("to_parquet", "g.parquet"),
    ],
    ids=["frame", "csv", "xlsx", "parquet"],
)
def through(request, tmp_path):
    return lambda frame, **options: request.param(frame, tmp_path, **options)


@pytest.mark.parametrize(
    "frame",
    [
        ADJACENCY,
        ADJACENCY.iloc[::-1],
        ADJACENCY.astype(bool),
        ADJACENCY.rename_axis("region"),
        ADJACENCY.reset_index(drop=True),
        ADJACENCY.reset_index(),
        ADJACENCY.set_index(pandas.Index(list("LLLLRRR"), name="side"), append=True),
        EDGES,
        EDGES.sample(frac=1, random_state=0),
        EDGES.assign(time=0)[["time", "target", "source"]],
        EDGES.astype("category"),
    ],
)
def test_one_schema_serves_every_container(through, frame):
    assert edges_of(through(frame), named=True) == pairs(GRAPH.edges)


def test_a_cross_table_keeps_its_edges(through):
    edges = ["ab", "bc", "cd", "ac", "ce"]
    table = pandas.crosstab(
        *(pandas.Series(end, name=n) for n, end in enumerate(zip(*edges, strict=True)))
    )
    table = table.rename_axis(index="from", columns="to")
    assert edges_of(through(table, symmetrize=True), named=True) == pairs(edges)


def test_a_row_of_totals_is_no_node(read_text):
    with pytest.raises(InputError, match="totals"):
        read_text(ADJACENCY.to_csv() + "total" + ",3" * 7, threshold=0, symmetrize=True)


def test_axes_with_other_names_are_asked_about(read_text):
    text = ",x,y,z\na,0,1,1\nb,0,0,1\nc,0,0,0\n"
    with pytest.raises(InputError, match=r'format="matrix".*format="crosstab"'):
        read_text(text)
    assert edges_of(read_text(text, format="matrix"), named=True) == pairs(["ab", "ac", "bc"])
    assert edges_of(read_text(text, format="crosstab"), named=True) == pairs(["ay", "az", "bz"])


@pytest.mark.parametrize(
    "text",
    [
        '"V1.left","X2","c"\n"V1 left",0,1,0\n"2",1,0,1\n"c",0,1,0\n',
        ",V1,V2,V3\na,0,1,0\nb,1,0,1\nc,0,1,0\n",
        "0,1,2\n0,1,0\n1,0,1\n0,1,0\n",
        "0,1,0,\n1,0,1,\n0,1,0,\n",
        ",,a,b,c\n,a,0,1,0\n,b,1,0,1\n,c,0,1,0\n",
        ",1,0\n1,,1\n0,1,\n",
        "id\t1\t2\t3\n1\t0\t1\t0\n2\t1\t0\t1\n3\t0\t1\t0\n",
    ],
)
def test_borders_of_a_matrix(read_text, text):
    assert edges_of(read_text(text)) == pairs([(0, 1), (1, 2)])


def test_ids_stay_exact_beside_floats_and_gaps(through):
    ids = [2**62 + node for node in range(3)]
    frame = pandas.DataFrame({"weight": 0.5, "source": ids, "target": [*ids[1:], ids[0]]})
    frame = frame.astype({"source": str, "target": str})  # a sheet has no larger integers
    assert through(frame).node_names.tolist() == ids


def test_a_missing_end_is_no_node(through):
    frame = pandas.DataFrame({"from": [1, 2, 3, 4], "to": pandas.array([2, 3, 1, None], "Int64")})
    with pytest.raises(InputError, match=r"(row 3|line 5): a node is missing"):
        through(frame)
    assert through(frame, nan="drop").node_names.tolist() == [1, 2, 3, 4]


def test_huge_ids_in_any_column_of_a_frame():
    ids = np.array([2**62, 2**62 + 1, 2**62 + 2])
    frame = pandas.DataFrame({"w": 0.5, "t": 1, "source": ids, "target": np.roll(ids, 1)})
    assert as_batch(frame).node_names.tolist() == ids.tolist()
    with pytest.raises(InputError, match="lost its last digits"):
        as_batch(frame.astype(float))


@pytest.mark.parametrize("axis", ["columns", "rows"])
def test_time_series(through, axis):
    frame = pandas.DataFrame(np.random.default_rng(0).normal(size=(40, 5)), columns=list("abcde"))
    given = frame if axis == "columns" else frame.T.rename(columns=str)
    with pytest.raises(InputError, match="timeseries="):
        through(given)
    batch = through(given, timeseries=axis, weighted=True, absolute=True)
    assert batch.node_names.tolist() == list("abcde")
    assert np.allclose(batch.to_scipy().toarray(), frame.corr().abs() - np.eye(5))


def test_a_time_series_below_marked_names(read_text):
    rows = np.random.default_rng(0).normal(size=(9, 3)).astype(str)
    text = "#10\t#11\t#12\n" + "\n".join(map("\t".join, rows))
    assert read_text(text, timeseries="columns", threshold=-1).node_names[0] == "#10"


def test_points_that_part_thousands_are_not_decimal_marks(read_text):
    with pytest.raises(InputError, match=r"point in 1.234"):
        read_text("0;0,5;1.234\n0,5;0;1\n1.234;1;0\n", threshold=0)
    counts = "a;b;1.234\nb;c;987\nc;a;2\n"
    with pytest.raises(InputError, match=r'decimal="."'):
        read_text(counts, threshold=1.5)
    assert read_text(counts, threshold=1.5, decimal=".").n_edges == 2
    with pytest.raises(InputError, match="'1,234' is not a number"):
        read_text("0\t2\t1,234\t1\n2\t0\t1\t1\n1,234\t1\t0\t1\n1\t1\t1\t0\n", threshold=0)


@pytest.mark.parametrize("option", [{"weight": 2, "threshold": 0}, {"n_nodes": 9}])
def test_options_of_edge_lists_are_not_ignored(read_text, option):
    with pytest.raises(InputError, match=f"{next(iter(option))}="):
        read_text(ADJACENCY.to_csv(), **option)


def test_a_stray_cell_in_a_sheet_costs_nothing(tmp_path):
    book = openpyxl.Workbook()
    for node in range(2000):
        book.active.append([node, node + 1])
    book.active["XFD7"] = "x"
    book.save(tmp_path / "g.xlsx")
    tracemalloc.start()
    with pytest.raises(InputError, match="XFD7"):
        read(tmp_path / "g.xlsx")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20e6


def test_times_and_ids_are_no_signals(through, read_text):
    frame = pandas.DataFrame(np.random.default_rng(0).normal(size=(40, 5)), columns=list("abcde"))
    right = frame.corr().abs() - np.eye(5)
    options = {"weighted": True, "absolute": True}
    timed = frame.assign(seconds=np.arange(40) * 0.72, time=np.arange(40) ** 1.1).reset_index()
    batch = through(timed, timeseries="columns", **options)
    assert batch.node_names.tolist() == list("abcde")
    assert np.allclose(batch.to_scipy().toarray(), right)
    text = frame.T.set_axis([2, 4, 7, 10, 11]).to_csv(header=False)
    assert np.allclose(read_text(text, timeseries="rows", **options).to_scipy().toarray(), right)


def test_the_margins_of_a_cross_table_are_no_hub(through):
    both = nx.to_pandas_edgelist(GRAPH.to_directed())
    with pytest.raises(InputError, match="'All', hold the totals"):
        through(pandas.crosstab(both.source, both.target, margins=True), threshold=0)
