"""fastdhc embed"""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import fastdhc
from fastdhc.cli import methods, options, outputs
from fastdhc.cli.messages import note

if TYPE_CHECKING:
    from fastdhc.io.writing import Rows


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
    from fastdhc.dhc.functions import column_names
    from fastdhc.io.writing import write_rows
    from fastdhc.streaming.spool import spooled

    method, reading = methods.Method.take_from(given), options.for_reading(given)
    outputs.check_table(output, [*paths, method.model])
    must_save = method.model is not None and not method.is_saved
    if method.model is not None and must_save:
        outputs.check_output(method.model, None, [])

    estimator = None if method.is_plain_dhce else method.estimator()
    chunks = (
        _remote(paths, method, estimator, reading, scheduler)
        if scheduler
        else _local(paths, method, estimator, reading)
    )
    if len(reading.get("density", ())) == 1:
        chunks = map(_report_densities, chunks)
    with spooled(chunks, check_width=estimator is None and method.width is None) as result:
        if must_save:
            model = estimator or fastdhc.DHCE(result.width).fit([])
            model.save(str(method.model))
            note(f"Fitted a new {type(model).__name__}, and saved it as {method.model}.")
        names = (
            column_names(result.width) if estimator is None else estimator.get_feature_names_out()
        )
        write_rows(output, list(names), result.chunks, result.n_rows)
    if output:
        note(f"Wrote {result.n_rows:,} x {result.width:,} values to {output}.")


def _local(
    paths: tuple[Path, ...], method: methods.Method, estimator: Any, reading: dict[str, Any]
) -> Iterator["Rows"]:
    from fastdhc.streaming.dhce import embed_chunks
    from fastdhc.streaming.spool import rows_of, transform_chunks

    batches = fastdhc.iter_read(paths, **reading)
    if estimator is None:
        return embed_chunks(batches, method.width, method.n_threads, method.backend)
    if method.is_saved:
        return transform_chunks(batches, estimator)
    graphs = fastdhc.GraphBatch.concatenate(list(batches))
    return iter([rows_of(graphs, estimator.fit_transform(graphs))])


def _remote(
    paths: tuple[Path, ...],
    method: methods.Method,
    estimator: Any,
    reading: dict[str, Any],
    address: str,
) -> Iterator["Rows"]:
    from fastdhc.distributed import connected, iter_rows

    if estimator is not None and not method.is_saved:
        raise click.UsageError(
            "--scheduler needs a fitted --model: make one from some of the files"
        )
    with connected(address) as client:
        if not client.nthreads():
            note(f"Waiting for workers. Start some with: dask worker {address}")
        yield from iter_rows(
            paths, client, estimator, method.width, reading.pop("skip_bad"), reading
        )


def _report_densities(rows: "Rows") -> "Rows":
    """With one density, the table keeps its usual columns."""
    names, achieved = rows.keys["name"], rows.keys["achieved_density"]
    note("\n".join(map("{}: achieved density {:.6g}".format, names, achieved)))
    return rows._replace(keys={"name": names})
