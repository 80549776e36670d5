"""Reads the files that TU and OGB folders are made of: grids of numbers, without a header."""

import re
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from fastdhc._util.arrays import ranges
from fastdhc._util.errors import InputError
from fastdhc._util.types import Array
from fastdhc.graphs.drafts import Lines
from fastdhc.graphs.options import InputOptions
from fastdhc.graphs.weights import choose_weight
from fastdhc.io.parsing import Dialect, FaultKind, ParseError, Role, parse_table, split_row
from fastdhc.io.source import Source, split_extension

_FIRST_ROW = re.compile(rb"(?:\s|\xef\xbb\xbf|[#%][^\r\n]*)*+([^\r\n]*)")
_INTEGER = re.compile(r"[+-]?[0-9]+")


class Grid(NamedTuple):
    where: str
    values: Array  # (n_rows, n_columns)
    lines: Lines
    first_column: int = 1

    def name_cell(self, row: int, column: int) -> str:
        return f"{self.where}: line {self.lines.line_of(row)}, column {column + self.first_column}"

    def check_range(self, lowest: int, highest: int, what: str) -> None:
        """Refuse the first value that is out of range."""
        values = self.values
        if values.size and (values.min() < lowest or values.max() > highest):
            row, column = np.argwhere((values < lowest) | (values > highest))[0]
            raise InputError(
                f"{self.name_cell(row, column)}: {values[row, column]} is not {what} from "
                f"{lowest} to {highest}; mend it, or get the data set again"
            )

    def column(self, n_rows: int, unit: str) -> Array:
        """Return the rows, one for each graph, node or edge, as a vector if they can be."""
        if len(self.values) != n_rows:
            raise InputError(
                f"{self.where}: has {len(self.values)} rows for {n_rows} {unit}; look for a file "
                "that was cut short"
            )
        return self.values[:, 0] if self.values.shape[1] == 1 else self.values

    def with_blank_rows(self, n_rows: int) -> "Grid":
        """Return a grid of `n_rows`, with NaN for the lines whose cells are all empty."""
        values = np.full((n_rows, self.values.shape[1]), np.nan)
        run_lengths = np.diff(self.lines.rows, append=len(self.values))
        values[ranges(self.lines.numbers - 1, run_lengths)] = self.values
        return self._replace(values=values)


class GridFolder:
    """A folder whose parts are called `prefix + kind + extension`, and may be compressed."""

    def __init__(self, folder: Source, prefix: str, extension: str, options: InputOptions) -> None:
        self._folder, self._prefix, self._extension = folder, prefix, extension
        self._options = options
        self._file_names = part_names((path.name for path in folder.path.iterdir()), extension)

    def has(self, kind: str) -> bool:
        return self._prefix + kind in self._file_names

    def source(self, kind: str) -> Source:
        stem = self._prefix + kind
        if not self.has(kind):
            raise InputError(
                f"{self._folder.label}/{stem}{self._extension}: is missing; get the whole data "
                "set again"
            )
        name = self._file_names[stem]
        return Source(self._folder.path / name, f"{self._folder.label}/{name}", name)

    def integers(self, kind: str, width: int) -> Grid:
        """Return a part that must have so many integers a row."""
        source = self.source(kind)
        text = source.read()
        return self._parse(source, text, first_row(text)[0], [Role.INTEGER] * width)

    def numbers(self, kind: str) -> Grid:
        """Return a part as integers if it is written so, and else as floats."""
        source = self.source(kind)
        text = source.read()
        dialect, cells = first_row(text)
        if all(map(_INTEGER.fullmatch, cells)):
            try:
                return self._parse(source, text, dialect, [Role.INTEGER] * len(cells))
            except ParseError as error:
                if error.fault.kind != FaultKind.NOT_AN_INTEGER:
                    raise
        return self._parse(source, text, dialect, [Role.NUMBER] * len(cells))

    def weights(self, kind: str, n_edges: int) -> Array:
        """Return a part's only column, or the one at the position that `weight=` gives."""
        grid = self.numbers(kind) if self.has(kind) else None
        width = grid.values.shape[1] if grid else 0
        where = grid.where if grid else self._folder.label
        position = choose_weight(where, range(width), self._options, ["0"] if width == 1 else [])
        assert grid  # or there was nothing to choose
        return grid.column(n_edges, "edges").reshape(n_edges, width)[:, position].astype(float)

    def _parse(self, source: Source, text: memoryview, dialect: Dialect, roles: list[Role]) -> Grid:
        table = parse_table(source.label, text, dialect, roles, self._options)
        if table.rowlike_comment:
            raise InputError(
                f"{source.label}: line {table.rowlike_comment} could be a comment or a bad row; "
                "mend it, or put a space after its first character"
            )
        values = table.integers if roles[0] == Role.INTEGER else table.numbers
        return Grid(source.label, values, Lines(*table.lines))


def part_names(file_names: Iterable[str], extension: str) -> dict[str, str]:
    """Return the files of that extension by stem. A plain one wins over its compressed copy."""
    split = [(*split_extension(name), name) for name in sorted(file_names, reverse=True)]
    return {stem: name for stem, own, name in split if own == extension}


def first_row(text: memoryview) -> tuple[Dialect, list[str]]:
    """Return how the first row is delimited, and its cells, of which there is at least one."""
    found = _FIRST_ROW.match(text)
    line = found[1].decode(errors="replace") if found else ""
    dialect = Dialect(next((mark for mark in ";," if mark in line), " "))
    if dialect.delimiter == ";":
        dialect = dialect._replace(decimal=",")
    return dialect, split_row(line, dialect) or ["0"]
