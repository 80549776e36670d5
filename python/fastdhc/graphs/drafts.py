"""Graphs as a reader finds them, before the input rules are applied."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum, auto

from fastdhc._util.types import Array


def _by_index(row: int, column: int) -> str:
    return f"cell [{row}, {column}]"


class Reading(Enum):
    """What an entry says."""

    UNDIRECTED = auto()  # it is an edge
    ARCS = auto()  # it is one direction of an edge
    MATRIX = auto()  # likewise, and repeats add up


@dataclass(kw_only=True)
class Draft:
    """What all drafts have: the words for an error's place, and the batch's annotations."""

    name_graph: Callable[[int], str]
    name_cell: Callable[[int, int], str] = _by_index
    columns: dict[str, Array] = field(default_factory=dict)


@dataclass
class Matrices(Draft):
    """Dense matrices of one size, as an (n_graphs, n, n) array."""

    stack: Array


@dataclass
class Entries(Draft):
    """Pairs of batch-wide node ids, each known to lie within one graph."""

    reading: Reading
    graph_offsets: Array
    rows: Array
    cols: Array
    weights: Array | None = None
