"""Finds where a table's data begins, below its titles and its header."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, takewhile
from os.path import isfile
from typing import NamedTuple

import numpy as np

from fastdhc._util.errors import InputError
from fastdhc.io._old import Table, find_end_columns, to_number
from fastdhc.io.results import is_own_header
from fastdhc.io.source import NotAGraphError, Source

HEAD_ROWS = 16
_USUAL_ENDINGS = ("", ".csv", ".tsv", ".txt", ".npy", ".npz", ".mat", ".xlsx", ".csv.gz", ".txt.gz")


class Row(NamedTuple):
    line: int
    cells: list[str]


class Preamble(NamedTuple):
    n_rows: int  # above the data
    header: list[str] | None
    width: int


def find_preamble(source: Source, head: Sequence[Row], has_header: bool | None) -> Preamble:
    """Judge a table by its first HEAD_ROWS rows."""
    rows = [row.cells for row in head]
    if not rows:
        return Preamble(0, None, 2)
    if is_own_header(rows[0]):
        raise NotAGraphError(f"{source.label}: is a table of results, not a graph; leave it out")
    width = Counter(len(cells) for cells in reversed(rows[-5:])).most_common(1)[0][0]
    start = 0
    while start < len(rows) - 1:
        if _lacks_corner(rows[start], rows[start + 1 :], width) and has_header is not False:
            return Preamble(start + 1, ["", *rows[start]], width)
        if not _is_title(rows[start], width):
            break
        start += 1
    _refuse_list_of_files(source, rows[start:])
    n_header_rows = _count_header_rows(rows[start:]) if has_header is None else int(has_header)
    start += n_header_rows
    if n_header_rows and len(rows[start - 1]) != width:
        raise ragged(source, head[start - 1], width)
    return Preamble(start, rows[start - 1] if n_header_rows else None, width)


def to_table(
    source: Source, rows: Sequence[Row], preamble: Preamble, *, decimal_comma: bool = False
) -> Table:
    """Make a table of text from all rows, without the empty columns at its sides."""
    rows, header = rows[preamble.n_rows :], preamble.header
    for row in rows:
        if len(row.cells) != preamble.width:
            raise ragged(source, row, preamble.width)
    cells = np.array([row.cells for row in rows], object).reshape(-1, preamble.width)
    lines = [row.line for row in rows]
    table = Table(source.label, cells, header, lambda row: f"line {lines[row]}", 1, decimal_comma)
    if len(cells) in (0, preamble.width):
        return table  # a square may have an empty column, as a triangle does
    stop = preamble.width
    while stop > 1 and not (header and header[stop - 1]) and not cells[:, stop - 1].any():
        stop -= 1
    return table.columns(0, stop)


def ragged(source: Source, row: Row, width: int) -> InputError:
    return InputError(
        f"{source.label}: line {row.line} has {len(row.cells)} values where others have {width} "
        f"({' '.join(row.cells[:4])[:60]!r}); mend or remove the line, or leave the file out if "
        "it is not a graph"
    )


def _is_word(cell: str) -> bool:
    return to_number(cell, decimal_comma=True) is None


def _is_title(cells: list[str], width: int) -> bool:
    filled = [cell for cell in cells if cell]
    wordy = _is_word(filled[0]) or 2 * sum(map(_is_word, filled)) > len(filled) if filled else True
    return wordy and (len(cells) != width or len(filled) < min(width, 2))


def _lacks_corner(cells: list[str], below: list[list[str]], width: int) -> bool:
    """Whether it is a header as R writes it, with no cell above the row names."""
    if len(cells) != width - 1 or width < 3 or (width == 3 and not _is_word(cells[0])):
        return False
    row_names = [row[0] for row in below]
    if row_names == cells[: len(row_names)]:
        return True
    counted = [str(number) for number in range(len(row_names) + 1)]
    return width > 3 and all(map(_is_word, cells)) and row_names in (counted[1:], counted[:-1])


def _count_header_rows(rows: list[list[str]]) -> int:
    """Count the rows of words above numbers: the header, and perhaps a title as wide as it."""
    first = rows[0]
    if len(first) < 2:
        return int(len(rows) > 1 and _is_word(first[0]) and not _is_word(rows[1][0]))
    wordy = list(takewhile(_is_all_words, rows[:3]))
    body = [cells for cells in rows[len(wordy) :] if len(cells) == len(first)]
    if wordy and (first[0] == "" or (len(first) > 3 and find_end_columns(first))):
        return 1
    if wordy and body and not any(_is_word(cells[1]) for cells in body):
        named_again = len(first) == 2 and any(cells[0] in first for cells in body)
        return len(wordy) * (not named_again and (len(wordy) == 1 or not _is_word(body[0][0])))
    if first[0] == "" or (len(first) > 3 and _is_word(first[0])):
        numbers = [to_number(cell) for cell in first[1:]]
        whole = [number for number in numbers if number is not None and number.is_integer()]
        return int(len(whole) == len(numbers) and all(a < b for a, b in pairwise(whole)))
    return 0


def _is_all_words(cells: list[str]) -> bool:
    return (
        any(cells[1:])
        and all(_is_word(cell) for cell in cells[1:] if cell)
        and (not cells[0] or _is_word(cells[0]))
    )


def _refuse_list_of_files(source: Source, rows: list[list[str]]) -> None:
    def is_file_beside(name: str) -> bool:
        stem = source.path.parent / name
        return _is_word(name) and any(isfile(f"{stem}{ending}") for ending in _USUAL_ENDINGS)  # noqa: PTH113 (never raises)

    names = {cells[0] for cells in rows}
    likely = source.in_folder and any(is_file_beside(cells[0]) for cells in rows[-2:])
    if likely and 2 * sum(map(is_file_beside, names)) >= len(rows):
        raise NotAGraphError(f"{source.label}: is a table about the files beside it")
