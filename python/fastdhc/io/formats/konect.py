"""Reads KONECT's edge lists: `% sym|asym|bip WEIGHTS`, perhaps `% EDGES NODES NODES`, then edges.

A line has two nodes, and may go on with a weight and a time. WEIGHTS says what the third cell is.
"""

import re
from collections.abc import Iterator

import numpy as np

from fastdhc._util.arrays import pack, renumber, unpack
from fastdhc._util.errors import InputError
from fastdhc._util.types import Array
from fastdhc.graphs.drafts import Draft, Entries, Lines, Meaning
from fastdhc.graphs.options import InputOptions
from fastdhc.io.formats import numbered
from fastdhc.io.parsing import Dialect, Rest, Role, parse_table
from fastdhc.io.source import Source

SIGNATURE = (
    rb"(?:\xef\xbb\xbf)?%[ \t]*"
    rb"(?=bip\b|a?sym[ \t]*(?:[\r\n]|positive|dynamic|\w*weighted|\w*signed))"  # not "% sym matrix"
    rb"(sym|asym|bip)[ \t]*(\w*)[^\r\n]*"
    rb"(?:\s+%[ \t]*(\d{1,18})[ \t]+(\d{1,18})(?:[ \t]+(\d{1,18}))?[ \t]*(?=[\r\n]))?"
)
_ROLES = (Role.INTEGER, Role.INTEGER, Role.NUMBER)
_DIALECT = Dialect(" ", min_cells=2, rest=Rest.SKIP)


class Header:
    """What a file's first lines declare. `convert` applies it to one block at a time."""

    def __init__(self, where: str, text: bytes | memoryview) -> None:
        found = re.match(SIGNATURE, text)
        assert found is not None, "only its signature leads here"
        self._where, self._kind = where, found[2]
        self.meaning = Meaning.ARCS if found[1] == b"asym" else Meaning.EDGES
        self.has_two_sides = found[1] == b"bip"
        self.has_values = self._kind != b"unweighted"
        self.n_edges = self.n_first = self.n_second = None
        if found[3]:
            self.n_edges, self.n_first = int(found[3]), int(found[4])
            self.n_second = int(found[5] or found[4])
            if not self.has_two_sides:
                self.n_first = self.n_second = max(self.n_first, self.n_second)

    def parse(
        self, text: bytes | memoryview, options: InputOptions, first_line: int = 1
    ) -> tuple[Array, Array, Lines]:
        """Return each line's two ids, its third cell, and its number."""
        table = parse_table(self._where, text, _DIALECT, _ROLES, options, first_line)
        values, lines = table.numbers[:, 0], Lines(*table.lines)
        if self._kind == b"positive":  # a line stands for so many parallel edges, by default one
            values = np.where(np.isnan(values), 1, values)
        if self._kind == b"dynamic" and (unknown := np.abs(values) != 1).any():
            raise InputError(
                f"{self._where}: line {lines.line_of(int(unknown.argmax()))} neither adds an edge, "
                "with +1, nor removes one, with -1; mend it"
            )
        return table.integers, values, lines

    def check_count(self, n_rows: int, sum_of_values: float) -> None:
        counts = (n_rows, sum_of_values) if self._kind == b"positive" else (n_rows,)
        if self.n_edges is not None and self.n_edges not in counts:
            raise numbered.count_error(self._where, 2, self.n_edges, n_rows, "edges")

    def add_values(self, draft: Entries, values: Array, options: InputOptions) -> Entries:
        """Apply the third cells to a draft that has all lines of each of its pairs."""
        if self._kind == b"dynamic" or (self._kind == b"positive" and options.uses_weights):
            values = _add_up(draft, values)
        has_weights = self._kind not in (b"unweighted", b"dynamic")
        return numbered.add_weights(draft, {"weight": values} if has_weights else {}, options)


def read_konect(source: Source, options: InputOptions) -> Iterator[Draft]:
    where, text = source.label, source.read()
    if options.format not in (None, "edgelist"):
        raise InputError(f"{where}: is an edge list of KONECT's; drop format=")
    header = Header(where, text)
    ids, values, lines = header.parse(text, options)
    header.check_count(len(ids), values.sum())
    if header.has_two_sides:
        left, (rows,) = _number(where, ids[:, :1], header.n_first, lines)
        right, (cols,) = _number(where, ids[:, 1:], header.n_second, lines)
        names, cols = np.concatenate([left, right]), cols + len(left)
    else:
        names, (rows, cols) = _number(where, ids, header.n_first, lines)

    draft = numbered.draft_graph(where, header.meaning, names, rows, cols, lines)
    if header.has_two_sides:  # both sides count from 1, so only this tells their nodes apart
        draft.columns.nodes["labels"] = np.repeat([0, 1], [len(left), len(right)])
    yield header.add_values(draft, values, options)


def _number(where: str, ids: Array, n_nodes: int | None, lines: Lines) -> tuple[Array, list[Array]]:
    """Return the declared nodes, or else those that appear, and each column's positions."""
    if n_nodes is None:
        names, positions = renumber(ids)
        return names, list(positions.T)
    columns = [numbered.positions_of(where, column, n_nodes, lines.line_of) for column in ids.T]
    return np.arange(1, n_nodes + 1), columns


def _add_up(draft: Entries, counts: Array) -> Array:
    """Leave one entry for each pair whose counts have a positive sum, and return those sums."""
    rows, cols = draft.rows, draft.cols
    if draft.meaning is Meaning.EDGES:
        rows, cols = np.minimum(rows, cols), np.maximum(rows, cols)
    pairs, pair_of_line = np.unique(pack(rows, cols), return_inverse=True)
    sums: Array = np.bincount(pair_of_line, counts)
    remains = sums > 0
    (draft.rows, draft.cols), draft.lines = unpack(pairs[remains]), None
    return np.compress(remains, sums)
