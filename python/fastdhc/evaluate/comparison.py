"""An embedding's scores, beside those of the controls that it has to beat."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import clone
from threadpoolctl import threadpool_limits

from fastdhc._util.errors import InputError
from fastdhc._util.types import Graphs
from fastdhc.adapters.objects import as_batch
from fastdhc.dhc.estimator import DHCE
from fastdhc.evaluate import controls
from fastdhc.evaluate.clustering import DEFAULT_REPEATS, cluster
from fastdhc.evaluate.design import Design, choose_metric, without_validation
from fastdhc.evaluate.features import Features, embedded, options_for
from fastdhc.evaluate.metrics import reported_with
from fastdhc.evaluate.models import average, find_model
from fastdhc.evaluate.report import Report, describe
from fastdhc.evaluate.score import Score
from fastdhc.evaluate.study import Study, read_study
from fastdhc.evaluate.validation import Validation
from fastdhc.graphs.batch import GraphBatch
from fastdhc.profile.estimator import DHCProfile
from fastdhc.profile.nodes import NodeProfile

_EMBEDDING = "embedding"


def compare(
    graphs: Graphs,
    embedding: Any = None,
    targets: ArrayLike | None = None,
    *,
    classifiers: Sequence[str] | None = None,
    groups: ArrayLike | None = None,
    split: ArrayLike | None = None,
    metric: str | None = None,
    covariates: Any = None,
    categorical: Collection[str] = (),
    unthresholded: GraphBatch | None = None,
    n_folds: int | None = None,
    n_repeats: int | None = None,
    n_neighbors: int = 5,
    n_permutations: int = 0,
    random_state: int | None = 0,
    mode: str | None = None,
    n_threads: int | None = None,
    **options: Any,
) -> Report:
    """Score an embedding beside the controls that fit the data.

    The controls are node and edge counts, if they vary; each node's strength and each edge's
    weight, if the graphs share their nodes; the covariates alone; and no features at all.

    Parameters
    ----------
    graphs
        Whatever `as_batch` takes. Of several densities, each training set chooses one.
    embedding : matrix or transformer, optional
        By default `DHCE()`. A `DHCProfile` learns its columns inside each training set, and so
        does every transformer under `groups` or `split`. Otherwise it is fitted once, on all
        graphs and no targets, as both papers do.
    targets : array, optional
        Classes or a measurement; by default `graphs.targets`.
    classifiers : list of str, optional
        Those of `classify`, and "kmeans" for `cluster`. By default "knn", the linear model and,
        for accuracy on plain folds, "kmeans".
    metric : str, optional
        As for `classify`. By default "accuracy" for classes, and "rmse" for fractions. Whole
        numbers that do not look like numbered classes, such as ages, need it.
    covariates, categorical
        As for `compare_nodes`. Here they are scored alone, and not removed from the embedding.
    unthresholded : GraphBatch, optional
        The same graphs with all their weights, for the controls. It is made for you from arrays
        that come with `density=` or `threshold=`.
    groups, split, n_folds, n_repeats, n_neighbors, n_permutations, random_state
        As for `classify`. All rows of the report share their folds' seed.
    mode : "in", "out" or "all", optional
        That of the default `DHCE`, for directed graphs.
    n_threads, **options
        Those of `as_batch`, such as `density` or `weighted`.

    Examples
    --------
    >>> graphs = [kind(n) for kind in (nx.path_graph, nx.cycle_graph) for n in range(5, 15)]
    >>> report = fastdhc.evaluate.compare(graphs, targets=[0] * 10 + [1] * 10, classifiers=["knn"])
    >>> report["embedding", "knn"].accuracy, report["none", "majority"].accuracy
    (1.0, 0.5)
    """
    if embedding is None:
        embedding = DHCE(mode=mode, n_threads=n_threads, backend=options.get("backend"))
    elif mode is not None:
        raise InputError("mode= is for the default embedding; give it to your transformer instead")
    options = options_for(embedding, options | {"n_threads": n_threads})
    batch = as_batch(graphs, **options)
    if unthresholded is None and isinstance(graphs, Sequence | np.ndarray):
        unthresholded = controls.before_threshold(as_batch, graphs, options, batch)
    whole = read_study(
        batch, targets, groups=groups, split=split, covariates=covariates, categorical=categorical
    )
    study = without_validation(whole)
    design = Design.of(study, choose_metric(metric, study.target), n_folds)
    models = _models(classifiers, study, design)
    validation = Validation(
        study, design, n_repeats, n_neighbors, n_permutations, random_state, n_threads
    )

    report = Report(metrics=reported_with(design.metric), notes=describe(study, design))
    if len(study) < len(whole):
        report.notes.append(f"The {len(whole) - len(study):,} validation graphs are not used.")
    features = {_EMBEDDING: _embed(batch, embedding, study, design)}
    for name, candidates in _controls(batch, unthresholded, study).items():
        if any(map(controls.varies, candidates)):
            features[name] = [Features(rows) for rows in candidates]
        else:
            report.notes.append(f"The {name} are the same for all graphs, so they are not scored.")

    with threadpool_limits(n_threads):
        for model, (name, choices) in product(models, features.items()):
            if model != "kmeans":
                report[name, model] = validation.score(choices, model)
            elif name in (_EMBEDDING, controls.COUNTS):
                report[name, model] = _cluster(choices[0], validation)
    report["none", "majority" if design.n_classes else "mean"] = _without_features(validation)
    return report


def _models(names: Sequence[str] | None, study: Study, design: Design) -> list[str]:
    can_cluster = design.is_plain and design.metric in ("accuracy", "f1") and not study.densities
    if names is None:
        linear = "logistic" if design.n_classes else "ridge"
        return ["knn", linear, "kmeans"] if can_cluster else ["knn", linear]
    names = [names] if isinstance(names, str) else list(names)
    for name in names:
        if name != "kmeans":
            find_model(name, design, 1, None)  # a misspelt name fails before any work
        elif not can_cluster:
            raise InputError(
                "kmeans has no training set and gives only accuracy and F1, so it takes no groups, "
                "split, other metric or several densities; leave it out"
            )
    return names


def _embed(batch: GraphBatch, embedding: Any, study: Study, design: Design) -> list[Features]:
    if not hasattr(embedding, "fit"):
        vectors = embedded(batch, embedding)
        return [Features(vectors[graphs]) for graphs in study.graphs]
    learns = not isinstance(embedding, DHCE | NodeProfile)
    if isinstance(embedding, DHCProfile) or (learns and not design.is_plain):
        return [Features(batch[graphs], embedding) for graphs in study.graphs]
    return [Features(embedded(batch[graphs], clone(embedding))) for graphs in study.graphs]


def _controls(
    batch: GraphBatch, unthresholded: GraphBatch | None, study: Study
) -> dict[str, list[Any]]:
    """Return the rows of each control: one matrix, or one for each density."""
    found: dict[str, list[Any]] = {
        controls.COUNTS: [controls.counts(batch, graphs) for graphs in study.graphs]
    }
    sources: Iterable[GraphBatch]
    if unthresholded is None:
        sources = (batch[graphs] for graphs in study.graphs)
    elif np.array_equal(unthresholded.names, batch.names[study.all_graphs]):
        sources = [unthresholded[np.searchsorted(study.all_graphs, study.graphs[0])]]
    else:
        raise InputError("unthresholded= must hold the same graphs, once each and in their order")
    for source in sources:
        if (nodes := controls.shared_nodes(source)) is not None:
            for name, rows in controls.of_nodes_and_edges(source, nodes).items():
                found.setdefault(name, []).append(rows)
    if study.covariates:
        found["covariates"] = [controls.covariates_alone(study.covariates)]
    return found


def _cluster(features: Features, validation: Validation) -> Score:
    classes = validation.design.truth
    score = cluster(
        features.rows(np.arange(len(classes))),
        classes,
        n_repeats=validation.n_repeats or DEFAULT_REPEATS,
        random_state=validation.random_state,
    )
    return replace(score, n_missing=validation.study.n_missing)


def _without_features(validation: Validation) -> Score:
    design = validation.design
    if design.n_classes and design.is_test is None:
        # Of all graphs. The commonest class of a training set is the rarest in its test fold, so
        # in a small study it would score far below chance, and flatter the embedding.
        guesses, folds = average(design, len(design.truth)), np.zeros(len(design.truth), int)
        metrics = reported_with(design.metric)
        values = {metric: [design.measure(metric, guesses, folds)] for metric in metrics}
        return Score.of(values, n_missing=validation.study.n_missing)
    nothing = Features(np.empty((len(design.truth), 0)))
    model = "majority" if design.n_classes else "mean"
    return replace(validation, n_permutations=0).score([nothing], model)
