"""What the other columns of a table of molecules mean: an id, a target, and properties."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Generic, TypeVar

import numpy as np

from fastdhc._backends.cells import to_number
from fastdhc._util.arrays import by_first_mention
from fastdhc._util.errors import InputError
from fastdhc._util.types import Array
from fastdhc.graphs.columns import PROPERTY
from fastdhc.graphs.molecules import MoleculeRecords, SmilesPart, pack_smiles
from fastdhc.graphs.options import InputOptions
from fastdhc.tables import vocabulary
from fastdhc.tables.column_table import ColumnTable, as_text
from fastdhc.tables.schema import MoleculeSchema, recognise
from fastdhc.tables.table import Table

Field = TypeVar("Field")  # how a source tells its columns apart

_PART_ROWS = 1 << 14
_EXACT_FLOATS = 2**53
_MOLECULE = r"(?:mol(?:ecule)?|compound|cmpd|cpd|drug|ligand|catalog)[\W_]*"
_DATABASE = r"(?:chembl|zinc|pubchem|drugbank)[\W_]*"
# The likeliest to name a molecule come first. A bare "assay_id" or "target_name" names none.
_ID_COLUMNS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"{_MOLECULE}(?:{_DATABASE})?id",
        rf"(?:{_DATABASE})?(?:c?id|idnumber|identifier)",
        rf"(?:{_MOLECULE})?(?:name|title)",
    )
]


def names_an_id(header: str) -> bool:
    return any(pattern.fullmatch(header) for pattern in _ID_COLUMNS)


class Annotator(Generic[Field]):
    """Turns the fields that the options ask for into columns of graphs, part after part.

    `find(name, option)` returns the field that an option names. The first part that has targets
    decides, by its majority, whether they are numbers or text.
    """

    def __init__(
        self,
        options: InputOptions,
        find: Callable[[str | int, str], Field],
        id_field: Field | None = None,
        decimal: str = ".",
    ) -> None:
        self.fields = {PROPERTY + name: find(name, "properties") for name in options.property_names}
        if options.column is not None:
            self.fields["targets"] = find(options.column, "column")
        if options.names is not None:
            self.fields["names"] = find(options.names, "names")
        elif id_field is not None:
            self.fields["names"] = id_field
        self._decimal = decimal
        self._has_numbers: bool | None = None

    def columns(self, records: MoleculeRecords, cells: Mapping[Field, Array]) -> dict[str, Array]:
        """Take each field's cells: integers, or else text, in which a missing value is empty."""
        columns = {}
        for key, field in self.fields.items():
            if key == "names":
                columns[key] = cells[field]
            elif key == "targets":
                columns[key] = self._targets(records, _texts(cells[field]))
            else:
                columns[key] = _texts(cells[field])
        return columns

    def _targets(self, records: MoleculeRecords, texts: Array) -> Array:
        distinct, codes = by_first_mention(texts.tolist())
        plain = (text.replace("\N{MINUS SIGN}", "-") for text in distinct)
        values = [to_number(text.encode(errors="replace"), self._decimal) for text in plain]
        numbers = np.array(values, float)  # NaN for a word too
        is_word = np.array([value is None for value in values], bool)[codes]
        n_numbers = np.count_nonzero(~np.isnan(numbers[codes]))
        if self._has_numbers is None and (n_numbers or is_word.any()):
            self._has_numbers = bool(n_numbers > np.count_nonzero(is_word))
        if self._has_numbers is False:
            return texts
        if is_word.any():
            row = int(is_word.argmax())
            raise InputError(
                f"{records.name_row(row)}: the target {texts[row][:40]!r} is not a number, as "
                "most others are; mend it, or leave it empty"
            )
        if (np.abs(numbers) < _EXACT_FLOATS).all() and (numbers == np.floor(numbers)).all():
            return numbers.astype(np.int64)[codes]
        return numbers[codes]


def smiles_column(table: Table, options: InputOptions) -> int | None:
    """Return the column of SMILES, or None for another table, of whose body nothing is read."""
    if options.smiles is None and not vocabulary.smiles_columns(table.header or ()):
        return None
    schema = recognise(table, options)
    return schema.smiles if isinstance(schema, MoleculeSchema) else None


def annotator_of(
    table: Table, smiles: int, options: InputOptions, decimal: str = "."
) -> Annotator[int]:
    """Find the columns that the options name, and that of the ids."""
    target = None if options.column is None else table.position(options.column, "column")
    free = {c: name for c, name in enumerate(table.header or ()) if c not in (smiles, target)}
    tests: list[Callable[[str], object]] = [pattern.fullmatch for pattern in _ID_COLUMNS]
    tests.append(vocabulary.names_an_index)
    ids = next((column for test in tests for column, name in free.items() if test(name)), None)
    return Annotator(options, table.position, ids, decimal)


def split_columns(
    table: ColumnTable, smiles: int, options: InputOptions, file_name: str | None
) -> Iterator[SmilesPart]:
    """Cut a table into the parts in which it gives its columns."""
    annotator = annotator_of(table, smiles, options)
    others = sorted(set(annotator.fields.values()))
    first_row = 0
    for strings, *rest in table.column_blocks([smiles, *others], _PART_ROWS):
        records = MoleculeRecords(where=table.where, first_row=first_row, file_name=file_name)
        cells = {position: _cells(column) for position, column in zip(others, rest, strict=True)}
        text, spans = pack_smiles(records, strings.tolist())
        yield SmilesPart(records, text, spans, annotator.columns(records, cells))
        first_row += len(strings)


def _cells(column: Array) -> Array:
    if column.dtype.kind == "i":
        return column.astype(np.int64)
    return np.fromiter(map(as_text, column.tolist()), object, len(column))


def _texts(cells: Array) -> Array:
    if cells.dtype == object:
        return cells
    return np.fromiter(map(str, cells.tolist()), object, len(cells))
