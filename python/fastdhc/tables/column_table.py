"""A table whose columns are arrays already: a DataFrame, a Parquet file, or an array of edges."""

import math
from collections.abc import Iterator, Sequence
from numbers import Number
from typing import Any

import numpy as np

from fastdhc._backends.interface.parse import Coded, ParsedTable, Role
from fastdhc._util.arrays import by_first_mention, from_objects, renumber
from fastdhc._util.errors import InputError
from fastdhc._util.types import Array
from fastdhc.graphs.options import InputOptions
from fastdhc.tables.cells import value_of
from fastdhc.tables.table import HEAD_ROWS, Table

_SAMPLE_ROWS = 1 << 14
_NO_ROWS = np.empty(0, np.int64)


class ColumnTable(Table):
    """A missing value is None or NaN. `index` holds row labels that are no column of the user's."""

    def __init__(
        self,
        where: str,
        columns: Sequence[Array],
        header: Sequence[object] | None = None,
        index: Array | None = None,
    ) -> None:
        self.where, self.columns = where, list(columns)
        self.header = None if header is None else list(map(str, header))
        if index is not None:
            self.columns.insert(0, index)
            self.header, self.n_added = ["", *(self.header or ())], 1
        self.width = len(self.columns)
        self.n_rows = len(self.columns[0]) if self.columns else 0
        tops = [map(as_text, column[:HEAD_ROWS].tolist()) for column in self.columns]
        self.head = list(map(list, zip(*tops, strict=True)))

    @classmethod
    def of_array(cls, where: str, array: Array, options: InputOptions) -> "ColumnTable":
        """Wrap an array of edges. One of two long rows, as PyG's edge_index is, is turned."""
        is_doubtful = array.shape in ((2, 2), (2, 3)) and _holds_integers(array)
        if is_doubtful and options.ends is None and not np.array_equal(array, array.T):
            raise InputError(
                f"{where}: has the shape {array.shape}, so each row could be an edge, or each "
                "column, as in PyG's edge_index. Pass ends=(0, 1), and for columns, give the "
                "transposes of such arrays"
            )
        is_turned = len(array) == 2 and array.shape[1] > 3
        return cls(where, list(array if is_turned else array.T))

    def take(self, roles: Sequence[Role]) -> ParsedTable:
        return self._take(roles, slice(None))

    def sample(self, roles: Sequence[Role]) -> ParsedTable:
        return self._take(roles, slice(None, None, self.n_rows // _SAMPLE_ROWS + 1))

    def has_rows(self, n_rows: int) -> bool:
        return self.n_rows == n_rows

    def name_head_cell(self, row: int, column: int) -> str:
        return f"row {row}, column {self.spell(column)}"

    def column_blocks(self, positions: Sequence[int], n_rows: int) -> Iterator[list[Array]]:
        """Yield some columns together: whole if they are in memory, else `n_rows` at a time."""
        yield self._load(positions)

    def _take(self, roles: Sequence[Role], rows: slice) -> ParsedTable:
        n_rows = len(range(self.n_rows)[rows])
        wanted = [position for position, role in enumerate(roles) if role != Role.SKIP]
        loaded = dict(zip(wanted, self._load(wanted), strict=True))

        def having(role: Role) -> list[int]:
            return [position for position in wanted if roles[position] == role]

        numbers = np.empty((len(having(Role.NUMBER)), n_rows))
        for out, position in zip(numbers, having(Role.NUMBER), strict=True):
            out[:] = self._numbers(loaded[position], position)[rows]
        return ParsedTable(
            n_rows=n_rows,
            numbers=numbers.T,
            integers=np.empty((n_rows, 0), np.int64),
            nodes=_code([loaded[position][rows] for position in having(Role.NODE)], n_rows),
            keys=[_code([loaded[position][rows]], n_rows) for position in having(Role.KEY)],
            texts=np.empty((0, n_rows, 2), np.int64),
            lines=(_NO_ROWS, _NO_ROWS),
            rowlike_comment=0,
            fault=None,
        )

    def _load(self, positions: Sequence[int]) -> list[Array]:
        return [self.columns[position] for position in positions]

    def _numbers(self, column: Array, position: int) -> Array:
        if column.dtype.kind in "biuf":
            return column
        values = [value_of(as_text(cell).replace(",", "?")) for cell in column.tolist()]
        if None in values:
            row = values.index(None)
            raise InputError(
                f"{self.where}: {self.name_head_cell(row, position)}: "
                f"{as_text(column[row])[:40]!r} is not a number; mend it"
            )
        return np.array(values, float)


def _code(columns: list[Array], n_rows: int) -> Coded:
    """Number the cells of columns together, as the parser numbers those of a text."""
    shape = len(columns), n_rows
    if all(map(_holds_integers, columns)):
        names, codes = renumber(np.array(columns, np.int64).reshape(shape))
        return Coded(codes.astype(np.int32), names)
    cells = np.array([column.astype(object) for column in columns]).T.ravel().tolist()
    distinct, codes = by_first_mention(cells)
    # 1, 1.0 and "1" are one node, as they would be once the table is saved.
    is_plain = [cell is None or isinstance(cell, Number) for cell in distinct]
    spelt = [as_text(c) if plain else c for c, plain in zip(distinct, is_plain, strict=True)]
    merged_names, merged = by_first_mention(spelt)
    codes = merged.astype(np.int32)[codes].reshape(n_rows, len(columns)).T
    return Coded(np.ascontiguousarray(codes), from_objects(merged_names))


def _holds_integers(column: Array) -> bool:
    if column.dtype.kind == "f":
        exact = 2 ** (np.finfo(column.dtype).nmant + 1)
        return bool(((column == np.floor(column)) & (np.abs(column) < exact)).all())
    return column.dtype.kind in "iu" and int(column.max(initial=0)) < 2**63


def as_text(cell: Any) -> str:
    if cell is None or (isinstance(cell, float) and math.isnan(cell)):
        return ""
    return str(cell)
