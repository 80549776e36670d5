import csv
import io

import numpy as np
import pytest
from scipy import sparse

import fastdhc
from tests import reference

TRIANGLE = "0,1\n1,2\n2,0\n"


def rows_of(text):
    return list(csv.reader(io.StringIO(text)))


def values_of(text):
    return np.array([row[1:] for row in rows_of(text)[1:]], float)


def test_csv_on_standard_output(cli, study):
    result = cli("embed", study.folder)
    header, *rows = rows_of(result.stdout)
    assert header[:3] == ["name", "dhce_0", "dhce_1"]
    assert [row[0] for row in rows] == [f"s{number}.csv" for number in range(24)]
    assert values_of(result.stdout) == pytest.approx(reference.embedding(study.graphs), abs=1e-12)
    assert result.stderr == ""


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".npy", ".npz", ".parquet"])
def test_output_formats_round_trip_and_never_become_input(cli, study, suffix):
    pandas = pytest.importorskip("pandas")
    path = study.folder / f"out{suffix}"
    cli("embed", study.folder, "-o", path)
    assert "out" in cli("embed", study.folder, "-o", path).stderr.partition("passed over")[2]
    if suffix in (".npy", ".npz"):
        values = np.load(path) if suffix == ".npy" else sparse.load_npz(path).toarray()
        table = pandas.read_csv(study.folder / "out.names.csv")
    else:
        text_options = {"sep": "\t" if suffix == ".tsv" else ",", "dtype": str}
        table = (
            pandas.read_parquet(path)
            if suffix == ".parquet"
            else pandas.read_csv(path, **text_options)
        )
        values = table.iloc[:, 1:].to_numpy().astype(float)
    assert table["name"].tolist() == [f"s{number}.csv" for number in range(24)]
    assert np.array_equal(values, fastdhc.dhce(study.graphs))


def test_names_stay_text(cli, tmp_path):
    for name in "=1+1.csv", "@x.csv", "a,b.csv", "ü.csv":
        (tmp_path / name).write_text(TRIANGLE)
    names = [row[0] for row in rows_of(cli("embed", tmp_path).stdout)[1:]]
    assert names == ["'=1+1.csv", "'@x.csv", "a,b.csv", "ü.csv"]


def test_densities(cli, tmp_path):
    np.savetxt(tmp_path / "s.csv", np.corrcoef(np.random.default_rng(0).random((11, 30))))
    assert "--density" in cli("embed", tmp_path, code=1).stderr
    one = cli("embed", tmp_path, "--density", 0.2)
    assert one.stderr == "Achieved density: 0.2\n"
    assert rows_of(one.stdout)[0][:2] == ["name", "dhce_0"]
    header, *rows = rows_of(cli("embed", tmp_path, "--density", "0.2,0.1", "--density", 0).stdout)
    assert header[:3] == ["name", "density", "achieved_density"]
    assert [list(map(float, row[1:3])) for row in rows] == [[0.2, 0.2], [0.1, 6 / 55], [0, 0]]


def test_a_bad_file_leaves_the_old_output(cli, study, tmp_path):
    (study.folder / "s30.csv").write_text("0,1,1,0\n1,0\n1,0,0,0\n0,0,0,0\n")
    (tmp_path / "out.csv").write_text("old")
    assert "--skip-bad" in cli("embed", study.folder, "-o", tmp_path / "out.csv", code=1).stderr
    assert cli("embed", study.folder, code=1).stdout == ""
    assert (tmp_path / "out.csv").read_text() == "old"
    assert "s30.csv" in cli("embed", study.folder, "-o", tmp_path / "out.csv", "--skip-bad").stderr
    assert len(values_of((tmp_path / "out.csv").read_text())) == 24


@pytest.mark.parametrize("method", ["dhce", "profile", "graphmax"])
def test_a_model_is_saved_and_reused(cli, study, tmp_path, method):
    options = []
    if method == "graphmax":
        pytest.importorskip("torch")
        options = ["--dim", 8, "--epochs", 2]
    model = tmp_path / "model.safetensors"
    first = cli("embed", study.folder, "--method", method, "--model", model, *options).stdout
    again = cli("embed", study.folder / "s3.csv", "--model", model).stdout
    assert rows_of(again)[0] == rows_of(first)[0]
    assert values_of(again)[0] == pytest.approx(values_of(first)[3], rel=1e-4, abs=1e-4)
    assert (
        "fitted already"
        in cli("embed", study.folder, "--model", model, "--width", 2, code=2).stderr
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["-o", "study/s1.csv"], "would be lost"),
        (["-o", "out.xlsx"], ".parquet"),
        (["-o", "missing/out.csv"], "make the folder"),
        (["--density", "10"], "--density"),
        (["--density", "0.1", "--threshold", "0"], "one of them"),
        (["--dim", "8"], "--method graphmax"),
    ],
)
def test_bad_usage(cli, study, monkeypatch, options, message):
    monkeypatch.chdir(study.folder.parent)
    assert message in cli("embed", "study", *options, code=2).stderr
    assert len(fastdhc.read("study")) == 24
