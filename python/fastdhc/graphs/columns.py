"""What a batch holds beside its structure: named arrays with a row a graph, a node or an edge."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from fastdhc._util.arrays import by_first_mention, from_objects, ranges
from fastdhc._util.errors import InputError
from fastdhc._util.types import Array

# The keywords of GraphBatch.annotate, with the unit and the key of their columns.
_ANNOTATIONS = {
    "names": ("graph", "names"),
    "targets": ("graph", "targets"),
    "requested_density": ("graph", "requested_density"),
    "node_names": ("node", "names"),
    "node_labels": ("node", "labels"),
    "node_attributes": ("node", "attributes"),
}
Column = TypeVar("Column")
_GAPS = {"labels": "", "attributes": np.nan, "requested_density": np.nan}
PROPERTY = "property:"  # starts the key of a column of text that came with the graphs


@dataclass(frozen=True)
class CodedLabels:
    """Labels as small integers that index `values`, which may hold some that are not used."""

    codes: Array
    values: Array

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, rows: Array | slice) -> "CodedLabels":
        return CodedLabels(self.codes[rows], self.values)

    def decode(self) -> Array:
        return self.values.take(self.codes)

    @staticmethod
    def join(parts: Sequence["CodedLabels"]) -> "CodedLabels":
        values, codes = by_first_mention([v for part in parts for v in part.values.tolist()])
        codes = codes.astype(np.int16 if len(values) < 2**15 else np.int32)
        recodings = np.split(codes, np.cumsum([len(part.values) for part in parts[:-1]]))
        recoded = [own.take(part.codes) for own, part in zip(recodings, parts, strict=True)]
        return CodedLabels(np.concatenate(recoded), from_objects(values))


@dataclass(slots=True)
class Columns:
    """Arrays by name. Any of them may be absent.

    Graphs have "names", "targets", "requested_density" and properties. Nodes have "names",
    "attributes" and "labels", which may be CodedLabels. Edges have "weights", with a row for each
    entry of a draft or of `indices`.
    """

    graphs: dict[str, Array] = field(default_factory=dict)
    nodes: dict[str, Any] = field(default_factory=dict)
    edges: dict[str, Array] = field(default_factory=dict)

    def read_only(self) -> "Columns":
        """Return the same columns as views that cannot be written to."""
        return Columns(
            {key: read_only(column) for key, column in self.graphs.items()},
            {key: read_only(column) for key, column in self.nodes.items()},
            {key: read_only(column) for key, column in self.edges.items()},
        )

    def annotated(self, keyword: str, values: ArrayLike | None, offsets: Array) -> "Columns":
        """Return new columns, with a copy of a user's annotation in place. None removes it."""
        if keyword not in _ANNOTATIONS:
            raise TypeError(
                f"a batch has no annotation {keyword!r}; it has {', '.join(_ANNOTATIONS)}"
            )
        unit, key = _ANNOTATIONS[keyword]
        result = Columns(dict(self.graphs), dict(self.nodes), self.edges)
        if unit == "graph":
            table, n_rows = result.graphs, len(offsets) - 1
        else:
            table, n_rows = result.nodes, int(offsets[-1])
        table.pop(key, None)
        if values is not None:
            table[key] = _checked(keyword, values, n_rows, unit)
        return result


def take_rows(table: dict[str, Array], rows: Array | slice) -> dict[str, Array]:
    """Return the same rows of each column."""
    return {key: column[rows] for key, column in table.items()}


def local_positions(graph_offsets: Array) -> Array:
    """Return each node's position in its graph."""
    return ranges(np.zeros(len(graph_offsets) - 1, np.int64), np.diff(graph_offsets))


def join(parts: Sequence[Columns], graph_offsets: Sequence[Array]) -> Columns:
    """Join the columns of batches. All of them, or none, must have weights."""
    first_graphs = np.cumsum([0, *(len(offsets) - 1 for offsets in graph_offsets)])

    def graph_positions(part: int) -> Array:
        return np.arange(first_graphs[part], first_graphs[part + 1])

    def node_positions(part: int) -> Array:
        return local_positions(graph_offsets[part])

    edges = [part.edges for part in parts]
    return Columns(
        join_tables([part.graphs for part in parts], graph_positions),
        join_tables([part.nodes for part in parts], node_positions),
        {key: np.concatenate([own[key] for own in edges]) for key in set().union(*edges)},
    )


def join_tables(
    tables: Sequence[dict[str, Array]], positions: Callable[[int], Array]
) -> dict[str, Array]:
    """Set tables end to end. `positions(i)` numbers table i's rows, in case it has no names."""
    joined = {}
    for key in dict.fromkeys(chain.from_iterable(tables)):
        pieces = []
        for part, table in enumerate(tables):
            if key in table:
                pieces.append(table[key])
            elif key == "names":
                pieces.append(positions(part))
            elif key in _GAPS or key.startswith(PROPERTY):
                pieces.append(_gap(key, (len(positions(part)),)))
            elif len(positions(part)):
                break  # the targets of only some graphs are of no use
        else:
            joined[key] = _stacked(key, [piece for piece in pieces if len(piece)] or pieces)
    return joined


def _checked(keyword: str, values: ArrayLike, n_rows: int, unit: str) -> Array:
    try:
        column = np.array(values, dtype=float if keyword == "node_attributes" else None, ndmin=1)
    except (TypeError, ValueError) as error:
        raise InputError(f"{keyword} must be rows of one length and kind: {error}") from error
    if len(column) != n_rows or column.ndim > 2:
        raise InputError(
            f"{keyword} has shape {column.shape}: give {n_rows} rows, one for each {unit}"
        )
    if keyword == "node_attributes":
        return _as_rows(column)
    return column.astype(object) if column.dtype.kind in "US" else column


def _stacked(key: str, pieces: list[Any]) -> Any:
    if key == "labels":
        if all(isinstance(piece, CodedLabels) for piece in pieces):
            return CodedLabels.join(pieces)
        pieces = [p.decode() if isinstance(p, CodedLabels) else p for p in pieces]
    if len({piece.shape[1:] for piece in pieces}) > 1:
        pieces = [_as_rows(piece) for piece in pieces]
        width = max(piece.shape[1] for piece in pieces)
        pieces = [np.hstack([p, _gap(key, (len(p), width - p.shape[1]))]) for p in pieces]
    if key in ("names", "labels") and len({piece.dtype.kind for piece in pieces}) > 1:
        return np.concatenate(pieces, dtype=object)  # a common numeric type could round them
    return np.concatenate(pieces)


def _gap(key: str, shape: tuple[int, ...]) -> Array:
    filler = "" if key.startswith(PROPERTY) else _GAPS.get(key, np.nan)
    return np.full(shape, filler, object if isinstance(filler, str) else float)


def read_only(column: Column) -> Column:
    """Return a view of an array that cannot be written to, or coded labels as they are."""
    if isinstance(column, np.ndarray) and column.flags.writeable:
        view: Any = column.view()
        view.setflags(write=False)
        column = view
    return column


def _as_rows(column: Array) -> Array:
    return column[:, None] if column.ndim == 1 else column
