"""fastdhc evaluate"""

from pathlib import Path
from typing import Any

import click

import fastdhc
from fastdhc.cli import methods, options


@click.command()
@options.paths()
@options.targets
@click.option(
    "--classifier",
    "classifiers",
    multiple=True,
    type=click.Choice(["knn", "logistic", "trees", "kmeans"]),
    help="May be repeated. By default knn, logistic and kmeans; for a profile, trees.",
)
@click.option("--folds", "n_folds", type=click.IntRange(min=2), default=10, help="By default 10.")
@click.option(
    "--repeats",
    "n_repeats",
    type=options.POSITIVE,
    help="By default 100 for knn, 10 for kmeans, else 3.",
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
def evaluate(
    paths: tuple[Path, ...],
    targets: Path | None,
    column: str | None,
    classifiers: tuple[str, ...],
    **given: Any,
) -> None:
    """Print cross-validated scores, with their spread over repeats, beside simple controls."""
    method = methods.Method.take_from(given)
    protocol = {
        name: given.pop(name) for name in ("n_folds", "n_repeats", "n_neighbors", "n_permutations")
    }
    if classifiers or method.method == "profile":
        protocol["classifiers"] = classifiers or ["trees"]
    graphs = fastdhc.read(paths, **options.for_reading(given))
    classes = options.classes_of(graphs, targets, column)
    report = fastdhc.evaluate.compare(
        graphs, method.for_analysis(graphs), classes, random_state=method.random_state, **protocol
    )
    click.echo(report)
