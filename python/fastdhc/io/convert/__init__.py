"""Turns an edge list that memory cannot hold into the folder of arrays that `read` maps."""

import errno
import json
import os
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from fastdhc._util.errors import InputError
from fastdhc._util.types import Array, PathLike
from fastdhc.graphs.options import InputOptions
from fastdhc.io.convert.sorting import Rows, sort_on_disk
from fastdhc.io.convert.streams import open_stream
from fastdhc.io.formats import mapped
from fastdhc.io.source import Source

_OF_OTHER_INPUT = frozenset(
    ["smiles", "timeseries", "pattern", "variable", "names", "node_label", "node_attributes"]
)


def convert_edge_list(path: PathLike, folder: PathLike, **options: Any) -> None:
    """Sort a text edge list of any size into a new folder that `read` maps into memory.

    The folder holds the graph that `read(path, **options)` would give, and appears whole or not at
    all. Memory grows with the nodes only. The edges pass through temporary files beside it.

    Parameters
    ----------
    path
        A delimited text or a KONECT file, which may be compressed.
    folder
        Must not exist yet.
    **options
        Those of `read` for one edge list, but for `density` and `by`. With `weighted` or
        `directed` the folder keeps weights or direction, for a `read` with the same option.

    Examples
    --------
    >>> _ = (tmp_path / "edges.csv").write_text("from,to,weight\\na,b,2\\nb,c,5\\n")
    >>> fastdhc.convert_edge_list(tmp_path / "edges.csv", tmp_path / "graph", weighted=True)
    >>> fastdhc.read(tmp_path / "graph", weighted=True).weights
    array([2., 2., 5., 5.])
    """
    chosen = InputOptions.from_keywords(options)
    _refuse_options(chosen)
    path, folder = Path(path).expanduser(), Path(folder).expanduser()
    if not path.is_file():
        raise InputError(f"{path}: is not a file; check the path")
    if os.path.lexists(folder):
        raise _exists(folder)
    if not folder.parent.is_dir():
        raise InputError(f"{folder}: cannot be made; make the folder {folder.parent} first")

    stream = open_stream(Source(path, str(path), path.name), chosen)
    with TemporaryDirectory(prefix=".fastdhc-", dir=folder.parent) as work:
        out = Path(work, "out")
        out.mkdir()
        n_nodes, columns, rows = sort_on_disk(stream, Path(work), chosen)
        _write_rows(out, n_nodes, rows, chosen)
        _write_columns(out, columns)
        _publish(out, folder)


def _refuse_options(options: InputOptions) -> None:
    if options.density is not None:
        raise InputError(
            "density= ranks all edges at once, which convert cannot; convert with weighted=True "
            "and threshold=0, and pass density= when you read the folder"
        )
    if options.by is not None and options.by is not False:
        raise InputError("convert makes one graph, so by= cannot apply; split the file first")
    for name in sorted(options.given & (_OF_OTHER_INPUT | {"skip_bad"})):
        raise InputError(f"convert takes one edge list, which has no use for {name}=; drop it")


def _write_rows(out: Path, n_nodes: int, parts: Iterable[Rows], options: InputOptions) -> None:
    indices = _GrowingArray(out / "indices.npy", np.int32)
    weights = _GrowingArray(out / mapped.WEIGHTS_FILE, np.float64) if options.weighted else None
    indptr = np.zeros(n_nodes + 1, np.int64)
    for rows in parts:
        indptr[1:][rows.nodes] = rows.lengths
        indices.extend(rows.indices)
        if weights and rows.weights is not None:
            weights.extend(rows.weights)
    np.save(out / "indptr.npy", np.cumsum(indptr, out=indptr))
    if options.directed:
        (out / mapped.DIRECTED_FILE).touch()


def _write_columns(out: Path, columns: dict[str, Array]) -> None:
    if columns["names"].dtype == object:
        (out / mapped.TEXT_NAMES_FILE).write_text(json.dumps(columns["names"].tolist()))
    else:
        np.save(out / mapped.NAMES_FILE, columns["names"])
    if "labels" in columns:
        np.save(out / mapped.LABELS_FILE, columns["labels"])


def _publish(out: Path, folder: Path) -> None:
    """A rename never replaces a folder that holds anything, so of two runs only one succeeds."""
    for path in out.iterdir():
        with path.open("ab") as file:
            os.fsync(file.fileno())
    try:
        out.rename(folder)
    except OSError as error:
        if error.errno in (errno.EEXIST, errno.ENOTEMPTY, errno.ENOTDIR):
            raise _exists(folder) from error
        raise


def _exists(folder: Path) -> InputError:
    return InputError(f"{folder}: exists already; remove it, or choose another name")


class _GrowingArray:
    """A vector in a .npy file. NumPy pads the header, so that a longer shape fits in its place."""

    def __init__(self, path: Path, dtype: type[np.generic]) -> None:
        self._path, self._dtype, self._length = path, np.dtype(dtype), 0
        np.save(path, np.empty(0, dtype))

    def extend(self, values: Array) -> None:
        self._length += len(values)
        header = {"descr": self._dtype.str, "fortran_order": False, "shape": (self._length,)}
        with self._path.open("r+b") as file:
            np.lib.format.write_array_header_1_0(file, header)
            file.seek(0, os.SEEK_END)
            file.write(np.require(values, self._dtype, "C").data)
