import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.metrics import accuracy_score, f1_score
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier

import fastdhc
from fastdhc import InputError
from fastdhc.evaluate import Score, classify, cluster, compare, neighbours
from fastdhc.evaluate.classifiers import stratified_folds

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
    assert (
        neighbours.Neighbours(form(rows), k, rng).predict(classes, folds).tolist()
        == expected.tolist()
    )


@given(SEEDS)
def test_scores_agree_with_scikit_learn(seed):
    classes, predictions = np.arange(20) % 3, np.random.default_rng(seed).integers(3, size=(4, 20))
    accuracy = [accuracy_score(classes, row) for row in predictions]
    f1 = [f1_score(classes, row, average="macro") for row in predictions]
    score = Score.of(classes, predictions)
    found = [score.accuracy, score.accuracy_std, score.f1, score.f1_std]
    assert found == pytest.approx([np.mean(accuracy), np.std(accuracy), np.mean(f1), np.std(f1)])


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


def test_controls(study):
    report = compare(study.graphs, np.zeros((24, 1)), ["x"] * 18 + ["y"] * 6, classifiers=["knn"])
    assert report["none", "majority"].accuracy == 0.75
    assert report["node and edge counts", "knn"].accuracy > report["embedding", "knn"].accuracy


@pytest.mark.parametrize(
    ("rows", "targets", "message"),
    [
        (np.eye(4), None, "targets="),
        (np.eye(4), [0, 1], "give 4"),
        (np.eye(4), [0, 0, 0, 0], "two"),
        (np.eye(4), [0.1, 0.2, 0.3, 0.4], "measurement"),
        (np.eye(4), [0, 1, np.nan, 1], "target 2 is missing"),
        (np.full((4, 1), np.nan), [0, 0, 1, 1], "NaN"),
    ],
)
def test_refusals(rows, targets, message):
    with pytest.raises(InputError, match=message):
        classify(rows, targets)
