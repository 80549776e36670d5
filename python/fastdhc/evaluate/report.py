"""An embedding's scores, beside those of the controls that it has to beat."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import clone

from fastdhc._util.errors import InputError
from fastdhc._util.types import Graphs
from fastdhc.adapters.objects import as_batch
from fastdhc.dhc.estimator import DHCE
from fastdhc.evaluate.classification import classify
from fastdhc.evaluate.clustering import cluster
from fastdhc.evaluate.score import Score, checked_classes, checked_vectors
from fastdhc.profile.estimator import DHCProfile


class Report(dict[tuple[str, str], Score]):
    """Scores by (features, classifier), which print as a table."""

    def __repr__(self) -> str:
        tested = any(score.p_value is not None for score in self.values())
        rows = [["features", "classifier", "accuracy", "F1", "p-value" * tested]]
        rows += [
            [
                *key,
                f"{score.accuracy:.3f} ({score.accuracy_std:.3f})",
                f"{score.f1:.3f} ({score.f1_std:.3f})",
                "" if score.p_value is None else f"{score.p_value:.3g}",
            ]
            for key, score in self.items()
        ]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def compare(
    graphs: Graphs,
    embedding: Any = None,
    targets: ArrayLike | None = None,
    *,
    classifiers: Sequence[str] = ("knn", "logistic", "kmeans"),
    n_repeats: int | None = None,
    random_state: int | None = 0,
    **options: Any,
) -> Report:
    """Score an embedding beside two controls: node and edge counts, and the majority class.

    Parameters
    ----------
    graphs
        Whatever `as_batch` takes.
    embedding : matrix or transformer, optional
        By default `DHCE()`. A `DHCProfile` learns its columns inside each training set. Other
        transformers are fitted once, on all graphs and no targets, as both papers do; to refit
        them in each fold, use `classify`.
    targets : array, optional
        By default `graphs.targets`.
    classifiers : list of str
        Those of `classify`, and "kmeans" for `cluster`.
    n_repeats, random_state, **options
        As for `classify`. All rows of the report share their folds' seed.

    Examples
    --------
    >>> graphs = [kind(n) for kind in (nx.path_graph, nx.cycle_graph) for n in range(5, 15)]
    >>> report = fastdhc.evaluate.compare(graphs, targets=[0] * 10 + [1] * 10, classifiers=["knn"])
    >>> report["embedding", "knn"].accuracy, report["none", "majority"].accuracy
    (1.0, 0.5)
    """
    batch = as_batch(graphs)
    if batch.requested_density is not None and len(np.unique(batch.requested_density)) > 1:
        raise InputError(
            "with several densities, each graph would be tested on copies of itself; give one"
        )
    classes = checked_classes(batch.targets if targets is None else targets, len(batch))
    embedding = DHCE() if embedding is None else embedding
    vectors = clone(embedding).fit_transform(batch) if hasattr(embedding, "fit") else embedding
    checked_classes(classes, checked_vectors(vectors).shape[0])
    sizes = np.column_stack([batch.n_nodes, batch.n_edges])
    shared: dict[str, Any] = {"random_state": random_state}
    if n_repeats is not None:
        shared["n_repeats"] = n_repeats

    report = Report()
    for name in [classifiers] if isinstance(classifiers, str) else classifiers:
        for features, rows in ("embedding", vectors), ("node and edge counts", sizes):
            if name == "kmeans":
                score = cluster(rows, classes, **shared)
            elif rows is vectors and isinstance(embedding, DHCProfile):
                score = classify(batch, classes, name, estimator=embedding, **shared, **options)
            else:
                score = classify(rows, classes, name, **shared, **options)
            report[features, name] = score
    options["n_permutations"] = 0
    report["none", "majority"] = classify(sizes, classes, "majority", **shared, **options)
    return report
