"""A row for each node."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from fastdhc._util.arrays import ranges
from fastdhc._util.types import Array
from fastdhc.dhc.functions import coreness, h_index_sequence, rounds
from fastdhc.graphs.batch import GraphBatch
from fastdhc.graphs.options import InputOptions
from fastdhc.io.results import Rows, SideBySide


@dataclass(frozen=True)
class NodeValues:
    """Each node's degree or strength, H-index and coreness, and perhaps all of its rounds."""

    weighted: bool = False
    mode: str | None = None
    all_rounds: bool = False
    top: int | None = None  # keep only so many nodes of each graph
    has_automatic_width = False

    def rows(self, batch: GraphBatch, options: InputOptions) -> Rows:
        how: dict[str, Any] = {
            "mode": self.mode,
            "n_threads": options.n_threads,
            "backend": options.backend,
        }
        if self.all_rounds:
            sequence = h_index_sequence(batch, **how)
            blocks = [sequence[:1], sequence[:2][-1:], sequence[-1:], sequence]
        else:
            early = rounds(batch, [0, 1], **how)
            blocks = [early[:1], early[1:], coreness(batch, **how)[None]]

        node_names, counts = batch.node_names, batch.n_nodes
        if self.top is not None:
            counts = np.minimum(counts, min(self.top, len(node_names)))
            chosen = _innermost(batch, counts, *(block[0] for block in blocks[:3]))
            node_names, blocks = node_names[chosen], [block[:, chosen] for block in blocks]
        keys = {"graph": _repeated(batch.names, counts), "node": node_names}
        if batch.requested_density is not None:
            keys["density"] = _repeated(batch.requested_density, counts)
        return Rows(keys, SideBySide([block.T for block in blocks]))

    def column_names(self, width: int) -> Sequence[str]:
        summary = ["strength" if self.weighted else "degree", "h_index", "coreness"]
        return summary + [f"round_{order}" for order in range(width - len(summary))]


def _innermost(
    batch: GraphBatch, counts: Array, degree: Array, h_index: Array, core: Array
) -> Array:
    """Return so many nodes of each graph, by falling coreness, then H-index, then degree."""
    nodes = np.arange(len(core))
    if len(batch) == 1 and counts[0]:  # spares a huge graph nearly all of the sort
        nodes = nodes[core >= np.partition(core, -counts[0])[-counts[0]]]
    graphs = np.searchsorted(batch.graph_offsets, nodes, "right")
    ranked = nodes[np.lexsort([-degree[nodes], -h_index[nodes], -core[nodes], graphs])]
    return ranked[ranges(batch.graph_offsets[:-1], counts)]


def _repeated(values: Array, counts: Array) -> Array:
    if len(values) == 1:  # one huge graph's name then takes no memory
        return np.broadcast_to(values, int(counts[0]))
    return np.repeat(values, counts)
