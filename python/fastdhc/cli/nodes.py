"""fastdhc nodes"""

from pathlib import Path
from typing import Any

import click

from fastdhc.cli import options, outputs


@click.command()
@options.paths()
@outputs.table
@click.option("--all-rounds", "--rounds", is_flag=True, help="Add a column for each H-index round.")
@click.option(
    "--top",
    type=options.POSITIVE,
    metavar="N",
    help="Only each graph's N nodes of highest coreness, then H-index, then degree.",
)
@options.mode
@options.reading
def nodes(
    paths: tuple[Path, ...],
    output: Path | None,
    all_rounds: bool,
    top: int | None,
    mode: str | None,
    **given: Any,
) -> None:
    """Write each node's degree, H-index and coreness."""
    from fastdhc.dhc.modes import with_mode
    from fastdhc.graphs.options import InputOptions
    from fastdhc.io.writing import write_rows
    from fastdhc.streaming.flow import rows_of
    from fastdhc.streaming.nodes import NodeValues
    from fastdhc.streaming.processes import read_on_all_cores
    from fastdhc.streaming.spool import spooled

    reading = InputOptions.from_keywords(with_mode(options.for_reading(given), mode))
    outputs.check_table(output, paths)
    method = NodeValues(reading.weighted, mode, all_rounds, top)
    chunks = rows_of(read_on_all_cores(paths, reading), method, reading)
    with spooled(chunks, check_width=False) as spool:
        outputs.check_shape(output, (spool.n_rows, spool.width), paths)
        write_rows(output, method.column_names(spool.width), spool, spool.n_rows, reading)
