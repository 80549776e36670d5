"""Writes results, chunk by chunk, as CSV, NumPy, SciPy or Parquet files."""

import csv
import io
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import numpy as np

from fastdhc._util.extras import require
from fastdhc._util.progress import Progress
from fastdhc._util.types import Array
from fastdhc.io.atomic import replacing

SUFFIXES = (".csv", ".tsv", ".txt", ".npy", ".npz", ".parquet", "")
_CELLS_AT_ONCE = 1 << 18
_FORMULA = re.compile(r"(?![+-]\d+(\.\d+)?\Z)(\s*[=+\-@]|[\t\r])")
_OWN_COLUMN = re.compile(r"(dhce_|graphmax_|Embeddings)\d+|coreness|achieved_density|nodes(: .*)?")


class Rows(NamedTuple):
    """A chunk of results: the columns that say what each row is, and the rows' values."""

    keys: dict[str, Array]
    values: Any  # a dense or sparse matrix


def is_own_header(cells: Sequence[str]) -> bool:
    """Whether a table is one that fastdhc, or the tool of DHC-E's authors, wrote."""
    if list(cells[:3]) == ["graph", "node", "degree"] or list(cells) in (
        ["name"],
        ["graph", "node"],
    ):
        return True
    return cells[0] in ("name", "graph") and any(map(_OWN_COLUMN.fullmatch, cells[1:5]))


def names_file_of(path: Path) -> Path:
    """Return where the row names of an array file go."""
    return path.with_name(f"{path.stem}.names.csv")


def write_rows(
    path: Path | None, value_names: Sequence[str], chunks: Iterable[Rows], n_rows: int
) -> None:
    """Write at least one chunk in the format that the extension names, or as CSV to stdout."""
    suffix = path.suffix.lower() if path else ".csv"
    with Progress("writing", n_rows, "row") as progress:
        pieces = _pieces(chunks, progress, dense=suffix != ".npz")
        if path is None:
            sys.stdout.flush()
            _write_csv(sys.stdout.buffer, value_names, pieces, ",")
            return
        with replacing(path) as file:
            if suffix == ".parquet":
                _write_parquet(file, value_names, pieces)
            elif suffix in (".npy", ".npz"):
                with replacing(names_file_of(path)) as names_file:
                    write = _write_npy if suffix == ".npy" else _write_npz
                    write(file, _split_off_keys(names_file, pieces), n_rows)
                    file.flush()
            else:
                _write_csv(file, value_names, pieces, "\t" if suffix == ".tsv" else ",")


def _pieces(chunks: Iterable[Rows], progress: Progress, *, dense: bool) -> Iterator[Rows]:
    done = 0
    for keys, values in chunks:
        step = max(_CELLS_AT_ONCE // max(values.shape[1], 1), 1)
        for first in range(0, max(values.shape[0], 1), step):
            part = values[first : first + step]
            if dense and not isinstance(part, np.ndarray):
                part = part.toarray()
            yield Rows({name: key[first : first + step] for name, key in keys.items()}, part)
            progress(done := done + part.shape[0])


@contextmanager
def _csv_writer(file: BinaryIO, delimiter: str) -> Iterator[Any]:
    text = io.TextIOWrapper(file, "utf-8", "backslashreplace", newline="")
    try:
        yield csv.writer(text, delimiter=delimiter, lineterminator="\n")
    finally:
        text.detach()


def _as_cells(column: Array) -> Array:
    """Spell out numbers so that they read back exactly, and keep text from running as a formula."""
    if column.dtype == object:
        texts = map(str, column.tolist())
        return np.array([f"'{text}" if _FORMULA.match(text) else text for text in texts], object)
    # Results repeat few values many times, and spelling one out is the slow part.
    distinct, positions = np.unique(column, return_inverse=True)
    return np.array(list(map(repr, distinct.tolist())), object)[positions]


def _write_csv(
    file: BinaryIO, value_names: Sequence[str], pieces: Iterator[Rows], delimiter: str
) -> None:
    with _csv_writer(file, delimiter) as writer:
        for number, (keys, values) in enumerate(pieces):
            if number == 0:
                writer.writerow([*keys, *value_names])
            writer.writerows(
                np.column_stack([*map(_as_cells, keys.values()), _as_cells(values)]).tolist()
            )


def _split_off_keys(names_file: BinaryIO, pieces: Iterator[Rows]) -> Iterator[Any]:
    with _csv_writer(names_file, ",") as writer:
        for number, (keys, values) in enumerate(pieces):
            if number == 0:
                writer.writerow(keys)
            writer.writerows(zip(*map(_as_cells, keys.values()), strict=True))
            yield values


def _write_npy(file: BinaryIO, matrices: Iterator[Array], n_rows: int) -> None:
    first = next(matrices)
    header = {"descr": first.dtype.str, "fortran_order": False, "shape": (n_rows, first.shape[1])}
    np.lib.format.write_array_header_1_0(file, header)
    for matrix in chain([first], matrices):
        file.write(matrix.tobytes())


def _write_npz(file: BinaryIO, matrices: Iterator[Any], _: int) -> None:
    from scipy import sparse

    sparse.save_npz(file, sparse.vstack([sparse.csr_array(matrix) for matrix in matrices]))


def _write_parquet(file: BinaryIO, value_names: Sequence[str], pieces: Iterator[Rows]) -> None:
    arrow, parquet = require("pyarrow", "parquet"), require("pyarrow.parquet", "parquet")

    def to_arrow(rows: Rows) -> Any:
        keys = [
            [str(text).encode(errors="backslashreplace").decode() for text in key]
            if key.dtype == object
            else key
            for key in rows.keys.values()
        ]
        return arrow.table([*keys, *rows.values.T], names=[*rows.keys, *value_names])

    first = to_arrow(next(pieces))
    with parquet.ParquetWriter(file, first.schema) as writer:
        for table in chain([first], map(to_arrow, pieces)):
            writer.write_table(table.cast(first.schema))
