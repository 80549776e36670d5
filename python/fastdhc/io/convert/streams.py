"""Reads an edge list block by block, by the rules that `read` applies to the whole of it."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from fastdhc._util.arrays import from_objects, renumber
from fastdhc._util.errors import InputError
from fastdhc._util.limits import check_node_count
from fastdhc._util.types import Array
from fastdhc.graphs.build import build
from fastdhc.graphs.drafts import Entries, Meaning
from fastdhc.graphs.notices import Notices
from fastdhc.graphs.options import InputOptions
from fastdhc.graphs.sparse import check_entry_values
from fastdhc.io.delimited.table import TextTable, open_table
from fastdhc.io.formats import konect, numbered, registry
from fastdhc.io.formats.grids import Grid
from fastdhc.io.formats.table import as_edge_list
from fastdhc.io.parsing import ParsedTable
from fastdhc.io.source import Source
from fastdhc.tables.edge_list import draft_edges, with_isolated
from fastdhc.tables.lookalikes import refuse_line_of_counts, refuse_lookalikes
from fastdhc.tables.schema import EdgeSchema, recognise

BLOCK_BYTES = 1 << 25
_SECOND_SIDE = 1 << 62  # added to the ids of a two-sided graph's second side, to sort them last


class Block(NamedTuple):
    """Some lines of an edge list."""

    ids: Array  # int64; each node's is the same in all blocks
    ends: Array  # (n_lines, 2) positions in `ids`
    values: Array | None


class Nodes(NamedTuple):
    """All nodes of a graph, also those that no line names."""

    columns: dict[str, Array]
    of_ids: Array  # the node of each id that appeared


class EdgeStream(ABC):
    """An edge list that is read once, from start to end."""

    where: str
    meaning: Meaning
    has_unequal_values = False  # as far as its head shows

    @abstractmethod
    def blocks(self) -> Iterator[Block]:
        """Yield all lines, and refuse any that is at fault."""

    @abstractmethod
    def nodes(self, ids: Array) -> Nodes:
        """Return the nodes, given the ids of all blocks in ascending order."""

    def add_values(self, draft: Entries, values: Array | None) -> Entries:
        """Apply the lines' values to a draft that has all lines of each of its pairs."""
        if values is not None:
            draft.columns.edges["weights"] = values
        return draft


def open_stream(source: Source, options: InputOptions) -> EdgeStream:
    found, _ = registry.recognise(source)
    for name in sorted(options.given & registry.FORMAT_OPTIONS - found.options):
        raise InputError(f"{name}= has no meaning for {source.label} ({found.name}); drop it")
    if found.read is konect.read_konect:
        return _KonectStream(source, options)
    if found in (registry.TABLE, registry.EDGE_LIST, registry.NCOL):
        table = open_table(source, options, BLOCK_BYTES, may_lack_weights=found is registry.NCOL)
        return _TableStream(table, options)
    raise _no_edge_list(source.label, f"is in the format {found.name}")


