"""Turns a table with an edge in each row into a draft, whatever its nodes are called."""

import re
from decimal import Decimal
from itertools import count, islice

import numpy as np

from fastdhc._util.arrays import by_first_mention, from_objects, renumber, sort_distinct
from fastdhc._util.errors import InputError
from fastdhc._util.limits import check_node_count
from fastdhc._util.types import Array
from fastdhc.graphs.drafts import Columns, Entries, Meaning
from fastdhc.graphs.options import InputOptions
from fastdhc.tables.table import Table, composed

EXACT_FLOATS = 2**53
_WHOLE = re.compile(r"[+-]?\d{1,40}(\.\d*)?([eE]\+?\d{1,2})?", re.ASCII)
_END_WORDS = [
    pair.split()
    for pair in ("source target", "src dst", "src dest", "source destination", "from to", "u v",
                 "i j", "head tail", "start end", "row col", "row column", "origin destination")
]  # fmt: skip
_NUMBERED_END = re.compile(r"(.{2,}?)[ _.-]?([1a])")
_NODE_WORDS = re.compile(r"(node|vertex|id|name)|[ _.-]")


def find_end_columns(header: list[str]) -> tuple[int, int] | None:
    """Return the columns that a header calls the two ends of an edge."""
    words = [_NODE_WORDS.sub("", name.lower()) for name in header]
    for first, second in _END_WORDS:
        # One letter says little: the nodes of a matrix may be called a to z.
        if first in words and second in words and (len(first) > 1 or len(header) <= 4):
            return words.index(first), words.index(second)
    return None


def edge_list(table: Table, rules: InputOptions) -> Entries:
    """Draft one graph. Integer ids are put in order; names keep that of their first mention."""
    if table.cells.shape[1] < 2:
        raise InputError(f"{table.source}: an edge list needs two columns, and this has one")
    if table.header is None and rules.header is None and _starts_with_header(table):
        table = table.with_header()
    header = table.header or []
    start = int(len(header) > 2 and header[0] == "")
    source, target = find_end_columns(header) or (start, start + 1)
    ends = table.cells[:, :2] if (source, target) == (0, 1) else table.cells[:, [source, target]]
    if table.is_text:
        names, nodes = _number_names(table, ends, rules)
    else:
        names, nodes = renumber(_whole(table, ends))
    if rules.format is None and not find_end_columns(header):
        _refuse_lookup_table(table, names, nodes)
    if rules.n_nodes is not None:
        names, nodes = _add_isolated(table.source, names, nodes, rules.n_nodes)

    weights = _weights(table, {*range(start), source, target}, rules)
    return Entries(
        Meaning.LISTED,
        np.array([0, len(names)]),
        nodes[:, 0],
        nodes[:, 1],
        where=table.source,
        lines=table.lines(),
        columns=Columns({}, {"names": names}, {} if weights is None else {"weights": weights}),
    )


def _starts_with_header(table: Table) -> bool:
    """Among names, a header can be told only by its words, and by their not coming again."""
    if not table.is_text or len(table.cells) < 2:
        return False
    first, rest = table.cells[0].tolist(), table.cells[1:]
    if any(table.parse(cell) is not None for cell in first if cell):
        return False
    if len(first) > 2 and table.parse(rest[0, -1]) is not None:
        return True  # a word above the weights
    if any((rest == name).any() for name in first[:2]):
        return False
    numbered = _NUMBERED_END.fullmatch(first[0].lower())
    if find_end_columns(first) or (numbered and first[1].lower().startswith(numbered[1])
                                   and not rest[0, 0].lower().startswith(numbered[1])):  # fmt: skip
        return True
    raise InputError(
        f"{table.source}: {table.name_row(0)}: {first[0][:40]!r} and {first[1][:40]!r} appear "
        "nowhere else, so they could be a header or an edge; say which, with header=True or "
        "header=False, or leave the file out if it is not a graph"
    )


