"""What the formats share whose lines have any number of cells."""

import numpy as np

from fastdhc._util.arrays import owner_of, ranges, renumber
from fastdhc._util.errors import InputError
from fastdhc._util.types import Array
from fastdhc.graphs.drafts import Entries, Meaning
from fastdhc.io.formats.numbered import draft_graph
from fastdhc.io.parsing import Dialect, ParsedLists, parse_number


def line_of_cell(lists: ParsedLists, cell: int) -> int:
    return int(lists.lines[owner_of(cell, lists.offsets)])


def first_line_with(lists: ParsedLists, code: int) -> int:
    return line_of_cell(lists, int((lists.cells.codes[0] == code).argmax()))


def numbers_of(where: str, lists: ParsedLists, cells: Array | slice) -> Array:
    """Return some cells as integers if all of the file's are, and else as floats."""
    codes, names = lists.cells.codes[0, cells], lists.cells.names
    if names.dtype != object:
        return names.take(codes)
    used, positions = renumber(codes)
    try:
        values = names[used].astype(float)
    except ValueError:
        numbers = [parse_number(name, Dialect(" ")) for name in names[used]]
        if None in numbers:
            code = used[numbers.index(None)]
            line = first_line_with(lists, code)
            raise InputError(
                f"{where}: line {line}: {names[code][:40]!r} is not a number; mend it"
            ) from None
        values = np.array(numbers)
    return values.take(positions)


def neighbour_cells(lists: ParsedLists, n_leading: int) -> tuple[Array, Array]:
    """Return, for each cell after a line's leading ones, the line's first cell and itself."""
    starts = lists.offsets[:-1]
    degrees = np.maximum(np.diff(lists.offsets) - n_leading, 0)
    return np.repeat(starts, degrees), ranges(starts + n_leading, degrees)


def draft_named(where: str, lists: ParsedLists, heads: Array, ends: tuple[Array, Array]) -> Entries:
    """Draft the edges between cells. The cells `heads` are nodes even if they have no edge."""
    if len(heads) == 0:
        raise InputError(f"{where}: holds no data; remove it, or save it again")
    codes, names = lists.cells.codes[0], lists.cells.names
    rows, cols = codes[ends[0]], codes[ends[1]]
    is_node = np.zeros(len(names), bool)
    is_node[codes[heads]] = is_node[cols] = True
    if not is_node.all():
        position = np.cumsum(is_node, dtype=np.int32) - 1
        names, rows, cols = names[is_node], position[rows], position[cols]
    return draft_graph(where, Meaning.LISTED, names, rows, cols)
