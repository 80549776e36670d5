"""A text whose head has been read. The rest is read when it is first needed."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import islice

from fastdhc._backends.cells import LINE_END
from fastdhc.io.delimited.blocks import TextBlock, cut_blocks
from fastdhc.io.delimited.head import Head, Line
from fastdhc.io.source import Source

_SAMPLE_PIECES, _PIECE_BYTES = 32, 1 << 13


class LazyText:
    """Has a `source`, unless its head holds all of it.

    With a `window`, only `blocks` looks past that many bytes.
    """

    def __init__(
        self, where: str, head: Head, source: Source | None = None, window: int | None = None
    ) -> None:
        self.where, self.head, self._source, self._window = where, head, source, window

    def starting_at(self, line: Line) -> TextBlock:
        return TextBlock(self._content[line.start :], line.number)

    def blocks(self, start: Line, n_bytes: int) -> Iterator[TextBlock]:
        """Yield all from a line on, in blocks of about that size."""
        if self.head.whole is not None:
            yield TextBlock(self.head.whole[start.start :], start.number)
            return
        assert self._source is not None
        with self._source.open() as file:
            file.read(start.start)
            yield from cut_blocks(file, start.number, n_bytes)

    def sample(self, start: Line) -> TextBlock | None:
        """Return lines from all over a long text, or None for a short one."""
        body = self._content[start.start :]
        if len(body) <= _SAMPLE_PIECES * _PIECE_BYTES:
            return None
        starts = range(0, len(body), len(body) // _SAMPLE_PIECES + 1)
        pieces = [bytes(body[at : at + _PIECE_BYTES]).splitlines() for at in starts]
        return TextBlock(b"\n".join(line for piece in pieces for line in piece[1:-1]), 1)

    def has_cell(self, cell: str, start: Line, borders: str) -> bool:
        """Whether a cell of exactly that content follows, between blanks or these characters."""
        name = re.escape(cell.encode(errors="surrogateescape"))
        marks = re.escape(borders.encode())
        # The name comes first, which lets the search skip ahead.
        starts_a_cell = rb"%s(?:(?<=[\s%s]%s)|(?<=^%s))" % (name, marks, name, name)
        ends_it = rb"[ ]*(?:[\t\r\n%s]|\Z)" % marks
        return re.search(starts_a_cell + ends_it, self._content[start.start :]) is not None

    def line(self, number: int) -> str:
        """Return the start of a line by its number, or nothing if it lies past the window."""
        content = self._content
        ends = islice(LINE_END.finditer(content), max(number - 2, 0), None)
        start = 0 if number == 1 else next((found.end() for found in ends), len(content))
        return bytes(content[start : start + 1000]).decode("utf-8-sig", "replace")

    @cached_property
    def _content(self) -> memoryview:
        if self.head.whole is not None:
            return memoryview(self.head.whole)
        assert self._source is not None
        if self._window is None:
            return self._source.read()
        with self._source.open() as file:
            return memoryview(file.read(self._window) + file.readline())
