"""Reads a table in Parquet, through pyarrow."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from fastdhc._util.extras import require
from fastdhc._util.types import Array
from fastdhc.graphs.drafts import Draft
from fastdhc.graphs.molecules import SmilesPart
from fastdhc.graphs.options import InputOptions
from fastdhc.io.formats.molecule_table import split_molecules
from fastdhc.io.formats.table import drafts_of
from fastdhc.io.source import Source, parsed_as
from fastdhc.tables.column_table import ColumnTable
from fastdhc.tables.table import HEAD_ROWS


def read_parquet(source: Source, options: InputOptions) -> Iterator[Draft]:
    return drafts_of(source, ParquetTable(source), options)


def split_parquet(source: Source, options: InputOptions) -> Iterator[SmilesPart] | None:
    return split_molecules(source, ParquetTable(source), options)


class ParquetTable(ColumnTable):
    """Reads a column only when it is asked for. `fields` are their names in the file."""

    def __init__(self, source: Source) -> None:
        self._source, self._parquet = source, require("pyarrow.parquet", "parquet")
        with source.open_seekable() as file, parsed_as(source, "Parquet"):
            content = self._parquet.ParquetFile(file)
            schema, n_rows = content.schema_arrow, content.metadata.num_rows
            top = next(content.iter_batches(HEAD_ROWS), schema.empty_table())
            stored = (schema.pandas_metadata or {}).get("index_columns", [])
            # pandas stores its index last, and it labels the rows as in a saved CSV.
            index = [name for name in stored if isinstance(name, str)]
            self.fields = index + [name for name in schema.names if name not in index]
            tops = [to_numpy(top[name]) for name in self.fields]
        super().__init__(source.label, tops, self.fields)
        self.n_rows = n_rows

    def column_blocks(self, positions: Sequence[int], n_rows: int) -> Iterator[list[Array]]:
        names = [self.fields[position] for position in positions]
        with self._source.open_seekable() as file, parsed_as(self._source, "Parquet"):
            # Without a buffer size, pyarrow holds a whole group of rows.
            content = self._parquet.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
            for batch in content.iter_batches(n_rows, columns=list(dict.fromkeys(names))):
                yield [to_numpy(batch[name]) for name in names]

    def _load(self, positions: Sequence[int]) -> list[Array]:
        names = [self.fields[position] for position in positions]
        with self._source.open_seekable() as file, parsed_as(self._source, "Parquet"):
            table = self._parquet.ParquetFile(file).read(names)
            return [to_numpy(table[name]) for name in names]


def to_numpy(column: Any) -> Array:
    """Return an Arrow column's values. Integers beside a null stay exact."""
    if column.null_count and not str(column.type).startswith(("float", "double")):
        return np.fromiter(column.to_pylist(), object, len(column))
    return np.asarray(column)
