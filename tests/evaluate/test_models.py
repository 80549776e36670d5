import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn.base import BaseEstimator
from sklearn.linear_model import Ridge
from sklearn.metrics import accuracy_score, f1_score
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import fastdhc
from fastdhc import InputError
from fastdhc.evaluate import classify, cluster, metrics, models, neighbours, regress
from fastdhc.evaluate.design import Design, stratified_folds

SEEDS = st.integers(0, 1000)


@given(
    SEEDS,
    st.sampled_from([1, 3, 7]),
    st.sampled_from([0, 24]),
    st.sampled_from([np.array, sparse.csr_array]),
)
def test_neighbours_agree_with_scikit_learn(monkeypatch, seed, k, spare, form):
    monkeypatch.setattr(neighbours, "_SPARE_NEIGHBOURS", spare)
    rng = np.random.default_rng(seed)
    rows, classes = rng.random((50, 3)), rng.integers(2, size=50)
    folds = stratified_folds(classes, 3, rng)
    expected = cross_val_predict(KNeighborsClassifier(k), rows, classes, cv=PredefinedSplit(folds))
    shares = neighbours.Neighbours(form(rows), k, rng).predict(Design(classes, 2, "f1", 3), folds)
    assert shares.argmax(axis=1).tolist() == expected.tolist()


@given(SEEDS, st.integers(1, 12))
def test_equal_distances_keep_the_order_of_the_candidates(seed, count):
    rng = np.random.default_rng(seed)
    rows, candidates = rng.integers(3, size=(60, 2)).astype(float), rng.permutation(60)[:45]
    distances = cdist(rows, rows[candidates])
    expected = candidates[np.argsort(distances, axis=1, kind="stable")[:, :count]]
    found = neighbours.nearest(rows, rows, candidates, count)
    assert cdist(rows, rows)[np.arange(60)[:, None], found] == pytest.approx(
        np.sort(distances, axis=1)[:, :count]
    )
    if count >= 9:  # then every distinct row is looked at
        assert found.tolist() == expected.tolist()


@pytest.mark.parametrize("rows", [np.zeros((200, 3)), np.eye(200), sparse.eye_array(200)])
def test_the_order_of_the_graphs_does_not_vote(rows):
    assert classify(rows, np.arange(200) // 100, n_repeats=3).accuracy < 0.6


@given(SEEDS)
def test_metrics_agree_with_scikit_learn(seed):
    classes, predicted = np.random.default_rng(seed).integers(5, size=(2, 8))
    assert metrics.accuracy(classes, predicted) == accuracy_score(classes, predicted)
    expected = f1_score(classes, predicted, average="macro")
    assert metrics.macro_f1(classes, predicted) == pytest.approx(expected)


def test_long_rows_are_rotated_without_changing_a_prediction():
    rng = np.random.default_rng(0)
    train, test, values = rng.normal(size=(20, 300)), rng.normal(size=(5, 300)), rng.random(20)
    expected = make_pipeline(StandardScaler(), Ridge(10)).fit(train, values).predict(test)
    (found,) = models._path(train, Design(values, 0, "rmse", 3), test, [10])
    assert found.ravel() == pytest.approx(expected)


@pytest.mark.parametrize("model", ["knn", "ridge", "trees"])
def test_a_measurement_is_predicted_and_noise_is_not(model):
    rng = np.random.default_rng(0)
    values, noise = rng.normal(size=90), rng.normal(size=(90, 8))
    split = ["train"] * 60 + ["test"] * 30
    assert regress(noise + 2 * values[:, None], values, model, split=split).r2 > 0.85
    assert regress(noise, values, model, split=split).r2 < 0.15


@given(st.lists(st.integers(0, 4), min_size=10, max_size=60).map(np.array), SEEDS)
def test_folds_are_stratified(classes, seed):
    folds = stratified_folds(classes, 10, np.random.default_rng(seed))
    for members in [slice(None), *(classes == c for c in range(5))]:
        assert np.ptp(np.bincount(folds[members], minlength=10)) <= 1


@pytest.mark.parametrize("classifier", ["knn", "logistic", "trees"])
def test_signal_is_found_and_noise_is_not(classifier):
    classes, noise = np.arange(120) % 2, np.random.default_rng(0).normal(size=(120, 150))
    protocol = {"n_folds": 3, "n_repeats": 1}
    assert classify(noise + classes[:, None], classes, classifier, **protocol).accuracy > 0.95
    assert classify(noise, classes, classifier, **protocol).accuracy < 0.62


@pytest.mark.parametrize("classifier", ["knn", "logistic", "trees", "majority"])
def test_tiny_classes(classifier):
    targets = ["a"] * 3 + ["b"] * 2 + ["c"]
    assert classify(np.eye(6), targets, classifier, n_repeats=1).accuracy <= 5 / 6


def test_permutation_test():
    classes, noise = np.arange(30) % 2, np.random.default_rng(0).normal(size=(30, 2))
    protocol = {"n_repeats": 3, "n_permutations": 99}
    assert classify(noise + 5 * classes[:, None], classes, **protocol).p_value == 0.01
    assert classify(noise, classes, **protocol).p_value > 0.05


def test_an_estimator_never_sees_its_test_graphs(study):
    fitted_on = []

    class Spy(BaseEstimator):
        def fit(self, X):
            fitted_on.append(set(X.names))
            return self

        def transform(self, X):
            return fastdhc.dhce(X, 3)

    classify(study.graphs, [0, 1] * 12, estimator=Spy(), n_folds=3, n_repeats=1)
    assert list(map(len, fitted_on)) == [16] * 3
    assert not set.intersection(*fitted_on)


def test_clusters_are_matched_one_to_one():
    rows = np.repeat([[0.0], [10.0]], 4, axis=0)
    assert cluster(rows, list("aaabaaab")).accuracy == 0.5
    assert cluster(rows, list("bbbbaaab")).accuracy == 7 / 8


@pytest.mark.parametrize(
    ("rows", "targets", "message"),
    [
        (np.eye(4), None, "targets="),
        (np.eye(4), [0, 1], "give 4"),
        (np.eye(4), [0, 0, 0, 0], "two"),
        (np.eye(4), [0.1, 0.2, 0.3, 0.4], "measurement"),
        (np.eye(40), [0.5, 1.5, 2.25, 3.0] * 10, "measurement"),
        (np.eye(4), ["1.5", "2.5", "3.1", "<5"], "except for '<5'"),
        (np.eye(4), [None] * 4, "no graph is left"),
        (np.full((4, 1), np.nan), [0, 0, 1, 1], "NaN"),
    ],
)
def test_refusals(rows, targets, message):
    with pytest.raises(InputError, match=message):
        classify(rows, targets)
