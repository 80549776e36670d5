"""Writes results, piece by piece, as CSV, NumPy, SciPy or Parquet files."""

import sys
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import IO, Any, BinaryIO

import numpy as np
from numpy.typing import DTypeLike

from fastdhc._util.extras import require
from fastdhc._util.progress import Progress
from fastdhc._util.text import encodable
from fastdhc._util.types import Array
from fastdhc.graphs.options import InputOptions
from fastdhc.io.atomic import replacing, staging
from fastdhc.io.csv_writing import write_csv
from fastdhc.io.names_file import (
    ARRAY_SUFFIXES,
    NPY_HEADER_BYTES,
    NPZ_COMMENT,
    names_file_of,
    publish_both,
)
from fastdhc.io.results import Rows, SparseRows

SUFFIXES = (".csv", ".tsv", ".txt", ".npy", ".npz", ".parquet", "")
_CELLS_AT_ONCE = 1 << 19
_ROWS_AT_ONCE = 1 << 16
_ROW_GROUP_BYTES = 1 << 26


@dataclass(frozen=True)
class _Result:
    value_names: Sequence[str]
    chunks: Iterable[Rows]
    n_rows: int

    def pieces(self, n_cells: int | None) -> Iterator[Rows]:
        """Go through all rows once more. Values that are to be made dense take a limit."""
        step, done = _ROWS_AT_ONCE, 0
        if n_cells is not None:
            step = min(n_cells // len(self.value_names), step)
        with Progress("writing", self.n_rows, "row") as progress:
            for chunk in self.chunks:
                for rows in chunk.pieces(step):
                    yield rows
                    progress(done := done + len(rows))


def write_rows(
    path: Path | None,
    value_names: Sequence[str],
    chunks: Iterable[Rows],
    n_rows: int,
    options: InputOptions = InputOptions(),  # noqa: B008 (immutable)
) -> None:
    """Write rows in the format that the extension names, or as CSV to standard output.

    There is at least one chunk, and they can be gone through several times.
    """
    result = _Result(value_names, chunks, n_rows)
    if path is None:
        sys.stdout.flush()
        write_csv(sys.stdout.buffer, value_names, result.pieces(_CELLS_AT_ONCE), ",", options)
        sys.stdout.buffer.flush()
    elif (suffix := path.suffix.lower()) in ARRAY_SUFFIXES:
        with staging(path) as values:
            (_write_npy if suffix == ".npy" else _write_npz)(values.file, result)
            values.finish()
            with staging(names_file_of(path)) as names:
                write_csv(names.file, [], _keys_alone(result), ",", options)
                names.finish()
                publish_both(path, values, names)
    else:
        with replacing(path) as file:
            if suffix == ".parquet":
                _write_parquet(file, result)
            else:
                delimiter = "\t" if suffix == ".tsv" else ","
                write_csv(file, value_names, result.pieces(_CELLS_AT_ONCE), delimiter, options)


def _dense(values: Array | SparseRows) -> Array:
    return values.to_dense() if isinstance(values, SparseRows) else values


def _sparse_pieces(result: _Result) -> Iterator[SparseRows]:
    if isinstance(next(iter(result.chunks)).values, SparseRows):
        return (rows.values for rows in result.pieces(None))
    return (SparseRows.of_dense(rows.values) for rows in result.pieces(_CELLS_AT_ONCE))


def _keys_alone(result: _Result) -> Iterator[Rows]:
    no_values = (Rows(chunk.keys, np.empty((len(chunk), 0))) for chunk in result.chunks)
    return replace(result, chunks=no_values).pieces(None)


def _write_array(
    file: IO[bytes], shape: tuple[int, ...], dtype: DTypeLike, parts: Iterable[Array]
) -> None:
    header = {"descr": np.dtype(dtype).str, "fortran_order": False, "shape": tuple(map(int, shape))}
    magic = np.lib.format.magic(1, 0)
    n_bytes = NPY_HEADER_BYTES - len(magic) - 2
    file.write(magic + n_bytes.to_bytes(2, "little") + f"{header!r:{n_bytes - 1}}\n".encode())
    for part in parts:
        file.write(np.ascontiguousarray(part, dtype).ravel().view(np.uint8).data)


def _write_npy(file: BinaryIO, result: _Result) -> None:
    matrices = (_dense(rows.values) for rows in result.pieces(_CELLS_AT_ONCE))
    first = next(matrices)
    _write_array(file, (result.n_rows, first.shape[1]), first.dtype, chain([first], matrices))


def _write_npz(file: BinaryIO, result: _Result) -> None:
    """Write a file for `scipy.sparse.load_npz`, without ever holding the matrix."""
    shape = result.n_rows, len(result.value_names)
    dtype = next(_sparse_pieces(result)).dtype
    n_entries = sum(len(piece.data) for piece in _sparse_pieces(result))
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.comment = NPZ_COMMENT
        for name, value in {"format": b"csr", "shape": shape, "_is_array": True}.items():
            with archive.open(f"{name}.npy", "w") as member:
                np.lib.format.write_array(member, np.array(value))
        with archive.open("indptr.npy", "w", force_zip64=True) as member:
            index_type = np.int32 if n_entries < 2**31 else np.int64  # trees take only the first
            _write_array(member, (shape[0] + 1,), index_type, _indptr(_sparse_pieces(result)))
        with archive.open("data.npy", "w", force_zip64=True) as member:
            _write_array(member, (n_entries,), dtype, (p.data for p in _sparse_pieces(result)))
        # Deflating the columns would take longer than all else, to gain little on a narrow type.
        with archive.open(zipfile.ZipInfo("indices.npy"), "w", force_zip64=True) as member:
            columns = (piece.indices for piece in _sparse_pieces(result))
            _write_array(member, (n_entries,), np.min_scalar_type(shape[1]), columns)


def _indptr(pieces: Iterable[SparseRows]) -> Iterator[Array]:
    yield np.zeros(1, np.int64)
    n_before = 0
    for piece in pieces:
        yield n_before + piece.indptr[1:].astype(np.int64)
        n_before += len(piece.data)


def _write_parquet(file: BinaryIO, result: _Result) -> None:
    arrow, parquet = require("pyarrow", "parquet"), require("pyarrow.parquet", "parquet")

    def to_arrow(rows: Rows) -> Any:
        keys = [
            key if key.dtype.kind in "iuf" else arrow.array(_texts(key.tolist()), arrow.string())
            for key in rows.keys.values()
        ]
        columns = np.ascontiguousarray(_dense(rows.values).T)
        return arrow.table([*keys, *columns], names=_texts([*rows.keys, *result.value_names]))

    tables = map(to_arrow, result.pieces(_ROW_GROUP_BYTES // 8))
    group = [next(tables)]
    with parquet.ParquetWriter(file, group[0].schema) as writer:
        size = group[0].nbytes
        for table in tables:
            if size >= _ROW_GROUP_BYTES // 2:
                writer.write_table(arrow.concat_tables(group))
                group, size = [], 0
            group.append(table)
            size += table.nbytes
        writer.write_table(arrow.concat_tables(group))


def _texts(names: list[object]) -> list[str]:
    texts = list(map(str, names))
    return texts if "".join(texts).isascii() else list(map(encodable, texts))
