import csv
import re

import numpy as np
import pytest

import fastdhc


@pytest.fixture
def bids(tmp_path):
    """Signals of 12 regions in sub-*/ folders. In patients, the first four go together."""
    rng = np.random.default_rng(0)
    rows = ["participant_id\tgroup\tsite\tage"]
    for number in range(1, 27):
        is_patient = number % 2
        rows.append(f"sub-{number:02}\t{'CP'[is_patient]}\t{number % 3}\t{rng.uniform(20, 60):.1f}")
        for session in (1, 2) if number <= 24 else ():
            series = rng.normal(size=(60, 12))
            series[:, :4] += 2 * is_patient * rng.normal(size=(60, 1))
            folder = tmp_path / "bids" / f"sub-{number:02}" / f"ses-{session}"
            folder.mkdir(parents=True)
            np.savetxt(folder / f"sub-{number:02}_ses-{session}_series.tsv", series, "%.4f", "\t")
    (tmp_path / "bids" / "participants.tsv").write_text("\n".join(rows))

    def arguments(session):
        return [
            *(tmp_path / "bids", "--pattern", f"sub-*/ses-{session}/*.tsv"),
            *("--timeseries", "columns", "--density", 0.2),
            *("--targets", tmp_path / "bids" / "participants.tsv", "--column", "group"),
        ]

    return arguments


def score(text, features="embedding"):
    return float(re.search(rf"^{features} +\w+ +([\d.]+)", text, re.MULTILINE)[1])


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


def test_a_study_from_its_folders_to_its_scores(cli, bids):
    design = "--groups", "site", "--covariates", "age", "--metric", "auc", "--classifier", "knn"
    text = cli("evaluate", *bids(1), *design).stdout
    assert score(text, "edge weights") == 1 > score(text, "covariates")
    assert "24 graphs in 2 classes; each of 3 groups left out in turn" in text


def test_a_study_from_its_folders_to_its_regions(cli, bids, tmp_path):
    image = pytest.importorskip("matplotlib.image")
    (tmp_path / "atlas.txt").write_text("\n".join(["=a", *"bcdefghijkl"]))
    files = ["--labels", tmp_path / "atlas.txt", "-o", tmp_path / "r.csv"]
    files += ["--plot", tmp_path / "r.png"]
    text = cli("compare", *bids(1), "--covariates", "site,age", *files).stdout
    assert "H-index, P (n = 12) minus C (n = 12)" in text
    assert "site (3 categories), age (a number)" in text
    rows = list(csv.DictReader((tmp_path / "r.csv").read_text().splitlines()))
    higher = [row["node"] for row in rows if float(row["p_max"]) < 0.05 and float(row["t"]) > 0]
    assert higher == ["'=a", "b", "c", "d"]
    assert image.imread(tmp_path / "r.png").std() > 0.05


@pytest.mark.parametrize("command", [["compare"], ["evaluate", "--classifier", "knn"]])
def test_repeated_scans_must_be_declared(cli, bids, command):
    assert "--groups participant_id" in cli(*command, *bids("*"), code=1).stderr
    assert "--groups participant_id" in cli(*command, *bids("*"), "--groups", "site", code=1).stderr
    assert "24 groups" in cli(*command, *bids("*"), "--groups", "participant_id").stdout


def test_compare_takes_an_embedding_and_weights(cli, bids):
    assert "dhce_0" in cli("compare", *bids(1), "--method", "dhce").stdout
    text = cli("compare", *bids(1), "--weighted", "--order", 0, "--contrast", "C,P").stdout
    assert "strength, C (n = 12) minus P" in text


def test_a_forgotten_table_is_named(cli, study):
    assert "--targets gives" in cli("evaluate", study.folder, "--groups", "site", code=2).stderr


def test_compare_keeps_its_table_of_targets(cli, study):
    result = cli("compare", study.folder, "--targets", study.groups, "-o", study.groups, code=2)
    assert "also an input" in result.stderr


@pytest.mark.parametrize(
    ("column", "metric", "design"),
    [
        ("long", "accuracy", "--split"),
        ("mass", "RMSE", "--split"),
        ("long", "accuracy", "--groups"),
    ],
)
def test_a_table_of_molecules_brings_its_own_design(cli, tmp_path, column, metric, design):
    sizes = np.arange(60) % 12 + 2
    parts = ["train"] * 48 + ["test"] * 12
    rows = [f"{'C' * n},{int(n > 7)},{n * 14.03},{p}" for n, p in zip(sizes, parts, strict=True)]
    (tmp_path / "m.csv").write_text("\n".join(["smiles,long,mass,part", "CO,,,train", *rows]))
    options = "--method", "profile", "--column", column, design, "part"
    result = cli("evaluate", tmp_path / "m.csv", *options)
    assert metric in result.stdout
    assert "left out 1 of 61" in result.stderr
    if metric == "RMSE":
        assert score(result.stdout) < score(result.stdout, "none") / 4
    else:
        assert score(result.stdout) > 0.9


def test_direction_is_used_or_refused(cli, tmp_path):
    pytest.importorskip("matplotlib")
    arcs = np.random.default_rng(0).random((8, 9, 9)) < 0.3
    (tmp_path / "arcs").mkdir()
    for number, matrix in enumerate(arcs):
        np.savetxt(tmp_path / "arcs" / f"g{number}.txt", matrix, "%d")
    (tmp_path / "y.csv").write_text("".join(f"g{n},{'ab'[n % 2]}\n" for n in range(8)))
    given = tmp_path / "arcs", "--targets", tmp_path / "y.csv"
    for command in (
        ["evaluate", "--classifier", "knn"],
        ["plot", "-o", tmp_path / "p.svg"],
        ["plot", "-o", tmp_path / "p.svg", "--graph", "g1.txt"],
        ["compare", "--order", 0, "-o", tmp_path / "r.csv"],
    ):
        assert "--mode in" in cli(*command, *given, "--directed", code=1).stderr
        cli(*command, *given, "--mode", "in")
    in_degrees = fastdhc.h_index(arcs, 0, mode="in").reshape(8, 9)
    effects = np.loadtxt(tmp_path / "r.csv", delimiter=",", skiprows=1, usecols=1)
    assert effects == pytest.approx(in_degrees[1::2].mean(axis=0) - in_degrees[::2].mean(axis=0))


@pytest.mark.parametrize("command", ["compare", "evaluate"])
def test_no_subject_counts_twice(cli, study, command):
    given = command, study.folder, "--targets", study.groups
    assert "--density lists a value twice" in cli(*given, "--density", ".3,0.3", code=1).stderr
    again = study.folder / ".." / study.folder.name / "s1.csv"
    assert "s1.csv twice" in cli(*given, again, code=2).stderr


@pytest.mark.parametrize("kind", ["curves", "pca"])
def test_a_picture_does_not_pool_densities(cli, study, tmp_path, kind):
    pytest.importorskip("matplotlib")
    options = "--density", ".2,.3", "--kind", kind, "-o", tmp_path / "p.png"
    assert "one --density" in cli("plot", study.folder, *options, code=2).stderr
