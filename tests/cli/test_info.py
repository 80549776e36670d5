import re

import numpy as np


def words_of(result):
    return " ".join(result.stdout.split())


def test_counts(cli, tmp_path, tu_folder):
    assert re.search(r"backend: +(cpp|numba)", cli("info").stdout)
    (tmp_path / "g.txt").write_text("1 2\n2 1\n2 3\n4 4\n")
    text = words_of(cli("info", tmp_path / "g.txt"))
    assert "nodes: 4 edges: 2 isolated nodes: 1" in text
    assert "self-loops dropped: 1 repeated edges merged: 1" in text
    assert "1 (2), -1 (1)" in cli("info", tu_folder).stdout


def test_arcs_and_weights(cli, tmp_path):
    (tmp_path / "g.csv").write_text("from,to,weight\na,b,0.5\nb,a,2\nb,sink,7\n")
    text = words_of(cli("info", tmp_path, "--directed", "--weighted"))
    assert "arcs: 3 isolated nodes: 0" in text
    assert "weights: 0.5 to 7" in text


def test_odd_subjects_are_pointed_out(cli, tmp_path):
    rng = np.random.default_rng(0)
    for number, n_regions in enumerate([12, 12, 11, 12, 12]):
        matrix = np.corrcoef(rng.random((n_regions, 30)))
        if number == 3:
            matrix[[2, 7]] = matrix[:, [2, 7]] = 0
        np.save(tmp_path / f"s{number}.npy", matrix)
    # So low a density leaves some regions of every subject without an edge.
    text = words_of(cli("info", tmp_path, "--density", "0.05,0.06"))
    assert "odd size: in 1 of the graphs, where the others have 12 nodes s2.npy: 11 nodes" in text
    assert re.search(r"empty regions: in 1 of the graphs, [a-z ]+ s3.npy: 2, 7 nodes edges", text)


def test_graphs_of_all_sizes_are_not_odd(cli, study):
    text = words_of(cli("info", study.folder))
    assert "odd size" not in text
    assert text.endswith("s9.csv and 14 more, which --all lists")
    assert words_of(cli("info", study.folder, "--all")).endswith("s23.csv")
