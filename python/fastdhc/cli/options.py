"""Arguments and options that several commands share."""

import csv
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

Command = TypeVar("Command", bound=Callable[..., Any])

FILE = click.Path(dir_okay=False, path_type=Path)
POSITIVE = click.IntRange(min=1)
BLANKS = {"tab": "\t", "space": " ", "\\t": "\t"}  # delimiters that are hard to type

_YES_OR_NO = ("header", "comments")  # other flags are False when they are not given
_MERGES = ("max", "mean", "sum")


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


def listed(ctx: click.Context, option: click.Parameter, given: tuple[str, ...]) -> list[str] | None:
    return [key for text in given for key in _items(text)] or None


def _delimiter(ctx: click.Context, option: click.Parameter, given: str | None) -> str | None:
    return given and BLANKS.get(given, given)


def _column(given: str | int) -> str | int:
    return int(given) if str(given).isdecimal() else given


def _items(text: str) -> list[str]:
    """Split at commas, but for those in double quotes."""
    return next(csv.reader([text.replace("\n", " ")], skipinitialspace=True))


def paths(*, required: bool = True) -> Callable[[Command], Command]:
    return click.argument("paths", nargs=-1, required=required, type=click.Path(path_type=Path))


_edges = bundle(
    click.option(
        "--density",
        multiple=True,
        metavar="D[,D...]",
        callback=_densities,
        help="Keep this share of node pairs, the strongest. Several give a row for each.",
    ),
    click.option("--threshold", type=float, help="Keep the pairs whose value is above this."),
    click.option("--absolute", is_flag=True, help="Rank and compare by magnitude."),
    click.option("--weighted", is_flag=True, help="Keep the weights of the edges."),
    click.option("--directed", is_flag=True, help="Keep the direction of the edges."),
    click.option(
        "--symmetrize",
        type=click.Choice(_MERGES),
        help="Merge a pair's two directions. Given alone, it takes the larger.",
    ),
    click.option(
        "--repeated",
        type=click.Choice(["max", "sum"]),
        help="Merge the weights of an edge that is listed twice. By default max.",
    ),
    click.option(
        "--nan", type=click.Choice(["raise", "drop"]), help="Is NaN an error, or no edge?"
    ),
    click.option("--n-nodes", type=click.IntRange(min=0), help="An edge list's nodes in all."),
)

_tables = bundle(
    click.option(
        "--format", type=click.Choice(["matrix", "edgelist", "crosstab"]), help="What tables are."
    ),
    click.option("--header/--no-header", default=None, help="Does the first row hold names?"),
    click.option(
        "--comments/--no-comments", default=None, help="Do # and % start comments, or rows?"
    ),
    click.option("--decimal", type=click.Choice([".", ","]), help="The decimal mark."),
    click.option("--ids", type=click.Choice(["text"]), help="Take any node cell for a name."),
    click.option(
        "--delimiter", metavar="C", callback=_delimiter, help="One character, or tab, or space."
    ),
    click.option(
        "--ends",
        nargs=2,
        type=_column,
        metavar="A,B",
        help="The two node columns, by name or by position from 0.",
    ),
    click.option("--weight", metavar="KEY", help="The column or edge attribute of the weights."),
    click.option("--no-by", is_flag=True, help="All rows of a table are one graph, without --by."),
)

_files = bundle(
    click.option(
        "--by", type=_column, metavar="COLUMN", help="The column that names each row's graph."
    ),
    click.option("--smiles", type=_column, metavar="COLUMN", help="The column of SMILES."),
    click.option(
        "--timeseries",
        type=click.Choice(["columns", "rows"]),
        help="Each of these is a region's signal. Take their correlations.",
    ),
    click.option(
        "--variable", metavar="NAME", help="The matrix in a .mat, .npz or AFNI file, or a sheet."
    ),
    click.option("--names", metavar="NAME", help="The variable that names a stack's graphs."),
    click.option("--node-label", metavar="KEY", help="The node attribute that holds categories."),
    click.option(
        "--node-attributes",
        multiple=True,
        metavar="KEY[,KEY...]",
        callback=listed,
        help="The node attributes that hold numbers.",
    ),
    click.option(
        "--pattern", metavar="GLOB", help="Choose a folder's files, as in 'sub-*/**/*.csv'."
    ),
    click.option("--skip-bad", is_flag=True, help="Name unreadable input, and go on without it."),
)

_machine = bundle(
    click.option("--threads", "n_threads", type=POSITIVE, help="By default, all usable cores."),
    click.option(
        "--backend", type=click.Choice(["cpp", "numba"]), help="By default C++, if built."
    ),
)

reading = bundle(_edges, _tables, _files, _machine)
reading_an_edge_list = bundle(_edges, _tables, _machine)

mode = click.option(
    "--mode",
    type=click.Choice(["in", "out", "all"]),
    help="Follow these arcs of directed graphs. It implies --directed.",
)


def for_reading(given: dict[str, Any]) -> dict[str, Any]:
    """Return the options of `reading` as keywords of `fastdhc.read`."""
    if given["density"] is not None and given["threshold"] is not None:
        raise click.UsageError("--density and --threshold both choose the edges: give one of them")
    keywords = {
        name: value
        for name, value in given.items()
        if value is not None and (value is not False or name in _YES_OR_NO)
    }
    if keywords.pop("no_by", False):
        if "by" in keywords:
            raise click.UsageError("--by and --no-by contradict each other: give one of them")
        keywords["by"] = False
    return keywords


def spelt_out(arguments: list[str]) -> list[str]:
    """Rewrite the short forms that click cannot parse: `--ends a,b` and a lone `--symmetrize`."""
    result, rest = [], arguments[::-1]
    while rest and rest[-1] != "--":
        word = rest.pop()
        if word.startswith("--ends="):
            rest += [word.removeprefix("--ends="), "--ends"]
        elif word == "--ends" and rest:
            result += [word, *_items(rest.pop())]
        elif word == "--symmetrize":
            result.append(f"{word}={_take_merge(rest)}")
        else:
            result.append(word)
    return result + rest[::-1]


def _take_merge(rest: list[str]) -> str:
    if not rest or rest[-1] not in _MERGES:
        return "max"
    word = rest.pop()
    if Path(word).exists():
        raise click.UsageError(
            f"{word} is a way to symmetrize, and also a path here: write --symmetrize={word} for "
            f"the first, or --symmetrize ./{word} for the second"
        )
    return word
