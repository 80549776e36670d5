"""The table that a delimited text holds. Its body is read only when it is asked for."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np

from fastdhc._backends.cells import LINE_END
from fastdhc._util.errors import InputError
from fastdhc.graphs.drafts import Lines
from fastdhc.graphs.options import InputOptions
from fastdhc.io.delimited.dialect import find_decimal_mark, find_delimiter
from fastdhc.io.delimited.head import Head, Line, cut_head, read_head
from fastdhc.io.parsing import (
    Dialect,
    FaultKind,
    ParsedTable,
    ParseError,
    Rest,
    Role,
    parse_table,
    split_row,
    split_rows,
)
from fastdhc.io.source import Source
from fastdhc.tables.edge_data import EDGE_DATA
from fastdhc.tables.header import Row, find_heading
from fastdhc.tables.table import Table

_COMMENT_MARKS = "#%"
_SAMPLE_PIECES, _PIECE_BYTES = 32, 1 << 13
_WIDEST_LIST = 31  # wider rows of unequal length are more likely a damaged matrix
_SPREADSHEET_ERROR = re.compile(r"#(?:N/A|[A-Z/0]+[!?])")


class TextBlock(NamedTuple):
    """Whole lines of a table's body."""

    text: bytes | memoryview
    first_line: int


def open_table(source: Source, options: InputOptions, window: int | None = None) -> "TextTable":
    """Decide a file's dialect and header.

    With a `window`, no decision looks past that many bytes, and the body comes from `blocks`.
    """

    def read_window() -> memoryview:
        with source.open() as file:
            text = file.read(window or -1)
            return memoryview(text + file.readline())

    head = read_head(source, _marks(options))
    read = source.read if window is None else read_window
    return TextTable(source.label, head, read, options, source)


def table_in_text(where: str, text: bytes, options: InputOptions, delimiter: str) -> "TextTable":
    """As `open_table`, for a text in memory."""
    options = replace(options, delimiter=delimiter)
    head = cut_head(where, text, _marks(options), is_whole=True)
    assert head is not None
    return TextTable(where, head, lambda: memoryview(text), options)


