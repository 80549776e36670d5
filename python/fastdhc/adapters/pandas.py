"""Drafts a DataFrame, as the table that it is."""

from dataclasses import replace
from typing import Any

from fastdhc._util.types import Array
from fastdhc.graphs.drafts import Draft
from fastdhc.graphs.options import InputOptions
from fastdhc.tables.column_table import ColumnTable
from fastdhc.tables.drafting import draft_table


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
