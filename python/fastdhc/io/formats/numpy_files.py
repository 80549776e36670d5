"""Reads NumPy's .npy and .npz files, and SciPy's sparse matrices in them.

Nothing is unpickled. A stack is read a part at a time, and never mapped, since a mapped file that
is rewritten kills the process.
"""

import math
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

import numpy as np

from fastdhc._util.errors import InputError
from fastdhc._util.limits import check_expansion
from fastdhc._util.types import Array
from fastdhc.graphs.drafts import Draft, Origin
from fastdhc.graphs.index_arrays import SparseArrays, sparse_entries
from fastdhc.graphs.options import InputOptions
from fastdhc.io.archives import open_zip
from fastdhc.io.formats import arrays
from fastdhc.io.names_file import is_result, names_file_of
from fastdhc.io.source import NotAGraphError, Source, parsed_as, reached

NPZ_SIGNATURE = rb"(?s)PK\x03\x04.{26}\w+\.npy"
_BLOCK = 1 << 22


def read_npy(source: Source, options: InputOptions) -> Iterator[Draft]:
    _refuse_own_output(source)
    with source.open() as file:
        n_bytes = source.path.stat().st_size if file.seekable() else None
        yield from _draft(_Stored(source, file, n_bytes), options, None)


def read_npz(source: Source, options: InputOptions) -> Iterator[Draft]:
    _refuse_own_output(source)
    with open_zip(source, "NumPy") as archive:
        members = {
            member.filename.removesuffix(".npy"): member
            for member in archive.infolist()
            if member.filename.endswith(".npy")
        }

        @contextmanager
        def stored(name: str) -> Iterator[_Stored]:
            with _open_member(source, archive, members[name]) as file:
                yield _Stored(source, file, members[name].file_size, f" ({name})")

        def load(name: str) -> Array:
            with stored(name) as array:
                return array.load()

        if {"format", "shape"} <= members.keys():
            yield _sparse(source, {name: load(name) for name in members}, options)
            return
        shapes = {}
        for name in members:
            with stored(name) as array:
                if array.dtype.kind not in "US" or options.format == "edgelist":
                    shapes[name] = [array.shape]
        chosen = arrays.choose_variable(source.label, shapes, options)
        arrays.require_names(source.label, members, options)
        names = None if options.names is None else load(options.names).ravel().tolist()
        with stored(chosen) as array:
            yield from _draft(array, options, names)


class _Stored:
    """An array whose header has been read, and whose values are next in an open file."""

    def __init__(
        self, source: Source, file: IO[bytes], n_bytes: int | None, member: str = ""
    ) -> None:
        self.source, self._file, self._where = source, file, source.label + member
        self._version = _version(source)
        with parsed_as(source, "NumPy"):
            if np.lib.format.read_magic(file) == (1, 0):
                header = np.lib.format.read_array_header_1_0(file)
            else:
                header = np.lib.format.read_array_header_2_0(file)
        self.shape, self.is_column_major, self.dtype = header
        n_declared = math.prod(self.shape) * self.dtype.itemsize
        if n_bytes is None:
            check_expansion(source.label, source.path.stat().st_size, n_declared)
        elif n_declared > n_bytes and not self.dtype.hasobject:
            raise self._cut_short()

    def load(self) -> Array:
        if self.is_column_major:
            return self.read(self.shape[::-1]).T
        return self.read(self.shape)

    def read(self, shape: tuple[int, ...]) -> Array:
        """Return the next values."""
        if self.dtype.hasobject:
            raise InputError(
                f"{self._where}: holds Python objects, and loading those could run code; save "
                "numbers with .astype(float), names with .astype(str), and matrices of unequal "
                "sizes in a file each"
            )
        with parsed_as(self.source, "NumPy"):
            values = np.empty(shape, self.dtype)
            target = values.reshape(-1).view(np.uint8).data
            n_read = sum(
                self._file.readinto(target[start : start + _BLOCK])  # type: ignore[attr-defined]
                for start in range(0, len(target), _BLOCK)
            )
        if _version(self.source) != self._version:
            raise InputError(
                f"{self._where}: changed while it was being read; read it once it is written"
            )
        if n_read < len(target):
            raise self._cut_short()
        return values

    def _cut_short(self) -> InputError:
        return InputError(
            f"{self._where}: declares the shape {self.shape}, but is shorter; save or get it again"
        )


def _version(source: Source) -> tuple[int, int]:
    with reached(source):
        status = source.path.stat()
    return status.st_size, status.st_mtime_ns


def _open_member(source: Source, archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    with parsed_as(source, "NumPy"):
        return archive.open(member)


def _draft(array: _Stored, options: InputOptions, names: list[Any] | None) -> Iterator[Draft]:
    where, shape = array.source.label, array.shape

    def origin(n_graphs: int) -> Origin:
        if names is None:
            return Origin(where)
        return Origin(where, arrays.as_names(where, names, n_graphs, options))

    has_graphs_first = (
        len(shape) == 3
        and arrays.may_hold_graphs(shape, options)
        and (options.timeseries or shape[0] != shape[1])
    )
    if array.is_column_major or not has_graphs_first:
        values = array.load()
        n_graphs = arrays.count_graphs(where, values, options, graphs_last=False)
        yield from arrays.draft_array(origin(n_graphs), values, options)
        return
    all_names, step = origin(shape[0]).names, arrays.graphs_a_draft(shape, options)
    for first in range(0, shape[0], step):
        stack = array.read((min(step, shape[0] - first), *shape[1:]))
        own_names = None if all_names is None else all_names[first : first + step]
        yield from arrays.draft_stack(Origin(where, own_names, first), stack, options)


def _sparse(source: Source, members: dict[str, Array], options: InputOptions) -> Draft:
    if options.variable is not None or options.names is not None:
        raise InputError(f"{source.label}: is one sparse matrix; drop variable= and names=")
    with parsed_as(source, "SciPy"):
        layout = members["format"].astype(str).item()
        if layout not in ("csr", "csc", "coo"):
            raise InputError(
                f"{source.label}: is in the layout {layout}; save matrix.tocsr() instead"
            )
        if "coords" in members:
            first, second = members["coords"]
        elif layout == "coo":
            first, second = members["row"], members["col"]
        else:
            first, second = members["indptr"], members["indices"]
        shape = tuple(members["shape"].astype(np.int64, casting="safe").tolist())
        matrix = SparseArrays(shape, first, second, members["data"])
    arrays.check_matrix(source.label, shape, options)
    return sparse_entries(layout, [matrix], Origin(source.label))


def _refuse_own_output(source: Source) -> None:
    if is_result(source.path):
        raise NotAGraphError(
            f"{source.label}: is a result of fastdhc's, as {names_file_of(source.path).name} "
            "shows; leave it out"
        )