class TextTable(Table):
    """`data_offset` and `first_line` say where its rows start, and `dialect` how they are cut."""

    dialect: Dialect

    def __init__(
        self,
        where: str,
        head: Head,
        read: Callable[[], memoryview],
        options: InputOptions,
        source: Source | None = None,
    ) -> None:
        self.where, self._options, self._source = where, options, source
        self._head, self._read = head, read
        self._starts = [*head.lines, head.end]
        rows = self._split_head()
        if source is not None and source.extension == ".ncol":
            self.may_lack_weights = True
            rows = [Row(line, cells + [""] * (len(cells) == 2)) for line, cells in rows]

        comment = self._comment_above(head.lines[0]) if head.lines else None
        n_above, self.header, self.width = find_heading(where, rows, comment, self, options)
        if self.has_edge_data and self.header and len(self.header) < self.width:
            self.header.append("")
        self._n_above = n_above
        self._head_rows = [row for row in rows[n_above:] if len(row.cells) >= min(self.width, 2)]
        self.head = [
            cells if len(cells) == self.width else (cells + [""] * self.width)[: self.width]
            for _, cells in self._head_rows
        ]
        self.dialect = self.dialect._replace(
            decimal=options.decimal or find_decimal_mark(where, self.head, self.dialect.delimiter),
            min_cells=2 if self.may_lack_weights else None,
        )

        # Comments below the header, or above a table without one, could be rows.
        is_top = n_above == 0 and self.header is None
        start = Line(1, 0, "") if is_top else self._starts[n_above]
        if n_above:
            above = head.lines[n_above - 1]
            start = next(
                (line for line in head.comments if above.number < line.number < start.number), start
            )
        self.first_line, self.data_offset = start.number, start.start

    def take(self, roles: Sequence[Role]) -> ParsedTable:
        return self.parse(TextBlock(self._text[self.data_offset :], self.first_line), roles)

    def parse(self, block: TextBlock, roles: Sequence[Role]) -> ParsedTable:
        """Read the rows of one block."""
        try:
            return parse_table(
                self.where, block.text, self.dialect, roles, self._options, block.first_line
            )
        except ParseError as error:
            if error.fault.kind != FaultKind.RAGGED or self.header or self.width > _WIDEST_LIST:
                raise
            raise InputError(
                f"{error}. If each line lists a node and its neighbours, give the file the "
                "extension .adjlist (.graph for METIS); if only some edges have a weight, .ncol"
            ) from error

    def blocks(self, n_bytes: int) -> Iterator[TextBlock]:
        """Yield the body in blocks of about that size, without ever holding all of it."""
        if self._source is None or self._head.whole is not None:
            yield TextBlock(bytes(self._text[self.data_offset :]), self.first_line)
            return
        line, rest = self.first_line, b""
        with self._source.open() as file:
            file.read(self.data_offset)
            while more := file.read(n_bytes):
                text = rest + more
                end = _end_of_last_row(text)
                text, rest = text[:end], text[end:]
                if text:
                    yield TextBlock(text, line)
                    line += _count_lines(text)
        if rest:
            yield TextBlock(rest, line)

    def sample(self, roles: Sequence[Role]) -> ParsedTable:
        body = self._text[self.data_offset :]
        if len(body) > _SAMPLE_PIECES * _PIECE_BYTES:
            starts = range(0, len(body), len(body) // _SAMPLE_PIECES + 1)
            pieces = [bytes(body[start : start + _PIECE_BYTES]).splitlines() for start in starts]
            text = b"\n".join(line for piece in pieces for line in piece[1:-1])
            with suppress(InputError):  # the whole text then tells the right line, if any
                sample = self.parse(TextBlock(text, 1), roles)
                if sample.n_rows:
                    return sample
        return self.take(roles)

    def has_rows(self, n_rows: int) -> bool:
        return self.has_rows_below(n_rows, self._n_above - 1)

    def has_rows_below(self, n_rows: int, below: int) -> bool:
        n_in_head = len(self._head.lines) - below - 1
        if self._head.has_all_rows or n_in_head > n_rows:
            return n_in_head == n_rows
        start = self._starts[below + 1]
        dialect = self.dialect._replace(min_cells=0, rest=Rest.SKIP)
        text = self._text[start.start :]
        counted = parse_table(self.where, text, dialect, [Role.SKIP], self._options, start.number)
        return counted.n_rows == n_rows

    def mentions(self, cell: str, below: int) -> bool:
        return self._finds(cell, self._starts[below + 1].start, quotes='"')

    def missing_marks(self, marks: Collection[str]) -> Collection[str]:
        """R puts a name in quotes, and NA in none."""
        return [mark for mark in marks if self._finds(mark, self.data_offset, quotes="")]

    def refuse_rowlike_comment(self, parsed: ParsedTable, names_are_words: bool) -> None:
        number = parsed.rowlike_comment
        if not number or self._options.comments is not None:
            return
        cell = split_row(self._line(number), self.dialect)[:1]
        if names_are_words or (cell and _SPREADSHEET_ERROR.fullmatch(cell[0])):
            raise InputError(
                f"{self.where}: line {number} could be a comment, or start with a node called "
                f"{''.join(cell)[:40]!r}; pass comments=False if such lines are rows, or "
                "comments=True if they are comments"
            )

    def lines_of(self, parsed: ParsedTable) -> Lines:
        return Lines(*parsed.lines)

    def name_head_cell(self, row: int, column: int) -> str:
        return f"line {self._head_rows[row].line}, column {column + 1}"

    @cached_property
    def _text(self) -> memoryview:
        return self._read() if self._head.whole is None else memoryview(self._head.whole)

    def _split_head(self) -> list[Row]:
        """Find the delimiter, and cut the first lines."""
        lines = self._head.lines
        texts = [line.text for line in lines]
        self.has_edge_data = bool(texts) and all(map(EDGE_DATA.search, texts[-2:]))
        if self.has_edge_data:
            texts = [EDGE_DATA.sub("data", text) for text in texts]
        delimiter = self._options.delimiter or find_delimiter(self.where, texts)
        self.dialect = Dialect(delimiter, ",", _marks(self._options))
        rows = list(map(Row, [line.number for line in lines], split_rows(texts, self.dialect)))
        self.has_edge_data = self.has_edge_data and len(rows[-1].cells) > 2
        if self.has_edge_data:
            self.dialect = self.dialect._replace(rest=Rest.JOIN)
        return rows

    def _comment_above(self, first: Line) -> list[str] | None:
        """Return the cells of the last comment above the table, without its mark."""
        above = [line for line in self._head.comments if line.number < first.number]
        if not above:
            return None
        dialect = self.dialect._replace(comments="")
        cells = split_row(above[-1].text, dialect)
        if len(cells) > 1 and all(cell.startswith("#") for cell in cells):
            return cells  # AFNI marks each name
        return split_row(above[-1].text.lstrip(_COMMENT_MARKS + " "), dialect)

    def _finds(self, cell: str, start: int, quotes: str) -> bool:
        """Whether a cell of exactly that content follows, perhaps in these quotes."""
        name = re.escape(cell.encode(errors="surrogateescape"))
        delimiter = re.escape((self.dialect.delimiter + quotes).encode())
        edge = rb"[\s%s]" % delimiter
        # The name comes first, which lets the search skip ahead.
        pattern = rb"%s(?:(?<=%s%s)|(?<=^%s))[ ]*(?:[\t\r\n%s]|\Z)" % (
            name,
            edge,
            name,
            name,
            delimiter,
        )
        return re.compile(pattern).search(self._text[start:]) is not None

    def _line(self, number: int) -> str:
        """Return a line by its number, or nothing if it lies past the window."""
        ends = islice(LINE_END.finditer(self._text), max(number - 2, 0), None)
        start = 0 if number == 1 else next((found.end() for found in ends), len(self._text))
        return bytes(self._text[start : start + 1000]).decode("utf-8-sig", "replace")


def _marks(options: InputOptions) -> str:
    return "" if options.comments is False else _COMMENT_MARKS


def _count_lines(text: bytes) -> int:
    lone_returns = _count(text, b"\r") - text.count(b"\r\n") if b"\r" in text else 0
    return _count(text, b"\n") + lone_returns


def _count(text: bytes, byte: bytes) -> int:
    """Several times faster than bytes.count."""
    return int(np.count_nonzero(np.frombuffer(text, np.uint8) == byte[0]))


def _end_of_last_row(text: bytes) -> int:
    """Return where the last whole row ends. A line end inside quotes ends none."""
    last = end = max(text.rfind(b"\n"), text.rfind(b"\r", 0, -1)) + 1
    n_quotes = _count(text, b'"') - text.count(b'"', end)
    for _ in range(100):
        if n_quotes % 2 == 0:
            return end
        earlier = text.rfind(b"\n", 0, max(end - 1, 0)) + 1
        n_quotes -= text.count(b'"', earlier, end)
        end = earlier
    return last  # the odd quote is a stray one, as in 5"
