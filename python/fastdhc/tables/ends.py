"""Finds the two columns that hold the ends of an edge, or says why that cannot be told."""

import re
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from fastdhc._backends.interface.parse import Coded, Role
from fastdhc._util.errors import InputError
from fastdhc._util.types import Array
from fastdhc.graphs.options import InputOptions
from fastdhc.tables import vocabulary
from fastdhc.tables.advice import other_readings, refuse_edges_in_columns, refuse_other_shapes
from fastdhc.tables.cells import Kind, counts, kind_of, value_of
from fastdhc.tables.table import Table

_MAX_COLUMNS_COMPARED = 6
_MOST_COLUMNS_OF_AN_EDGE = 8  # unless a header or an option says that it is one
_SMILES = re.compile(r"(?:\[[^][]+\]|Cl|Br|[BCNOPSFIbcnops*\d%=#$:/\\().-])+")
_BRANCHED = re.compile(r"[CNOcn].*[(=\[]|[Cc]1[CNOcnos]{2}")  # as a code such as C12 is not
_CUSTOM = 1.5  # how much it counts that the ends usually stand first
_COORDINATE = re.compile(r"-\d{1,3}(?:\.0*)?")  # in millimetres; a hashed id is longer


def find_ends(table: Table, free: Sequence[int], options: InputOptions) -> tuple[int, int]:
    """Choose among the columns that have no other job.

    A header can name any two. The cells can only confirm the first two, and never choose others.
    """
    if options.ends is not None:
        source, target = (table.position(end, "ends") for end in options.ends)
        if source == target:
            raise InputError(f"{table.where}: ends={options.ends!r} names one column; name two")
        return source, target
    if named := _named_ends(table, free):
        return named
    if options.ids is None:
        _refuse_smiles(table, free)
    free = [c for c in free if not vocabulary.names_a_graph((table.header or [""] * (c + 1))[c])]
    if len(free) < 2:
        raise InputError(
            f"{table.where}: has no two columns of nodes, so it looks like a table of values and "
            "not a graph; leave it out, or name the two columns with ends="
        )
    first_two = free[0], free[1]
    if not table.head:
        return first_two
    refuse_edges_in_columns(table)
    _refuse_fractions(table, first_two, options)
    rivals = [column for column in free[2:] if _could_be_nodes(table, column, first_two)]
    if rivals:
        _confirm(table, [*first_two, *rivals][:_MAX_COLUMNS_COMPARED], options)
    _refuse_other_tables(table, free, options)
    return first_two


def _named_ends(table: Table, free: Sequence[int]) -> tuple[int, int] | None:
    named = vocabulary.named_pairs(table.column_names or ())
    named = [pair for pair in named if pair.source in free and pair.target in free]
    readings = [(pair.source, pair.target) for pair in named if pair.is_plain]
    if named and not readings:
        readings = [(pair.source, pair.target) for pair in named]
        # Words such as start and end may describe an edge between the columns before them.
        before = [column for column in free if column < min(readings[0])]
        if len(before) > 1 and table.kind(before[0]) is table.kind(before[1]):
            readings.insert(0, (before[0], before[1]))
    if len(readings) > 1:
        raise _ambiguous(table, readings)
    return readings[0] if readings else None


def _refuse_smiles(table: Table, free: Sequence[int]) -> None:
    for column in free[:_MAX_COLUMNS_COMPARED]:
        cells = table.column(column) if table.kind(column) is Kind.WORD else []
        is_smiles = all(map(_SMILES.fullmatch, filter(None, cells)))
        if is_smiles and 2 * sum(bool(_BRANCHED.search(cell)) for cell in cells) > len(cells):
            raise InputError(
                f"{table.where}: its column {table.spell(column)} holds SMILES; pass "
                f"smiles={table.spell(column)} for a molecule in each row, or name the two columns "
                "of an edge list with ends="
            )


def _refuse_other_tables(table: Table, free: Sequence[int], options: InputOptions) -> None:
    """Refuse what has two columns of names in front, but is shaped as no edge list is."""
    first, second = free[:2]
    names, keys = table.header or [""] * table.width, table.column(first)
    is_saved_index = (
        bool(table.header) and not table.n_added and vocabulary.names_an_index(names[first])
    )
    has_header_of_nodes = is_saved_index or vocabulary.lists_nodes(names[first], names[second])
    if has_header_of_nodes and len(set(keys)) == len(keys):
        raise InputError(
            f"{table.where}: has a row for each value of its column {table.spell(first)}, so it "
            "looks like a table of nodes; leave it out, or name the two columns of an edge list "
            "with ends="
        )
    if len(free) > 2 and (
        vocabulary.names_coordinates(names[first:]) or _are_signed(table, free[:2])
    ):
        raise InputError(
            f"{table.where}: its first columns look like coordinates, and not like nodes; leave it "
            "out, or name the two columns of an edge list with ends="
        )
    if "weight" in map(str.lower, names[first:second]):
        raise _ambiguous(table, [(first, second)])
    if len(free) > _MOST_COLUMNS_OF_AN_EDGE and options.format is None:
        refuse_other_shapes(table)
        raise _ambiguous(table, [(first, second)], is_grid=True)


