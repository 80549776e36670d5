"""fastdhc embed"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from fastdhc.cli import methods, options, outputs
from fastdhc.cli.messages import note

if TYPE_CHECKING:
    from fastdhc.graphs.batch import GraphBatch
    from fastdhc.graphs.options import InputOptions
    from fastdhc.io.results import Rows
    from fastdhc.streaming.methods import RowMethod


@click.command()
@options.paths()
@outputs.table
@methods.method
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
@options.reading
def embed(
    paths: tuple[Path, ...], output: Path | None, scheduler: str | None, **given: Any
) -> None:
    """Write one vector for each graph in PATHS: files, folders, TU folders or zips."""
    from fastdhc.graphs.options import InputOptions
    from fastdhc.io.writing import write_rows
    from fastdhc.streaming.flow import Replay, rows_of
    from fastdhc.streaming.processes import read_on_all_cores
    from fastdhc.streaming.spool import spooled

    if scheduler:
        given["n_threads"] = given["n_threads"] or 1  # Dask runs a task on each core
    choice = methods.Method.take_from(given)
    reading = InputOptions.from_keywords(options.for_reading(given))
    outputs.check_table(output, [*paths, choice.model])
    new_model = choice.model if choice.saved is None else None
    if new_model is not None:
        outputs.check_output(new_model, None, paths)

    method = _ready_method(choice)
    if method is None:
        if scheduler:
            raise click.UsageError(
                "--scheduler needs a fitted --model: make one from some of the files"
            )
        batches = Replay(partial(read_on_all_cores, paths, reading))
        method = _fitted_method(choice, reading, batches)
        chunks = rows_of(batches, method, reading)
    elif scheduler:
        chunks = _rows_from_cluster(paths, method, reading, scheduler)
    else:
        chunks = rows_of(read_on_all_cores(paths, reading), method, reading)
    if len(reading.densities) == 1:
        chunks = _with_densities_summed_up(chunks)

    with spooled(chunks, check_width=method.has_automatic_width) as spool:
        outputs.check_shape(output, (spool.n_rows, spool.width), paths)
        if new_model is not None:
            from fastdhc.streaming.saving import save_method

            save_method(new_model, method, spool)
            note(f"Fitted a new model, and saved it as {new_model}.")
        write_rows(output, method.column_names(spool.width), spool, spool.n_rows, reading)
    if output:
        note(f"Wrote {spool.n_rows:,} x {spool.width:,} values to {output}.")


def _ready_method(choice: methods.Method) -> "RowMethod | None":
    """Return the method, unless it has to learn from the graphs first."""
    from fastdhc.streaming.methods import Entropies, Transformed

    if choice.saved is None:
        return Entropies(choice.width, choice.mode) if choice.name == "dhce" else None
    from fastdhc.streaming.saving import open_method

    return open_method(str(choice.model), choice.saved) or Transformed(choice.estimator())


def _fitted_method(
    choice: methods.Method, reading: "InputOptions", batches: Iterable["GraphBatch"]
) -> "RowMethod":
    from fastdhc.graphs.batch import GraphBatch
    from fastdhc.streaming.methods import Transformed
    from fastdhc.streaming.profile import TypeCounts

    if choice.name == "profile":
        return TypeCounts.fit(batches, choice.parameters, reading)
    return Transformed(choice.estimator().fit(GraphBatch.concatenate(list(batches))))


def _rows_from_cluster(
    paths: tuple[Path, ...], method: "RowMethod", reading: "InputOptions", address: str
) -> Iterator["Rows"]:
    from fastdhc.streaming.cluster import connected, iter_cluster_rows

    with connected(address) as client:
        if not client.nthreads():
            note(f"Waiting for workers. Start some with: dask worker {address}")
        yield from iter_cluster_rows(paths, method, reading, client)


def _with_densities_summed_up(chunks: Iterable["Rows"]) -> Iterator["Rows"]:
    """With one density the table keeps its usual columns, and one line says what was achieved."""
    extremes = []
    for rows in chunks:
        if len(achieved := rows.keys["achieved_density"]):
            extremes += [achieved.min(), achieved.max()]
        yield replace(rows, keys={"name": rows.keys["name"]})
    lowest, highest = f"{min(extremes):.4g}", f"{max(extremes):.4g}"
    note(f"Achieved density: {lowest}" + ("" if lowest == highest else f" to {highest}"))
