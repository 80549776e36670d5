"""What all estimators promise: scikit-learn's conventions, and saving."""

import json
import pickle
from contextlib import suppress
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
import safetensors.numpy
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

import fastdhc
from fastdhc import InputError
from fastdhc.io import models
from tests.estimators import dense, quick_estimator

SAVED = Path(__file__).parent / "saved"


@pytest.fixture(params=["DHCE", "DHCProfile", "GraPHmax"])
def estimator(request):
    return quick_estimator(request.param)


@pytest.mark.parametrize("form", [list, fastdhc.as_batch])
def test_cross_validation(estimator, study, form):
    pipeline = make_pipeline(estimator, KNeighborsClassifier(1))
    scores = cross_val_score(pipeline, form(study.graphs), [0, 1] * 12, cv=2, error_score="raise")
    assert scores.mean() > 0.7


def test_conventions(estimator, study):
    with pytest.raises(NotFittedError):
        estimator.transform(study.graphs)
    parameters = estimator.get_params()
    rows = dense(estimator.fit_transform(iter(study.graphs)))
    assert estimator.get_params() == parameters
    assert len(set(estimator.get_feature_names_out())) == rows.shape[1]
    for twin in pickle.loads(pickle.dumps(estimator)), clone(estimator).fit(study.graphs):
        assert np.array_equal(dense(twin.transform(study.graphs)), rows)
    assert estimator.transform([]).shape == (0, rows.shape[1])


def test_set_output(study):
    pytest.importorskip("pandas")
    frame = fastdhc.DHCE(2).set_output(transform="pandas").fit_transform(study.graphs)
    assert frame.columns.tolist() == ["dhce_0", "dhce_1"]
    assert np.array_equal(frame, fastdhc.dhce(study.graphs, 2))


@pytest.mark.filterwarnings("ignore:a density could not be reached")
def test_a_search_finds_the_density_that_tells_classes_apart():
    def subject(graph):
        strong = nx.to_numpy_array(graph)
        return strong + 0.1 * (1 - strong)

    matrices = [subject(kind(11)) for kind in (nx.cycle_graph, nx.path_graph) for _ in range(4)]
    pipeline = make_pipeline(fastdhc.Threshold(), fastdhc.DHCE(), KNeighborsClassifier(1))
    grid = {"threshold__density": [0.9, 0.15], "dhce__width": [2, 3]}
    search = GridSearchCV(pipeline, grid, cv=2, error_score="raise").fit(
        matrices, [0] * 4 + [1] * 4
    )
    assert (search.best_params_["threshold__density"], search.best_score_) == (0.15, 1)


def test_save_and_load(estimator, study, tmp_path):
    estimator.fit(study.graphs).save(tmp_path / "model")
    loaded = fastdhc.load(tmp_path / "model")
    assert loaded.get_params() == estimator.get_params()
    assert np.array_equal(*(dense(model.transform(study.graphs)) for model in (loaded, estimator)))


def fixture_graphs():
    batch = fastdhc.as_batch([nx.karate_club_graph(), nx.path_graph(12), nx.star_graph(20)])
    nodes = np.arange(batch.n_nodes.sum())
    return batch.annotate(node_labels=nodes % 2, node_attributes=np.sin(nodes))


@pytest.mark.parametrize("path", sorted(SAVED.glob("*.safetensors")), ids=lambda path: path.stem)
def test_files_of_earlier_releases_give_the_same_output(path):
    if "GraPHmax" in path.name:
        pytest.importorskip("torch")
    model, expected = fastdhc.load(path), json.loads(path.with_suffix(".json").read_text())
    if isinstance(model, fastdhc.Threshold):
        assert model.get_params() == fastdhc.Threshold(**expected).get_params()
        return
    assert model.get_feature_names_out().tolist() == list(expected)
    rows = dense(model.transform(fixture_graphs()))
    assert pytest.approx(np.array(list(expected.values())), rel=1e-4, abs=1e-4) == rows.T


def test_a_graphmax_of_format_1_reports_how_it_was_trained():
    pytest.importorskip("torch")
    assert fastdhc.load(SAVED / "GraPHmax-1.safetensors").get_params()["n_sampled_layers"] == 1


def test_foreign_and_newer_files(tmp_path, monkeypatch):
    path = tmp_path / "model"
    with pytest.raises(InputError, match="not a file"):
        fastdhc.load(path)
    path.write_bytes(pickle.dumps(fastdhc.DHCE()))
    with pytest.raises(InputError, match="not a fastdhc model"):
        fastdhc.load(path)
    safetensors.numpy.save_file({"weight": np.ones(2)}, path)
    with pytest.raises(InputError, match="another program"):
        fastdhc.load(path)
    with monkeypatch.context() as newer:
        newer.setattr(models, "FORMAT_VERSION", 99)
        fastdhc.DHCE(2).fit([]).save(path)
    with pytest.raises(InputError, match=r"version 99.*upgrade"):
        fastdhc.load(path)


@given(st.floats(0, 1, exclude_max=True), st.none() | st.integers(0, 255))
def test_a_damaged_file_never_gives_another_model(tmp_path, place, byte):
    original = SAVED / "DHCProfile-1.safetensors"
    content = original.read_bytes()
    at = int(place**3 * len(content))  # mostly in the header
    damaged = content[:at] + (b"" if byte is None else bytes([byte]) + content[at + 1 :])
    (tmp_path / "model").write_bytes(damaged)
    with suppress(InputError):
        names = fastdhc.load(tmp_path / "model").get_feature_names_out()
        assert np.array_equal(names, fastdhc.load(original).get_feature_names_out())


def test_a_pipeline_with_a_threshold_names_its_columns():
    pipeline = make_pipeline(fastdhc.Threshold(threshold=0.5), fastdhc.DHCE(width=2))
    assert pipeline.fit([np.ones((3, 3))]).get_feature_names_out().tolist() == ["dhce_0", "dhce_1"]


def test_pandas_output_has_one_row_for_one_adjacency_frame():
    pytest.importorskip("pandas")
    frame = nx.to_pandas_adjacency(nx.path_graph("abcde"))
    estimator = fastdhc.DHCE().set_output(transform="pandas")
    for result in estimator.fit_transform(frame), estimator.transform(frame):
        assert result.index.tolist() == [0]
        assert np.array_equal(result, fastdhc.dhce(nx.path_graph(5)))
