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
from fastdhc.evaluate.score import Score, checked_classes, checked_vectors


def cluster(
    X: Any, targets: ArrayLike | None, *, n_repeats: int = 10, random_state: int | None = 0
) -> Score:
    """Run k-means with a cluster for each class, and score the best one-to-one matching.

    Examples
    --------
    >>> fastdhc.evaluate.cluster([[0.0], [0.1], [5.0], [5.1]], ["b", "b", "a", "a"]).accuracy
    1.0
    """
    X = checked_vectors(X)
    classes = checked_classes(targets, X.shape[0])
    X = sparse.csr_matrix(X, dtype=float) if sparse.issparse(X) else X
    n_classes = classes.max() + 1
    rng = np.random.default_rng(random_state)
    predictions = []
    for seed in rng.integers(2**31, size=require_integer("n_repeats", n_repeats, 1)):
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)  # fewer distinct rows than classes
            clusters = KMeans(n_classes, n_init=10, random_state=seed).fit_predict(X)
        overlap = np.bincount(clusters * n_classes + classes, minlength=n_classes**2)
        _, class_of = linear_sum_assignment(overlap.reshape(n_classes, -1), maximize=True)
        predictions.append(class_of[clusters])
    return Score.of(classes, np.array(predictions))
