"""Reads SDF and MOL files in parts of bounded size. RDKit reads each record's molecule."""

import io
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from fastdhc._backends import rdkit_molecules
from fastdhc._util.arrays import from_objects
from fastdhc._util.errors import InputError
from fastdhc._util.types import Array
from fastdhc.adapters.rdkit import draft_each
from fastdhc.graphs.drafts import Adjacency, Lines
from fastdhc.graphs.molecules import MoleculeRecords
from fastdhc.graphs.options import InputOptions
from fastdhc.io.formats.molecule_table import PART_BYTES
from fastdhc.io.source import Source
from fastdhc.tables.molecules import Annotator

# Three lines of heading, and then the counts of atoms and bonds.
SIGNATURE = rb"(?:[^\r\n]*+(?:\r\n?+|\n)){3}[ \d]{6}[^\r\n]*V[23]000"

_TITLE = "_Name"  # as RDKit calls a record's first line
_RECORD_END = "$$$$"
_MOLECULE_END = "\nM  END"
_PROPERTY = re.compile(r"^>[^\n<]*<([^\n]*)>[^\n]*\n((?:[ \t]*\S[^\n]*\n?)*)", re.MULTILINE)
_UNDECODED = re.compile("[\udc80-\udcff]")


@dataclass(frozen=True)
class SdfPart:
    """Records that are not yet parsed, as plain data that can travel to a worker."""

    records: MoleculeRecords
    texts: list[str]
    columns: Mapping[str, Array]

    def parse(self, options: InputOptions) -> Adjacency:
        molecules = map(_parse, self.texts)
        return draft_each(molecules, self.records, self.columns, options)


def split_sdf(source: Source, options: InputOptions) -> Iterator[SdfPart]:
    annotator = Annotator(options, partial(_find_property, source), _TITLE)
    wanted = set(annotator.fields.values())
    first_row = 0
    for texts, first_lines in _cut(source):
        records = MoleculeRecords(
            where=source.label,
            first_row=first_row,
            file_name=source.name,
            lines=Lines(np.arange(len(texts)), np.array(first_lines)),
        )
        found = [_properties(text, only_title=wanted == {_TITLE}) for text in texts]
        cells = {name: _cells(records, found, name) for name in wanted}
        yield SdfPart(records, texts, annotator.columns(records, cells))
        first_row += len(texts)


def _find_property(source: Source, name: str | int, option: str) -> str:
    """Look ahead for a record that has it, so that a misspelling costs no parsing."""
    seen: dict[str, str] = {}
    for texts, _ in _cut(source):
        for text in texts:
            seen |= _properties(text, only_title=False)
            if str(name) in seen:
                return str(name)
    raise InputError(
        f"{source.label}: no record has the property {name!r}; for {option}=, give one of "
        f"{list(seen)}"
    )


def _cut(source: Source) -> Iterator[tuple[list[str], list[int]]]:
    """Yield the texts of records, some at a time, with the line on which each starts."""
    texts: list[str] = []
    first_lines, lines, size = [1], [], 0
    # Any encoding will do for properties that nobody asks for.
    with io.TextIOWrapper(source.open(), "utf-8-sig", "surrogateescape") as file:
        for line in file:
            if not line.startswith(_RECORD_END):
                lines.append(line)
                continue
            texts.append("".join(lines))
            first_lines.append(first_lines[-1] + len(lines) + 1)
            lines, size = [], size + len(texts[-1])
            if size >= PART_BYTES:
                yield texts, first_lines[:-1]
                texts, first_lines, size = [], first_lines[-1:], 0
    if (last := "".join(lines)).strip(" \t\n\x1a"):
        texts.append(last)
    if texts:
        yield texts, first_lines[: len(texts)]


def _parse(text: str) -> Any:
    """Return None for a record that RDKit cannot read, or that runs on into another."""
    if text.partition("\n> ")[0].count(_MOLECULE_END) != 1:
        return None
    block = text.encode("ascii", "replace")
    return rdkit_molecules.chem().MolFromMolBlock(block, sanitize=False, removeHs=False)


def _properties(text: str, *, only_title: bool) -> dict[str, str]:
    title = {_TITLE: text.partition("\n")[0]}
    if only_title:
        return title
    return title | dict(_PROPERTY.findall(text.partition(_MOLECULE_END)[2]))


def _cells(records: MoleculeRecords, found: list[dict[str, str]], name: str) -> Array:
    cells = [properties.get(name, "").strip() for properties in found]
    for row, cell in enumerate(cells):
        if _UNDECODED.search(cell):
            raise InputError(
                f"{records.name_row(row)}: the record's {name} is not UTF-8 text; save the file "
                "as UTF-8"
            )
    return from_objects(cells)
