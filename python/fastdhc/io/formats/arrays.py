"""Readers for numeric files: NumPy, SciPy and MATLAB. None unpickles."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from fastdhc._util.errors import InputError
from fastdhc._util.limits import check_expansion, check_node_count
from fastdhc._util.types import Array
from fastdhc.adapters.scipy import draft_scipy
from fastdhc.graphs.drafts import Draft, Matrices, Origin
from fastdhc.graphs.index_arrays import SparseArrays, check_square, sparse_entries
from fastdhc.graphs.options import InputOptions
from fastdhc.io.archives import check_zip
from fastdhc.io.names_file import names_file_of
from fastdhc.io.source import NotAGraphError, Source, parsed_as
from fastdhc.tables.column_table import ColumnTable
from fastdhc.tables.drafting import draft_table

_CELLS_A_CHUNK = 1 << 24


def read_npy(source: Source, rules: InputOptions) -> Iterator[Draft]:
    _refuse_own_output(source)
    with parsed_as(source, "NumPy"):
        array = np.lib.format.open_memmap(source.path, mode="r")  # checks the declared size
    return _read_dense(source, np.asarray(array), rules)


def read_npz(source: Source, rules: InputOptions) -> Iterator[Draft]:
    _refuse_own_output(source)
    check_zip(source, "NumPy")
    with parsed_as(source, "NumPy"), np.load(source.path, allow_pickle=False) as archive:
        arrays = {name: _member(source, archive, name) for name in archive.files}
        layout = arrays["format"].astype(str).item() if {"format", "shape"} <= arrays.keys() else ""
        if layout:
            sparse = _sparse_arrays(source, layout, arrays)
    if layout:
        yield sparse_entries(layout, [sparse], Origin(source.label))
    else:
        square = [name for name, array in arrays.items() if _may_hold_graphs(array.shape, rules)]
        name = choose_variable(source, square, rules, "square matrix")
        yield from _read_dense(source, arrays[name], rules)


def read_mat(source: Source, rules: InputOptions) -> Iterator[Draft]:
    import scipy.io

    with parsed_as(source, "MATLAB"), source.path.open("rb") as file:
        if scipy.io.matlab.matfile_version(file)[0] == 2:
            raise InputError(f"{source.label}: is in MATLAB's format 7.3; save it with '-v7'")
        found = {
            name: (shape, kind)
            for name, shape, kind in scipy.io.whosmat(file)
            if kind not in ("char", "cell", "struct", "object") and _may_hold_graphs(shape, rules)
        }
        name = choose_variable(source, list(found), rules, "square matrix at its top level")
        shape, kind = found[name]
        if kind != "sparse":
            check_expansion(
                source.label, source.path.stat().st_size, int(np.prod(shape, dtype=float))
            )
        value = scipy.io.loadmat(file, variable_names=[name], spmatrix=False)[name]
    if isinstance(value, np.ndarray):
        stacked_last = value.ndim == 3 and value.shape[0] == value.shape[1]
        return _read_dense(source, np.moveaxis(value, 2, 0) if stacked_last else value, rules)
    return iter([draft_scipy([value], Origin(source.label))])


def _refuse_own_output(source: Source) -> None:
    if (names_file := names_file_of(source.path)).exists():
        raise NotAGraphError(
            f"{source.label}: is a result, as {names_file.name} shows; leave it out"
        )


def _member(source: Source, archive: Any, name: str) -> Array:
    try:
        return np.asarray(archive[name])
    except MemoryError as error:
        raise InputError(
            f"{source.label}: {name} declares more than memory holds: {error}"
        ) from error


def _sparse_arrays(source: Source, layout: str, arrays: dict[str, Array]) -> SparseArrays:
    if layout not in ("csr", "csc", "coo"):
        raise InputError(f"{source.label}: is in the layout {layout}; save matrix.tocsr() instead")
    if "coords" in arrays:
        first, second = arrays["coords"]
    else:
        first, second = (
            arrays[k] for k in (("row", "col") if layout == "coo" else ("indptr", "indices"))
        )
    shape = tuple(arrays["shape"].astype(np.int64, casting="safe").tolist())
    return SparseArrays(shape, first, second, arrays["data"])


def _may_hold_graphs(shape: tuple[int, ...], rules: InputOptions) -> bool:
    if rules.format == "edgelist":
        return len(shape) == 2 and min(shape) > 1
    return (
        len(shape) in (2, 3)
        and shape[1] > 1
        and shape[1] in (shape[0], shape[-1] * (len(shape) == 3))
    )


def _read_dense(source: Source, array: Array, rules: InputOptions) -> Iterator[Draft]:
    if rules.format == "edgelist" and array.ndim == 2:
        yield draft_table(ColumnTable.of_array(source.label, array), rules)
        return
    check_square(source.label, array.shape[array.ndim == 3 :])
    if array.ndim == 2:
        yield Matrices(array[None], where=source.label)
        return
    check_node_count(source.label, len(array), array.size)
    step = max(_CELLS_A_CHUNK // max(array.shape[1] ** 2, 256), 1)
    for first in range(0, len(array), step):
        stack = array[first : first + step]
        yield Matrices(stack, where=source.label, first_graph=first)


def choose_variable(source: Source, candidates: list[str], rules: InputOptions, kind: str) -> str:
    """Return the one part of a file that holds the graph."""
    if rules.variable in candidates:
        return rules.variable
    if not candidates:
        raise InputError(f"{source.label}: has no {kind}; leave the file out if it is not a graph")
    if len(candidates) > 1 or rules.variable:
        raise InputError(f"{source.label}: choose among {candidates} with variable=")
    return candidates[0]
