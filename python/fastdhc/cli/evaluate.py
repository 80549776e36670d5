"""fastdhc evaluate"""

from pathlib import Path
from typing import Any

import click

import fastdhc
from fastdhc.cli import methods, options, study
from fastdhc.cli.messages import show

_PROTOCOL = ("metric", "n_folds", "n_repeats", "n_neighbors", "n_permutations")


@click.command()
@options.paths()
@study.design
@click.option("--split", metavar="COLUMN", help="Says train, valid or test, in place of folds.")
@click.option(
    "--metric",
    type=click.Choice(["accuracy", "f1", "auc", "rmse", "mae", "r2"]),
    help="By default accuracy for classes, and rmse for a measurement.",
)
@click.option(
    "--classifier",
    "classifiers",
    multiple=True,
    type=click.Choice(["knn", "logistic", "ridge", "trees", "kmeans"]),
    help="May be repeated. By default knn, the linear model and kmeans; for a profile, trees.",
)
@click.option(
    "--folds",
    "n_folds",
    type=click.IntRange(min=2),
    help="By default 10, or one for each of up to 25 sites.",
)
@click.option(
    "--repeats",
    "n_repeats",
    type=options.POSITIVE,
    help="By default 3; 1 for fixed folds, 100 for knn's accuracy, 10 for kmeans.",
)
@click.option("--neighbors", "n_neighbors", type=options.POSITIVE, default=5, help="By default 5.")
@click.option(
    "--permutations",
    "n_permutations",
    type=click.IntRange(min=0),
    default=0,
    help="Shuffles for a p-value.",
)
@methods.method
@options.reading
def evaluate(paths: tuple[Path, ...], classifiers: tuple[str, ...], **given: Any) -> None:
    """Print cross-validated scores, with their spread over repeats, beside simple controls."""
    from fastdhc.evaluate.controls import before_threshold

    method, table = methods.Method.take_from(given), study.Table.take_from(given)
    protocol = {name: given.pop(name) for name in _PROTOCOL}
    if classifiers or method.method == "profile":
        protocol["classifiers"] = classifiers or ["trees"]
    reading = options.for_reading(given)
    graphs, known = table.read(paths, reading)
    report = fastdhc.evaluate.compare(
        graphs,
        method.for_analysis(graphs),
        unthresholded=before_threshold(fastdhc.read, paths, reading, graphs),
        random_state=method.random_state,
        n_threads=method.n_threads,
        **known,
        **protocol,
    )
    show(repr(report))