def _weights(table: Table, taken: set[int], rules: InputOptions) -> Array | None:
    others = [column for column in range(table.cells.shape[1]) if column not in taken]
    named = [
        c
        for c in others
        if table.header and table.header[c].lower() == (rules.weight or "weight").lower()
    ]
    if not named and (not others or (table.header and not rules.selects)):
        return None  # a column of another name may be a time, for which 0 is no missing edge
    if not named and table.header and len(others) > 1:
        raise InputError(
            f"{table.source}: no column is called {(rules.weight or 'weight')!r}; choose among "
            f"{[table.header[c] for c in others]} with weight="
        )
    column = (named or others)[0]
    return table.columns(column, column + 1).numbers()[:, 0]


def _whole(table: Table, ends: Array) -> Array:
    if ends.dtype.kind != "f":
        return ends
    with np.errstate(invalid="ignore"):
        ids = ends.astype(np.int64)
    if (wrong := ids != ends).any():
        row, column = np.unravel_index(wrong.argmax(), wrong.shape)
        raise _bad_id(table, int(row), ends[row, column].item())
    return ids


def _bad_id(table: Table, row: int, cell: object) -> InputError:
    return InputError(
        f"{table.source}: {table.name_row(row)}: {cell!r} is not a node id like the others; an "
        'edge list starts each row with two whole numbers or two names (pass format="edgelist" '
        "to mix them)"
    )


def _number_names(table: Table, ends: Array, rules: InputOptions) -> tuple[Array, Array]:
    cells = list(map(composed, ends.ravel().tolist()))
    distinct, nodes = by_first_mention(cells)
    nodes = nodes.reshape(-1, 2)
    if "" in distinct:
        row = table.name_row(cells.index("") // 2)
        raise InputError(f"{table.source}: {row}: a node is missing; fill it in or remove the row")
    ids = [_as_id(name, table.decimal_comma) for name in distinct]
    if None not in ids:
        names, order = renumber(from_objects(ids))
        return names, order[nodes]
    if rules.format is None:
        is_id = np.array([node is not None for node in ids])[nodes]
        is_number = np.array([table.parse(name) is not None for name in distinct])[nodes]
        suspect = ~is_id & (2 * is_number.sum(axis=0) > len(nodes))
        if suspect.any():
            at = int(suspect.argmax())
            raise _bad_id(table, at // 2, cells[at][:40])
    return from_objects(distinct), nodes


def _as_id(name: str, decimal_comma: bool) -> int | None:
    name = name.replace(",", ".") if decimal_comma else name
    if not _WHOLE.fullmatch(name):
        return None
    value = Decimal(name)
    return int(value) if value == int(value) else None


def _refuse_lookup_table(table: Table, names: Array, nodes: Array) -> None:
    """A list of subjects and their groups has the form of an edge list, but is none."""
    if len(nodes) < 2 or len(nodes) >= len(names) + 2:
        return
    keys = sort_distinct(nodes[:, 0].copy())
    shares_nodes = np.isin(nodes[:, 1], keys).any()
    if (
        table.header
        and len(keys) == len(nodes)
        and (not shares_nodes or len(set(nodes[:, 1])) * 4 < len(keys))
    ):
        raise InputError(
            f"{table.source}: has one row for each {table.header[0][:40]!r}, so it looks like a "
            'table of values and not a graph; leave it out, or pass format="edgelist"'
        )


def _add_isolated(source: str, names: Array, nodes: Array, n_nodes: int) -> tuple[Array, Array]:
    if n_nodes < len(names):
        raise InputError(f"{source}: has {len(names)} nodes, so n_nodes={n_nodes} is too few")
    check_node_count(source, n_nodes, len(nodes))
    if names.dtype != object:
        for base in (0, 1):
            if len(names) == 0 or base <= names[0] <= names[-1] < base + n_nodes:
                return np.arange(base, base + n_nodes), (names - base)[nodes]
    known = set(names.tolist())
    fresh = (name for name in map("isolated {}".format, count(1)) if name not in known)
    return from_objects([*names.tolist(), *islice(fresh, n_nodes - len(names))]), nodes
