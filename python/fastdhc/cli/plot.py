"""fastdhc plot"""

from pathlib import Path
from typing import Any

import click

import fastdhc
from fastdhc.cli import methods, options, pictures, study


@click.command()
@options.paths()
@click.option(
    "-o", "--output", type=options.FILE, required=True, help="A .png, .svg, .pdf or .jpg file."
)
@click.option(
    "--kind",
    type=click.Choice(["pca", "tsne", "curves", "flow"]),
    help="pca and tsne draw a point for each graph, curves the entropy in each round, and flow how "
    "one graph's node values fall from degree to coreness. By default pca, or flow for one graph.",
)
@click.option("--graph", metavar="NAME", help="The graph to draw with --kind flow.")
@study.targets
@methods.method
@options.reading
def plot(
    paths: tuple[Path, ...], output: Path, kind: str | None, graph: str | None, **given: Any
) -> None:
    """Draw a collection by its targets, or one graph's way from degree to coreness."""
    from fastdhc.plot.canvas import SIZE

    method, table = methods.Method.take_from(given), study.Table.take_from(given)
    pictures.check(output, [*paths, table.targets, method.model])
    if graph is not None and kind not in (None, "flow"):
        raise click.UsageError("--graph needs --kind flow")
    if len(given["density"] or ()) > 1:
        raise click.UsageError(
            "a picture shows each graph once: give one --density, and draw another for each other"
        )

    graphs, known = table.read(paths, options.for_reading(given), independent=False)
    if kind is None:
        kind = "flow" if graph is not None or len(graphs) == 1 else "pca"
    if kind in ("curves", "flow") and not method.is_plain_dhce:
        raise click.UsageError(f"--kind {kind} shows DHC-E: leave --method and --model out")
    with pictures.drawing(output, SIZE) as ax:
        if kind == "flow":
            settings: dict[str, Any] = {"n_threads": method.n_threads, "backend": method.backend}
            fastdhc.plot.h_index_flow(_one_of(graphs, graph), mode=method.mode, ax=ax, **settings)
            return
        vectors = method.for_analysis(graphs)
        vectors = vectors.fit_transform(graphs) if method.model is None else vectors
        shown = {"label": table.column, "ax": ax, **known}
        if kind == "curves":
            fastdhc.plot.entropy_curves(vectors, **shown)
        else:
            fastdhc.plot.embedding_map(
                vectors, method=kind, random_state=method.random_state, **shown
            )


def _one_of(graphs: Any, name: str | None) -> Any:
    chosen = graphs if name is None else graphs[graphs.names == name]
    if len(chosen) != 1:
        raise click.UsageError(
            f"a flow diagram shows one graph, and {len(chosen):,} match: name one, as in "
            f"--graph {graphs.names[0]}"
        )
    return chosen
