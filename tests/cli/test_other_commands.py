import re

import pytest

import fastdhc


def test_nodes(cli, tmp_path):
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


def test_info(cli, tmp_path, tu_folder):
    assert re.search(r"backend: +(cpp|numba)", cli("info").stdout)
    (tmp_path / "g.txt").write_text("1 2\n2 1\n2 3\n4 4\n")
    text = " ".join(cli("info", tmp_path / "g.txt").stdout.split())
    assert "nodes: 4 edges: 2 isolated nodes: 1" in text
    assert "self-loops dropped: 1 repeated edges merged: 1" in text
    assert "1 (2), -1 (1)" in cli("info", tu_folder).stdout


def test_demo(cli):
    assert float(re.search(r"accuracy: ([\d.]+)%", cli("demo").stdout)[1]) > 90


@pytest.mark.parametrize("options", [[], ["--method", "profile", "--folds", 2]])
def test_evaluate(cli, study, options):
    text = cli("evaluate", study.folder, "--targets", study.groups, "--repeats", 1, *options).stdout
    assert float(re.search(r"embedding +\w+ +([\d.]+)", text)[1]) > 0.8
    assert re.search(r"node and edge counts.*majority", text, re.DOTALL)
    assert "--targets" in cli("evaluate", study.folder, code=1).stderr


@pytest.mark.parametrize(
    "options",
    [[], ["--kind", "curves"], ["--graph", "s1.csv"], ["--method", "profile", "--kind", "tsne"]],
)
def test_plot(cli, study, tmp_path, options):
    image = pytest.importorskip("matplotlib.image")
    cli("plot", study.folder, "--targets", study.groups, "-o", tmp_path / "p.png", *options)
    assert image.imread(tmp_path / "p.png").std() > 0.05


def test_convert(cli, tmp_path):
    (tmp_path / "g.txt").write_text("10 20\n20 30\n30 10\n30 40\n")
    cli("convert", tmp_path / "g.txt", "-o", tmp_path / "mapped")
    assert fastdhc.coreness(fastdhc.read(tmp_path / "mapped")).tolist() == [2, 2, 2, 1]
    assert cli("nodes", tmp_path / "mapped").stdout.endswith("mapped,40,1,1,1\n")
