"""Joins a table of classes to graphs, by name."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from fastdhc._util.errors import InputError
from fastdhc._util.types import Array, PathLike
from fastdhc.io import text
from fastdhc.io.formats.registry import graph_stem
from fastdhc.io.headers import HEAD_ROWS, Row, ragged
from fastdhc.io.source import Source
from fastdhc.tables.node_names import composed

_MAX_LISTED = 5


def read_targets(path: PathLike, names: Iterable[str], column: str | None = None) -> Array:
    """Return the class of each named graph, from a CSV file with a row for each.

    Parameters
    ----------
    path
        One column holds the graphs' names, with or without their extensions. A graph without a
        row, or a row without a graph, is an error.
    names : list of str
        Such as `graphs.names`.
    column : str, optional
        The header of the classes' column, if there are several beside the names.

    Examples
    --------
    >>> _ = (tmp_path / "groups.csv").write_text("subject,group\\ns2,control\\ns1,patient\\n")
    >>> fastdhc.evaluate.read_targets(tmp_path / "groups.csv", ["s1.csv", "s2.csv"])
    array(['patient', 'control'], dtype=object)
    """
    names = [composed(str(name)) for name in names]
    rows = _read_rows(Path(path).expanduser())
    stems = Counter(map(graph_stem, dict.fromkeys(names)))
    # The quote is what `embed` puts before a name that a spreadsheet would run.
    graph_of = {graph_stem(name): name for name in names if stems[graph_stem(name)] == 1}
    graph_of |= {spelling: name for name in names for spelling in (f"'{name}", name)}

    width = len(rows[0].cells)
    key = max(range(width), key=lambda c: len({row.cells[c] for row in rows} & graph_of.keys()))
    # A stray first row is no header: its class comes again below.
    repeats = any(
        a == b != "" for row in rows[1:] for a, b in zip(rows[0].cells, row.cells, strict=True)
    )
    header = None if rows[0].cells[key] in graph_of or repeats else rows.pop(0).cells
    chosen = _class_column(path, header or [""] * width, key, column)

    found: dict[str, str] = {}
    for line, cells in rows:
        if not cells[chosen]:
            raise InputError(f"{path}: line {line} has no class; fill it in")
        if found.setdefault(graph_of.get(cells[key], cells[key]), cells[chosen]) != cells[chosen]:
            raise InputError(f"{path}: line {line} gives {cells[key]!r} a second class; keep one")
    faults = {
        "graphs without a row": [name for name in dict.fromkeys(names) if name not in found],
        "rows without a graph": [name for name in found if name not in graph_of],
    }
    if listed := [f"{what}: {_some(unmatched)}" for what, unmatched in faults.items() if unmatched]:
        raise InputError(f"{path}: {'; '.join(listed)}; give one row for each graph, by its name")
    return np.array([found[name] for name in names], object)


def _read_rows(path: Path) -> list[Row]:
    if not path.is_file():
        raise InputError(f"{path}: is not a file; check the path")
    source = Source(path, str(path), path.name)
    lines = list(text.content_lines(source))
    rows = list(text.split_lines(source, lines, text.find_delimiter(source, lines[:HEAD_ROWS])))
    while len(rows) > 1 and sum(map(bool, rows[0].cells)) < 2:
        del rows[0]  # a title
    if not rows or len(rows[0].cells) < 2:
        raise InputError(f"{path}: needs a column of graph names, and one of classes")
    for row in rows:
        if len(row.cells) != len(rows[0].cells):
            raise ragged(source, row, len(rows[0].cells))
    return [Row(line, list(map(composed, cells))) for line, cells in rows]


def _class_column(path: PathLike, header: list[str], key: int, column: str | None) -> int:
    others = [position for position in range(len(header)) if position != key]
    if column is None:
        candidates = [position for position in others if header[position]] or others
    else:
        candidates = [position for position in others if header[position] == column]
    if len(candidates) != 1:
        named = [header[position] for position in others if header[position]]
        raise InputError(f"{path}: name the classes' header with column=; it has {named or 'none'}")
    return candidates[0]


def _some(names: Sequence[str]) -> str:
    more = f" and {len(names) - _MAX_LISTED:,} more" if len(names) > _MAX_LISTED else ""
    return ", ".join(map(repr, names[:_MAX_LISTED])) + more
