"""Drafts PyTorch Geometric's Data, Batch and datasets, without importing it or torch."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from fastdhc._util.errors import InputError
from fastdhc._util.types import Array
from fastdhc.graphs.drafts import Entries, Meaning, Origin
from fastdhc.graphs.index_arrays import local_entries
from fastdhc.graphs.options import InputOptions


def to_numpy(tensor: Any) -> Array:
    """Return an array, or the values of a torch tensor on any device."""
    return np.asarray(tensor.numpy(force=True) if hasattr(tensor, "detach") else tensor)


def from_data(items: Sequence[Any], rules: InputOptions, origin: Origin) -> Entries:
    """Convert Data objects that have the same fields."""
    stores = [item.to_dict() for item in items]
    fields = {}
    for key in _wanted_keys(items[0], rules, origin):
        pieces = [np.atleast_1d(to_numpy(store[key])) for store in stores]
        try:
            fields[key] = np.concatenate(pieces, axis=int(key == "edge_index"))
        except ValueError as error:
            if key != "y":  # targets of different shapes are merely of no use
                raise InputError(
                    f"the Data objects must agree in the shape of {key}: {error}"
                ) from error
    n_nodes = [
        store.get("num_nodes") or (store["x"].shape[0] if "x" in store else item.num_nodes or 0)
        for item, store in zip(items, stores, strict=True)
    ]
    n_entries = [store["edge_index"].shape[-1] if "edge_index" in store else 0 for store in stores]
    return _build(fields, np.array(n_nodes), np.array(n_entries), rules, origin)


def from_collated(batch: Any, rules: InputOptions, origin: Origin) -> Entries:
    """Convert a Batch, whose edges come graph by graph with batch-wide ids."""
    fields = {key: to_numpy(batch[key]) for key in _wanted_keys(batch, rules, origin)}
    if "ptr" not in batch or "edge_index" not in fields:
        return from_data(batch.to_data_list(), rules, origin)
    offsets = to_numpy(batch.ptr)
    owner = np.searchsorted(offsets[1:-1], fields["edge_index"][0], side="right")
    order = np.argsort(owner, kind="stable")  # a transform may have moved them
    fields["edge_index"] = (fields["edge_index"] - offsets[owner])[:, order]
    fields |= {key: fields[key][order] for key in fields.keys() - {"edge_index", "x", "y"}}
    n_entries = np.bincount(owner, minlength=len(offsets) - 1)
    return _build(fields, np.diff(offsets), n_entries, rules, origin)


def _wanted_keys(data: Any, rules: InputOptions, origin: Origin) -> list[str]:
    if hasattr(type(data), "edge_types") or ("edge_index" not in data and "adj_t" in data):
        raise InputError(
            f"{origin.name_graph(0)}: has no edge_index; give a homogeneous Data with one"
        )
    weights = [
        key for key in ((rules.weight or "weight"), "edge_weight", "edge_attr") if key in data
    ]
    return [key for key in ("edge_index", "x", "y") if key in data] + weights[: rules.selects]


def _build(
    fields: Mapping[str, Array],
    n_nodes: Array,
    n_entries: Array,
    rules: InputOptions,
    origin: Origin,
) -> Entries:
    edge_index = fields.get("edge_index", np.empty((2, 0), np.int64))
    if edge_index.ndim != 2 or len(edge_index) != 2:
        raise InputError(f"{origin.name_graph(0)}: edge_index must have the shape (2, n_edges)")
    draft = local_entries(
        Meaning.MIRRORED, n_nodes, n_entries, edge_index[0], edge_index[1], origin
    )
    for key in fields.keys() - {"edge_index", "x", "y"}:
        if fields[key].size != len(draft.rows):
            raise InputError(
                f"{origin.name_graph(0)}: {key} is not one number an edge; set edge_weight"
            )
        draft.columns.edges["weights"] = fields[key].reshape(-1)
    if (y := fields.get("y")) is not None and len(y) == len(n_nodes):
        draft.columns.graphs["targets"] = np.array(y[:, 0] if y.shape[1:] == (1,) else y)
    if (x := fields.get("x")) is not None and len(x) == n_nodes.sum() and x.size:
        draft.columns.nodes = _node_columns(x.reshape(len(x), -1))
    return draft


def _node_columns(x: Array) -> dict[str, Array]:
    """Integers are labels and reals are attributes. One-hot rows are both."""
    if x.shape[1] > 1 and np.count_nonzero(x) == len(x) and (x.max(axis=1) == 1).all():
        return {"labels": x.argmax(axis=1), "attributes": x.astype(float)}
    if x.dtype.kind in "iu":
        return {"labels": np.array(x[:, 0] if x.shape[1] == 1 else x)}
    return {"attributes": x.astype(float)}
