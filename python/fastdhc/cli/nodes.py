"""fastdhc nodes"""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import fastdhc
from fastdhc.cli import options, outputs

if TYPE_CHECKING:
    from fastdhc.io.writing import Rows

_COLUMNS = ["degree", "h_index", "coreness"]


@click.command()
@options.paths()
@outputs.table
@click.option("--all-rounds", "--rounds", is_flag=True, help="Add a column for each H-index round.")
@options.reading
def nodes(
    paths: tuple[Path, ...],
    output: Path | None,
    all_rounds: bool,
    n_threads: int | None,
    backend: str | None,
    **given: Any,
) -> None:
    """Write each node's degree, H-index and coreness."""
    from fastdhc.io.writing import write_rows
    from fastdhc.streaming.spool import spooled

    batches = fastdhc.iter_read(paths, **options.for_reading(given))
    outputs.check_table(output, paths)
    chunks = (_rows(batch, all_rounds, n_threads, backend) for batch in batches)
    with spooled(chunks, check_width=False) as result:
        names = _COLUMNS + [f"round_{order}" for order in range(result.width - len(_COLUMNS))]
        write_rows(output, names, result.chunks, result.n_rows)


def _rows(batch: Any, all_rounds: bool, n_threads: int | None, backend: str | None) -> "Rows":
    import numpy as np

    from fastdhc.dhc.functions import rounds
    from fastdhc.io.writing import Rows

    kernels: dict[str, Any] = {"n_threads": n_threads, "backend": backend}
    values = [rounds(batch, [0, 1], **kernels), fastdhc.coreness(batch, **kernels)]
    if all_rounds:
        values.append(fastdhc.h_index_sequence(batch, **kernels))
    keys = {"graph": np.repeat(batch.names, batch.n_nodes), "node": batch.node_names}
    if batch.requested_density is not None:
        keys["density"] = np.repeat(batch.requested_density, batch.n_nodes)
    return Rows(keys, np.vstack(values).T)
