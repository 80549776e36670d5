"""Finds the column of a table that holds the graphs' ids, and never guesses between two."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from fastdhc._util.errors import InputError
from fastdhc.evaluate.matching import GraphNames

# A column that names this share of the graphs that the best one names may be the real one.
_RIVAL_SHARE = 0.75
_ID_HEADER = re.compile(
    r"(?:.*[\W_])?(?:e?id|name)|(?:participant|sub|subj|subject|file|scan|graph)(?:id|name)?",
    re.IGNORECASE,
)
_LETTER = re.compile(r"[^\W\d_]")


class IdColumn(NamedTuple):
    """What one column's cells say of the graphs."""

    position: int
    header: str
    cells: list[str]
    ids: list[list[str]]  # those that fit each graph
    is_whole: bool

    @property
    def n_named(self) -> int:
        return len({ids[0] for ids in self.ids if ids})


def find_id_column(
    where: object,
    graphs: Sequence[str],
    headers: Sequence[str],
    rows: Sequence[Sequence[str]],
    positions: Sequence[int],
) -> IdColumn:
    """Return the column, among those at some positions, that names the most graphs."""
    names, columns = GraphNames(graphs), []
    for position in positions:
        cells = [row[position] for row in rows]
        columns.append(IdColumn(position, headers[position], cells, names.find_whole(cells), True))
    if not any(column.n_named == len(graphs) for column in columns):
        has_header = any(column.header for column in columns)
        for number, whole in enumerate(columns):
            # A column without a header, beside others with one, only numbers the rows.
            if whole.header or not has_header:
                within = whole._replace(ids=names.find_within(whole.cells), is_whole=False)
                columns[number] = max(whole, within, key=lambda column: column.n_named)

    best = max(columns, key=lambda column: (column.n_named, column.is_whole))
    for other in columns:
        if other is not best and _is_rival(other, best, headers) and _disagree(best, other):
            first, second = (repr(c.header or c.position + 1) for c in (best, other))
            raise InputError(
                f"{where}: the columns {first} and {second} could both name the graphs, and "
                "differently; give the header of the ids with id_column="
            )
    return best


def _is_rival(other: IdColumn, best: IdColumn, headers: Sequence[str]) -> bool:
    """Ranks or ages can fit more graphs than the real ids do, if these lack a row."""
    if other.n_named >= _RIVAL_SHARE * best.n_named:
        return True
    if 2 * len(set(other.cells)) < len(other.cells):
        return False  # classes, or sites
    if other.n_named:
        return _evidence(other, headers) >= _evidence(best, headers)
    return _evidence(other, headers) > _evidence(best, headers) == (False, False)


def _evidence(column: IdColumn, headers: Sequence[str]) -> tuple[bool, bool]:
    """Whether its ids hold letters, which seldom fit by chance, and whether it stands as ids do."""
    has_letters = any(_LETTER.search(ids[0]) for ids in column.ids if ids)
    if any(headers):
        return has_letters, bool(_ID_HEADER.fullmatch(column.header))
    return has_letters, column.position == 0


def _disagree(best: IdColumn, other: IdColumn) -> bool:
    """Whether the row that one column gives a graph is another graph's by the other."""
    beside = defaultdict(set)
    for ours, theirs in zip(best.cells, other.cells, strict=True):
        beside[ours].add(theirs)
    return any(
        len(ours) == 1 and beside[ours[0]].isdisjoint(theirs or [""])
        for ours, theirs in zip(best.ids, other.ids, strict=True)
    )
