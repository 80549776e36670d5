"""Reads delimited text as it is really saved. Plain numbers take a fast way."""

import csv
import re
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, suppress
from itertools import islice
from typing import NamedTuple

import numpy as np

from fastdhc._util.errors import InputError
from fastdhc._util.types import Array
from fastdhc.io._old import EXACT_FLOATS, Table
from fastdhc.io.headers import HEAD_ROWS, Preamble, Row, find_preamble, to_table
from fastdhc.io.source import Source

ENCODING = "utf-8-sig"
_DELIMITERS = "\t;,|"  # in order of trust, and then spaces
_COMMENTS = ("#", "%")
_INTEGER = re.compile(r"[+-]?\d+")
_EDGE_DATA = re.compile(r"\{(?:.*'weight': (?:np\.\w+\()?([^,})]+))?.*\}\s*$")  # NetworkX's


class Line(NamedTuple):
    number: int
    text: str


class Layout(NamedTuple):
    """What the head of a file shows."""

    delimiter: str
    head: list[Row]
    preamble: Preamble


def read_table(source: Source, has_header: bool | None = None) -> Table:
    """Return a file's cells, as numbers if all are."""
    layout = sniff(source, has_header)
    n_above, header, _ = layout.preamble
    if n_above < len(layout.head) and (cells := _load_numbers(source, layout)) is not None:

        def name_row(row: int) -> str:
            with closing(content_lines(source)) as lines:
                return f"line {next(islice(lines, n_above + row, None)).number}"

        return Table(source.label, cells, header, name_row, first_column=1)

    rows = list(split_lines(source, content_lines(source), layout.delimiter))
    table = to_table(source, rows, layout.preamble, decimal_comma=layout.delimiter == ";")
    if len(table.cells) and table.parse(table.cells[-1, 0]) is None:
        _refuse_names_like_comments(source, layout)
    return table


def sniff(source: Source, has_header: bool | None = None) -> Layout:
    """Find the delimiter and the header from the first lines."""
    with closing(content_lines(source)) as lines:
        first = list(islice(lines, HEAD_ROWS))
    if any("\0" in line.text for line in first):
        raise _not_text(source)
    delimiter = find_delimiter(source, first)
    head = list(split_lines(source, first, delimiter))
    return Layout(delimiter, head, find_preamble(source, head, has_header))


def content_lines(source: Source, *, comments: bool = False) -> Generator[Line, None, None]:
    """Yield the lines that are neither blank nor comments, or else the comments."""
    try:
        with source.path.open(encoding=ENCODING) as file:
            for number, text in enumerate(file, 1):
                start = text.lstrip(' \t\n,;"\xa0\x1a')
                if start and text.lstrip().startswith(_COMMENTS) == comments:
                    yield Line(number, text)
    except UnicodeDecodeError as error:
        raise _not_text(source) from error


def split_lines(source: Source, lines: Iterable[Line], delimiter: str) -> Iterator[Row]:
    """Cut lines into cells, without the spaces around them."""
    number = 0

    def texts() -> Iterator[str]:
        nonlocal number
        for number, text in lines:  # noqa: B007 (read below)
            if "{" in text:
                text = _EDGE_DATA.sub(lambda data: data[1] or "1", text)
            yield text.strip().replace("\t", " ") if delimiter == " " else text

    try:
        for cells in csv.reader(texts(), delimiter=delimiter, skipinitialspace=True):
            yield Row(number, list(map(str.strip, cells)))
    except csv.Error as error:
        raise InputError(
            f"{source.label}: line {number}: {error}; look for an open quote"
        ) from error


def load_block(lines: object, layout: Layout, **options: object) -> Array | None:
    """Parse plain numbers, as integers if they all are, or return None."""
    first = layout.head[layout.preamble.n_rows].cells
    delimiter = None if layout.delimiter in " \t" else layout.delimiter
    for dtype in (np.int64, float) if all(map(_INTEGER.fullmatch, first)) else (float,):
        with suppress(ValueError):
            cells: Array = np.loadtxt(
                lines, dtype, delimiter=delimiter, ndmin=2, encoding=ENCODING, **options
            )  # type: ignore[call-overload]
            exact = dtype is not float or not (np.abs(cells[:, :2]) >= EXACT_FLOATS).any()
            return cells if exact and cells.shape[1] == len(first) else None
    return None


def _load_numbers(source: Source, layout: Layout) -> Array | None:
    first = layout.head[layout.preamble.n_rows]
    if len(first.cells) != layout.preamble.width:
        return None
    if first.line == 1 and 3 < len(first.cells) == len("".join(first.cells)):
        digits = _load_digits(source.path.read_bytes(), len(first.cells))
        if digits is not None:
            return digits
    return load_block(source.path.absolute(), layout, skiprows=first.line - 1)


def _load_digits(raw: bytes, width: int) -> Array | None:
    """View a grid of single digits, the usual binary matrix, with no parsing at all."""
    stride = raw.find(b"\n") + 1
    line_end = raw[2 * width - 1 : stride]
    raw = raw.rstrip() + line_end
    if not line_end.isspace() or len(raw) % stride:
        return None
    grid = np.frombuffer(raw, np.uint8).reshape(-1, stride)
    zeros = (b"0" + raw[1:2]) * (width - 1) + b"0" + line_end
    highest = np.frombuffer(zeros.replace(b"0", b"9"), np.uint8)
    lowest = np.frombuffer(zeros, np.uint8)
    above = grid - lowest
    return None if (above > highest - lowest).any() else above[:, : 2 * width : 2].copy()


def find_delimiter(source: Source, lines: list[Line]) -> str:
    """Judge by the last lines, since titles come first."""
    for line in reversed(lines[-3:]):
        for delimiter in filter(line.text.strip().__contains__, _DELIMITERS + " "):
            if len(next(split_lines(source, [line], delimiter)).cells) > 1:
                mixed = delimiter == "\t" and any("\t" not in other.text for other in lines[-3:])
                return " " if mixed and " " not in line.text.strip() else delimiter
    return ","


def _refuse_names_like_comments(source: Source, layout: Layout) -> None:
    first_data_line = layout.head[layout.preamble.n_rows].line
    for line in content_lines(source, comments=True):
        if line.number > first_data_line and re.match(r".\w", line.text):
            cells = next(split_lines(source, [line], layout.delimiter)).cells
            if len(cells) == layout.preamble.width:
                raise InputError(
                    f"{source.label}: line {line.number} could be a comment, or start with a node "
                    f"called {cells[0][:40]!r}; put the name in double quotes, or a space after "
                    f"the {line.text[0]}"
                )


def _not_text(source: Source) -> InputError:
    return InputError(f"{source.label}: is not UTF-8 text; save it as UTF-8 (in Excel, CSV UTF-8)")
