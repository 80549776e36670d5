"""Where a result goes: checked before the work begins, so that no file of the user's is lost."""

import glob
import os
import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import click

from fastdhc.cli.messages import note

_TU_PART = re.compile(r"(.*)_(?:A|(?:graph|node|edge)_(?:indicator|labels|attributes))\.txt")
_OGB_PART = re.compile(r"(?:(?:num|node|edge|graph|triplet)[-_][a-z-]+|edge|train|valid|test)\.csv")


def _file_or_stdout(ctx: click.Context, option: click.Parameter, given: str | None) -> Path | None:
    return None if given in (None, "-") else Path(str(given)).expanduser()


table = click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, readable=False, allow_dash=True),
    callback=_file_or_stdout,
    help="A .csv, .tsv, .npy, .npz or .parquet file. By default, or for -, CSV on stdout.",
)


def check_table(output: Path | None, inputs: Iterable[Path | None]) -> None:
    """As `check_output`, for a table of results and the file of names that an array needs."""
    from fastdhc._util.extras import require
    from fastdhc.io.names_file import ARRAY_SUFFIXES, count_names, names_file_of, other_use
    from fastdhc.io.writing import SUFFIXES

    if output is None:
        return
    inputs = list(inputs)
    check_output(output, SUFFIXES, inputs)
    if output.suffix.lower() == ".parquet":
        require("pyarrow.parquet", "parquet")
    if output.suffix.lower() in ARRAY_SUFFIXES:
        names_file = names_file_of(output)
        if names_file.exists() and count_names(names_file) is None:
            raise click.UsageError(
                f"the row names of {output} go in {names_file}, which exists and would be lost: "
                "choose another name"
            )
        check_output(names_file, None, inputs)
        if reason := other_use(output):
            note(f"Warning: {reason}, so {output} is written only if its rows have those names.")


def check_output(
    output: Path, suffixes: Collection[str] | None, inputs: Iterable[Path | None]
) -> None:
    """Refuse a path that cannot be written, or whose file is an input under any name."""
    from fastdhc.io.atomic import check_writable, is_stream

    if str(output) == "-":
        raise click.UsageError("this cannot go to standard output: give a name in place of -")
    if suffixes is not None and output.suffix.lower() not in suffixes:
        raise click.UsageError(f"cannot write {output}: end its name in {' '.join(suffixes)}")
    if not output.parent.is_dir():
        raise click.UsageError(f"cannot write {output}: make the folder {output.parent} first")
    for path in filter(None, inputs):
        if _is_same(path, output) or (path.is_dir() and _is_read_from(path, output)):
            raise click.UsageError(
                f"{output} is also an input, and would be lost: choose another name"
            )
    if not output.exists() and _would_join_a_data_set(output.resolve()):
        raise click.UsageError(
            f"{output} would be read as a part of the data set around it: choose another name"
        )
    if not is_stream(output):
        check_writable(output)
        if not os.access(folder := output.resolve().parent, os.W_OK):
            raise click.UsageError(
                f"cannot write {output}: {folder} is read-only; choose another folder"
            )


def check_shape(output: Path | None, shape: tuple[int, int], inputs: Iterable[Path]) -> None:
    """Refuse to put a square array among the graphs, where nothing would tell it from one."""
    from fastdhc.io.names_file import ARRAY_SUFFIXES

    if output is None or output.suffix.lower() not in ARRAY_SUFFIXES or shape[0] != shape[1]:
        return
    folders = output.resolve().parents if _pattern() else [output.parent]
    if any(_is_same(path, folder) for path in inputs for folder in folders):
        raise click.UsageError(
            f"the result is square, so a later run on {output.parent} would take {output.name} "
            "for a graph: write it to another folder, or as .csv"
        )


def _would_join_a_data_set(file: Path) -> bool:
    """Whether a new file has a name that the reader of its folder looks for."""
    from fastdhc.io.formats import mapped

    of_nodes = mapped.NAMES_FILE, mapped.TEXT_NAMES_FILE, mapped.LABELS_FILE
    if file.name in (*of_nodes, mapped.OFFSETS_FILE, mapped.WEIGHTS_FILE, mapped.DIRECTED_FILE):
        return all(file.with_name(name).exists() for name in mapped.FILES)
    if part := _TU_PART.fullmatch(file.name):
        return any(file.parent.glob(f"{glob.escape(part[1])}_graph_indicator.txt*"))
    if _OGB_PART.fullmatch(file.name):
        # The parts of a split lie in split/NAME/, beside raw/.
        folders = [file.parent, *(folder / "raw" for folder in file.parents[2:3])]
        return any(any(folder.glob("num-node-list.csv*")) for folder in folders)
    return False


def _is_same(path: Path, other: Path) -> bool:
    if path.exists() and other.exists():
        return path.samefile(other)
    return path.resolve() == other.resolve()


def _pattern() -> str | None:
    return click.get_current_context().params.get("pattern")


def _is_read_from(folder: Path, file: Path) -> bool:
    """Whether reading the folder reads this file, and it is more than an earlier result."""
    from fastdhc.graphs.options import InputOptions
    from fastdhc.io.discovery import find_sources, format_of
    from fastdhc.io.source import NotAGraphError

    if not file.is_file():
        return False
    options = InputOptions(pattern=_pattern())
    for source in find_sources(folder, options):
        members = [source.path]
        with suppress(NotAGraphError):  # what is passed over is no input
            if source.path.is_dir():
                format_of(source, options)
                members = list(source.path.rglob("*"))  # a data set in several files
            for path in members:
                if path.exists() and path.samefile(file):
                    format_of(replace(source, path=path, in_folder=True), options)
                    return not _is_own_output(path)
    return False


def _is_own_output(path: Path) -> bool:
    import csv

    from fastdhc._util.extras import require
    from fastdhc.io.names_file import ARRAY_SUFFIXES, is_result
    from fastdhc.io.results import is_own_header

    if path.suffix.lower() in ARRAY_SUFFIXES:
        return is_result(path)
    if path.suffix.lower() == ".parquet":
        return is_own_header(require("pyarrow.parquet", "parquet").read_schema(path).names)
    with path.open(encoding="utf-8", errors="replace") as file:
        start = file.readline(4096)
    return is_own_header(next(csv.reader([start], delimiter="\t" if "\t" in start else ",")))
