"""Reads the first lines of a text, and no more."""

import re
from typing import NamedTuple

from fastdhc._util.errors import InputError
from fastdhc.io.source import Source
from fastdhc.tables.table import HEAD_ROWS

_FIRST_READ = 1 << 16
_LONG_LINE = 1000  # four such rows of a wide matrix show as much as sixteen short ones
_MAX_HEAD_BYTES = 1 << 28
_LINE = re.compile(rb"[^\r\n]*(?:\r\n?|\n|\Z)")
_OPEN_QUOTE = re.compile(rb'(?:^|[ \t,;|])"(?:[^"]|"")*+\Z')
_BLANKS = " \t\r\n\xa0\x1a\ufeff"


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


def read_head(source: Source, marks: str) -> Head:
    """Read a source until its head is in. `marks` start comment lines."""
    with source.open() as file:
        text, wanted = b"", _FIRST_READ
        while True:
            text += file.read(wanted - len(text))
            head = cut_head(source.label, text, marks, is_whole=len(text) < wanted)
            if head is not None:
                return head
            wanted *= 4
            if wanted > _MAX_HEAD_BYTES:
                raise InputError(
                    f"{source.label}: its first {len(text) >> 20} MB hold hardly a line, so it "
                    "is no table; leave it out, or check its line ends"
                )


def cut_head(where: str, text: bytes, marks: str, *, is_whole: bool) -> Head | None:
    """Return the head of a text, or None if more of the text is needed."""
    lines: list[Line] = []
    comments: list[Line] = []
    at, number, room = 0, 1, HEAD_ROWS
    while room > 0 and at < len(text):
        end = _end_of_line(text, at)
        content = _decode(where, text[at:end]).strip(_BLANKS.replace("\t", ""))
        is_comment = content.lstrip().startswith(tuple(marks))
        n_lines = 1
        if not is_comment and '"' in content:
            end, n_lines = _past_quoted_line_ends(text, at, end)
            content = _decode(where, text[at:end]).strip(_BLANKS.replace("\t", ""))
        if end == len(text) and not is_whole:
            return None
        if is_comment:
            comments.append(Line(number, at, content.lstrip()))
        elif content.strip(_BLANKS + ',;|"'):
            lines.append(Line(number, at, content))
            room -= 4 if len(content) > _LONG_LINE else 1
        at, number = end, number + n_lines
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


def _decode(where: str, line: bytes) -> str:
    if b"\0" in line:
        raise InputError(f"{where}: is not UTF-8 text; save it as UTF-8 (in Excel, CSV UTF-8)")
    return line.decode(errors="surrogateescape")  # the parser reports a bad byte, with its cell
