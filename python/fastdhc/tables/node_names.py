"""Checks the names that an edge list's two columns hold. They are kept as written."""

import re
import unicodedata
from collections.abc import Sequence
from decimal import Decimal
from typing import Any

import numpy as np

from fastdhc._backends.interface.parse import Coded, ParsedTable
from fastdhc._util.arrays import by_first_mention, from_objects, renumber
from fastdhc._util.errors import InputError
from fastdhc._util.types import Array
from fastdhc.graphs.options import InputOptions
from fastdhc.tables.cells import Kind, kind_of
from fastdhc.tables.edge_data import MULTILINE_ADVICE, is_edge_data
from fastdhc.tables.table import Table

MISSING = -1  # the code of an end that nan="drop" leaves out

_MISSING_MARKS = frozenset(
    ["NA", "N/A", "#N/A", "<NA>", "NaN", "nan", "NULL", "null", "None", r"\N"]
)
_WHOLE = re.compile(r"-?(?:0|[1-9]\d{0,39})(?:[.,]\d*)?(?:[eE]\+\d\d?)?", re.ASCII)
# What is left of a long id after a spreadsheet has shown it, or a float has held it.
_ROUNDED = re.compile(r"-?\d[.,]\d{1,5}E\+(?:1[1-9]|[2-9]\d)")
_RULE = re.compile(r":?[-=]{3,}:?")
_OPENED, _CLOSED = re.compile(r"[(\[][^)\]]*"), re.compile(r"[^(\[]*[)\]]+")
_EXACT_FLOATS = 2**53


def composed(text: str) -> str:
    """One letter with an accent can be stored in two ways, as macOS and Windows do."""
    return unicodedata.normalize("NFC", text)


def _as_ids(names: Sequence[object]) -> Array | None:
    """Return names as integers, if all are whole numbers such as 7 or 7.0, and none is 007."""
    ids = []
    for name in names:
        if not isinstance(name, str) or not _WHOLE.fullmatch(name):
            return None
        value = Decimal(name.replace(",", "."))
        if value != int(value):
            return None
        ids.append(int(value))
    return from_objects(ids)


def settle_nodes(
    table: Table, parsed: ParsedTable, ends: tuple[int, int], options: InputOptions
) -> Coded:
    """Return the ends of all rows: whole ids in ascending order, or names by first mention."""
    nodes = parsed.nodes
    if nodes.names.dtype != object:
        table.refuse_rowlike_comment(parsed, names_are_words=False)
        return (
            nodes._replace(names=nodes.names.astype(str).astype(object)) if options.ids else nodes
        )

    check = _NameCheck(table, parsed, options)
    nodes = check.without_missing(nodes)
    names = nodes.names.tolist()
    check.refuse_second_header(nodes, ends)
    if options.ids is None and (ids := _as_ids(names)) is not None:
        table.refuse_rowlike_comment(parsed, names_are_words=False)
        check.refuse_rounded(nodes, ids)
        return _merged(nodes, *renumber(ids))
    table.refuse_rowlike_comment(parsed, names_are_words=True)
    if options.ids is None:
        _refuse_markup(table, ends)
    if options.ids is None and any(table.kind(end) is not Kind.WORD for end in ends):
        check.refuse_strays(nodes)
    if not _is_ascii(names):
        spellings = [composed(name) if isinstance(name, str) else name for name in names]
        distinct, positions = by_first_mention(spellings)
        return _merged(nodes, from_objects(distinct), positions)
    return nodes


def _refuse_markup(table: Table, ends: tuple[int, int]) -> None:
    """A rule below a header, or the brackets of a printed pair, would pass for parts of names."""
    for row, cells in enumerate(table.head[:2]):
        first, second = (cells[end] for end in sorted(ends))
        if _RULE.fullmatch(first) or (_OPENED.fullmatch(first) and _CLOSED.match(second)):
            raise InputError(
                f"{table.where}: {table.name_head_cell(row, min(ends))}: {first[:40]!r} looks like "
                "part of a printout; save the plain table, with tabs between names that hold "
                'commas or spaces, or pass ids="text" if it is a whole name'
            )
        if is_edge_data(second):
            raise InputError(
                f"{table.where}: {table.name_head_cell(row, max(ends))}: {second[:40]!r} "
                f"{MULTILINE_ADVICE}"
            )


