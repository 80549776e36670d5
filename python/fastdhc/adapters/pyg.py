"""Drafts PyTorch Geometric's Data and Batch, without importing it or torch."""

import re
from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import numpy as np

from fastdhc._util.arrays import offsets_of, owner_of
from fastdhc._util.errors import InputError
from fastdhc._util.types import Array
from fastdhc.adapters.torch import to_dense_numpy, to_numpy
from fastdhc.graphs.columns import join_tables
from fastdhc.graphs.drafts import Entries, Meaning, Origin
from fastdhc.graphs.index_arrays import local_entries
from fastdhc.graphs.options import InputOptions
from fastdhc.graphs.weights import choose_weight

_WEIGHT_KEYS = ("weight", "edge_weight", "edge_attr")
_HOLDS_STRUCTURE = re.compile(r"adj|face|edge|^pos$|^src$")
_WAYS_TO_EDGES = {
    "adj": "set data.edge_index, data.edge_weight = dense_to_sparse(data.adj)",
    "adj_t": "keep it, with ToSparseTensor(remove_edge_index=False)",
    "face": "make one with the transform FaceToEdge()",
    "pos": "make one with a transform such as KNNGraph(force_undirected=True)",
}


def layout_of(data: Any) -> Hashable:
    """Return what Data objects must share for their fields to be joined as they are."""
    fields = data.to_dict()
    x = fields.get("x")
    return tuple(fields), getattr(x, "dtype", None), tuple(getattr(x, "shape", ())[1:])


def draft_data(items: Sequence[Any], options: InputOptions, origin: Origin) -> Entries:
    """Draft Data objects of one layout."""
    _check_structure(items[0], origin)
    stores = [item.to_dict() for item in items]
    n_nodes = [
        store.get("num_nodes") or (store["x"].shape[0] if "x" in store else item.num_nodes or 0)
        for item, store in zip(items, stores, strict=True)
    ]
    edges = [_edge_index(store, origin, graph) for graph, store in enumerate(stores)]
    n_entries = np.array([own.shape[1] for own in edges])
    rows, cols = np.concatenate([own for own in edges if own.size] or edges, axis=1)
    draft = local_entries(Meaning.MIRRORED, np.array(n_nodes), n_entries, rows, cols, origin)
    weights = [
        _weights(store, n_entries[graph], options, origin, graph)
        for graph, store in enumerate(stores)
        if n_entries[graph] and (options.uses_weights or not store.keys().isdisjoint(_WEIGHT_KEYS))
    ]
    if weights:
        draft.columns.edges["weights"] = np.concatenate(weights)
    if "y" in stores[0]:
        targets = [np.atleast_1d(to_numpy(store["y"])) for store in stores]
        if len({y.shape for y in targets}) == 1 and len(targets[0]) == 1:
            draft.columns.graphs["targets"] = _squeezed(np.concatenate(targets))
    if "x" in stores[0]:
        features = [to_dense_numpy(store["x"]) for store in stores]
        for graph, (x, size) in enumerate(zip(features, n_nodes, strict=True)):
            _check_rows(x, size, origin, graph)
        draft.columns.nodes = _node_columns(np.concatenate(features), draft.graph_offsets)
    return draft


def draft_collated(batches: Sequence[Any], options: InputOptions, origin: Origin) -> Entries:
    """Draft one Batch, whose edges have batch-wide ids."""
    (batch,) = batches
    origin = origin.for_several(len(batch))
    _check_structure(batch, origin)
    if "ptr" not in batch:
        return draft_data(batch.to_data_list(), options, origin)
    store, offsets = batch.to_dict(), to_numpy(batch.ptr)
    edges = _edge_index(store, origin, 0)
    owner = owner_of(edges[0], offsets[:-1]).clip(0)
    order = np.argsort(owner, kind="stable")  # a transform may have moved them
    rows, cols = (edges - offsets[owner])[:, order]
    n_entries = np.bincount(owner, minlength=len(offsets) - 1)
    draft = local_entries(Meaning.MIRRORED, np.diff(offsets), n_entries, rows, cols, origin)
    if len(order):
        draft.columns.edges["weights"] = _weights(store, len(order), options, origin, 0)[order]
    if "y" in store and len(y := np.atleast_1d(to_numpy(store["y"]))) == len(batch):
        draft.columns.graphs["targets"] = _squeezed(y)
    if "x" in store:
        x = to_dense_numpy(store["x"])
        _check_rows(x, offsets[-1], origin, 0)
        draft.columns.nodes = _node_columns(x, offsets)
    return draft


