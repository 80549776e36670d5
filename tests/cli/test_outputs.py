"""No run loses a file of the user's, or spoils the next run."""

import os
import sys

import numpy as np
import pytest
from scipy import sparse

import fastdhc

TRIANGLE = "0,1\n1,2\n2,0\n"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for folder, names in ("in", "abc"), ("other", "xyz"):
        (tmp_path / folder).mkdir()
        for name in names:
            (tmp_path / folder / f"{name}.csv").write_text(TRIANGLE)
    return tmp_path


def content_of(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def refused(cli, home):
    """Run a command that must fail and change nothing, and return its message."""

    def run(line, code=2):
        before = content_of(home)
        message = cli(*line.split(), code=code).stderr
        assert content_of(home) == before
        return message

    return run


@pytest.mark.parametrize(
    ("text", "code"), [("region,x\nV1,2\n", 2), ("name\nV1\nV2\nV3\n", 1), (TRIANGLE, 2)]
)
def test_a_users_own_names_file(refused, home, text, code):
    (home / "atlas.names.csv").write_text(text)
    assert "atlas.names.csv" in refused("embed in -o atlas.npy", code)
    assert "atlas.names.csv" in refused("nodes atlas.names.csv -o atlas.npz")


def test_two_arrays_share_names_only_if_they_are_the_same(cli, refused, home):
    cli("embed", "in", "-o", "r.npy")
    assert "names the rows of r.npy" in refused("embed other -o r.npz", 1)
    cli("embed", "in", "-o", "r.npz")
    assert np.array_equal(sparse.load_npz("r.npz").toarray(), np.load("r.npy"))
    assert "names the rows of r.npz" in refused("embed other -o r.npy", 1)
    (home / "r.npz").unlink()
    assert "Warning" not in cli("embed", "other", "-o", "r.npy").stderr
    assert (home / "r.names.csv").read_text() == "name\nx.csv\ny.csv\nz.csv\n"


@pytest.mark.parametrize(
    ("link", "target", "line"),
    [
        ("in/link.csv", "other/x.csv", "embed in -o other/x.csv"),
        ("link.csv", "other/x.csv", "embed link.csv -o other/x.csv"),
        ("link.csv", "in/a.csv", "nodes in -o link.csv"),
        ("link", "in", "embed link -o in/a.csv"),
        ("link", "in", "embed in -o link/a.csv"),
        ("link", "in", "embed . --pattern in/*.csv -o link/a.csv"),
        ("link.txt", "TOY/TOY_graph_labels.txt", "embed TOY -o link.txt"),
        ("link.csv", "new.csv", "embed in --model new.csv -o link.csv"),
    ],
)
def test_an_input_behind_a_link(refused, home, tu_folder, link, target, line):
    (home / link).symlink_to(home / target)
    assert "would be lost" in refused(line)


def test_a_link_to_an_earlier_result_is_written_through(cli, home):
    (home / "old.csv").write_text("old")
    (home / "latest.csv").symlink_to("old.csv")
    cli("embed", "in", "-o", "latest.csv")
    assert (home / "latest.csv").is_symlink()
    assert (home / "old.csv").read_text().startswith("name,dhce_0")


@pytest.mark.parametrize("locked", ["r.npy", "r.names.csv"])
def test_a_read_only_output(cli, refused, home, locked):
    cli("embed", "in", "-o", "r.npy")
    (home / locked).chmod(0o444)
    assert "read-only" in refused("embed other -o r.npy", 1)
    with pytest.raises(PermissionError, match="read-only"):
        fastdhc.DHCE(2).fit([]).save(home / locked)


def test_a_dash_is_standard_output(cli, refused, home):
    assert cli("embed", "in", "-o", "-").stdout == cli("embed", "in").stdout
    for line in "embed in --model -", "convert in/a.csv -o -":
        assert "standard output" in refused(line)
    assert not (home / "-").exists()


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".npy", ".npz", ".parquet"])
@pytest.mark.parametrize(
    "line",
    [
        "nodes w --density 0.3,0.6",
        "nodes w --weighted --threshold 0 --all-rounds",
        "embed w --density 0.3,0.6 --width 2",
        "embed w --density 0.3 --method profile",
    ],
)
def test_a_result_among_its_inputs_is_no_input_to_the_next_run(cli, home, line, suffix):
    if suffix == ".parquet":
        pytest.importorskip("pyarrow")
    (home / "w").mkdir()
    for number, series in enumerate(np.random.default_rng(0).random((2, 9, 20))):
        np.savetxt(f"w/s{number}.txt", np.corrcoef(series))
    expected = cli(*line.split()).stdout
    for _ in range(2):
        cli(*line.split(), "-o", f"w/out{suffix}")
    assert cli(*line.split()).stdout == expected