class _TableStream(EdgeStream):
    meaning = Meaning.LISTED

    def __init__(self, table: TextTable, options: InputOptions) -> None:
        self.where, self._table, self._options = table.where, table, options
        # Asking to convert a file says that it is an edge list, if its shape leaves a doubt.
        schema = recognise(table, as_edge_list(options) if table.width <= 3 else options)
        if not isinstance(schema, EdgeSchema):
            raise _no_edge_list(table.where, "has no edge in each row")
        self._schema = schema
        values = schema.spare if schema.weight is None else schema.weight
        self.has_unequal_values = values is not None and len(set(table.column(values))) > 1
        self._numbers: dict[object, int] | None = None  # of the names, unless they are ids

    def blocks(self) -> Iterator[Block]:
        table, n_rows, highest_id = self._table, 0, 0
        for text in table.blocks(BLOCK_BYTES):
            parsed = table.parse(text, self._schema.roles)
            if parsed.n_rows == 0:
                continue
            if n_rows == 0:
                refuse_lookalikes(table, parsed, self._schema, self._options)
            draft = self._draft(parsed, is_first=n_rows == 0)
            weights = draft.columns.edges.get("weights")
            if weights is not None:
                check_entry_values(draft, weights, self._options)
            ids, ends = self._ids(draft), np.column_stack([draft.rows, draft.cols])
            below_first_row = ends[1:] if n_rows == 0 else ends
            if len(below_first_row):
                highest_id = max(highest_id, ids[below_first_row.max()])
            n_rows += parsed.n_rows
            yield Block(ids, ends, weights)
        if self._numbers is None:
            refuse_line_of_counts(table, n_rows, lambda: highest_id, self._options)

    def nodes(self, ids: Array) -> Nodes:
        names = ids if self._numbers is None else from_objects(list(self._numbers))
        loops = np.arange(len(ids))  # one at each node shows where it is moved
        draft = numbered.draft_graph(self.where, self.meaning, names, loops, loops)
        if self._numbers is not None:
            notices = Notices()
            build(draft, InputOptions(backend=self._options.backend), notices)
            notices.warn(stacklevel=4)
        if self._options.n_nodes is not None:
            draft = with_isolated(draft, self._options.n_nodes)
        return Nodes(draft.columns.nodes, draft.rows)

    def _draft(self, parsed: ParsedTable, *, is_first: bool) -> Entries:
        """The first block says whether nodes have ids or names, and the others must follow it."""
        draft = draft_edges(self._table, parsed, self._schema, self._options)
        has_names = draft.columns.nodes["names"].dtype == object
        if is_first and has_names:
            self._numbers = {}
        elif has_names and self._numbers is None:
            raise InputError(
                f"{self.where}: has node ids at its start, but names from about "
                f'{self._table.name_row(parsed, 0)} on; mend it, or pass ids="text"'
            )
        elif not has_names and self._numbers is not None:
            as_text = replace(self._options, ids="text")
            draft = draft_edges(self._table, parsed, self._schema, as_text)
        return draft

    def _ids(self, draft: Entries) -> Array:
        names: Array = draft.columns.nodes["names"]
        numbers = self._numbers
        if numbers is None:
            return names
        return np.array([numbers.setdefault(name, len(numbers)) for name in names.tolist()], int)


class _KonectStream(EdgeStream):
    def __init__(self, source: Source, options: InputOptions) -> None:
        self.where, self._source, self._options = source.label, source, options
        with source.open() as file:
            self._header = konect.Header(self.where, file.read(1 << 16))
        self.meaning = self._header.meaning
        self._n_rows = 0

    def blocks(self) -> Iterator[Block]:
        header, line, total = self._header, 1, 0.0
        with self._source.open() as file:
            while text := file.read(BLOCK_BYTES) + file.readline():
                ids, values, lines = header.parse(text, self._options, line)
                for column, n_declared in enumerate([header.n_first, header.n_second]):
                    side = Grid(self.where, ids[:, column : column + 1], lines, column + 1)
                    if n_declared is None:
                        side.check_range(0, _SECOND_SIDE - 1, "a node")
                    else:
                        side.check_range(1, n_declared, "a node")
                ids[:, 1] += _SECOND_SIDE * header.has_two_sides
                line += numbered.count_lines(text)
                self._n_rows, total = self._n_rows + len(ids), total + values.sum()
                yield Block(*renumber(ids), values if header.has_values else None)
        header.check_count(self._n_rows, total)

    def nodes(self, ids: Array) -> Nodes:
        header, all_ids = self._header, ids
        if header.n_first is not None and header.n_second is not None:
            n_second = header.n_second * header.has_two_sides
            check_node_count(self.where, header.n_first + n_second, self._n_rows)
            all_ids = 1 + np.r_[np.arange(header.n_first), _SECOND_SIDE + np.arange(n_second)]
        columns = {"names": all_ids % _SECOND_SIDE}
        if header.has_two_sides:
            columns["labels"] = all_ids // _SECOND_SIDE
        return Nodes(columns, np.searchsorted(all_ids, ids))

    def add_values(self, draft: Entries, values: Array | None) -> Entries:
        return self._header.add_values(
            draft, np.empty(0) if values is None else values, self._options
        )


def _no_edge_list(where: str, reason: str) -> InputError:
    return InputError(f"{where}: {reason}, and convert takes edge lists in text; read it as it is")