def _check_structure(data: Any, origin: Origin) -> None:
    """Refuse a graph whose edges lie elsewhere, which would pass for one without any."""
    if hasattr(type(data), "edge_types"):
        raise InputError(f"{origin.name_graph(0)}: is heterogeneous; give data.to_homogeneous()")
    keys = data.to_dict().keys()
    if "edge_index" not in keys and (found := sorted(filter(_HOLDS_STRUCTURE.search, keys))):
        ways = (way for key, way in _WAYS_TO_EDGES.items() if key in found)
        remedy = next(ways, "set data.edge_index to its edges")
        raise InputError(
            f"{origin.name_graph(0)}: has {', '.join(found)}, but no edge_index; {remedy}"
        )


def _edge_index(store: Mapping[str, Any], origin: Origin, graph: int) -> Array:
    edges = to_numpy(store.get("edge_index", ()))
    if edges.size == 0:
        return np.empty((2, 0), np.int64)
    if edges.ndim != 2 or len(edges) != 2:
        raise InputError(
            f"{origin.name_graph(graph)}: edge_index has the shape {edges.shape}; give (2, n_edges)"
        )
    return edges


def _weights(
    store: Mapping[str, Any], n_entries: int, options: InputOptions, origin: Origin, graph: int
) -> Array:
    """Return a weight for each entry. If no option uses them and there are none, they are NaN."""
    keys = [
        key for key in store if key not in ("edge_index", "x", "y", "num_nodes", "batch", "ptr")
    ]
    key = choose_weight(origin.name_graph(graph), keys, options, _WEIGHT_KEYS)
    if key is not None:
        values = to_dense_numpy(store[key])
        are_categories = key == "edge_attr" and values.dtype.kind != "f"
        if values.size == n_entries and (options.uses_weights or not are_categories):
            return values.reshape(-1)
        if options.uses_weights:
            raise InputError(
                f"{origin.name_graph(graph)}: {key} has the shape {values.shape}, and not one "
                'number for each edge; set data.edge_weight, and pass weight="edge_weight"'
            )
    return np.full(n_entries, np.nan)


def _check_rows(x: Array, n_nodes: int, origin: Origin, graph: int) -> None:
    if x.shape[:1] != (n_nodes,):
        raise InputError(
            f"{origin.name_graph(graph)}: x has the shape {x.shape} for {n_nodes} nodes; give it a "
            "row for each node, or remove it"
        )


def _node_columns(x: Array, offsets: Array) -> dict[str, Array]:
    """Integers are labels and reals are attributes. A graph whose rows are one-hot has both."""
    if x.size == 0:
        return {}
    x = x.reshape(len(x), -1)
    if x.shape[1] == 1:
        return _columns_of(x, is_one_hot=False)
    fits = (np.count_nonzero(x, axis=1) == 1) & (x.max(axis=1) == 1)
    is_one_hot = np.diff(offsets_of(~fits)[offsets]) == 0
    kinds = set(is_one_hot[np.diff(offsets) > 0].tolist())
    if len(kinds) == 1:
        return _columns_of(x, is_one_hot=kinds.pop())
    parts = np.split(x, offsets[1:-1])
    tables = [
        _columns_of(part, is_one_hot=own) for part, own in zip(parts, is_one_hot, strict=True)
    ]
    return join_tables(tables, lambda graph: np.arange(len(parts[graph])))


def _columns_of(x: Array, *, is_one_hot: bool) -> dict[str, Array]:
    if is_one_hot:
        return {"labels": x.argmax(axis=1), "attributes": x.astype(float)}
    return {"labels": _squeezed(x)} if x.dtype.kind in "iu" else {"attributes": x.astype(float)}


def _squeezed(rows: Array) -> Array:
    """Return a copy, which is flat if each row has one value."""
    return np.array(rows[:, 0] if rows.shape[1:] == (1,) else rows)
