"""Joins a table about a study's subjects to their graphs, by name."""

import unicodedata
from collections.abc import Iterable, Sequence

import numpy as np

from fastdhc._util.errors import InputError
from fastdhc._util.types import Array, PathLike
from fastdhc.evaluate.id_columns import IdColumn, find_id_column
from fastdhc.evaluate.matching import GraphNames
from fastdhc.evaluate.values import number_in, read_values, some_of
from fastdhc.io.parsing import Dialect
from fastdhc.io.records import read_records


def read_targets(
    path: PathLike,
    names: Iterable[str],
    column: str | None = None,
    *,
    id_column: str | None = None,
    shared_rows: bool = False,
) -> Array:
    """Return the target of each named graph, from a table with a row for each.

    Classes come as text, as they are written. A measurement comes as floats, with NaN where it is
    missing.

    Parameters
    ----------
    path
        A CSV, TSV or spreadsheet file. One column holds ids: the graphs' names, with or without
        their extensions, or a part of each name, as `sub-01` or `1` is of `sub-01_bold.csv`. A
        graph that no id or several ids fit is an error. Rows without a graph are passed over.
    names : list of str
        Such as `graphs.names`.
    column : str, optional
        The header of the targets' column, if there are several beside the ids.
    id_column : str, optional
        The header of the ids' column. By default, the one that names the graphs.
    shared_rows : bool
        Let several graphs share a row, as a subject's scans do. Then give the ids as `groups=`.

    Examples
    --------
    >>> _ = (tmp_path / "groups.csv").write_text("subject,group\\ns2,control\\ns1,patient\\n")
    >>> fastdhc.evaluate.read_targets(tmp_path / "groups.csv", ["s1.csv", "s2_rest.csv"])
    array(['patient', 'control'], dtype=object)
    """
    table = Participants(path, names, id_column)
    if not shared_rows:
        table.refuse_shared_rows()
    return table.typed(column)


def read_columns(
    path: PathLike,
    names: Iterable[str],
    columns: Sequence[str],
    *,
    id_column: str | None = None,
    shared_rows: bool = False,
) -> dict[str, Array]:
    """As `read_targets`, for several columns. The result can be given as `covariates=`.

    Examples
    --------
    >>> _ = (tmp_path / "p.csv").write_text("id,age,sex\\n1,9.5,f\\n2,31,m\\n3,12,f\\n4,,m\\n")
    >>> names = ["sub-01.csv", "sub-02.csv", "sub-03.csv", "sub-04.csv"]
    >>> fastdhc.evaluate.read_columns(tmp_path / "p.csv", names, ["age", "sex"])
    {'age': array([ 9.5, 31. , 12. ,  nan]), 'sex': array(['f', 'm', 'f', 'm'], dtype=object)}
    """
    table = Participants(path, names, id_column)
    if not shared_rows:
        table.refuse_shared_rows()
    columns = [columns] if isinstance(columns, str) else columns
    return {column: table.typed(column) for column in columns}


class Participants:
    """A table's rows, each graph with its own."""

    def __init__(self, path: PathLike, names: Iterable[str], id_column: str | None) -> None:
        self._path = path
        self._names = [unicodedata.normalize("NFC", str(name)) for name in names]
        self._graphs = list(dict.fromkeys(self._names))  # several densities repeat a name
        self._records = read_records(path)
        if not self._records.rows:
            raise InputError(f"{path}: has no rows; give a row with an id for each graph")
        match = self._match(id_column)
        if id_column is None and self._header_names_a_graph(match):
            self._records = read_records(path, header=False)
            match = self._match(None)
        self._check(match)
        self._key = match.position
        self._id_of = {graph: ids[0] for graph, ids in zip(self._graphs, match.ids, strict=True)}

    def identifies(self, column: str) -> bool:
        """Whether a column is that of the ids."""
        return self._position(column, "groups") == self._key

    def refuse_shared_rows(self) -> None:
        graph_of: dict[str, str] = {}
        for graph, subject in self._id_of.items():
            if graph_of.setdefault(subject, graph) != graph:
                header = self._headers[self._key] or "id"
                raise InputError(
                    f"{self._path}: {subject!r} fits both {graph_of[subject]!r} and {graph!r}. If "
                    f'they are scans of one subject, keep them together with groups="{header}" '
                    "(in Python, also read the table with shared_rows=True); otherwise give each "
                    "graph a row of its own"
                )

    def text(self, column: str | None, option: str = "column") -> Array:
        """Return each graph's cell. The only column beside the ids needs no name."""
        position = self._only_column() if column is None else self._position(column, option)
        cell_of: dict[str, str] = {}
        used = set(self._id_of.values())
        for line, row in zip(self._records.lines, self._records.rows, strict=True):
            subject, cell = row[self._key], self._with_point(row[position])
            if subject in used and cell_of.setdefault(subject, cell) != cell:
                raise InputError(
                    f"{self._path}: line {line} gives {subject!r} a second "
                    f"{self._headers[position] or 'target'}; keep one row, or give each scan an id"
                )
        return np.array([cell_of[self._id_of[name]] for name in self._names], object)

    def typed(self, column: str | None) -> Array:
        cells, what = self.text(column), f"{self._path}: the values of {column or 'the targets'!r}"
        values = read_values(cells, what)
        return values.as_floats(what) if values.is_measurement else cells

    @property
    def _headers(self) -> list[str]:
        return self._records.header or [""] * len(self._records.rows[0])

    def _with_point(self, cell: str) -> str:
        if self._records.decimal == "," and number_in(cell, Dialect(";", ",")) is not None:
            return cell.replace(",", ".")
        return cell

    def _position(self, column: str, option: str) -> int:
        if self._headers.count(column) != 1:
            count = "no column" if column not in self._headers else "several columns"
            raise InputError(
                f"{self._path}: has {count} called {column!r}; for {option}=, choose from "
                f"{[header for header in self._headers if header] or 'a header, which it lacks'}"
            )
        return self._headers.index(column)

    def _only_column(self) -> int:
        others = [position for position in range(len(self._headers)) if position != self._key]
        named = [position for position in others if self._headers[position]]
        if len(named or others) != 1:
            raise InputError(
                f"{self._path}: name the targets' header with column=; beside the ids, it has "
                f"{[self._headers[position] for position in named] or 'none'}"
            )
        return (named or others)[0]

    def _match(self, id_column: str | None) -> IdColumn:
        if id_column is not None:
            positions = [self._position(id_column, "id_column")]
        else:
            positions = list(range(len(self._headers)))
        rows = self._records.rows
        return find_id_column(self._path, self._graphs, self._headers, rows, positions)

    def _header_names_a_graph(self, match: IdColumn) -> bool:
        """Only the graphs' names can show that a first row of words is no header."""
        names, first = GraphNames(self._graphs), [match.header]
        if all(match.ids) or not first[0]:
            return False
        return any(names.find_whole(first) if match.is_whole else names.find_within(first))

    def _check(self, match: IdColumn) -> None:
        pairs = list(zip(self._graphs, match.ids, strict=True))
        if unmatched := [graph for graph, ids in pairs if not ids]:
            raise InputError(
                f"{self._path}: graphs without a row: {some_of(unmatched)}; give each a row with "
                "its name or id, and leave its target empty if that is not known. An id must be "
                "the same part of every name. The graphs of a stack get their ids from names="
            )
        for graph, ids in pairs:
            if len(ids) > 1:
                raise InputError(
                    f"{self._path}: the ids {some_of(ids)} all fit {graph!r}; write the ids as the "
                    "names have them, with the word before the number, or give the whole names"
                )
