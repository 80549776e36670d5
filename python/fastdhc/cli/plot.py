"""fastdhc plot"""

from pathlib import Path
from typing import Any

import click

import fastdhc
from fastdhc.cli import methods, options, outputs

_SUFFIXES = (".png", ".svg", ".pdf", ".jpg", ".jpeg")


@click.command()
@options.paths()
@click.option(
    "-o", "--output", type=options.FILE, required=True, help="A .png, .svg, .pdf or .jpg file."
)
@click.option(
    "--kind",
    type=click.Choice(["pca", "tsne", "curves", "flow"]),
    help="A map, entropy by round, or one graph's flow. By default pca, or flow for one graph.",
)
@click.option("--graph", metavar="NAME", help="Draw the flow of this graph.")
@options.targets
@methods.method
@options.reading
def plot(
    paths: tuple[Path, ...],
    output: Path,
    kind: str | None,
    graph: str | None,
    targets: Path | None,
    column: str | None,
    **given: Any,
) -> None:
    """Draw a collection by class, or one graph's way from degree to coreness."""
    from fastdhc._util.extras import require
    from fastdhc.io.atomic import replacing

    method = methods.Method.take_from(given)
    outputs.check_output(output, _SUFFIXES, [*paths, targets, method.model])
    if kind in ("curves", "flow") and not method.is_plain_dhce:
        raise click.UsageError(f"--kind {kind} shows DHC-E: leave --method and --model out")
    if graph is not None and kind not in (None, "flow"):
        raise click.UsageError("--graph needs --kind flow")
    figure = require("matplotlib.figure", "plot").Figure((7.5, 4.5), dpi=150, layout="constrained")
    ax = figure.subplots()

    graphs = fastdhc.read(paths, **options.for_reading(given))
    if kind == "flow" or graph is not None or (kind is None and len(graphs) == 1):
        fastdhc.plot.h_index_flow(_one_of(graphs, graph), ax=ax)
    else:
        classes = options.classes_of(graphs, targets, column)
        vectors = method.for_analysis(graphs)
        vectors = vectors.fit_transform(graphs) if method.model is None else vectors
        if kind == "curves":
            fastdhc.plot.entropy_curves(vectors, classes, ax=ax)
        else:
            seed = method.random_state
            fastdhc.plot.embedding_map(
                vectors, classes, method=kind or "pca", ax=ax, random_state=seed
            )
    with replacing(output) as file:
        figure.savefig(file, format=output.suffix[1:].lower())


def _one_of(graphs: Any, name: str | None) -> Any:
    chosen = graphs if name is None else graphs[graphs.names == name]
    if len(chosen) != 1:
        raise click.UsageError(
            f"a flow shows one graph, and {len(chosen):,} match: name one, as in "
            f"--graph {graphs.names[0]}, with one density at most"
        )
    return chosen
