"""Drafts a DataFrame, as the table that it is."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from fastdhc._util.types import Array
from fastdhc.graphs.drafts import Draft
from fastdhc.graphs.molecules import SmilesPart
from fastdhc.graphs.options import InputOptions
from fastdhc.tables.column_table import ColumnTable
from fastdhc.tables.drafting import draft_table
from fastdhc.tables.molecules import smiles_column, split_columns
from fastdhc.tables.table import HEAD_ROWS


def draft_frame(frame: Any, where: str, options: InputOptions) -> Draft:
    """A frame is a matrix if its axes name the same nodes, and else what its saved CSV would be."""
    # pd.crosstab and pivot name both axes.
    is_cross_table = frame.index.name is not None and frame.columns.name is not None
    has_same_axes = frame.columns.is_unique and set(frame.index) == set(frame.columns)
    is_counted = type(frame.index).__name__ == "RangeIndex"
    is_open = not (options.format or options.timeseries or options.ends or options.by is not None)
    if is_open and (is_cross_table or (has_same_axes and not is_counted)):
        options = replace(options, format="crosstab")
    return draft_table(table_of(frame, where, keep_index=options.format == "crosstab"), options)


def split_frame(frame: Any, where: str, options: InputOptions) -> Iterator[SmilesPart] | None:
    """Return the parts of a frame of molecules, or None for another frame."""
    table = _SlicedFrame(frame, where)
    smiles = smiles_column(table, options) if len(frame) else None
    return None if smiles is None else split_columns(table, smiles, options, None)


class _SlicedFrame(ColumnTable):
    """Holds the head of a frame, and converts the rest a slice at a time."""

    def __init__(self, frame: Any, where: str) -> None:
        top = table_of(frame.iloc[:HEAD_ROWS], where)
        super().__init__(where, top.columns, top.header)
        self._frame, self.n_added = frame, top.n_added

    def column_blocks(self, positions: Sequence[int], n_rows: int) -> Iterator[list[Array]]:
        for first in range(0, len(self._frame), n_rows):
            columns = table_of(self._frame.iloc[first : first + n_rows], self.where).columns
            yield [columns[position] for position in positions]


def table_of(frame: Any, where: str, *, keep_index: bool = False) -> ColumnTable:
    """Wrap a frame. An index that only counts the rows is left out, unless it is to be kept."""
    if frame.index.nlevels > 1:
        frame = frame.reset_index()
    index = None
    if keep_index or type(frame.index).__name__ != "RangeIndex":
        index = _values(frame.index)
    return ColumnTable(
        where, [_values(column) for _, column in frame.items()], frame.columns, index
    )


def _values(column: Any) -> Array:
    """Return a column with None or NaN where it has no value, and with its integers exact."""
    is_plain = type(column.dtype).__module__.startswith("numpy") and column.dtype.kind in "biuf"
    values: Array = column.to_numpy() if is_plain else column.to_numpy(object, na_value=None)
    return values
