"""Refuses a table that parses as an edge list, but whose rows show that it may be something else.

Each check is for what edge lists rarely do by chance, and names the option that confirms one.
"""

from collections.abc import Callable

import numpy as np

from fastdhc._backends.interface.parse import ParsedTable
from fastdhc._util.arrays import pack, renumber
from fastdhc._util.errors import InputError
from fastdhc._util.types import Array
from fastdhc.graphs.options import InputOptions
from fastdhc.tables import vocabulary
from fastdhc.tables.cells import Kind
from fastdhc.tables.schema import EdgeSchema
from fastdhc.tables.table import Table

_ROWS_JUDGED = 1 << 12
_FEWEST_ROWS_OF_A_PATTERN = 20
_LOWEST_IDS = 20
_FEWEST_NODES_OF_A_TABLE = 8


def refuse_lookalikes(
    table: Table, parsed: ParsedTable, schema: EdgeSchema, options: InputOptions
) -> None:
    """Judge all rows of a table, or its first block."""
    _refuse_numbered_header(table, parsed, schema, options)
    _refuse_table_of_nodes(table, parsed, schema, options)


def refuse_line_of_counts(
    table: Table, n_rows: int, highest_id: Callable[[], int], options: InputOptions
) -> None:
    """Many programs start a file with the numbers of its nodes and edges.

    `highest_id` gives that of the other rows.
    """
    n_edges = n_rows - 1
    if table.header is not None or options.header is not None or n_edges < 3:
        return
    first = [int(cell) for cell in table.head[0][:3] if cell.isdecimal()]
    for position, value in enumerate(first):
        others = first[:position] + first[position + 1 :]
        if (value == n_edges or 2 * value == n_edges) and others:
            highest = highest_id()
            # Half the rows count the edges if each is listed twice, but so may an id, by chance.
            is_count = value == n_edges or value > highest
            if is_count and highest <= max(others) <= 2 * highest:
                raise InputError(
                    f"{table.where}: its first row could be an edge, or count "
                    f"{max(others)} nodes and {value} edges; pass header=False for an edge, or "
                    f"header=True and n_nodes={max(others)} for counts"
                )


def _refuse_numbered_header(
    table: Table, parsed: ParsedTable, schema: EdgeSchema, options: InputOptions
) -> None:
    """`0,1` is the header that pandas gives unnamed columns, and the commonest first edge."""
    if table.header is not None or options.header is not None or parsed.n_rows < 4:
        return
    if table.head[0] != list(map(str, range(table.width))) or sorted(schema.ends) != [0, 1]:
        return
    lines, (codes, ids) = table.lines_of(parsed), parsed.nodes
    if lines is None or lines.line_of(0) != 1 or ids.dtype == object:
        return
    others = ids[codes[:, 1:_ROWS_JUDGED]]
    reason = _why_no_edge(others)
    if reason is None:
        return
    is_repeated = _has_arc(others, 0, 1) or (_has_arc(others, 1, 0) and not options.directed)
    if options.uses_weights or not is_repeated:  # or else both readings give the same graph
        raise InputError(
            f"{table.where}: line 1 could be an edge between the nodes 0 and 1, or the header that "
            f"pandas writes above unnamed columns, since {reason}; pass header=False for an edge, "
            "or header=True for a header"
        )


def _why_no_edge(others: Array) -> str | None:
    """Say how the edge 0-1 is unlike the (2, n_rows) other edges, if it is.

    A real list starts with it because the rows are sorted or the nodes numbered as they come, and
    because nodes with close ids tend to be linked.
    """
    if _lists_both_directions(others) and not _has_arc(others, 1, 0):
        return "each other edge is listed in both directions"
    if others[:, 0].tolist() == [0, 2]:
        return None  # the commonest case
    lower, higher = np.minimum(*others), np.maximum(*others)
    if lower.min() > 2:
        return "the other rows have none of the nodes 0, 1 and 2"
    if len(lower) < _FEWEST_ROWS_OF_A_PATTERN:
        return None
    if lower[0] > 2:
        return "the next row does not go on from there"
    is_close = (higher <= _LOWEST_IDS) & ((higher == lower + 1) | (higher == 2))
    if not is_close.any():
        return f"no other two consecutive nodes up to {_LOWEST_IDS} are linked"
    is_chain = len(set(higher[is_close].tolist())) > min(higher.max(), _LOWEST_IDS) / 2
    neighbours = others[1, : int((others[0] != 0).argmax())]
    if not is_chain and (neighbours[1:] < neighbours[:-1]).any():
        return "the next rows list the neighbours of 0 in no order"
    if lower.min() > 0 and _lacks_leaves(others):
        return "no other row has the node 0, and hardly any node has only one edge"
    return None


def _lists_both_directions(ends: Array) -> bool:
    if ends[0].sum() != ends[1].sum():
        return False
    sources, targets = renumber(ends)[1]
    return np.array_equal(np.sort(pack(sources, targets)), np.sort(pack(targets, sources)))


def _lacks_leaves(ends: Array) -> bool:
    """Whether nodes with one edge are rare. Chains and molecules have few, but start with one."""
    degrees = np.unique(ends, return_counts=True)[1]
    return bool(degrees.mean() > 3 and np.mean(degrees == 1) < 0.05)


def _has_arc(ends: Array, source: int, target: int) -> bool:
    return bool(((ends[0] == source) & (ends[1] == target)).any())


def _refuse_table_of_nodes(
    table: Table, parsed: ParsedTable, schema: EdgeSchema, options: InputOptions
) -> None:
    """Each node once, beside its class or its name, would be a forest of stars or of pairs."""
    (nodes, values), names = parsed.nodes
    n_rows = parsed.n_rows
    if not _FEWEST_NODES_OF_A_TABLE <= n_rows <= len(names):
        return
    if options.format or options.ends is not None or options.by is not None or table.has_edge_data:
        return
    if vocabulary.names_edges(table.column_names or []) or _count_distinct(nodes) < n_rows:
        return
    n_values = _count_distinct(values)
    # A tree's list of children and parents has the same form, but more parents, and no self-loop.
    fewest_per_class = 2 if (nodes == values).any() else 4
    has_classes = n_values <= min(n_rows / fewest_per_class, 2 * n_rows**0.5)
    are_words = [table.kind(column) is Kind.WORD for column in schema.ends]
    if n_values > 1 and (has_classes or are_words[0] != are_words[1]):
        first, second = map(table.spell, schema.ends)
        raise InputError(
            f"{table.where}: could be an edge list, or a table of nodes with a class or a name for "
            f"each, since no value comes twice in its column {first}, and its column {second} has "
            f'{n_values:,} different ones. Pass format="edgelist" if each row is an edge. '
            "Otherwise leave the file out; in a folder, pattern= chooses the files"
        )


def _count_distinct(codes: Array) -> int:
    return int(np.count_nonzero(np.bincount(codes)))
