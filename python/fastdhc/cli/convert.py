"""fastdhc convert"""

import shlex
from pathlib import Path
from typing import Any

import click

import fastdhc
from fastdhc.cli import options, outputs
from fastdhc.cli.messages import note


@click.command()
@click.argument("edge_list", type=options.FILE)
@click.option(
    "-o", "--output", type=click.Path(path_type=Path), required=True, help="A new folder."
)
@options.reading_an_edge_list
def convert(edge_list: Path, output: Path, **given: Any) -> None:
    """Sort a huge edge list into a folder of arrays, which other commands map and never load."""
    outputs.check_output(output, None, [edge_list])
    fastdhc.convert_edge_list(edge_list, output, **options.for_reading(given))
    kept = ["--weighted"] * given["weighted"] + ["--mode", "out"] * given["directed"]
    note(f"Wrote {output}. Next: {shlex.join(['fastdhc', 'embed', str(output), *kept])}")
