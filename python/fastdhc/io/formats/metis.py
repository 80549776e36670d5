"""Reads METIS graphs: a line `NODES EDGES [FORMAT [N_NODE_WEIGHTS]]`, then each node's neighbours.

FORMAT's three digits say whether a line starts with the node's size, goes on with its weights, and
has a weight after each neighbour. The sizes and weights of nodes are passed over.
"""

import re
from collections.abc import Iterator

import numpy as np

from fastdhc._util.arrays import offsets_of, owner_of, ranges
from fastdhc._util.errors import InputError
from fastdhc._util.types import Array
from fastdhc.graphs.drafts import Draft, Meaning
from fastdhc.graphs.options import InputOptions
from fastdhc.io.formats import numbered
from fastdhc.io.formats.lists import numbers_of
from fastdhc.io.parsing import Dialect, parse_lists
from fastdhc.io.source import Source

_HEADER = re.compile(
    rb"(?:\xef\xbb\xbf)?(?:\s|%[^\r\n]*)*+(\d{1,18})[ \t]+(\d{1,18})"
    rb"(?:[ \t]+([01]{1,3})(?:[ \t]+(\d{1,9}))?)?[ \t]*(?:\r\n?|\n|\Z)"
)
_IF_NOT = "if it is an edge list, give it the extension .edges"


def read_metis(source: Source, options: InputOptions) -> Iterator[Draft]:
    where, text = source.label, source.read()
    header = _HEADER.match(text)
    if header is None:
        raise InputError(f"{where}: does not start with METIS's line 'NODES EDGES'; {_IF_NOT}")
    n_nodes, n_edges = int(header[1]), int(header[2])
    has_sizes, has_node_weights, has_weights = map(int, (header[3] or b"").decode().zfill(3))
    n_leading = has_sizes + has_node_weights * int(header[4] or 1)
    line = numbered.count_lines(text[: header.start(1)]) + 1

    dialect = Dialect(" ", comments="%")
    lists = parse_lists(where, text[header.end() :], dialect, options, line + 1, keep_blank=True)
    lengths = np.diff(lists.offsets)
    if lengths[n_nodes:].any():
        raise InputError(
            f"{where}: line {line} declares {n_nodes:,} nodes, but more lines follow, and in "
            f"METIS's format even a blank one is a node; remove stray lines, or {_IF_NOT}"
        )
    lengths = lengths[:n_nodes]  # editors drop the blank lines of isolated nodes at the end
    degrees, unpaired = np.divmod(np.maximum(lengths - n_leading, 0), 1 + has_weights)
    if (malformed := (lengths < n_leading) | (unpaired > 0)).any():
        raise InputError(
            f"{where}: line {lists.lines[malformed.argmax()]} lacks a weight that the format code "
            f"{header[3].decode()} announces; mend it, or the code in line {line}"
        )

    cells: Array | slice = slice(None)
    if n_leading:
        cells = ranges(lists.offsets[: len(lengths)] + n_leading, lengths - n_leading)
    values = numbers_of(where, lists, cells)
    ids = values[:: 1 + has_weights]
    first_entries = offsets_of(degrees)

    def line_of(entry: int) -> int:
        return int(lists.lines[owner_of(entry, first_entries)])

    if ids.dtype.kind == "f" and (broken := ids != np.floor(ids)).any():
        raise InputError(
            f"{where}: line {line_of(int(broken.argmax()))}: {ids[broken.argmax()]} is not a "
            f"node; if it is a weight, end line {line} with the format code 1"
        )
    cols = numbered.positions_of(where, ids, n_nodes, line_of)
    rows = np.repeat(np.arange(len(degrees), dtype=np.int32), degrees)
    # A loop is listed once or twice, and some programs count the directions and not the edges.
    n_loops = int(np.count_nonzero(rows == cols))
    if 2 * n_edges not in (len(cols), len(cols) + n_loops, 2 * len(cols)):
        raise numbered.count_error(where, line, n_edges, len(cols) // 2, "edges")
    if not np.array_equal(np.bincount(cols, minlength=len(degrees)), degrees):
        raise InputError(
            f"{where}: lists some edges at one end only, where METIS's format has each at both; "
            f"write it again, or {_IF_NOT}"
        )
    draft = numbered.draft_graph(where, Meaning.MIRRORED, np.arange(1, n_nodes + 1), rows, cols)
    draft.is_undirected = True
    yield numbered.add_weights(draft, {"weight": values[1::2]} if has_weights else {}, options)
