"""Graphs as a reader or an adapter finds them: plain data, to which no option has been applied."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from fastdhc._backends import Csr
from fastdhc._util.arrays import owner_of
from fastdhc._util.types import Array
from fastdhc.graphs.columns import Columns

__all__ = ["Adjacency", "Columns", "Draft", "Entries", "Lines", "Matrices", "Meaning", "Origin"]


class Meaning(Enum):
    """What the entry (row, col) of a draft says."""

    LISTED = auto()  # a line of a plain edge list: an edge, or under directed=True an arc
    EDGES = auto()  # an edge of a graph that declares itself undirected
    ARCS = auto()  # an arc of a graph that declares itself directed
    MIRRORED = auto()  # one direction of an edge, whose other is listed too, as in PyG
    HALVES = auto()  # likewise, but the other direction may be missing, as in TU folders
    CELLS = auto()  # a cell of a sparse matrix, whose repeats add up


class Lines(NamedTuple):
    """Row `rows[i]` is on line `numbers[i]`, and later rows are on the following lines."""

    rows: Array
    numbers: Array

    def line_of(self, row: int) -> int:
        run = int(owner_of(row, self.rows))
        return int(self.numbers[run] + row - self.rows[run])


class Origin(NamedTuple):
    """Where some graphs come from: a file, or with `where` empty, objects that have these names."""

    where: str
    names: Array | None = None
    first_graph: int | None = None  # None if the source holds one graph only

    def name_graph(self, graph: int) -> str:
        """Return what messages call a graph."""
        if self.names is not None:
            name = f"graph {self.names[graph : graph + 1].tolist()[0]!r}"
        elif self.first_graph is not None:
            name = f"graph {self.first_graph + graph + 1}"
        else:
            return self.where or "the graph"
        return f"{self.where}, {name}" if self.where else name

    def for_several(self, n_graphs: int) -> "Origin":
        """Name the graphs that one object holds: by position, behind its own name if it has one."""
        assert self.names is not None
        (own,) = self.names.tolist()
        if own == 0:
            return Origin(self.where, np.arange(n_graphs))
        return Origin(self.where, np.array([f"{own}:{g}" for g in range(n_graphs)], object))

    def columns(self) -> Columns:
        """Return the columns that a draft of these graphs starts with."""
        return Columns({} if self.names is None else {"names": self.names})


class _HasGraphs:
    """Not a dataclass, so that each kind of draft can take `graph_offsets`, or work it out."""

    graph_offsets: Array  # each graph's first node, and then the total


@dataclass(kw_only=True)
class Draft(_HasGraphs):
    """What all drafts have: the batch's columns, and what a message needs to name a place."""

    where: str
    first_graph: int = 0  # graphs of the same source that came before this draft
    columns: Columns = field(default_factory=Columns)
    lines: Lines | None = None  # of each entry, or of each row of a matrix
    names_are_ids: bool = False  # its graphs' names are distinct without the file's before them
    is_undirected: bool = False  # by its own word, although it gives each edge in both directions
    skipped: Sequence[str] = ()  # a message for each record that `skip_bad` left out

    @property
    def n_graphs(self) -> int:
        return len(self.graph_offsets) - 1

    def name_graph(self, graph: int) -> str:
        """Return what messages call a graph."""
        is_alone = self.first_graph == 0 and self.n_graphs == 1
        names = self.columns.graphs.get("names")
        return Origin(self.where, names, None if is_alone else self.first_graph).name_graph(graph)


@dataclass
class Matrices(Draft):
    """Dense matrices of one size, as an (n_graphs, n, n) array of any real type and strides."""

    stack: Array
    first_column: int = 1  # the number that column 0 has in the file, if there are `lines`

    def __post_init__(self) -> None:
        self.graph_offsets = np.arange(len(self.stack) + 1) * self.stack.shape[1]


@dataclass
class Entries(Draft):
    """Pairs of batch-wide node ids (int32 or int64, in any order), each within one graph.

    Weights are in `columns.edges`, with NaN for a missing one.
    """

    meaning: Meaning
    graph_offsets: Array
    rows: Array
    cols: Array


@dataclass
class Adjacency(Draft):
    """Graphs that are already simple, with sorted rows. Unless `directed`, they are symmetric.

    Weights, if there are any, are positive float64 in `columns.edges`, beside `csr.indices`.
    """

    csr: Csr
    self_loops: int = 0  # that the reader left out
    repeated_edges: int = 0
    directed: bool = False

    def __post_init__(self) -> None:
        self.graph_offsets = self.csr.graph_offsets
