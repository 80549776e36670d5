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
    rb"(?:\xef\xbb\xbf)?%[ \t]*(sym|asym|bip)[ \t]+"
    rb"(unweighted|positive|dynamic|(?:multi)?(?:posweighted|weighted|signed))\b[^\r\n]*"
    rb"(?:\s+%[ \t]*(\d{1,18})[ \t]+(\d{1,18})(?:[ \t]+(\d{1,18}))?[ \t]*(?=[\r\n]))?"
)
_ROLES = (Role.INTEGER, Role.INTEGER, Role.NUMBER)
_DIALECT = Dialect(" ", min_cells=2, rest=Rest.SKIP)


def read_konect(source: Source, options: InputOptions) -> Iterator[Draft]:
    where, text = source.label, source.read()
    header = re.match(SIGNATURE, text)
    assert header is not None, "only its signature leads here"
    sides, kind = header[1], header[2]
    table = parse_table(where, text, _DIALECT, _ROLES, options)
    ids, values, lines = table.integers, table.numbers[:, 0], Lines(*table.lines)
    if kind == b"positive":  # a line stands for so many parallel edges, and by default for one
        values = np.where(np.isnan(values), 1, values)

    n_first = n_second = None
    if header[3]:
        n_edges, n_first, n_second = int(header[3]), int(header[4]), int(header[5] or header[4])
        if n_edges != table.n_rows and not (kind == b"positive" and n_edges == values.sum()):
            raise numbered.count_error(where, 2, n_edges, table.n_rows, "edges")
    if sides == b"bip":
        left, rows = _number(where, ids[:, :1], n_first, lines)
        right, cols = _number(where, ids[:, 1:], n_second, lines)
        names, rows, cols = np.concatenate([left, right]), rows[0], cols[0] + len(left)
    else:
        names, (rows, cols) = _number(where, ids, n_first and max(n_first, n_second or 0), lines)

    meaning = Meaning.ARCS if sides == b"asym" else Meaning.EDGES
    draft = numbered.draft_graph(where, meaning, names, rows, cols, lines)
    if sides == b"bip":  # both sides count from 1, so only this tells their nodes apart
        draft.columns.nodes["labels"] = np.repeat([0, 1], [len(left), len(right)])
    if kind == b"dynamic":
        if (unknown := np.abs(values) != 1).any():
            raise InputError(
                f"{where}: line {lines.line_of(int(unknown.argmax()))} neither adds an edge, with "
                "+1, nor removes one, with -1; mend it"
            )
        _add_up(draft, values)
    elif kind == b"positive" and options.uses_weights:
        values = _add_up(draft, values)
    has_weights = kind not in (b"unweighted", b"dynamic")
    yield numbered.add_weights(draft, {"weight": values} if has_weights else {}, options)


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