def test_a_square_result_stays_out_of_the_input_folder(cli, refused):
    assert "square" in refused("embed in --width 3 -o in/r.npy")
    cli("embed", "in", "--width", 3, "-o", "r.npy")


@pytest.mark.skipif(sys.platform != "linux", reason="hardware: needs free file names")
def test_names_never_steer_the_terminal(cli, home):
    for name in "\x1b[2Jred.csv", "two\nlines.csv", os.fsdecode(b"caf\xe9.csv"), "\x1b]0;x\a.pdf":
        (home / "in" / name).write_text(TRIANGLE)
    (home / "other" / "\x1b[31m.csv").write_text("0,1,1,0\n1,0\n1,0,0,0\n0,0,0,0\n")
    results = [cli(command, "in", color=True) for command in ("info", "embed", "nodes")]
    results += [
        cli("embed", "in", "-o", "\x1b[1m.csv", color=True),
        cli("embed", "other", code=1, color=True),
        cli("embed", "in", "-o", "\x1b[1m/r.csv", code=2, color=True),
    ]
    for result in results:
        assert "\x1b" not in result.output
        assert r"\x1b" in result.output
    assert all(r"caf\xe9.csv" in result.stdout for result in results[:3])
    assert r"two\nlines.csv" in results[0].stdout


@pytest.mark.parametrize("suffix", [".npy", ".npz"])
def test_a_users_own_array_with_its_names(cli, refused, home, suffix):
    signals = np.random.default_rng(0).random((3, 20))
    (home / "own").mkdir()
    if suffix == ".npy":
        np.save("own/ts.npy", signals)
    else:
        sparse.save_npz("own/ts.npz", sparse.csr_array(signals))
    (home / "own" / "ts.names.csv").write_text("name\nV1\nV2\nV3\n")
    assert "ts.names.csv" in refused(f"embed in -o own/ts{suffix}", 1)
    np.save("own/ts.npy", signals)
    options = "--pattern", "*.npy", "--timeseries", "rows", "--threshold", -1
    assert cli("nodes", "own", *options).stdout.count("ts.npy") == 3


@pytest.mark.parametrize("suffix", [".csv", ".npy", ".npz"])
def test_a_comparison_among_its_inputs_can_be_run_again(cli, study, suffix):
    line = "compare", study.folder, "--targets", study.groups, "--method", "dhce", "--width", 3
    expected = cli(*line, "--permutations", 9).stdout
    for _ in range(2):
        assert cli(*line, "--permutations", 9, "-o", study.folder / f"c{suffix}").stdout == expected


def test_a_result_never_becomes_part_of_a_data_set(cli, refused, home, tu_folder):
    cli("convert", "in/a.csv", "-o", "big")
    (home / "ogb" / "raw").mkdir(parents=True)
    (home / "ogb" / "raw" / "num-node-list.csv").write_text("3\n")
    for path in (
        "big/node_labels.npy",
        "big/weights.npy",
        "TOY/TOY_edge_attributes.txt",
        "ogb/raw/graph-label.csv",
    ):
        assert "part of the data set" in refused(f"embed big -o {path}")
    for path in "big/result.npy", "weights.npy", "test.csv":
        cli("embed", "big", "--width", 2, "-o", path)
