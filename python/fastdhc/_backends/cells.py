"""Cuts text into cells in plain Python, by the rules that `interface.parse` states.

The parser's twin stands on it. It is apart from the twins, so that it needs no numba.
"""

import functools
import math
import re
from collections.abc import Iterable
from typing import NamedTuple

from fastdhc._backends.interface.parse import Dialect, Rest

LINE_END = re.compile(rb"\r\n?|\n|\Z")
NUMERAL = re.compile(rb"[+-]?(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][+-]?[0-9]++)?")

_BLANK = rb"[ \t\x1a]|\xc2\xa0|\xef\xbb\xbf"
_TRIMMED = re.compile(rb"(?:%s)*+((?:(?:%s)*+.)*+)" % (_BLANK, _BLANK), re.DOTALL)
_QUOTED = re.compile(rb'"((?:[^"]|"")*+)"')
_REST_OF_LINE = re.compile(rb"[^\r\n]*")
_WORDS = {
    b"true": 1.0,
    b"false": 0.0,
    **dict.fromkeys([b"inf", b"+inf", b"infinity", b"+infinity"], math.inf),
    **dict.fromkeys([b"-inf", b"-infinity"], -math.inf),
    **dict.fromkeys([b"", b"na", b"n/a", b"#n/a", b"nan", b"+nan", b"-nan", b"null"], math.nan),
}


class Cell(NamedTuple):
    value: bytes
    start: int = 0
    end: int = 0


class Row(NamedTuple):
    cells: list[Cell]
    end: int  # where its line end starts
    open_quote: bool = False  # in the cell after the last


def to_number(cell: bytes, decimal: str) -> float | None:
    """Return the value of a NUMBER cell, or None if it is not one."""
    numeral = cell.replace(decimal.encode(), b".")
    return float(numeral) if NUMERAL.fullmatch(numeral) else _WORDS.get(cell.lower())


def match_end(pattern: re.Pattern[bytes], text: bytes, at: int) -> int:
    """Return where a pattern ends that may match nothing."""
    found = pattern.match(text, at)
    return found.end() if found else at


class Cutter:
    """Cuts rows of one dialect. `n_roles` says where `dialect.rest` starts to apply."""

    def __init__(self, dialect: Dialect, n_roles: float = math.inf) -> None:
        self._dialect, self._n_roles = dialect, n_roles
        self._spaced = dialect.delimiter == " "
        marks = dialect.comments.replace(dialect.delimiter, "").encode()
        mark = b"[%s]" % re.escape(marks) if marks else b"(?!)"
        stops = rb" \t" if self._spaced else re.escape(dialect.delimiter.encode())
        no_tab = rb"(?!\t)" if dialect.delimiter == "\t" else b""
        alone = rb"(?![^ \t\r\n])" if self._spaced else b""
        self._mark = re.compile(mark)
        self._comment_line = re.compile(rb"(?:%s)*+%s([^ \t\r\n]?)" % (_BLANK, mark))
        self._blanks = re.compile(rb"(?:%s(?:%s))*+" % (no_tab, _BLANK))
        self._unquoted = re.compile(rb"[^%s\r\n]*" % stops)
        self._commented = re.compile(
            rb"([^%s \t\r\n]++)(?:%s[ \t])++%s%s" % (stops, no_tab, mark, alone)
        )

    def comment_at(self, text: bytes, at: int) -> re.Match[bytes] | None:
        """Match a comment line. Group 1 is the character that touches its mark, if any."""
        return self._comment_line.match(text, at)

    def cut(self, text: bytes, at: int = 0) -> Row:
        """Return the row that starts at `at`."""
        cells: list[Cell] = []
        while True:
            at = match_end(self._blanks, text, at)
            if self._spaced and LINE_END.match(text, at):
                return Row(cells, at)
            if len(cells) >= self._n_roles and self._mark.match(text, at):
                return Row(cells, match_end(_REST_OF_LINE, text, at))
            if self._dialect.rest == Rest.JOIN and len(cells) == self._n_roles - 1:
                end = match_end(_REST_OF_LINE, text, at)
                return Row([*cells, _trim(text, at, end)], end)
            word = self._commented.match(text, at)
            if word and to_number(word[1], self._dialect.decimal) is not None:
                return Row([*cells, _trim(text, *word.span(1))], match_end(_REST_OF_LINE, text, at))
            found = self._cut_cell(text, at)
            if found is None:
                return Row(cells, at, open_quote=True)
            cell, at = found
            cells.append(cell)
            if LINE_END.match(text, at):
                return Row(cells, at)
            at += 1

    def _cut_cell(self, text: bytes, at: int) -> tuple[Cell, int] | None:
        if not text.startswith(b'"', at):
            end = match_end(self._unquoted, text, at)
            return _trim(text, at, end), end
        quoted = _QUOTED.match(text, at)
        if quoted is None:
            return None
        end = match_end(self._unquoted, text, quoted.end())
        if not _trim(text, quoted.end(), end).value:
            inner = _trim(text, *quoted.span(1))
            return inner._replace(value=inner.value.replace(b'""', b'"')), end
        if b"\n" in quoted[1] or b"\r" in quoted[1]:
            return None  # the quote that closed it was meant to open a later cell
        return _trim(text, at, end), end


@functools.lru_cache(64)
def cutter_for(dialect: Dialect, n_roles: float = math.inf) -> Cutter:
    return Cutter(dialect, n_roles)


def split_rows(lines: Iterable[str], dialect: Dialect) -> list[list[str]]:
    """Cut the first row of each line. An open quote gives a last cell, of the rest of its line."""
    cutter, rows = cutter_for(dialect), []
    for line in lines:
        text = line.encode(errors="surrogateescape")
        cells, end, has_open_quote = cutter.cut(text)
        if has_open_quote:
            cells.append(_trim(text, end, match_end(_REST_OF_LINE, text, end)))
        rows.append([cell.value.decode(errors="surrogateescape") for cell in cells])
    return rows


def _trim(text: bytes, start: int, end: int) -> Cell:
    found = _TRIMMED.match(text, start, end)
    assert found  # it matches nothing, if need be
    return Cell(found[1], *found.span(1))
