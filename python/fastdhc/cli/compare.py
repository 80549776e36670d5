"""fastdhc compare"""

from pathlib import Path
from typing import Any

import click

import fastdhc
from fastdhc._util.errors import InputError
from fastdhc.cli import methods, options, outputs, pictures, study
from fastdhc.cli.messages import note, show

_TEST = ("order", "contrast", "trend", "n_permutations")


def _order(given: str) -> int | str:
    if given != "coreness" and not given.isdecimal():
        raise click.BadParameter("give a whole number from 0 up, or coreness")
    return int(given) if given.isdecimal() else given


@click.command()
@options.paths()
@study.design
@click.option(
    "--order",
    type=_order,
    metavar="ROUND",
    help="0 is the degree or strength, 1 the H-index (the default), and so on to coreness.",
)
@click.option(
    "--contrast",
    multiple=True,
    metavar="A,B",
    callback=options.listed,
    help="Compare these two classes, as A minus B.",
)
@click.option("--trend", is_flag=True, help="Fit a line through a target of a few whole numbers.")
@click.option(
    "--permutations",
    "n_permutations",
    type=click.IntRange(min=0),
    default=9999,
    help="For the family-wise p-value. By default 9999.",
)
@click.option("--labels", type=options.FILE, help="A name on each line, for numbered nodes.")
@click.option(
    "-o", "--output", type=options.FILE, help="Write all rows to this table, such as a .csv."
)
@click.option(
    "--plot", "picture", type=options.FILE, help="Draw the effects, as .png, .svg or .pdf."
)
@methods.method
@options.reading
def compare(
    paths: tuple[Path, ...],
    labels: Path | None,
    output: Path | None,
    picture: Path | None,
    **given: Any,
) -> None:
    """Test which nodes differ between two groups, or go with a measurement.

    With --method or --model, it tests that embedding's columns instead.
    """
    method, table = methods.Method.take_from(given), study.Table.take_from(given)
    test = {name: given.pop(name) for name in _TEST}
    inputs = [*paths, table.targets, labels, method.model]
    outputs.check_table(output, inputs)
    if picture is not None:
        pictures.check(picture, inputs)
    if labels is not None:
        test["labels"] = _read_labels(labels)

    graphs, known = table.read(paths, options.for_reading(given))
    if method.method is not None or method.model is not None or method.width is not None:
        test["embedding"] = method.for_analysis(graphs)
        if method.model is not None and labels is None:
            test["labels"] = method.estimator().get_feature_names_out()
    else:
        test |= {"mode": method.mode, "backend": method.backend}
    effects = fastdhc.evaluate.compare_nodes(
        graphs, random_state=method.random_state, n_threads=method.n_threads, **known, **test
    )
    if output is not None:
        _write(output, effects.to_dict(), paths)
    if picture is not None:
        with pictures.drawing(picture, fastdhc.plot.effects.EFFECTS_SIZE) as ax:
            fastdhc.plot.node_effects(effects, ax=ax)
    show(repr(effects))
    if output is not None:
        note(f"Wrote {len(effects):,} rows to {output}.")


def _read_labels(path: Path) -> list[str]:
    try:
        lines = path.read_text("utf-8-sig").splitlines()
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: is not UTF-8 text ({error}); save it as that") from error
    return [line.strip() for line in lines if line.strip()]


def _write(output: Path, columns: dict[str, Any], inputs: tuple[Path, ...]) -> None:
    import numpy as np

    from fastdhc.io.results import Rows
    from fastdhc.io.writing import write_rows

    key, *statistics = columns
    rows = Rows({key: columns[key]}, np.column_stack([columns[name] for name in statistics]))
    outputs.check_shape(output, rows.values.shape, inputs)
    write_rows(output, statistics, [rows], len(columns[key]))
