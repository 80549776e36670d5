"""The models that are trained anew in each fold.

Each takes the training rows, their design and the test rows. For each test row it gives the
classes' probabilities, or the measurement.
"""

import warnings
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.ensemble import ExtraTreesClassifier, ExtraTreesRegressor
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.preprocessing import MaxAbsScaler, StandardScaler

from fastdhc._backends import thread_count
from fastdhc._util.errors import InputError
from fastdhc._util.types import Array
from fastdhc.evaluate.design import Design
from fastdhc.evaluate.neighbours import nearest, vote

Model = Callable[[Any, Design, Any, np.random.Generator], Array]

_LOGISTIC_CS = (0.001, 0.01, 0.1, 1, 10, 100)  # both from the strongest penalty
_RIDGE_ALPHAS = (1e6, 1e5, 1e4, 1e3, 100, 10, 1, 0.1, 0.01)
_MAX_NEWTON_WEIGHTS = 1500
_N_TREES = 200
_REGRESSION_COLUMNS_A_SPLIT = 1 / 3  # Breiman's choice
_MAX_DENSE_CELLS = 1 << 26


def find_model(name: str, design: Design, n_neighbors: int, n_threads: int | None) -> Model:
    models: dict[str, Model] = {
        "knn": partial(_knn, n_neighbors),
        "trees": partial(_trees, n_threads),
    }
    if design.n_classes:
        task, models = "classes", {**models, "logistic": _linear, "majority": _constant}
    else:
        task, models = "a measurement", {**models, "ridge": _linear, "mean": _constant}
    if name not in models:
        raise InputError(f"there is no model {name!r} for {task}: choose from {', '.join(models)}")
    return models[name]


def _constant(train: Any, design: Design, test: Any, rng: np.random.Generator) -> Array:
    return average(design, test.shape[0])


def average(design: Design, n_rows: int) -> Array:
    if design.n_classes:
        answer = np.bincount(design.truth, minlength=design.n_classes) / len(design.truth)
    else:
        answer = design.truth.mean(keepdims=True)
    return np.tile(answer, (n_rows, 1))


def _knn(k: int, train: Any, design: Design, test: Any, rng: np.random.Generator) -> Array:
    return vote(design, nearest(test, train, rng.permutation(train.shape[0]), k))


def _trees(
    n_threads: int | None, train: Any, design: Design, test: Any, rng: np.random.Generator
) -> Array:
    settings = {"n_jobs": thread_count(n_threads), "random_state": int(rng.integers(2**31))}
    if design.n_classes:
        forest = ExtraTreesClassifier(_N_TREES, **settings)
    else:
        forest = ExtraTreesRegressor(_N_TREES, max_features=_REGRESSION_COLUMNS_A_SPLIT, **settings)
    return _fit_and_predict(forest, _for_trees(train), design, _for_trees(test))


def _linear(train: Any, design: Design, test: Any, rng: np.random.Generator) -> Array:
    """Logistic or ridge regression, with the penalty chosen by folds among the training rows."""
    penalties = _LOGISTIC_CS if design.n_classes else _RIDGE_ALPHAS
    best = 0
    if design.n_folds > 1:
        folds = design.folds(rng)
        paths = np.array([design.no_predictions() for _ in penalties])
        for fold in range(design.n_folds):
            held = folds == fold
            paths[:, held] = _path(train[~held], design.inside(~held), train[held], penalties)
        best = int(np.argmax([design.goodness(path, folds) for path in paths]))
    return _path(train, design, test, [penalties[best]])[0]


def _path(train: Any, design: Design, test: Any, penalties: Sequence[float]) -> list[Array]:
    """Return the predictions under each penalty, from scaled columns."""
    if not np.ptp(design.truth):
        return [average(design, test.shape[0])] * len(penalties)
    scaler = MaxAbsScaler() if sparse.issparse(train) else StandardScaler()
    train, test = _without_idle_directions(scaler.fit_transform(train), scaler.transform(test))
    if not design.n_classes:
        return [_fit_and_predict(Ridge(alpha), train, design, test) for alpha in penalties]
    n_weights = train.shape[1] * (design.n_classes if design.n_classes > 2 else 1)
    few_weights = n_weights < min(_MAX_NEWTON_WEIGHTS, train.shape[0] / 2)
    solver = "newton-cholesky" if few_weights else "newton-cg"
    model = LogisticRegression(solver=solver, tol=1e-3, warm_start=True)
    return [_fit_and_predict(model.set_params(C=c), train, design, test) for c in penalties]


def _without_idle_directions(train: Any, test: Any) -> tuple[Any, Any]:
    """Rotate long rows into the span of the training rows, where all penalised weights lie.

    The predictions stay the same, and a connectome's edges then cost no more than its subjects.
    """
    if sparse.issparse(train) or train.shape[1] < 4 * train.shape[0]:
        return train, test
    variances, axes = np.linalg.eigh((train @ train.T).astype(float))
    real = variances > variances[-1] * np.finfo(train.dtype).eps * len(variances)
    if not real.any():
        return train, test
    lengths = np.sqrt(variances[real])
    return axes[:, real] * lengths, (test @ train.T) @ axes[:, real] / lengths


def _fit_and_predict(model: Any, train: Any, design: Design, test: Any) -> Array:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # such a penalty loses the selection
        warnings.filterwarnings("ignore", "The number of unique classes")
        model.fit(train, design.truth)
    if not design.n_classes:
        return np.asarray(model.predict(test)[:, None])
    probabilities = np.zeros((test.shape[0], design.n_classes))
    probabilities[:, model.classes_] = model.predict_proba(test)
    return probabilities


def _for_trees(rows: Any) -> Any:
    if not sparse.issparse(rows):
        return rows
    rows = sparse.csr_matrix(rows, dtype=np.float32)  # takes 32-bit indices, as trees demand
    return rows.toarray(order="F") if np.prod(rows.shape) <= _MAX_DENSE_CELLS else rows
