"""Graphs too large to read: a folder of two CSR arrays, which are mapped and never copied."""

from collections.abc import Iterator

import numpy as np

from fastdhc._util.errors import InputError
from fastdhc._util.types import Array
from fastdhc.graphs.batch import GraphBatch
from fastdhc.graphs.drafts import Adjacency, Columns, Draft
from fastdhc.graphs.options import InputOptions
from fastdhc.io.source import Source, parsed_as

FILES = {"indptr.npy", "indices.npy"}
NAMES_FILE = "node_names.npy"


def read_mapped(source: Source, rules: InputOptions) -> Iterator[Draft]:
    def mapped(name: str) -> Array | None:
        if not (source.path / name).exists():
            return None
        with parsed_as(source, "NumPy"):
            return np.asarray(np.lib.format.open_memmap(source.path / name, mode="r"))

    if rules.selects:
        raise InputError(f"{source.label}: has no weights; drop density= and threshold=")
    arrays = [mapped(name) for name in ("indptr.npy", "indices.npy", "graph_offsets.npy")]
    try:
        batch = GraphBatch.from_csr(*arrays, symmetrize=rules.symmetrize)  # type: ignore[arg-type]
    except InputError as error:
        raise InputError(f"{source.label}: {error}") from error
    names = mapped(NAMES_FILE)
    if names is not None and names.shape != (len(batch.indptr) - 1,):
        raise InputError(f"{source.label}: {NAMES_FILE} is not one name a node; remove it")
    yield Adjacency(
        batch.csr,
        *batch.cleaning[:2],
        where=source.label,
        columns=Columns(nodes={} if names is None else {"names": names}),
    )
