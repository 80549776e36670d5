"""Cuts a text into blocks of whole rows, so that it is never held all at once."""

from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

import numpy as np

_MOST_LINES_IN_QUOTES = 100


class TextBlock(NamedTuple):
    """Whole lines of a table's body."""

    text: bytes | memoryview
    first_line: int


def cut_blocks(file: BinaryIO, first_line: int, n_bytes: int) -> Iterator[TextBlock]:
    """Yield the rest of a file, in blocks of about that size."""
    line, rest = first_line, b""
    while more := file.read(n_bytes):
        text = rest + more
        end = _end_of_last_row(text)
        text, rest = text[:end], text[end:]
        if text:
            yield TextBlock(text, line)
            line += _count_lines(text)
    if rest:
        yield TextBlock(rest, line)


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
    for _ in range(_MOST_LINES_IN_QUOTES):
        if n_quotes % 2 == 0:
            return end
        earlier = text.rfind(b"\n", 0, max(end - 1, 0)) + 1
        n_quotes -= text.count(b'"', earlier, end)
        end = earlier
    return last  # the odd quote is a stray one, as in 5"
