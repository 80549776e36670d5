import re

import pytest

import fastdhc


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
