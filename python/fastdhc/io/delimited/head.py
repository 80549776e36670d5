"""Reads the first lines of a text, and no more."""

import re
from typing import NamedTuple

from fastdhc._util.errors import InputError
from fastdhc.io.source import START_BYTES, Source
from fastdhc.tables.table import HEAD_ROWS

_LONG_LINE = 1000  # four such rows of a wide matrix show as much as sixteen short ones
_MAX_HEAD_BYTES = 1 << 28
_LINE = re.compile(rb"[^\r\n]*(?:\r\n?|\n|\Z)")
_OPEN_QUOTE = re.compile(rb'(?:^|[ \t,;|])"(?:[^"]|"")*+\Z')
_AROUND_A_LINE = " \r\n\xa0\x1a\ufeff"  # a tab may part empty cells
_NO_CONTENT = _AROUND_A_LINE + '\t,;|"'


class Line(NamedTuple):
    number: int
    start: int  # in bytes
    text: str


class Head(NamedTuple):
    lines: list[Line]  # that are neither blank nor comments
    comments: list[Line]
    end: Line  # an empty line after the last
    whole: bytes | None  # the text, if all of it was read
    has_all_rows: bool

    def line_at(self, position: int) -> Line:
        """Return one of the lines, or the end if they are used up."""
        return self.lines[position] if position < len(self.lines) else self.end


def read_head(source: Source, marks: str) -> Head:
    """Read a source until its head is in. `marks` start comment lines."""
    text, wanted = source.start or source.read_start(START_BYTES), START_BYTES
    while (head := cut_head(source.label, text, marks, is_whole=len(text) < wanted)) is None:
        wanted *= 4
        if wanted > _MAX_HEAD_BYTES:
            raise InputError(
                f"{source.label}: its first {len(text) >> 20} MB hold too few lines, so it is no "
                "table; leave it out, or check its line ends"
            )
        text = source.read_start(wanted)
    return head


def cut_head(where: str, text: bytes, marks: str, *, is_whole: bool) -> Head | None:
    """Return the head of a text, or None if more of the text is needed."""
    lines: list[Line] = []
    comments: list[Line] = []
    at, number, room, starts = 0, 1, HEAD_ROWS, tuple(marks)
    while room > 0 and at < len(text):
        end, n_lines = _end_of_line(text, at), 1
        content = text[at:end].decode(errors="surrogateescape").strip(_AROUND_A_LINE)
        is_comment = content.lstrip().startswith(starts)
        if '"' in content and not is_comment:
            end, n_lines = _past_quoted_line_ends(text, at, end)
            content = text[at:end].decode(errors="surrogateescape").strip(_AROUND_A_LINE)
        if end == len(text) and not is_whole:
            return None
        if is_comment:
            comments.append(Line(number, at, content.lstrip()))
        elif content.strip(_NO_CONTENT):
            lines.append(Line(number, at, content))
            room -= 4 if end - at > _LONG_LINE else 1
        at, number = end, number + n_lines
    # The parser reports any other bad byte, with its cell.
    if text.find(b"\0", 0, at) >= 0:
        raise InputError(f"{where}: is not UTF-8 text; save it as UTF-8 (in Excel, CSV UTF-8)")
    whole = text if is_whole else None
    return Head(lines, comments, Line(number, at, ""), whole, is_whole and at == len(text))


def _end_of_line(text: bytes, at: int) -> int:
    line = _LINE.match(text, at)
    return line.end() if line else len(text)


def _past_quoted_line_ends(text: bytes, at: int, end: int) -> tuple[int, int]:
    """Take in the next lines while a quote is open. One that stays so is left to the parser."""
    further = end
    for n_lines in range(1, HEAD_ROWS):
        if text.count(b'"', at, further) % 2 == 0 or not _OPEN_QUOTE.search(text[at:further]):
            return further, n_lines
        further = _end_of_line(text, further)
    return end, 1
