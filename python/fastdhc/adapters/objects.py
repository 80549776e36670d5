"""as_batch: recognises what it is given, and converts graphs of one kind together."""

import functools
import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from numbers import Number
from typing import Any

import numpy as np

from fastdhc._util.arrays import from_objects
from fastdhc._util.errors import InputError
from fastdhc._util.types import Graphs
from fastdhc.adapters import pyg
from fastdhc.adapters.igraph import draft_igraph
from fastdhc.adapters.networkx import draft_networkx
from fastdhc.adapters.pandas import draft_frame
from fastdhc.adapters.scipy import draft_scipy
from fastdhc.graphs.batch import GraphBatch
from fastdhc.graphs.build import build
from fastdhc.graphs.drafts import Draft, Matrices, Origin
from fastdhc.graphs.index_arrays import check_square
from fastdhc.graphs.options import InputOptions
from fastdhc.tables.column_table import ColumnTable
from fastdhc.tables.drafting import draft_table

CHUNK_GRAPHS = 4096
_CHUNK_BYTES = 1 << 26

# By top-level module and name, of a class or one of its bases.
_KINDS = {
    ("fastdhc", "GraphBatch"): "batch",
    ("numpy", "ndarray"): "array",
    ("torch", "Tensor"): "array",
    ("scipy", "_spbase"): "scipy",
    ("networkx", "Graph"): "networkx",
    ("igraph", "Graph"): "igraph",
    ("pandas", "DataFrame"): "frame",
    ("torch_geometric", "Batch"): "pyg_batch",
    ("torch_geometric", "BaseData"): "pyg",
}


def as_batch(graphs: Graphs, **options: Any) -> GraphBatch:
    """Convert graphs in memory, once, to the form that all methods take.

    Parameters
    ----------
    graphs
        One graph, an iterable of graphs, or a mapping from names to graphs. A graph is a NumPy
        array (or one `(n_graphs, n, n)` stack), a SciPy sparse array or matrix, a DataFrame, a
        NetworkX or igraph graph, or a PyG `Data`, `Batch` or dataset. It is never modified.
    density : float or list of floats, optional
        Keep this share of node pairs: the strongest, with all ties, and only positive ones.
        A list gives each graph once for each density.
    threshold : float, optional
        Keep the pairs whose value is above this.
    absolute : bool
        Rank and compare by magnitude.
    symmetrize : bool
        Accept directed input, and take the larger of the two directions.
    nan : "raise" or "drop"
        Whether NaN off the diagonal is an error, or no edge.
    format : "matrix" or "edgelist", optional
        What a table is, where its shape does not tell.
    header : bool, optional
        Whether a file's first row holds names, where its cells do not tell.
    n_nodes : int, optional
        The nodes of an edge list in all, counting isolated ones.
    weight : str
        The edge attribute or column that holds weights.
    node_label, node_attributes : str, optional
        The keys of each node's category, and of its numbers (one key or a list), in NetworkX and
        igraph graphs. By default "label", "node_label" or "feature", and "attributes" or "x".

    Raises
    ------
    InputError
        Naming the graph, the bad value and the remedy.

    Examples
    --------
    >>> correlations = np.array([[1, 0.9, 0.2], [0.9, 1, 0.4], [0.2, 0.4, 1]])
    >>> fastdhc.as_batch(correlations, threshold=0.3)
    <GraphBatch of 1 graph: 3 nodes, 2 edges>
    """
    return to_batch(graphs, options)


def to_batch(graphs: Graphs, options: Mapping[str, Any], *, annotated: bool = True) -> GraphBatch:
    """As `as_batch`. Methods that use structure alone can do without costly annotations."""
    if type(graphs) is GraphBatch and not options:
        return graphs
    return GraphBatch.concatenate(
        list(iter_batches(graphs, InputOptions.from_keywords(options), annotated=annotated))
    )


def iter_batches(
    graphs: Graphs, rules: InputOptions, *, annotated: bool = True
) -> Iterator[GraphBatch]:
    """Convert in chunks, holding no more of a generator than one chunk."""
    if _is_one_input(graphs):
        yield _convert_chunk([graphs], range(1), rules, annotated)
        return
    names: Sequence[Any] | None = None
    if isinstance(graphs, Mapping):
        names, graphs = list(graphs), graphs.values()
    first = 0
    for chunk in _chunks(iter(graphs)):
        positions = range(first, first := first + len(chunk))
        own_names = positions if names is None else names[positions.start : positions.stop]
        yield _convert_chunk(chunk, own_names, rules, annotated)


def _chunks(items: Iterator[Any]) -> Iterator[list[Any]]:
    """Cut by count, and by size where an object tells its size cheaply."""
    while True:
        chunk, size = [], 0
        for item in islice(items, CHUNK_GRAPHS):
            # A generator may fill one array again and again.
            chunk.append(item.copy() if type(item) is np.ndarray and item.ndim == 2 else item)
            if (size := size + getattr(item, "nbytes", 0)) > _CHUNK_BYTES:
                break
        if not chunk:
            return
        yield chunk


