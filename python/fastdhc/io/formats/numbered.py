"""What the text formats share that declare their size, and number their nodes from 1."""

from collections.abc import Callable, Mapping

import numpy as np

from fastdhc._util.errors import InputError
from fastdhc._util.limits import check_node_count
from fastdhc._util.types import Array
from fastdhc.graphs.drafts import Columns, Entries, Lines, Meaning
from fastdhc.graphs.options import InputOptions
from fastdhc.graphs.weights import choose_weight
from fastdhc.io.parsing import ParsedTable, Text

_BLOCK = 1 << 20


def count_lines(text: Text) -> int:
    """Count line ends, be they LF, CRLF or CR."""
    characters = np.frombuffer(text, np.uint8)
    blocks = [characters[start : start + _BLOCK] for start in range(0, len(characters), _BLOCK)]
    n_feeds = sum(int(np.count_nonzero(block == ord("\n"))) for block in blocks)
    return n_feeds or sum(int(np.count_nonzero(block == ord("\r"))) for block in blocks)


def positions_of(where: str, ids: Array, n_nodes: int, line_of: Callable[[int], int]) -> Array:
    """Return ids from 1 as positions from 0, and refuse one that is past the declared nodes."""
    check_node_count(where, n_nodes, len(ids))
    if len(ids) and (ids.min() < 1 or ids.max() > n_nodes):
        at = int(((ids < 1) | (ids > n_nodes)).argmax())
        raise InputError(
            f"{where}: line {line_of(at)}: there is no node {ids[at]}, since the nodes are "
            f"numbered from 1 to {n_nodes:,}; mend the line, or the declared number of nodes"
        )
    positions: Array = np.subtract(ids, 1, dtype=np.int32, casting="unsafe")
    return positions


def ends_of(where: str, table: ParsedTable, n_nodes: int) -> tuple[Array, Array]:
    """Return the positions of the nodes in a table's first two INTEGER columns."""
    line_of = Lines(*table.lines).line_of
    rows, cols = (positions_of(where, ids, n_nodes, line_of) for ids in table.integers.T[:2])
    return rows, cols


def count_error(where: str, line: int, n_declared: int, n_found: int, unit: str) -> InputError:
    """Return the refusal of a file that is not as long as it says."""
    return InputError(
        f"{where}: line {line} declares {n_declared:,} {unit}, but the file has {n_found:,}; get "
        "it again if it was cut short, or else correct that line"
    )


def draft_graph(
    where: str, meaning: Meaning, names: Array, rows: Array, cols: Array, lines: Lines | None = None
) -> Entries:
    """Draft one graph, with a node for each name."""
    offsets, columns = np.array([0, len(names)]), Columns(nodes={"names": names})
    return Entries(meaning, offsets, rows, cols, where=where, columns=columns, lines=lines)


def add_weights(draft: Entries, values: Mapping[str, Array], options: InputOptions) -> Entries:
    """Give a draft the weights that the options choose. A column without a number is no choice."""
    if len(draft.rows):
        keys = [key for key, column in values.items() if not np.isnan(column).all()]
        if key := choose_weight(draft.where, keys, options):
            draft.columns.edges["weights"] = values[key]
    return draft
