"""Accuracy and F1 over repeats, and the checks that all evaluations share."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from fastdhc._util.errors import InputError
from fastdhc._util.types import Array

_MAX_CLASSES = 1000


@dataclass(frozen=True)
class Score:
    """Means and standard deviations over repeats. F1 is the mean over classes."""

    accuracy: float
    accuracy_std: float
    f1: float
    f1_std: float
    p_value: float | None = None

    @staticmethod
    def of(classes: Array, predictions: Array) -> "Score":
        """Score predictions, given as a row of classes for each repeat."""
        n_classes = classes.max() + 1
        right = predictions == classes
        hits = count_rows(np.where(right, predictions, n_classes), n_classes + 1)[:, :-1]
        f1 = (2 * hits / (count_rows(predictions, n_classes) + np.bincount(classes))).mean(axis=1)
        accuracy = right.mean(axis=1)
        return Score(*map(float, (accuracy.mean(), accuracy.std(), f1.mean(), f1.std())))


def count_rows(values: Array, n_values: int) -> Array:
    """Return how often each value occurs in each row."""
    slots = values + n_values * np.arange(len(values))[:, None]
    return np.bincount(slots.ravel(), minlength=n_values * len(values)).reshape(-1, n_values)


def number_classes(targets: ArrayLike | None, n_graphs: int) -> tuple[Array, Array]:
    """Return the distinct targets, and each graph's position among them."""
    if targets is None:
        raise InputError("the graphs have no classes; give one for each, with targets=")
    given = np.asarray(targets)
    if given.shape != (n_graphs,):
        raise InputError(f"the targets have shape {given.shape}; give {n_graphs}, one a graph")
    for position, value in enumerate(given.tolist()):
        if value is None or str(value) in ("", "nan", "<NA>"):
            raise InputError(f"target {position} is missing; fill it in, or leave its graph out")
    names, classes = np.unique(
        given.astype(str) if given.dtype == object else given, return_inverse=True
    )
    return names, classes


def checked_classes(targets: ArrayLike | None, n_graphs: int) -> Array:
    """As `number_classes`, for targets that there is something to learn from."""
    names, classes = number_classes(targets, n_graphs)
    if len(names) < 2:
        raise InputError("the targets name fewer than two classes; give graphs of two or more")
    if len(names) > min(_MAX_CLASSES, n_graphs / 2 + 1) or len(names) == n_graphs:
        raise InputError(
            f"{n_graphs:,} graphs have {len(names):,} different targets, which looks like a "
            f"measurement; group them into classes of two or more, and {_MAX_CLASSES:,} at most"
        )
    return classes


def checked_vectors(vectors: Any) -> Any:
    """Return an embedding as a dense or sparse matrix of finite numbers."""
    try:
        matrix = (
            sparse.csr_array(vectors) if sparse.issparse(vectors) else np.asarray(vectors, float)
        )
    except (TypeError, ValueError) as error:
        raise InputError(f"the embedding must be a matrix of numbers: {error}") from error
    if matrix.ndim != 2 or not matrix.shape[1]:
        raise InputError(f"the embedding has shape {matrix.shape}; give a row for each graph")
    if not np.isfinite(matrix.data if sparse.issparse(matrix) else matrix).all():
        raise InputError("the embedding holds NaN or infinity; fill these in, or drop their rows")
    return matrix
