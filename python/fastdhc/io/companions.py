"""Tells the tables that lie beside graph files: lists of the subjects, and fastdhc's results."""

import functools
import re
from pathlib import Path

from fastdhc._util.errors import InputError
from fastdhc.io.parsing import Role
from fastdhc.io.results import is_own_header
from fastdhc.io.source import NotAGraphError, Source, split_extension
from fastdhc.tables import vocabulary
from fastdhc.tables.cells import Kind
from fastdhc.tables.table import Table

_COLUMNS_SEARCHED = 3
_WIDEST_WITHOUT_HEADER = 16
_PARTS = re.compile(r"[_ .]")


def refuse_companion(source: Source, table: Table) -> None:
    """Raise NotAGraphError for a table that is about graphs, and is none."""
    top = table.header or (table.head[0] if table.head else None)
    if top and is_own_header(top):
        raise NotAGraphError(f"{source.label}: is a table of results, not a graph; leave it out")
    if source.in_folder and split_extension(source.path.name)[0] == "participants":
        raise NotAGraphError(
            f"{source.label}: lists the participants; if it is a graph, give its own path"
        )
    if source.in_folder and (column := _column_of_files(source, table)) is not None:
        raise NotAGraphError(
            f"{source.label}: is a table about the files beside it, which its column "
            f"{table.spell(column)} lists; if it is a graph, give its own path"
        )


def _column_of_files(source: Source, table: Table) -> int | None:
    """Find a column that names the other files, each once.

    In a graph whose nodes are called as the files are, a name comes again, or in a second column.
    """
    if not table.head or (table.column_names and vocabulary.named_pairs(table.column_names)):
        return None
    if table.header is None and table.width > _WIDEST_WITHOUT_HEADER:
        return None
    if table.header and table.head[0][0] in table.header:
        return None  # a matrix
    id_kinds = (Kind.WORD,) if table.column_names is None else (Kind.WORD, Kind.INTEGER)
    for column in range(min(table.width, _COLUMNS_SEARCHED)):
        if table.kind(column) not in id_kinds:
            continue
        cells = table.column(column)
        if len(set(cells)) == len(cells) and _lists_files(source, table, column):
            return column
    return None


def _lists_files(source: Source, table: Table, column: int) -> bool:
    folder = source.path.parent
    files_by_id = _files_by_id(folder, folder.stat().st_mtime_ns)
    others = [cell for row in table.head for cell in row[:column] + row[column + 1 :]]
    is_named_twice = table.kind(column) is Kind.WORD and any(c in files_by_id for c in others)
    if is_named_twice:
        return False
    try:
        codes, names = table.sample(table.roles({column: Role.KEY})).keys[0]
    except InputError:
        return False
    ids = set(map(str, names.tolist()))
    known = [name for name in ids if files_by_id.get(name, source.path.name) != source.path.name]
    if len(ids) < codes.size or not known:
        return False
    # A list of subjects may be longer than the folder, or shorter. Mere numbers prove less.
    covers_folder = 2 * len(known) >= len(set(files_by_id.values())) - 1
    if names.dtype != object:
        return covers_folder and len(known) > 1 and _has_column_of_words(table)
    return covers_folder or 2 * len(known) > len(ids)


def _has_column_of_words(table: Table) -> bool:
    return any(table.kind(column) is Kind.WORD for column in range(table.width))


@functools.lru_cache(1)
def _files_by_id(folder: Path, _changed_at: int) -> dict[str, str]:
    """Return the file that each id stands for: its name, its stem, or a part that no other has."""
    found: dict[str, str | None] = {}
    for path in folder.iterdir():
        stem = split_extension(path.name)[0]
        parts = [*_PARTS.split(stem), *re.findall(r"(?<!\d)0*(\d+)", stem)]
        for spelling in {path.name, stem, *parts}:
            found[spelling] = None if spelling in found else path.name
    return {spelling: name for spelling, name in found.items() if name is not None}
