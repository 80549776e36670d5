"""The metrics. Predictions have a row for each graph: its classes' probabilities, or its value."""

import numpy as np
from sklearn.metrics import mean_absolute_error, r2_score, roc_auc_score, root_mean_squared_error

from fastdhc._util.types import Array

OF_CLASSES = ("accuracy", "f1", "auc")
OF_MEASUREMENTS = {"rmse": root_mean_squared_error, "mae": mean_absolute_error, "r2": r2_score}
TITLES = {
    "accuracy": "accuracy",
    "f1": "F1",
    "auc": "AUC",
    "rmse": "RMSE",
    "mae": "MAE",
    "r2": "R2",
}


def reported_with(metric: str) -> list[str]:
    """Return the metrics that a report shows, with the chosen one first."""
    others = OF_MEASUREMENTS if metric in OF_MEASUREMENTS else ("accuracy", "f1")
    return list(dict.fromkeys([metric, *others]))


def goodness(metric: str, value: float) -> float:
    """Sign a metric's value so that more is better."""
    return -value if metric in ("rmse", "mae") else value


def measure(metric: str, truth: Array, predictions: Array, folds: Array) -> float:
    if metric in OF_MEASUREMENTS:
        return float(OF_MEASUREMENTS[metric](truth, predictions[:, 0]))
    if metric == "auc":
        return _auc(truth, predictions, folds)
    of_predicted = accuracy if metric == "accuracy" else macro_f1
    return of_predicted(truth, predictions.argmax(axis=1))


# These two are counted here, since scikit-learn's checks take longer than a whole repeat of kNN.
def accuracy(classes: Array, predicted: Array) -> float:
    return int(np.count_nonzero(classes == predicted)) / len(classes)


def macro_f1(classes: Array, predicted: Array) -> float:
    sizes = np.bincount(np.concatenate([classes, predicted]))
    hits = np.bincount(classes[classes == predicted], minlength=len(sizes))
    return float(np.mean(2 * hits[sizes > 0] / sizes[sizes > 0]))


def _auc(truth: Array, probabilities: Array, folds: Array) -> float:
    """Average, over the classes, the AUC of each against the rest."""
    present = np.unique(truth)
    if len(present) < 2:
        return 0.5
    classes = [1] if probabilities.shape[1] == 2 else present
    return float(np.mean([_mean_auc(truth == c, probabilities[:, c], folds) for c in classes]))


def _mean_auc(is_positive: Array, scores: Array, folds: Array) -> float:
    """Average over the folds, since the scores of different models share no scale."""
    tests = [folds == fold for fold in np.unique(folds)]
    mixed = [test for test in tests if 0 < is_positive[test].sum() < test.sum()]
    if 2 * sum(test.sum() for test in mixed) < len(folds):  # too few graphs would count
        return float(roc_auc_score(is_positive, scores))
    return float(np.mean([roc_auc_score(is_positive[test], scores[test]) for test in mixed]))
