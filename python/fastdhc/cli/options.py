"""Arguments and options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

Command = TypeVar("Command", bound=Callable[..., Any])

FILE = click.Path(dir_okay=False, path_type=Path)
POSITIVE = click.IntRange(min=1)


def bundle(*decorators: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def _densities(
    ctx: click.Context, option: click.Parameter, given: tuple[str, ...]
) -> list[float] | None:
    share = click.FloatRange(0, 1)
    return [share(part, option, ctx) for text in given for part in text.split(",")] or None


def paths(*, required: bool = True) -> Callable[[Command], Command]:
    return click.argument("paths", nargs=-1, required=required, type=click.Path(path_type=Path))


reading = bundle(
    click.option(
        "--density",
        multiple=True,
        metavar="D[,D...]",
        callback=_densities,
        help="Keep this share of node pairs, the strongest. Several give a row for each.",
    ),
    click.option("--threshold", type=float, help="Keep the pairs whose value is above this."),
    click.option("--absolute", is_flag=True, help="Rank and compare by magnitude."),
    click.option("--symmetrize", is_flag=True, help="Take the larger of a pair's two directions."),
    click.option(
        "--nan", type=click.Choice(["raise", "drop"]), help="Is NaN an error, or no edge?"
    ),
    click.option("--format", type=click.Choice(["matrix", "edgelist"]), help="What tables are."),
    click.option("--header/--no-header", default=None, help="Does the first row hold names?"),
    click.option("--n-nodes", type=click.IntRange(min=0), help="An edge list's nodes in all."),
    click.option("--variable", help="The matrix in a .mat or .npz file, or a workbook's sheet."),
    click.option("--weight", help="The column or edge attribute that holds weights."),
    click.option("--node-label", help="The node attribute that holds categories."),
    click.option("--skip-bad", is_flag=True, help="Name unreadable files, and go on without them."),
)

kernels = bundle(
    click.option("--threads", "n_threads", type=POSITIVE, help="By default, all usable cores."),
    click.option(
        "--backend", type=click.Choice(["cpp", "numba"]), help="By default C++, if built."
    ),
)

targets = bundle(
    click.option("--targets", type=FILE, help="A CSV file of graph names and classes."),
    click.option("--column", help="The header of the classes' column in that file."),
)


def for_reading(given: dict[str, Any]) -> dict[str, Any]:
    """Return the options of `reading` as keywords of `fastdhc.read`."""
    if given["density"] is not None and given["threshold"] is not None:
        raise click.UsageError("--density and --threshold both choose the edges: give one of them")
    return {name: value for name, value in given.items() if value is not None}


def classes_of(graphs: Any, path: Path | None, column: str | None) -> Any:
    """Return the classes that the options of `targets` name, or else the data set's own."""
    from fastdhc.evaluate import read_targets

    return graphs.targets if path is None else read_targets(path, graphs.names, column)
