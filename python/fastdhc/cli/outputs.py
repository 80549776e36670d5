"""Checks where a result is to go, before the work begins."""

from collections.abc import Collection, Iterable
from pathlib import Path

import click

from fastdhc.cli.options import FILE

table = click.option(
    "-o",
    "--output",
    type=FILE,
    help="A .csv, .tsv, .npy, .npz or .parquet file. By default CSV on stdout.",
)


def check_table(output: Path | None, inputs: Iterable[Path | None]) -> None:
    from fastdhc._util.extras import require
    from fastdhc.io.writing import SUFFIXES

    if output is not None:
        check_output(output, SUFFIXES, inputs)
        if output.suffix.lower() == ".parquet":
            require("pyarrow.parquet", "parquet")


def check_output(
    output: Path, suffixes: Collection[str] | None, inputs: Iterable[Path | None]
) -> None:
    if suffixes is not None and output.suffix.lower() not in suffixes:
        raise click.UsageError(f"cannot write {output}: end its name in {' '.join(suffixes)}")
    if not output.parent.is_dir():
        raise click.UsageError(f"cannot write {output}: make the folder {output.parent} first")
    for path in filter(None, inputs):
        if path.resolve() == output.resolve() or _is_graph_in(path, output):
            raise click.UsageError(
                f"{output} is also an input, and would be lost: choose another name"
            )


def _is_graph_in(folder: Path, file: Path) -> bool:
    """Whether a file of an input folder is, or may be, more than an earlier result."""
    from fastdhc.graphs.options import InputOptions
    from fastdhc.io.discovery import find_sources
    from fastdhc.io.reading import Findings, read_sources

    if not (folder.is_dir() and file.exists() and file.parent.samefile(folder)):
        return False
    sources = [source for source in find_sources(folder) if source.path.name == file.name]
    if not sources:  # the folder is one data set
        return file.suffix in (".txt", ".npy")
    findings = Findings(skip_bad=False)
    next(read_sources(sources, InputOptions(), findings), None)
    return not findings.passed_over
