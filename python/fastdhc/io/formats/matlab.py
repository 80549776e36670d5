"""Reads MATLAB's files: matrices, stacks, and those inside cell arrays and structs.

A variable is named by its path, such as `Problem.A`. In a cell array or a struct array, a path
leads to several arrays, and each of them holds graphs.
"""

import math
import warnings
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from typing import Any, BinaryIO

import numpy as np

from fastdhc._util.errors import InputError
from fastdhc._util.limits import check_expansion
from fastdhc.graphs.drafts import Draft, Origin
from fastdhc.graphs.index_arrays import SparseArrays, sparse_entries
from fastdhc.graphs.options import InputOptions
from fastdhc.io.formats import arrays
from fastdhc.io.formats.matlab_hdf5 import Leaf, hdf5_leaves
from fastdhc.io.source import Source, parsed_as

SIGNATURE = rb"MATLAB \d\.\d MAT-file"
_VERSION_7_3 = (b"\0\x02IM", b"\x02\0MI")  # the end of the header, in either byte order
_HEADER_BYTES = 128
_OF_OBJECTS = (
    " (save a string array with cellstr, a table with table2array, a graph with adjacency)"
)


def read_matlab(source: Source, options: InputOptions) -> Iterator[Draft]:
    where = source.label
    with ExitStack() as stack:
        file = stack.enter_context(source.open_seekable())
        header = file.read(_HEADER_BYTES)
        if b"\0" not in header:
            raise InputError(
                f"{where}: is text, and not in MATLAB's own format; if it holds a matrix, give it "
                "the extension .txt"
            )
        variables: defaultdict[str, list[Leaf]] = defaultdict(list)
        with parsed_as(source, "MATLAB"):
            if header.endswith(_VERSION_7_3):
                leaves = hdf5_leaves(source, file, stack)
            else:
                leaves = _classic_leaves(source, file, options)
            for path, leaf in leaves:
                variables[path].append(leaf)

        shapes = {
            path: [leaf.shape for leaf in own]
            for path, own in variables.items()
            if not all(leaf.is_text for leaf in own)
        }
        chosen = variables[arrays.choose_variable(where, shapes, options, _OF_OBJECTS)]
        arrays.require_names(where, variables, options, _OF_OBJECTS)
        with parsed_as(source, "MATLAB"):
            matrices = [leaf.load() for leaf in chosen]
            names = None if options.names is None else _values(variables[options.names])
    yield from _drafts(where, matrices, names, options)


def _drafts(
    where: str, matrices: list[Any], names: list[Any] | None, options: InputOptions
) -> Iterator[Draft]:
    counts = [
        1
        if isinstance(m, SparseArrays)
        else arrays.count_graphs(where, m, options, graphs_last=True)
        for m in matrices
    ]
    all_names = None if names is None else arrays.as_names(where, names, sum(counts), options)
    first = 0
    for matrix, n_graphs in zip(matrices, counts, strict=True):
        own_names = None if all_names is None else all_names[first : first + n_graphs]
        origin = Origin(where, own_names, first if len(matrices) > 1 else None)
        if 0 in matrix.shape:
            raise InputError(f"{origin.name_graph(0)}: is empty; fill it in, or remove it")
        if isinstance(matrix, SparseArrays):
            arrays.check_matrix(origin.name_graph(0), matrix.shape, options)
            draft = sparse_entries("csc", [matrix], origin)
            draft.first_graph = first
            yield draft
        else:
            yield from arrays.draft_array(origin, matrix, options, graphs_last=True)
        first += n_graphs


def _values(leaves: list[Leaf]) -> list[Any]:
    """Return the numbers or lines of text of a variable, whose lines MATLAB pads with spaces."""
    values = [value for leaf in leaves for value in np.ravel(leaf.load(), "F").tolist()]
    return [value.rstrip(" ") if isinstance(value, str) else value for value in values]


def _classic_leaves(
    source: Source, file: BinaryIO, options: InputOptions
) -> Iterator[tuple[str, Leaf]]:
    """List a file up to format 7. A plain variable is loaded only if it is chosen."""
    import scipy.io

    def load(name: str) -> Any:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of other variables, such as objects
            return scipy.io.loadmat(file, variable_names=[name], spmatrix=False)[name]

    def load_plain(name: str, shape: tuple[int, ...], kind: str) -> Any:
        if kind not in ("sparse", "logical"):  # a logical one may be sparse too
            check_expansion(source.label, source.path.stat().st_size, math.prod(shape))
        return _as_arrays(load(name))

    wanted = {path.partition(".")[0] for path in (options.variable, options.names) if path}
    for name, shape, kind in _list_variables(file):
        if name.startswith("__") or kind in ("function", "object", "opaque"):
            continue
        if kind not in ("cell", "struct"):
            yield name, Leaf(shape, kind == "char", partial(load_plain, name, shape, kind))
        elif options.variable is None or name in wanted:
            yield from _loaded_leaves(name, load(name))


def _list_variables(file: BinaryIO) -> list[tuple[str, tuple[int, ...], str]]:
    from scipy.io.matlab import varmats_from_mat, whosmat

    try:
        return list(whosmat(file))
    except TypeError:  # at a table or a string array, which SciPy calls "None"
        return [whosmat(part)[0] for name, part in varmats_from_mat(file) if name != "None"]


def _loaded_leaves(path: str, value: Any) -> Iterator[tuple[str, Leaf]]:
    if type(value) is np.ndarray and value.dtype.names:
        for element in value.ravel("F"):
            for field in value.dtype.names:
                yield from _loaded_leaves(f"{path}.{field}", element[field])
    elif type(value) is np.ndarray and value.dtype == object:
        for element in value.ravel("F"):
            yield from _loaded_leaves(path, element)
    elif type(value) is np.ndarray or hasattr(value, "tocsc"):  # objects are of subclasses
        yield path, Leaf(value.shape, value.dtype.kind == "U", lambda: _as_arrays(value))


def _as_arrays(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return value
    matrix = value.tocsc()
    return SparseArrays(matrix.shape, matrix.indptr, matrix.indices, matrix.data)
