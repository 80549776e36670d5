"""A table of cells, from a text file, a spreadsheet, an array or a DataFrame."""

import math
import re
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from fastdhc._util.errors import InputError
from fastdhc._util.types import Array
from fastdhc.graphs.drafts import Lines

_WORDS = {"true": 1.0, "false": 0.0} | dict.fromkeys(("", "na", "n/a", "#n/a", "null"), math.nan)


def to_number(cell: str, *, decimal_comma: bool = False) -> float | None:
    """Return a cell's value, NaN if it is marked as missing, or None if it is text."""
    try:
        # float() would also take 1_000, which in a table is a name.
        return None if "_" in cell else float(cell.replace(",", ".") if decimal_comma else cell)
    except ValueError:
        return _WORDS.get(cell.lower())


@dataclass(frozen=True)
class Table:
    """Cells that are all numbers or all text, below a header if one is known."""

    source: str
    cells: Array
    header: list[str] | None = None
    name_row: Callable[[int], str] = "row {}".format
    first_column: int = 0  # the number by which messages call column 0
    decimal_comma: bool = False

    @staticmethod
    def of_array(source: str, array: Array) -> "Table":
        """Wrap an array of edges. One of two long rows, as PyG's edge_index is, is turned."""
        if len(array) == 2 and array.shape[1] > 3:
            array = array.T
        return Table(
            source, array if array.dtype.kind in "iuf" else array.astype(str).astype(object)
        )

    @property
    def is_text(self) -> bool:
        return self.cells.dtype == object

    def name_cell(self, row: int, column: int) -> str:
        return f"{self.name_row(row)}, column {column + self.first_column}"

    def lines(self) -> Lines | None:
        if not len(self.cells) or not self.name_row(0).startswith("line "):
            return None
        rows = np.arange(min(len(self.cells), 20))
        return Lines(rows, np.array([int(self.name_row(row).split()[1]) for row in rows]))

    def with_header(self) -> "Table":
        """Take the first row for the header."""
        return replace(
            self,
            cells=self.cells[1:],
            header=as_text(self.cells[0]),
            name_row=lambda row: self.name_row(row + 1),
        )

    def columns(self, start: int, stop: int | None = None) -> "Table":
        return replace(
            self,
            cells=self.cells[:, start:stop],
            header=self.header and self.header[start:stop],
            first_column=self.first_column + start,
        )

    def parse(self, cell: str) -> float | None:
        return to_number(cell, decimal_comma=self.decimal_comma)

    def numbers(self) -> Array:
        """Return all cells as numbers, or name the first that is none."""
        if not self.is_text:
            return self.cells
        with suppress(ValueError):
            return self.cells.astype(float)
        cells = self.cells.ravel().tolist()
        values = list(map(self.parse, cells))
        if None in values:
            at = values.index(None)
            hint = "a decimal point" if re.fullmatch(r"[\d.,+-]+", cells[at]) else "a number there"
            raise InputError(
                f"{self.source}: {self.name_cell(*divmod(at, self.cells.shape[1]))}: "
                f"{cells[at][:40]!r} is not a number; write {hint}"
            )
        return np.array(values, float).reshape(self.cells.shape)


# One letter with an accent can be stored in two ways, as macOS and Windows do.
composed: Callable[[str], str] = partial(unicodedata.normalize, "NFC")


def as_text(cells: Array) -> list[str]:
    """Return cells as text, with whole numbers written without a point."""
    return [
        str(int(cell)) if isinstance(cell, float) and cell.is_integer() else str(cell)
        for cell in cells.tolist()
    ]


EXACT_FLOATS = 2**53
_WHOLE = re.compile(r"[+-]?\d{1,40}(\.\d*)?([eE]\+?\d{1,2})?", re.ASCII)
_END_WORDS = [
    pair.split()
    for pair in ("source target", "src dst", "src dest", "source destination", "from to", "u v",
                 "i j", "head tail", "start end", "row col", "row column", "origin destination")
]  # fmt: skip
_NUMBERED_END = re.compile(r"(.{2,}?)[ _.-]?([1a])")
_NODE_WORDS = re.compile(r"(node|vertex|id|name)|[ _.-]")


def find_end_columns(header: list[str]) -> tuple[int, int] | None:
    """Return the columns that a header calls the two ends of an edge."""
    words = [_NODE_WORDS.sub("", name.lower()) for name in header]
    for first, second in _END_WORDS:
        # One letter says little: the nodes of a matrix may be called a to z.
        if first in words and second in words and (len(first) > 1 or len(header) <= 4):
            return words.index(first), words.index(second)
    return None