def _are_signed(table: Table, columns: Sequence[int]) -> bool:
    """Whether each column has several small negative numbers."""
    return all(len(set(filter(_COORDINATE.fullmatch, table.column(c)))) > 1 for c in columns)


def _refuse_fractions(table: Table, ends: tuple[int, int], options: InputOptions) -> None:
    for column in ends:
        if table.kind(column) is Kind.FRACTION and options.ids is None:
            if options.format is None:
                refuse_other_shapes(table)
            cells = table.column(column)
            row = list(map(kind_of, cells)).index(Kind.FRACTION)
            raise InputError(
                f"{table.where}: is neither a square matrix nor an edge list, since "
                f"{table.name_head_cell(row, column)} is {cells[row]}, which is no node id. If it "
                "is an edge list, mend that cell, name the nodes' columns with ends=, or pass "
                f'ids="text" for such names.{other_readings(table)}'
            )


def _could_be_nodes(table: Table, column: int, first_two: tuple[int, int]) -> bool:
    """Whether a column is written like one of the first two, or like another that follows."""
    kind = table.kind(column)
    if kind in (Kind.FRACTION, Kind.EMPTY):
        return False
    others = {*first_two, *range(column - 1, min(column + 2, table.width))} - {column}
    return any(table.kind(other) is kind for other in others)


class _Sample(NamedTuple):
    """Some cells of a column, as numbers or as text."""

    cells: Array
    counts_rows: bool

    @property
    def is_text(self) -> bool:
        return self.cells.dtype == object


def _confirm(table: Table, columns: list[int], options: InputOptions) -> None:
    """Refuse the first two columns, unless they share nodes about as well as any two do."""
    keys = table.sample(table.roles(dict.fromkeys(columns, Role.KEY))).keys
    samples = {c: _decode(table, c, key) for c, key in zip(columns, keys, strict=True)}
    fits = {(a, b): _fit(samples[a], samples[b]) for a, b in combinations(columns, 2)}
    first_two = columns[0], columns[1]
    own_fit = fits.pop(first_two)
    rival = max(fits, key=fits.__getitem__)
    # All columns of a matrix that lacks a row look alike, so there custom counts for nothing.
    is_grid = len(columns) > 3 and options.format is None
    if own_fit * (1 / _CUSTOM if is_grid else _CUSTOM) <= fits[rival]:
        if is_grid:
            refuse_other_shapes(table)
        raise _ambiguous(table, [first_two, rival], is_grid)


def _decode(table: Table, column: int, key: Coded) -> _Sample:
    names, head = key.names, table.column(column)
    if table.kind(column) is Kind.WORD:
        names = names.astype(object)
    elif names.dtype == object:  # a stray word among numbers becomes NaN, and is reported later
        names = np.array([value_of(str(name)) for name in names.tolist()], float)
    return _Sample(names[key.codes[0]], len(head) > 2 and counts(head))


def _fit(first: _Sample, second: _Sample) -> float:
    """Say from 0 to 1 how much two columns look like the ends of edges."""
    a, b = first.cells, second.cells
    if first.is_text or second.is_text:
        in_a, in_b = set(a.tolist()), set(b.tolist())
        fit = len(in_a & in_b) / len(in_a | in_b)
    else:  # ranges, since a sample of a huge graph may hold no id twice
        lows = sorted(float(np.fmin.reduce(cells)) for cells in (a, b))
        highs = sorted(float(np.fmax.reduce(cells)) for cells in (a, b))
        fit = max(highs[0] - lows[1] + 1, 0) / (highs[1] - lows[0] + 1)
    if np.all(a == b):  # one column twice
        return 0
    if np.any(a == b):  # unrelated columns agree by chance, and few graphs have self-loops
        fit /= 2
    if first.counts_rows or second.counts_rows:
        fit /= 2
    return float(fit)


def _ambiguous(table: Table, readings: list[tuple[int, int]], is_grid: bool = False) -> InputError:
    choices = " or ".join(f"ends=({table.spell(a)}, {table.spell(b)})" for a, b in readings)
    return InputError(
        f"{table.where}: nothing shows which two of its {table.width - table.n_added} columns are "
        f"the ends of an edge; name them, as in {choices}, and a column of weights with weight=."
        + (other_readings(table) if is_grid else "")
    )