def _kind_of(cls: type) -> str | None:
    known = (_KINDS.get((base.__module__.partition(".")[0], base.__name__)) for base in cls.__mro__)
    return next(filter(None, known), None)


_kind: Callable[[type], str | None] = functools.cache(_kind_of)


def _is_one_input(graphs: Any) -> bool:
    if isinstance(graphs, np.ndarray):
        return not (graphs.dtype == object and graphs.ndim == 1)
    return (
        _kind(type(graphs)) is not None
        or _is_nested_list(graphs)
        or isinstance(graphs, str | bytes)
        or not (isinstance(graphs, Iterable) or hasattr(graphs, "__getitem__"))
    )


def _is_nested_list(value: Any) -> bool:
    """Whether it is one matrix, written as lists of numbers."""
    for _ in range(2):
        if not isinstance(value, list | tuple) or not value:
            return False
        value = value[0]
    return isinstance(value, Number | np.bool_)


def _convert_chunk(
    items: list[Any], names: Sequence[Any], rules: InputOptions, annotated: bool
) -> GraphBatch:
    groups: dict[tuple[str | None, object], list[int]] = defaultdict(list)
    for position, item in enumerate(items):
        kind = _kind(type(item))
        if kind == "array" or (kind is None and _is_nested_list(item)):
            item = items[position] = _to_array(item, f"graph {names[position]!r}")
            alone = item.ndim != 2 or rules.format == "edgelist"
            groups["array", position if alone else (item.shape, item.dtype)].append(position)
        elif kind == "igraph":
            groups[kind, item.is_directed()].append(position)
        elif kind == "pyg":
            groups[kind, frozenset(item.keys())].append(position)
        else:
            groups[kind, position if kind in ("frame", "pyg_batch") else type(item)].append(
                position
            )

    parts, origins = [], []
    for (kind, _), members in groups.items():
        own = [items[position] for position in members]
        own_names = [names[position] for position in members]
        part = _convert_group(kind, own, own_names, rules, annotated)
        counts = [len(batch) for batch in own] if kind == "batch" else len(part) // len(own)
        parts.append(part)
        origins.append(np.repeat(members, counts))
    batch = GraphBatch.concatenate(parts)
    origin = np.concatenate(origins)
    if (origin[1:] < origin[:-1]).any():
        order = np.argsort(origin, kind="stable")
        batch, batch.cleaning = batch[order], batch.cleaning
    return batch


def _convert_group(
    kind: str | None, items: list[Any], names: list[Any], rules: InputOptions, annotated: bool
) -> GraphBatch:
    """Convert items of one kind, and name their graphs. An item that holds several comes alone."""
    if kind == "batch":
        if rules.selects:
            raise InputError(
                "a GraphBatch has no weights left for density= or threshold=; pass the weighted "
                "matrices or their files"
            )
        return GraphBatch.concatenate(items)

    holds_several = kind == "pyg_batch" or (kind == "array" and items[0].ndim == 3)

    if holds_several:
        several = range(len(items[0]))
        names = [graph if names[0] == 0 else f"{names[0]}:{graph}" for graph in several]
    origin = Origin("", from_objects(names))
    converters: dict[str | None, Callable[..., Draft]] = {
        "array": _from_arrays,
        "frame": _from_frame,
        "scipy": lambda items, _, origin: draft_scipy(items, origin),
        "networkx": functools.partial(draft_networkx, annotated=annotated),
        "igraph": draft_igraph,
        "pyg": pyg.from_data,
        "pyg_batch": lambda items, *rest: pyg.from_collated(items[0], *rest),
        None: _refuse,
    }
    return build(converters[kind](items, rules, origin), rules, names=origin.names)


def _to_array(item: Any, where: str) -> Any:
    if isinstance(item, np.ma.MaskedArray):
        return np.ma.filled(item.astype(float), np.nan)
    try:
        return pyg.to_numpy(item)
    except (TypeError, ValueError) as error:
        raise InputError(
            f"{where}: is not a dense array with rows of one length: {error}"
        ) from error


def _from_arrays(arrays: list[Any], rules: InputOptions, origin: Origin) -> Draft:
    first = arrays[0]
    if rules.format == "edgelist" and first.ndim == 2:
        return draft_table(ColumnTable.of_array(origin.name_graph(0), first), rules)
    check_square(origin.name_graph(0), first.shape[first.ndim == 3 :])
    stack = first if first.ndim == 3 else first[None] if len(arrays) == 1 else np.array(arrays)
    return Matrices(stack, where=origin.where, columns=origin.columns())


def _from_frame(frames: list[Any], rules: InputOptions, origin: Origin) -> Draft:
    return draft_frame(frames[0], origin.name_graph(0), rules)


def _refuse(items: list[Any], _: InputOptions, origin: Origin) -> Draft:
    if isinstance(items[0], str | os.PathLike):
        raise InputError(f"{str(items[0])!r} is not a graph; to load files, use fastdhc.read")
    raise InputError(
        f"{origin.name_graph(0)}: a {type(items[0]).__name__} is not a graph; give an adjacency matrix, "
        "a DataFrame, or a NetworkX, igraph or PyG graph"
    )
