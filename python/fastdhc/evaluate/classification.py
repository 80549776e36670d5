"""Repeated stratified cross-validation, with a permutation test."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import clone

from fastdhc._util.errors import InputError, require_integer
from fastdhc._util.progress import Progress
from fastdhc._util.types import Array
from fastdhc.adapters.objects import as_batch
from fastdhc.evaluate.classifiers import CLASSIFIERS, stratified_folds
from fastdhc.evaluate.neighbours import Neighbours
from fastdhc.evaluate.score import Score, checked_classes, checked_vectors

# From the classes and the folds of all graphs to the prediction for each.
Predictor = Callable[[Array, Array], Array]


def classify(
    X: Any,
    targets: ArrayLike | None,
    classifier: str = "knn",
    *,
    estimator: Any = None,
    n_folds: int = 10,
    n_repeats: int | None = None,
    n_neighbors: int = 5,
    n_permutations: int = 0,
    random_state: int | None = 0,
) -> Score:
    """Score an embedding by repeated stratified cross-validation. Test folds choose nothing.

    Parameters
    ----------
    X
        A dense or sparse matrix with a row for each graph; with `estimator`, the graphs.
    targets : array
        The class of each graph. A class with fewer graphs than folds is in fewer test folds.
    classifier : "knn", "logistic", "trees" or "majority"
        Nearest neighbours on the rows as they are; scaled logistic regression, with C chosen
        inside the training folds; 200 extra trees; or the commonest class.
    estimator : transformer, optional
        An embedding method, which is then fitted anew on the graphs of each training set.
    n_folds, n_repeats : int
        By default, 10 folds, with 100 repeats for "knn" on a matrix, and else 3.
    n_neighbors : int
        The voters of "knn".
    n_permutations : int
        Shuffle the targets this often, for the p-value of the accuracy. Each shuffle repeats the
        whole evaluation.
    random_state : int or None

    Examples
    --------
    >>> graphs = [kind(n) for kind in (nx.path_graph, nx.cycle_graph) for n in range(5, 15)]
    >>> fastdhc.evaluate.classify(fastdhc.dhce(graphs), [0] * 10 + [1] * 10).accuracy
    1.0
    """
    X = checked_vectors(X) if estimator is None else as_batch(X)
    classes = checked_classes(targets, X.shape[0])
    n_folds = min(require_integer("n_folds", n_folds, 2), len(classes))
    if n_repeats is None:
        n_repeats = 100 if classifier == "knn" and estimator is None else 3
    require_integer("n_repeats", n_repeats, 1)
    require_integer("n_permutations", n_permutations, 0)
    rng = np.random.default_rng(random_state)
    predict = _predictor(
        X, classifier, estimator, require_integer("n_neighbors", n_neighbors, 1), rng
    )

    scores = []
    with Progress(classifier, (1 + n_permutations) * n_repeats, "repeat") as progress:
        for shuffle in range(1 + n_permutations):
            truth = rng.permutation(classes) if shuffle else classes
            predictions = []
            for repeat in range(n_repeats):
                predictions.append(predict(truth, stratified_folds(truth, n_folds, rng)))
                progress(shuffle * n_repeats + repeat + 1)
            scores.append(Score.of(truth, np.array(predictions)))
    if not n_permutations:
        return scores[0]
    as_good = sum(score.accuracy >= scores[0].accuracy - 1e-12 for score in scores)
    return replace(scores[0], p_value=as_good / len(scores))


def _predictor(
    X: Any, name: str, estimator: Any, n_neighbors: int, rng: np.random.Generator
) -> Predictor:
    if name == "knn" and estimator is None:
        return Neighbours(X, n_neighbors, rng).predict
    if name != "knn" and name not in CLASSIFIERS:
        raise InputError(f"there is no classifier {name!r}: choose from {['knn', *CLASSIFIERS]}")

    def predict(classes: Array, folds: Array) -> Array:
        predictions = np.empty_like(classes)
        for fold in range(folds.max() + 1):
            test = folds == fold
            rows = X
            if estimator is not None:
                rows = checked_vectors(clone(estimator).fit(X[~test]).transform(X))
            if name == "knn":
                found = Neighbours(rows, n_neighbors, rng).predict(classes, folds)[test]
            else:
                found = CLASSIFIERS[name](rows[~test], classes[~test], rows[test], rng)
            predictions[test] = found
        return predictions

    return predict
