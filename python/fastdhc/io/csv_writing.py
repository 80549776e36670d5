"""Writes rows as delimited text, in which numbers read back exactly and names stay text."""

import re
from collections.abc import Iterable, Sequence
from typing import BinaryIO

import numpy as np

from fastdhc import _backends
from fastdhc._backends.interface.write import Cells, SparseCells, TextCells
from fastdhc._util.text import without_control_codes
from fastdhc._util.types import Array
from fastdhc.graphs.options import InputOptions
from fastdhc.io.results import Rows, SparseRows

_FORMULA = re.compile(r"(?![+-]\d+(\.\d+)?\Z)(\s*[=+\-@]|[\t\r])")
_NEEDS_QUOTES = re.compile(r'["\r\n]|\A\Z')

# Cells of these bytes alone, which start with none of the doubtful ones, are written as they are.
_PLAIN = bytes(range(ord(" "), ord("~") + 1)).replace(b'"', b"")
_DOUBTFUL_STARTS = np.isin(np.arange(256), list(b"\0 =+-@"))


def write_csv(
    file: BinaryIO,
    value_names: Sequence[str],
    pieces: Iterable[Rows],
    delimiter: str,
    options: InputOptions,
) -> None:
    """Write a header, and the pieces' keys and values. Without value names, the keys alone."""
    kernels, n_threads = _backends.select(options.backend), options.thread_count
    for number, rows in enumerate(pieces):
        if number == 0:
            header = [_cell(name, delimiter) for name in [*rows.keys, *value_names]]
            file.write(f"{delimiter.join(header)}\n".encode())
        if len(rows):
            blocks = [_key_cells(key, delimiter) for key in rows.keys.values()]
            if value_names:
                blocks.append(_number_cells(rows.values))
            file.writelines(kernels.format_table(blocks, len(rows), delimiter, n_threads))


def _number_cells(values: Array | SparseRows) -> Cells:
    if not isinstance(values, SparseRows):
        return np.ascontiguousarray(values, np.float64 if values.dtype.kind == "f" else np.int64)
    counts = values.data.astype(np.int64)
    if not np.array_equal(counts, values.data):
        return values.to_dense()
    indptr, indices = np.asarray(values.indptr, np.int64), np.asarray(values.indices, np.int32)
    return SparseCells(indptr, indices, counts, values.shape[1])


def _key_cells(key: Array, delimiter: str) -> Cells:
    if key.dtype.kind in "if":
        return _number_cells(key[:, None])
    if len(key) > 1 and key.strides == (0,):  # one name, as for the nodes of one graph
        cell = f"{_cell(str(key[0]), delimiter)}\0".encode()
        return TextCells(
            np.frombuffer(cell * len(key), np.uint8), len(cell) * np.arange(len(key) + 1)
        )
    names = key.tolist()
    try:
        joined = "\0".join(names)
    except TypeError:  # some are numbers
        joined = "\0".join(map(str, names))
    # Millions of names are checked at once, and taken one by one only if some need it.
    text = joined.encode(errors="surrogatepass")
    if len(text.translate(None, _PLAIN.replace(delimiter.encode(), b""))) == len(names) - 1:
        cells = _cut_at_zeros(text)
        if not _DOUBTFUL_STARTS[cells.text[cells.offsets[:-1]]].any():
            return cells
    names = list(map(str, names))
    cell_of = {name: _cell(name, delimiter) for name in set(names)}
    return _cut_at_zeros("\0".join(map(cell_of.__getitem__, names)).encode())


def _cut_at_zeros(joined: bytes) -> TextCells:
    text = np.frombuffer(joined + b"\0", np.uint8)
    return TextCells(text, np.r_[0, np.flatnonzero(text == 0) + 1])


def _cell(name: str, delimiter: str) -> str:
    """Keep a name from running as a formula, steering a terminal, or splitting its row."""
    cell = without_control_codes(name)
    if _FORMULA.match(cell):
        cell = f"'{cell}"
    if delimiter in cell or _NEEDS_QUOTES.search(cell):
        return '"{}"'.format(cell.replace('"', '""'))
    return cell