class _NameCheck:
    """Refuses cells that would become nodes although they are none."""

    def __init__(self, table: Table, parsed: ParsedTable, options: InputOptions) -> None:
        self._table, self._parsed, self._options = table, parsed, options

    def without_missing(self, nodes: Coded) -> Coded:
        marks = set(_MISSING_MARKS.union([""]).intersection(nodes.names.tolist()))
        if self._options.ids is None:
            marks = (marks & {""}).union(self._table.missing_marks(marks - {""}))
        else:
            marks &= {""}
        if not marks:
            return nodes
        is_missing = np.array([name in marks for name in nodes.names.tolist()])
        if self._options.nan != "drop":
            place, mark = self._first(nodes, is_missing)
            if mark == "":
                raise InputError(f"{place}: a node is missing{_remedy(is_missing[nodes.codes])}")
            raise InputError(
                f'{place}: {mark} could be a missing node or a name; pass nan="drop" for no edge, '
                'or ids="text" to keep it as a name'
            )
        positions = np.where(is_missing, MISSING, np.cumsum(~is_missing) - 1)
        return _merged(nodes, nodes.names[~is_missing], positions)

    def refuse_second_header(self, nodes: Coded, ends: tuple[int, int]) -> None:
        """Files that were joined repeat their header, and a first edge may look like one."""
        header = self._table.column_names
        if not header:
            return
        first, second = (nodes.names == header[end] for end in sorted(ends))
        if not (first.any() or second.any()):
            return
        repeats = first[nodes.codes[0]] & second[nodes.codes[1]]
        if repeats.any():
            row = self._table.name_row(self._parsed, int(repeats.argmax()))
            raise InputError(f"{self._table.where}: {row} repeats the header; remove it")
        if self._options.header is None and self._table.lines_of(self._parsed):
            place, name = self._first(nodes, first | second)
            raise InputError(
                f"{place}: the node {name!r} is also in the first row, which could be a header or "
                "an edge; say which, with header=True or header=False"
            )

    def refuse_rounded(self, nodes: Coded, ids: Array) -> None:
        is_rounded = [
            not name.lstrip("-").isdecimal()
            and (abs(value) >= _EXACT_FLOATS or _ROUNDED.match(name))
            for name, value in zip(nodes.names.tolist(), ids.tolist(), strict=True)
        ]
        if any(is_rounded):
            place, name = self._first(nodes, np.array(list(map(bool, is_rounded))))
            raise InputError(
                f"{place}: the id {name} has lost its last digits, so nodes may have been merged; "
                "export the ids again, as whole numbers or as text"
            )

    def refuse_strays(self, nodes: Coded) -> None:
        """A word or a fraction in a column of whole numbers is a typo, a total or a footer."""
        kinds = [kind_of(str(name)) for name in nodes.names.tolist()]
        is_whole = np.array([kind in (Kind.INTEGER, Kind.WHOLE) for kind in kinds])
        is_number = is_whole | np.array([kind is Kind.FRACTION for kind in kinds])
        for column in nodes.codes:
            is_stray = ~is_whole[column] & (column != MISSING)
            if 2 * np.count_nonzero(is_number[column]) > len(column) and is_stray.any():
                row = int(is_stray.argmax())
                raise InputError(
                    f"{self._table.where}: {self._table.name_row(self._parsed, row)}: "
                    f"{str(nodes.names[column[row]])[:40]!r} is not a whole number, as node ids "
                    'are; mend or remove the row, or pass ids="text" if it is a name'
                )

    def _first(self, nodes: Coded, is_bad: Array) -> tuple[str, str]:
        """Return the place of the first cell that holds a marked name, and that name."""
        cells = nodes.codes.T.ravel()
        at = int((is_bad[cells] & (cells != MISSING)).argmax())
        row = self._table.name_row(self._parsed, at // 2)
        return f"{self._table.where}: {row}", str(nodes.names[cells[at]])


def _remedy(is_missing: Array) -> str:
    """Dropping rows is no remedy where an empty cell stands for the one above it."""
    n_rows, n_missing = is_missing.shape[1], int(is_missing.any(axis=0).sum())
    if n_missing == n_rows:
        return ", as in all rows; name the two columns of nodes with ends="
    others = f", as in {n_missing - 1:,} more of the {n_rows:,} rows" if n_missing > 1 else ""
    if is_missing[0].sum() > 1 and not is_missing[0, 0]:
        return (
            f"{others}. If an empty cell stands for the one above it, as merged cells do, fill "
            'them in. Only if such rows are no edges, pass nan="drop"'
        )
    return f'{others}; fill it in, or pass nan="drop" for no edge'


def _merged(nodes: Coded, names: Array, positions: Array) -> Coded:
    """Give each old name its position among new ones. A missing end stays so."""
    return Coded(np.append(positions, MISSING).astype(np.int32)[nodes.codes], names)


def _is_ascii(names: list[Any]) -> bool:
    try:
        return "".join(names).isascii()
    except TypeError:  # a DataFrame's nodes can be any objects
        return False
