"""Graphs too large to read: a folder of CSR arrays, which are mapped and never copied."""

import json
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from fastdhc._util.errors import InputError
from fastdhc._util.types import Array
from fastdhc.graphs.drafts import Draft
from fastdhc.graphs.index_arrays import draft_csr
from fastdhc.graphs.options import InputOptions
from fastdhc.io.source import Source, parsed_as

FILES = {"indptr.npy", "indices.npy"}
OFFSETS_FILE = "graph_offsets.npy"
NAMES_FILE = "node_names.npy"
TEXT_NAMES_FILE = "node_names.json"  # NumPy could only pickle them, or pad each to the longest
LABELS_FILE = "node_labels.npy"
WEIGHTS_FILE = "weights.npy"
DIRECTED_FILE = "directed"  # empty: it says that each row holds the arcs that leave its node


def read_mapped(source: Source, options: InputOptions) -> Iterator[Draft]:
    def mapped(name: str) -> Array:
        with parsed_as(source, "NumPy"):
            return np.asarray(np.lib.format.open_memmap(source.path / name, mode="r"))

    def mapped_if_present(name: str) -> Array | None:
        return mapped(name) if (source.path / name).exists() else None

    indptr, indices = mapped("indptr.npy"), mapped("indices.npy")
    offsets, weights = map(mapped_if_present, (OFFSETS_FILE, WEIGHTS_FILE))
    directed = (source.path / DIRECTED_FILE).exists()
    try:
        # Symmetric arrays are undirected here, so they have no two directions to merge.
        unmerged = replace(options, symmetrize=False)
        draft = draft_csr(indptr, indices, offsets, weights, directed, unmerged)
    except InputError as error:
        raise InputError(f"{source.label}: {error}") from error
    draft.where = source.label
    for key, name in ("names", NAMES_FILE), ("names", TEXT_NAMES_FILE), ("labels", LABELS_FILE):
        if (source.path / name).exists():
            column = _read_json(source, name) if name == TEXT_NAMES_FILE else mapped(name)
            if column.shape != (len(indptr) - 1,):
                raise InputError(
                    f"{source.label}: {name} does not have one value for each node; remove it"
                )
            draft.columns.nodes[key] = column
    yield draft


def _read_json(source: Source, name: str) -> Array:
    with parsed_as(source, "JSON"):
        return np.array(json.loads((source.path / name).read_bytes()), object)
