"""The kinds of object that hold graphs, recognised without importing their libraries."""

import functools
import os
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from numbers import Number
from typing import Any

import numpy as np

from fastdhc._util.errors import InputError
from fastdhc._util.types import Array
from fastdhc.adapters import pyg
from fastdhc.adapters.igraph import draft_igraph
from fastdhc.adapters.networkx import draft_networkx
from fastdhc.adapters.numpy import draft_arrays, to_array
from fastdhc.adapters.pandas import draft_frame, split_frame
from fastdhc.adapters.rdkit import draft_rdkit
from fastdhc.adapters.scipy import draft_scipy
from fastdhc.graphs.drafts import Draft, Origin
from fastdhc.graphs.options import InputOptions
from fastdhc.tables.column_table import ColumnTable
from fastdhc.tables.drafting import draft_table
from fastdhc.tables.vocabulary import names_smiles

Drafter = Callable[[Sequence[Any], InputOptions, Origin], Draft]

_LARGE_MATRIX = 1 << 18  # cells, from which a call of its own costs less than a copy into a stack


@dataclass(frozen=True, eq=False)
class Kind:
    """How to draft objects of one kind."""

    name: str  # for messages
    draft: Drafter
    # Items with equal keys are drafted together. One whose key is None comes alone.
    group: Callable[[Any], Hashable]
    options: frozenset[str] = frozenset()  # that it honours, beside those of the builder
    draft_structure: Drafter | None = None  # a faster way, without the columns of nodes
    n_bytes: Callable[[Any], int] = lambda _: 0  # a rough and quick guess at an item's size


def _alone(_: Any) -> None:
    return None


def _shape_and_type(array: Array) -> Hashable:
    return (array.shape, array.dtype) if array.ndim == 2 and array.size < _LARGE_MATRIX else None


def _draft_frame(frames: Sequence[Any], options: InputOptions, origin: Origin) -> Draft:
    return draft_frame(frames[0], origin.name_graph(0), options)


def _draft_array_table(arrays: Sequence[Any], options: InputOptions, origin: Origin) -> Draft:
    return draft_table(ColumnTable.of_array(origin.name_graph(0), arrays[0], options), options)


def _draft_scipy(matrices: Sequence[Any], options: InputOptions, origin: Origin) -> Draft:
    if options.format not in (None, "matrix"):
        raise InputError(f"{origin.name_graph(0)}: a sparse array is a matrix; drop format=")
    return draft_scipy(matrices, origin)


def _needs_no_draft(*_: object) -> Draft:
    raise AssertionError("a batch is rebuilt, not drafted")


_OF_TABLES = frozenset({"format", "header", "ends", "by", "ids", "n_nodes", "weight"})
_OF_MOLECULES = frozenset({"column", "properties", "names", "skip_bad"})
_OF_KEYS = frozenset({"weight", "node_label", "node_attributes"})

BATCH = Kind(
    "a GraphBatch",
    _needs_no_draft,
    lambda b: (b.directed, b.weights is None),
    n_bytes=lambda batch: batch.indptr.nbytes + batch.indices.nbytes,
)
ARRAY = Kind(
    "a matrix",
    draft_arrays,
    _shape_and_type,
    frozenset({"format", "timeseries"}),
    n_bytes=lambda array: getattr(array, "nbytes", 0),
)
ARRAY_TABLE = Kind('an array with format="edgelist"', _draft_array_table, _alone, _OF_TABLES)
MOLECULE = Kind("an RDKit molecule", draft_rdkit, lambda _: "Mol", _OF_MOLECULES)
FRAME = Kind(
    "a DataFrame",
    _draft_frame,
    _alone,
    _OF_TABLES | {"timeseries", "smiles"} | _OF_MOLECULES,
    n_bytes=lambda frame: 100 * frame.size,
)

