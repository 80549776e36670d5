"""The classifiers that are trained anew in each fold. Each takes train rows, classes, test rows."""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import MaxAbsScaler, StandardScaler

from fastdhc._backends import thread_count
from fastdhc._util.types import Array

Classifier = Callable[[Any, Array, Any, np.random.Generator], Array]

_STRENGTHS = (0.001, 0.01, 0.1, 1, 10, 100)  # C, from the strongest penalty
_INNER_FOLDS = 3
_MAX_NEWTON_WEIGHTS = 1500
_N_TREES = 200
_MAX_DENSE_CELLS = 1 << 26


def stratified_folds(classes: Array, n_folds: int, rng: np.random.Generator) -> Array:
    """Deal the graphs out to folds class by class, so that a small class spreads as it can."""
    order = rng.permutation(len(classes))
    order = order[np.argsort(classes[order], kind="stable")]
    folds = np.empty(len(classes), np.intp)
    folds[order] = np.arange(len(classes)) % n_folds
    return folds


def majority(_: Any, classes: Array, test: Any, rng: np.random.Generator) -> Array:
    return np.full(test.shape[0], np.bincount(classes).argmax())


def trees(train: Any, classes: Array, test: Any, rng: np.random.Generator) -> Array:
    forest = ExtraTreesClassifier(
        _N_TREES, n_jobs=thread_count(), random_state=int(rng.integers(2**31))
    )
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The number of unique classes")
        return np.asarray(forest.fit(_for_trees(train), classes).predict(_for_trees(test)))


def logistic(train: Any, classes: Array, test: Any, rng: np.random.Generator) -> Array:
    """Scaled logistic regression, with C chosen by cross-validation among the training rows."""
    folds = stratified_folds(classes, _INNER_FOLDS, rng)
    hits = np.zeros(len(_STRENGTHS))
    for fold in np.unique(folds):
        if (inner := folds != fold).any():
            path = _logistic_path(train[inner], classes[inner], train[~inner], _STRENGTHS)
            hits += (path == classes[~inner]).sum(axis=1)
    chosen = _STRENGTHS[hits.argmax()]
    return np.asarray(_logistic_path(train, classes, test, (chosen,))[0])


def _logistic_path(train: Any, classes: Array, test: Any, strengths: tuple[float, ...]) -> Array:
    """Return the predictions under each C, starting each fit from the one before."""
    n_classes = len(np.unique(classes))
    if n_classes == 1:
        return np.full((len(strengths), test.shape[0]), classes[0])
    scaler = MaxAbsScaler() if sparse.issparse(train) else StandardScaler()
    train, test = scaler.fit_transform(train), scaler.transform(test)
    n_weights = train.shape[1] * (n_classes if n_classes > 2 else 1)
    few_weights = n_weights <= min(_MAX_NEWTON_WEIGHTS, train.shape[0])
    solver = "newton-cholesky" if few_weights else "newton-cg"
    model = LogisticRegression(solver=solver, tol=1e-3, warm_start=True)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # a C that fails loses the selection
        warnings.filterwarnings("ignore", "The number of unique classes")
        return np.array(
            [model.set_params(C=c).fit(train, classes).predict(test) for c in strengths]
        )


def _for_trees(rows: Any) -> Any:
    if not sparse.issparse(rows):
        return rows
    rows = sparse.csr_matrix(rows, dtype=np.float32)  # takes 32-bit indices, as trees demand
    return rows.toarray(order="F") if np.prod(rows.shape) <= _MAX_DENSE_CELLS else rows


CLASSIFIERS: dict[str, Classifier] = {"logistic": logistic, "trees": trees, "majority": majority}
