"""Lists the arrays of MATLAB's format 7.3, which is HDF5 with the axes in reverse order."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from typing import Any, BinaryIO, NamedTuple

import numpy as np

from fastdhc._util.extras import require
from fastdhc._util.limits import check_expansion
from fastdhc._util.types import Array
from fastdhc.graphs.index_arrays import SparseArrays
from fastdhc.io.source import Source


class Leaf(NamedTuple):
    """An array that holds no others. Text loads as an array of lines."""

    shape: tuple[int, ...]
    is_text: bool
    load: Callable[[], Any]  # gives an array, or the SparseArrays of a CSC matrix


def hdf5_leaves(source: Source, file: BinaryIO, stack: ExitStack) -> Iterator[tuple[str, Leaf]]:
    """Yield each array with its path. They can be loaded until `stack` closes."""
    root = stack.enter_context(require("h5py", "matlab").File(file, "r"))
    for name in root:
        if not name.startswith("#"):  # where the content of cells and objects is kept
            yield from _leaves(source, name, root[name])


def _leaves(source: Source, path: str, node: Any) -> Iterator[tuple[str, Leaf]]:
    attributes = node.attrs
    if "MATLAB_object_decode" in attributes:  # a table, a string, a function or a graph object
        return
    if "MATLAB_sparse" in attributes:
        shape = int(attributes["MATLAB_sparse"]), len(node["jc"]) - 1
        yield path, Leaf(shape, False, partial(_sparse, source, node, shape))
    elif "MATLAB_empty" in attributes:
        yield path, Leaf((0, 0), False, partial(np.empty, (0, 0)))
    elif not hasattr(node, "dtype"):  # a struct; the fields of a struct array are like cells
        for field in node:
            yield from _leaves(source, f"{path}.{field}", node[field])
    elif node.dtype == object:
        for reference in _read(source, node).ravel("F"):
            yield from _leaves(source, path, node.file[reference])
    elif np.asarray(attributes.get("MATLAB_class", "")).astype(str) == "char":
        yield path, Leaf(node.shape[::-1], True, partial(_text, source, node))
    else:
        yield path, Leaf(node.shape[::-1], False, partial(_read, source, node))


def _read(source: Source, dataset: Any) -> Array:
    check_expansion(source.label, source.path.stat().st_size, dataset.size)
    return np.asarray(dataset[()]).T


def _text(source: Source, dataset: Any) -> Array:
    lines = np.atleast_2d(_read(source, dataset)).astype("<u2")
    return np.array([line.tobytes().decode("utf-16-le") for line in lines])


def _sparse(source: Source, group: Any, shape: tuple[int, int]) -> SparseArrays:
    indptr = _read(source, group["jc"])
    if "ir" not in group:  # a matrix of zeros
        return SparseArrays(shape, indptr, np.empty(0, np.int64), np.empty(0))
    return SparseArrays(shape, indptr, _read(source, group["ir"]), _read(source, group["data"]))
