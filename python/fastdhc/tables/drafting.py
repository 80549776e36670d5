"""From any table to its draft."""

from fastdhc._util.errors import InputError
from fastdhc.graphs.drafts import Draft
from fastdhc.graphs.options import InputOptions
from fastdhc.tables.edge_list import draft_edge_list
from fastdhc.tables.matrix import draft_matrix, draft_series
from fastdhc.tables.schema import EdgeSchema, MatrixSchema, Schema, SeriesSchema, recognise
from fastdhc.tables.table import Table


def draft_table(table: Table, options: InputOptions, schema: Schema | None = None) -> Draft:
    """Read the graphs of a table, by its schema."""
    schema = schema or recognise(table, options)
    if isinstance(schema, EdgeSchema):
        return draft_edge_list(table, schema, options)
    if isinstance(schema, MatrixSchema):
        return draft_matrix(table, schema, options)
    if isinstance(schema, SeriesSchema):
        return draft_series(table, schema, options)
    raise InputError(f"{table.where}: is a table of molecules; give its SMILES to from_smiles")
