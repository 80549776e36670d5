"""Cuts a file's table of molecules into parts of bounded size, whichever its format."""

from collections.abc import Iterator

from fastdhc.graphs.molecules import MoleculeRecords, SmilesPart
from fastdhc.graphs.options import InputOptions
from fastdhc.io.delimited.table import TextTable
from fastdhc.io.parsing import Role
from fastdhc.io.source import Source
from fastdhc.tables.column_table import ColumnTable
from fastdhc.tables.molecules import annotator_of, smiles_column, split_columns
from fastdhc.tables.table import Table

PART_BYTES = 1 << 20


def split_molecules(
    source: Source, table: Table, options: InputOptions
) -> Iterator[SmilesPart] | None:
    """Return the parts of a table of molecules, or None for another table."""
    smiles = smiles_column(table, options)
    if smiles is None:
        return None
    if isinstance(table, ColumnTable):
        return split_columns(table, smiles, options, source.name)
    assert isinstance(table, TextTable)
    return _split_text(source, table, smiles, options)


def _split_text(
    source: Source, table: TextTable, smiles: int, options: InputOptions
) -> Iterator[SmilesPart]:
    annotator = annotator_of(table, smiles, options, table.dialect.decimal)
    others = sorted(set(annotator.fields.values()))
    roles = table.roles(dict.fromkeys(others, Role.KEY))
    first_row = 0
    for block in table.blocks(PART_BYTES):
        if smiles in others:  # the molecules are named by their SMILES, which then has two roles
            parsed = table.parse(block, table.roles({smiles: Role.TEXT}))
            keys = table.parse(block, roles).keys
        else:
            roles[smiles] = Role.TEXT
            parsed = table.parse(block, roles)
            keys = parsed.keys
        table.refuse_rowlike_comment(parsed, names_are_words=True)
        records = MoleculeRecords(
            where=table.where,
            first_row=first_row,
            file_name=source.name,
            lines=table.lines_of(parsed),
        )
        cells = {column: key.names[key.codes[0]] for column, key in zip(others, keys, strict=True)}
        if parsed.n_rows:
            columns = annotator.columns(records, cells)
            yield SmilesPart(records, bytes(block.text), parsed.texts[0], columns)
        first_row += parsed.n_rows
