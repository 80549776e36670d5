"""Reads .smi files: on each line a SMILES, perhaps the fields of CXSMILES, and perhaps a name.

A file whose header names more than that, or of which an option asks more, is read as a table.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from fastdhc._util.arrays import from_objects
from fastdhc._util.types import Array
from fastdhc.graphs.drafts import Lines
from fastdhc.graphs.molecules import MoleculeRecords, SmilesPart
from fastdhc.graphs.options import InputOptions
from fastdhc.io.delimited.head import read_head
from fastdhc.io.delimited.table import open_table
from fastdhc.io.formats.molecule_table import PART_BYTES, split_molecules
from fastdhc.io.parsing import Dialect, Rest, Role, parse_table
from fastdhc.io.source import Source
from fastdhc.tables.molecules import names_an_id
from fastdhc.tables.vocabulary import names_smiles

_OF_TABLES = {"smiles", "names", "column", "properties", "delimiter"}
_WORD = re.compile(r'[^\s,;"]+')
_DELIMITED = re.compile(r"[^\s,;]*([,;])")  # no SMILES holds either mark
_FIELDS = re.compile(r"(?<=\S) \|[^|\s][^|]*\|")
_NAME = re.compile(r"(?:\|[^|]*\|\s*)?([^\t]*)")


def split_smi(source: Source, options: InputOptions) -> Iterator[SmilesPart]:
    marks = "" if options.comments is False else "#"
    head = read_head(source, marks)
    if not head.lines:
        return iter(())
    top = head.lines[0]
    words = _WORD.findall(top.text)
    has_header = options.header is not False and any(map(names_smiles, words))
    is_plain_header = has_header and names_smiles(words[0]) and all(map(names_an_id, words[1:]))
    if options.given & _OF_TABLES or ((has_header or options.header) and not is_plain_header):
        if options.smiles is None and not has_header:
            options = replace(options, smiles=0)
        if options.delimiter is None and (
            delimiter := _delimiter_beside_fields([line.text for line in head.lines])
        ):
            options = replace(options, delimiter=delimiter)
        return split_molecules(source, open_table(source, options), options) or iter(())

    if delimited := _DELIMITED.match(top.text):
        dialect = Dialect(delimited[1], comments=marks, min_cells=1, rest=Rest.SKIP)
    else:
        dialect = Dialect(" ", comments=marks, min_cells=1, rest=Rest.JOIN)
    start = [*head.lines, head.end][1] if has_header else top
    return _split_lines(source, start.start, start.number, dialect, options)


def _delimiter_beside_fields(lines: list[str]) -> str | None:
    """The bars around the fields of CXSMILES can cut rows as evenly as the real delimiter does."""
    if not any(map(_FIELDS.search, lines)):
        return None
    return next((mark for mark in "\t;," if mark in _FIELDS.sub("", lines[0])), None)


def _split_lines(
    source: Source, offset: int, line: int, dialect: Dialect, options: InputOptions
) -> Iterator[SmilesPart]:
    first_row = 0
    with source.open() as file:
        file.read(offset)
        while text := file.read(PART_BYTES) + file.readline():
            parsed = parse_table(source.label, text, dialect, [Role.TEXT, Role.KEY], options, line)
            records = MoleculeRecords(
                where=source.label,
                first_row=first_row,
                file_name=source.name,
                lines=Lines(*parsed.lines),
            )
            if parsed.n_rows:
                codes, rests = parsed.keys[0]
                names = _without_fields(rests)
                columns = {"names": names[codes[0]]} if names.dtype != object or any(names) else {}
                yield SmilesPart(records, text, parsed.texts[0], columns)
            first_row += parsed.n_rows
            line += int(np.count_nonzero(np.frombuffer(text, np.uint8) == ord("\n")))


def _without_fields(rests: Array) -> Array:
    """A name follows any fields of CXSMILES, and ends at a tab."""
    if rests.dtype != object:
        return rests
    texts = rests.tolist()
    joined = "".join(texts)
    if "|" not in joined and "\t" not in joined:
        return rests
    return from_objects([_NAME.findall(text)[0].strip() for text in texts])