# By top-level module and name, of a class or one of its bases.
_BY_CLASS = {
    ("fastdhc", "GraphBatch"): BATCH,
    ("numpy", "ndarray"): ARRAY,
    ("torch", "Tensor"): ARRAY,
    ("scipy", "_spbase"): Kind(
        "a sparse matrix",
        _draft_scipy,
        type,
        frozenset({"format"}),
        n_bytes=lambda matrix: 16 * matrix.nnz,
    ),
    ("networkx", "Graph"): Kind(
        "a NetworkX graph",
        draft_networkx,
        type,
        _OF_KEYS,
        functools.partial(draft_networkx, annotated=False),
        n_bytes=lambda graph: 1000 * len(graph._adj),
    ),
    ("igraph", "Graph"): Kind(
        "an igraph graph",
        draft_igraph,
        lambda graph: graph.is_directed(),
        _OF_KEYS,
        n_bytes=lambda graph: 32 * graph.ecount(),
    ),
    ("pandas", "DataFrame"): FRAME,
    ("rdkit", "Mol"): MOLECULE,
    ("torch_geometric", "Batch"): Kind(
        "a PyG Batch", pyg.draft_collated, _alone, frozenset({"weight"})
    ),
    ("torch_geometric", "BaseData"): Kind(
        "a PyG Data", pyg.draft_data, pyg.layout_of, frozenset({"weight"})
    ),
}
ALL = list(dict.fromkeys([*_BY_CLASS.values(), ARRAY_TABLE]))
OPTIONS = frozenset().union(*(kind.options for kind in ALL))


def kind_of(item: Any) -> Kind | None:
    """Return the kind of an object, or None if it holds no graph, or is a collection of them."""
    kind = _kind_of_class(type(item))
    return ARRAY if kind is None and _is_nested_list(item) else kind


def bytes_of(item: Any) -> int:
    """Guess how much memory an object holds."""
    kind = _kind_of_class(type(item))
    return 0 if kind is None else kind.n_bytes(item)


def is_frame_of_one_graph(item: Any) -> bool:
    """Whether it is a DataFrame that holds a matrix or edges, and not a molecule in each row."""
    if _kind_of_class(type(item)) is not FRAME:
        return False
    return not any(names_smiles(str(name)) for name in item.columns)


def split_molecules(item: Any, options: InputOptions, origin: Origin) -> Iterator[Draft] | None:
    """Draft a DataFrame of molecules part by part. Return None for any other object."""
    if _kind_of_class(type(item)) is not FRAME:
        return None
    if options.smiles is None and is_frame_of_one_graph(item):
        return None
    parts = split_frame(item, origin.name_graph(0), options)
    return None if parts is None else (part.parse(options) for part in parts)


def recognise(item: Any, names: Array, position: int, options: InputOptions) -> tuple[Kind, Any]:
    """Return the kind of `names[position]`, and the item in the form that this kind drafts."""
    kind = kind_of(item)
    if item is None:
        if options.skip_bad:
            return MOLECULE, item
        raise InputError(
            f"{Origin('', names).name_graph(position)}: None is not a graph; leave it out, or pass "
            "skip_bad=True if it stands for a molecule that RDKit could not read"
        )
    if kind is None:
        if isinstance(item, str | os.PathLike):
            raise InputError(
                f"{str(item)!r} is not a graph; to load files, use fastdhc.read, and for SMILES, "
                "fastdhc.from_smiles"
            )
        raise InputError(
            f"{Origin('', names).name_graph(position)}: a {type(item).__name__} is not a graph; "
            "give an adjacency matrix, a DataFrame, or a NetworkX, igraph, PyG or RDKit graph"
        )
    if kind is not ARRAY:
        return kind, item
    if type(item) is not np.ndarray:
        item = to_array(item, Origin("", names).name_graph(position))
    is_table = options.format not in (None, "matrix") or options.ends is not None
    if is_table and item.ndim != 2:
        raise InputError(
            f"{Origin('', names).name_graph(position)}: has shape {item.shape}, but a table has "
            "rows and columns; give a list of tables"
        )
    return ARRAY_TABLE if is_table else ARRAY, item


def _look_up(cls: type) -> Kind | None:
    keys = ((base.__module__.partition(".")[0], base.__name__) for base in cls.__mro__)
    return next((_BY_CLASS[key] for key in keys if key in _BY_CLASS), None)


_kind_of_class: Callable[[type], Kind | None] = functools.cache(_look_up)


def _is_nested_list(value: Any) -> bool:
    """Whether it is one matrix, written as lists of numbers."""
    for _ in range(2):
        if not isinstance(value, list | tuple) or not value:
            return False
        value = value[0]
    return isinstance(value, Number | np.bool_)
