import csv
import tracemalloc

import networkx as nx
import numpy as np
import pytest

import fastdhc
from fastdhc.io import writing


def table_of(result):
    return list(csv.DictReader(result.stdout.splitlines()))


def test_columns(cli, tmp_path):
    (tmp_path / "g.csv").write_text("from,to\nA,B\nB,=C\n=C,D\nD,E\n")
    assert cli("nodes", tmp_path).stdout.splitlines() == [
        "graph,node,degree,h_index,coreness",
        "g.csv,A,1,1,1",
        "g.csv,B,2,1,1",
        "g.csv,'=C,2,2,1",
        "g.csv,D,2,1,1",
        "g.csv,E,1,1,1",
    ]
    lines = cli("nodes", tmp_path, "--all-rounds").stdout.splitlines()
    assert lines[0].endswith("coreness,round_0,round_1,round_2")
    assert lines[3].endswith("2,2,1,2,2,1")


def test_a_graph_of_one_round(cli, tmp_path):
    (tmp_path / "g.csv").write_text("from,to\nA,B\nB,C\nC,A\n")
    assert cli("nodes", tmp_path, "--all-rounds").stdout.splitlines()[1] == "g.csv,A,2,2,2,2"


@pytest.mark.parametrize("file", ["", "s23.csv"])
@pytest.mark.parametrize("n", [1, 5, 10**30])
def test_top(cli, study, file, n):
    def rank(row):
        return [-int(row[column]) for column in ("coreness", "h_index", "degree")]

    everything, expected = table_of(cli("nodes", study.folder / file, "--all-rounds")), []
    for name in dict.fromkeys(row["graph"] for row in everything):
        expected += sorted((row for row in everything if row["graph"] == name), key=rank)[:n]
    assert table_of(cli("nodes", study.folder / file, "--all-rounds", "--top", n)) == expected


def test_weighted(cli, tmp_path):
    (tmp_path / "g.csv").write_text("from,to,weight\n0,1,3\n0,2,2\n1,2,1\n2,3,2\n3,4,0.5\n")
    rows = table_of(cli("nodes", tmp_path, "--weighted"))
    assert [float(row["strength"]) for row in rows] == [5, 4, 5, 2.5, 0.5]
    assert [float(row["coreness"]) for row in rows] == [3, 3, 3, 2, 0.5]


@pytest.mark.parametrize("mode", ["in", "out", "all"])
def test_directed(cli, tmp_path, mode):
    igraph = pytest.importorskip("igraph")
    arcs = list(nx.gnm_random_graph(20, 90, seed=0, directed=True).edges)
    np.savetxt(tmp_path / "g.txt", arcs, "%d")
    rows = table_of(cli("nodes", tmp_path, "--mode", mode))
    assert [int(row["coreness"]) for row in rows] == igraph.Graph(arcs, directed=True).coreness(
        mode
    )
    assert "--mode in" in cli("nodes", tmp_path, "--directed", code=1).stderr


def test_numbered_and_named_nodes_in_one_table(cli, tmp_path, monkeypatch):
    parquet = pytest.importorskip("pyarrow.parquet")
    batches = [fastdhc.as_batch(nx.Graph([pair])) for pair in ((0, 1), ("a", "b"))]
    monkeypatch.setattr("fastdhc.streaming.processes.read_on_all_cores", lambda *_: batches)
    cli("nodes", "anything", "-o", tmp_path / "n.parquet")
    assert parquet.read_table(tmp_path / "n.parquet")["node"].to_pylist() == ["0", "1", "a", "b"]


def test_all_rounds_hold_no_more_than_their_result(cli, core, tmp_path, monkeypatch):
    monkeypatch.setattr(writing, "_CELLS_AT_ONCE", 10_000)
    n_nodes = 3000
    np.savetxt(tmp_path / "path.txt", nx.path_graph(n_nodes).edges, "%d")
    cli("nodes", tmp_path / "path.txt")  # its imports are not to count
    tracemalloc.start()
    cli("nodes", tmp_path / "path.txt", "--all-rounds", "-o", tmp_path / "n.csv")
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 1.2 * n_nodes * (n_nodes // 2) * 4
