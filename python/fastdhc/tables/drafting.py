"""From any table to its draft."""

from fastdhc._util.errors import InputError
from fastdhc.graphs.drafts import Draft
from fastdhc.graphs.options import InputOptions
from fastdhc.tables.column_table import ColumnTable
from fastdhc.tables.edge_list import draft_edge_list
from fastdhc.tables.matrix import draft_matrix, draft_series
from fastdhc.tables.molecules import split_columns
from fastdhc.tables.schema import EdgeSchema, MatrixSchema, MoleculeSchema, Schema, recognise
from fastdhc.tables.table import Table

_OF_MOLECULES = {"column", "properties", "names"}


def draft_table(table: Table, options: InputOptions, schema: Schema | None = None) -> Draft:
    """Read the graphs of a table, by its schema."""
    schema = schema or recognise(table, options)
    if isinstance(schema, MoleculeSchema):
        assert isinstance(table, ColumnTable), "the molecules of a file are read in parts"
        return next(split_columns(table, schema.smiles, options, None)).parse(options)
    for name in sorted(options.given & _OF_MOLECULES):
        raise InputError(
            f"{table.where}: has no column called smiles, so {name}= has no use; name the column "
            f"of SMILES with smiles=, or drop {name}="
        )
    if isinstance(schema, EdgeSchema):
        return draft_edge_list(table, schema, options)
    if isinstance(schema, MatrixSchema):
        return draft_matrix(table, schema, options)
    return draft_series(table, schema, options)
