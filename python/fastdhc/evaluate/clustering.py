"""How well k-means on an embedding finds the classes."""

import warnings
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.optimize import linear_sum_assignment
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning

from fastdhc._util.errors import require_integer
from fastdhc._util.types import Array
from fastdhc.evaluate.alignment import row_names
from fastdhc.evaluate.design import Design
from fastdhc.evaluate.features import checked_vectors
from fastdhc.evaluate.metrics import accuracy, macro_f1
from fastdhc.evaluate.score import Score
from fastdhc.evaluate.study import read_study

DEFAULT_REPEATS = 10


def cluster(
    X: Any,
    targets: ArrayLike | None,
    *,
    n_repeats: int = DEFAULT_REPEATS,
    random_state: int | None = 0,
) -> Score:
    """Run k-means with a cluster for each class, and score the best one-to-one matching.

    Examples
    --------
    >>> fastdhc.evaluate.cluster([[0.0], [0.1], [5.0], [5.1]], ["b", "b", "a", "a"]).accuracy
    1.0
    """
    vectors = checked_vectors(X)
    study = read_study(vectors, targets, names=row_names(X))
    classes = Design.of(study, "accuracy", None).truth
    rows = vectors[study.graphs[0]]
    rows = sparse.csr_matrix(rows, dtype=float) if sparse.issparse(rows) else rows
    rng = np.random.default_rng(random_state)
    seeds = rng.integers(2**31, size=require_integer("n_repeats", n_repeats, 1))
    found = [_matched_clusters(rows, classes, seed) for seed in seeds]
    return Score.of(
        {
            "accuracy": [accuracy(classes, predicted) for predicted in found],
            "f1": [macro_f1(classes, predicted) for predicted in found],
        },
        n_missing=study.n_missing,
    )


def _matched_clusters(rows: Any, classes: Array, seed: int) -> Array:
    n_classes = classes.max() + 1
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # fewer distinct rows than classes
        clusters = KMeans(n_classes, n_init=10, random_state=seed).fit_predict(rows)
    overlap = np.bincount(clusters * n_classes + classes, minlength=n_classes**2)
    _, class_of = linear_sum_assignment(overlap.reshape(n_classes, -1), maximize=True)
    return np.asarray(class_of[clusters])
