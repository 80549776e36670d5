"""A model keeps the options that shaped its graphs, applies them, and refuses others."""

import json
from pathlib import Path

import networkx as nx
import numpy as np
import pytest

import fastdhc
from fastdhc import InputError
from tests.estimators import dense, quick_estimator

SAVED = Path(__file__).parent / "saved"
MATRICES = np.array([np.corrcoef(s) for s in np.random.default_rng(0).random((6, 20, 30))])


@pytest.fixture(params=["DHCE", "DHCProfile", "NodeProfile", "GraPHmax"])
def estimator(request):
    return quick_estimator(request.param)


def test_applied_and_checked_after_loading(estimator, tmp_path):
    rows = dense(estimator.fit_transform(fastdhc.as_batch(MATRICES, density=0.2, absolute=True)))
    estimator.save(tmp_path / "model")
    for model in estimator, fastdhc.load(tmp_path / "model"):
        for graphs in MATRICES, fastdhc.as_batch(MATRICES, **model.input_options_):
            assert np.array_equal(dense(model.transform(graphs)), rows)
        for others in {"density": 0.4, "absolute": True}, {"density": 0.2}, {"threshold": 0.1}:
            with pytest.raises(InputError, match=r"density=0\.2, absolute=True"):
                model.transform(fastdhc.as_batch(MATRICES, **others))


def test_weights_that_were_not_used_conflict_both_ways(tmp_path):
    (tmp_path / "g.csv").write_text("from,to,weight\na,b,1\nb,c,5\nc,d,9\n")
    whole, strong = fastdhc.read(tmp_path), fastdhc.read(tmp_path, threshold=2)
    for fitted, given in (whole, strong), (strong, whole):
        with pytest.raises(InputError, match="without density= or threshold="):
            fastdhc.DHCE().fit(fitted).transform(given)


def test_graphs_without_weights_are_taken_as_they_are():
    connectomes, null_model = (
        fastdhc.as_batch(MATRICES, density=0.2),
        nx.gnm_random_graph(20, 38, 0),
    )
    model = fastdhc.DHCE(4).fit(connectomes)
    for graphs in null_model, [null_model], fastdhc.as_batch(null_model):
        assert np.array_equal(model.transform(graphs), fastdhc.dhce(null_model, 4))
    assert np.array_equal(
        model.fit(null_model).transform(connectomes), fastdhc.dhce(connectomes, 4)
    )


def test_the_densities_that_a_selection_holds():
    both = fastdhc.as_batch(MATRICES, density=[0.1, 0.3])
    assert len(fastdhc.DHCE().fit(both).transform(both[::2])) == 6
    model = fastdhc.DHCE().fit(both[::2])
    assert model.input_options_["density"] == 0.1
    with pytest.raises(InputError, match=r"density=0\.3"):
        model.transform(both[1::2])


def test_a_batch_keeps_its_recipe():
    batch = fastdhc.as_batch(MATRICES, threshold=0.1)
    changed = fastdhc.GraphBatch.concatenate([batch[:2], batch[3].annotate(targets=[1])])
    assert fastdhc.DHCE().fit(fastdhc.k_core(changed, 1)).input_options_["threshold"] == 0.1


@pytest.fixture
def scans(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("scans").mkdir()
    for number, matrix in enumerate(MATRICES):
        np.save(f"scans/s{number}.npy", matrix)
    Path("groups.csv").write_text("id,group\n" + "".join(f"s{n},{'ab'[n % 2]}\n" for n in range(6)))


@pytest.mark.parametrize(
    "options",
    [
        "--density 0.2",
        "--density 0.1,0.2 --method profile --radius 1",
        "--density 0.2 --method nodes",
        "--weighted --absolute",
        "--threshold 0.1 --mode in",
    ],
)
def test_the_command_line_and_python_share_models(cli, scans, options):
    first = cli("embed", "scans", "--model", "m", *options.split())
    assert cli("embed", "scans", "--model", "m", *options.split()).stdout == first.stdout
    reused = cli("embed", "scans", "--model", "m")
    assert reused.stdout == first.stdout
    assert options.split()[0] in reused.stderr
    cli("embed", "scans", "--model", "m", "-o", "rows.npy")
    assert np.array_equal(dense(fastdhc.load("m").transform(MATRICES)), np.load("rows.npy"))


@pytest.mark.parametrize("command", ["embed", "evaluate", "plot -o map.png"])
@pytest.mark.parametrize("option", ["--density 0.4", "--threshold 0", "--absolute", "--weighted"])
def test_conflicts_on_the_command_line(cli, scans, command, option):
    fastdhc.DHCProfile().fit(fastdhc.read("scans", density=0.1)).save("m")
    message = cli(*f"{command} scans --model m {option}".split(), code=2).stderr
    assert option in message.partition("do not suit")[2]


def test_evaluate_applies_the_models_options(cli, scans):
    fastdhc.DHCE().fit(fastdhc.read("scans", density=0.2)).save("m")
    line = (
        "evaluate scans --model m --targets groups.csv --folds 2 --repeats 1 --classifier logistic"
    )
    assert cli(*line.split()).stdout == cli(*line.split(), "--density", 0.2).stdout


def test_an_error_says_where_an_option_came_from(cli, scans):
    cli("embed", "scans", "--model", "m", "--density", 0.2)
    Path("plain.txt").write_text("1 2\n2 3\n3 4\n")
    assert "--density comes from m" in cli("embed", "plain.txt", "--model", "m", code=1).stderr


def test_format_1_takes_any_options(cli, scans):
    model = SAVED / "DHCE-1.safetensors"
    cli("embed", "scans", "--model", model, "--density", 0.3, "-o", "rows.npy")
    expected = fastdhc.dhce(MATRICES, fastdhc.load(model).width_, density=0.3)
    assert np.array_equal(np.load("rows.npy"), expected)


def fixture_matrices():
    """Asymmetric, signed, and the same under any NumPy."""
    return (np.arange(3 * 9 * 9).reshape(3, 9, 9) ** 4 % 100_003 - 40_000) / 10_000


@pytest.mark.parametrize("name", ["DHCE-2", "NodeProfile-2", "GraPHmax-2"])
def test_files_of_format_2_keep_their_options_and_rows(name):
    if "GraPHmax" in name:
        pytest.importorskip("torch")
    path = SAVED / "with-options" / f"{name}.safetensors"
    model, expected = fastdhc.load(path), json.loads(path.with_suffix(".json").read_text())
    assert model.input_options_ == expected["input_options"]
    assert model.get_feature_names_out().tolist() == expected["columns"]
    rows = model.transform(fixture_matrices())
    assert rows == pytest.approx(np.array(expected["rows"]), rel=1e-4, abs=1e-4)


def test_a_stream_keeps_all_its_densities():
    matrix = abs(np.corrcoef(np.random.default_rng(0).normal(size=(20, 30))))
    batches = [fastdhc.as_batch(matrix, density=density) for density in (0.2, 0.1, 0.2)]
    model = fastdhc.DHCProfile().fit(iter(batches))
    assert model.input_options_["density"] == [0.1, 0.2]
    with pytest.raises(InputError, match=r"density=0\.3"):
        model.transform(fastdhc.as_batch(matrix, density=0.3))
