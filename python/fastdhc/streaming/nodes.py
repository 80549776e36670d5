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
            chosen = _ranked(batch, blocks[:3])[ranges(batch.graph_offsets[:-1], counts)]
            node_names, blocks = node_names[chosen], [block[:, chosen] for block in blocks]
        keys = {"graph": _repeated(batch.names, counts), "node": node_names}
        if batch.requested_density is not None:
            keys["density"] = _repeated(batch.requested_density, counts)
        return Rows(keys, SideBySide([block.T for block in blocks]))

    def column_names(self, width: int) -> Sequence[str]:
        summary = ["strength" if self.weighted else "degree", "h_index", "coreness"]
        return summary + [f"round_{order}" for order in range(width - len(summary))]


def _ranked(batch: GraphBatch, summary: list[Array]) -> Array:
    """Order each graph's nodes by falling coreness, then H-index, then degree."""
    graph_of_node = _repeated(np.arange(len(batch)), batch.n_nodes)
    return np.lexsort([*(-values[0] for values in summary), graph_of_node])


def _repeated(values: Array, counts: Array) -> Array:
    if len(values) == 1:  # one huge graph's name then takes no memory
        return np.broadcast_to(values, int(counts[0]))
    return np.repeat(values, counts)
