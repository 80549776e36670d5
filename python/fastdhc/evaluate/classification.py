"""The score of one model on one embedding."""

from typing import Any

from numpy.typing import ArrayLike

from fastdhc._util.errors import InputError
from fastdhc.evaluate.alignment import row_names
from fastdhc.evaluate.design import Design, choose_metric, without_validation
from fastdhc.evaluate.features import Features, checked_vectors, graphs_for
from fastdhc.evaluate.metrics import OF_CLASSES
from fastdhc.evaluate.score import Score
from fastdhc.evaluate.study import read_study
from fastdhc.evaluate.validation import Validation


def classify(
    X: Any,
    targets: ArrayLike | None,
    classifier: str = "knn",
    *,
    estimator: Any = None,
    groups: ArrayLike | None = None,
    split: ArrayLike | None = None,
    metric: str = "accuracy",
    n_folds: int | None = None,
    n_repeats: int | None = None,
    n_neighbors: int = 5,
    n_permutations: int = 0,
    random_state: int | None = 0,
) -> Score:
    """Score an embedding by repeated cross-validation. Test folds choose nothing.

    Parameters
    ----------
    X
        A dense or sparse matrix with a row for each graph; with `estimator`, the graphs.
    targets : array
        The class of each graph; or, with a metric for one, its measurement. A graph whose target
        is missing is left out, with a warning.
    classifier : str
        "knn" is nearest neighbours on the rows as they are, and "trees" 200 extra trees.
        "logistic", or for a measurement "ridge", is a linear model on scaled columns, whose
        penalty is chosen inside the training folds. "majority", or "mean", ignores the rows.
    estimator : transformer, optional
        An embedding method, which is then fitted anew on the graphs of each training set. If the
        graphs have several densities, each training set chooses one.
    groups : array, optional
        Such as each scan's site or subject. A group is never both trained and tested on.
    split : array, optional
        "train", "test" or "valid" for each graph, in place of folds. "valid" is not used.
    metric : str
        "accuracy", "f1" or "auc" for classes; "rmse", "mae" or "r2" for a measurement. It chooses
        the settings inside the training folds, and the p-value is for it.
    n_folds : int, optional
        By default 10; but up to 25 groups of mixed targets, such as sites, are left out in turn.
    n_repeats : int, optional
        By default 3; 1 if the folds are fixed; 100 for the accuracy of "knn" on a matrix.
    n_neighbors : int
        The voters of "knn".
    n_permutations : int
        Shuffle the targets this often, respecting the groups, for a p-value. Each shuffle repeats
        the whole evaluation.
    random_state : int or None

    Examples
    --------
    >>> graphs = [kind(n) for kind in (nx.path_graph, nx.cycle_graph) for n in range(5, 15)]
    >>> fastdhc.evaluate.classify(fastdhc.dhce(graphs), [0] * 10 + [1] * 10).accuracy
    1.0
    """
    source = checked_vectors(X) if estimator is None else graphs_for(estimator, X, {})
    whole = read_study(source, targets, groups=groups, split=split, names=row_names(X))
    study = without_validation(whole)
    design = Design.of(study, choose_metric(metric, study.target), n_folds)
    candidates = [Features(source[graphs], estimator) for graphs in study.graphs]
    validation = Validation(study, design, n_repeats, n_neighbors, n_permutations, random_state)
    return validation.score(candidates, classifier)


def regress(
    X: Any, targets: ArrayLike | None, model: str = "ridge", *, metric: str = "rmse", **options: Any
) -> Score:
    """Score the prediction of a measurement, by "ridge", "knn", "trees" or "mean".

    The other parameters are those of `classify`.

    Examples
    --------
    >>> sizes = np.arange(5, 45)
    >>> embedding = fastdhc.dhce([nx.star_graph(size) for size in sizes])
    >>> fastdhc.evaluate.regress(embedding, sizes, "knn").r2 > 0.9
    True
    """
    if metric in OF_CLASSES:
        raise InputError(f'metric="{metric}" scores classes; use classify')
    return classify(X, targets, model, metric=metric, **options)
