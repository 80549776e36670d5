"""Drafts the graphs of a table that has an edge in each row."""

from contextlib import suppress
from itertools import count, islice

import numpy as np

from fastdhc._backends.interface.parse import Coded, ParsedTable, Role
from fastdhc._util.arrays import from_objects, offsets_of, pack, renumber, unpack
from fastdhc._util.errors import InputError
from fastdhc._util.limits import check_node_count
from fastdhc._util.types import Array
from fastdhc.graphs.drafts import Columns, Entries, Lines, Meaning
from fastdhc.graphs.options import InputOptions
from fastdhc.tables.edge_data import weights_in_dicts
from fastdhc.tables.lookalikes import refuse_line_of_counts, refuse_lookalikes
from fastdhc.tables.node_names import MISSING, settle_nodes
from fastdhc.tables.schema import EdgeSchema
from fastdhc.tables.table import Table

_FEWEST_NODES_OF_A_MATRIX = 8


def draft_edge_list(table: Table, schema: EdgeSchema, options: InputOptions) -> Entries:
    """Read a whole edge list."""
    parsed = table.take(schema.roles)
    refuse_lookalikes(table, parsed, schema, options)
    draft = draft_edges(table, parsed, schema, options)
    codes, ids = parsed.nodes
    if ids.dtype != object:
        refuse_line_of_counts(table, parsed.n_rows, lambda: ids[codes[:, 1:].max()], options)
    if not draft.columns.edges and schema.spare is not None and _may_list_all_pairs(draft):
        _add_spare_values(table, schema.spare, draft)
    return draft if options.n_nodes is None else with_isolated(draft, options.n_nodes)


def draft_edges(
    table: Table, parsed: ParsedTable, schema: EdgeSchema, options: InputOptions
) -> Entries:
    """Draft all rows of a table, or one block of them."""
    codes, names = settle_nodes(table, parsed, schema.ends, options)
    weights = _weights(table, parsed, schema, options)
    columns, offsets = Columns(nodes={"names": names}), np.array([0, len(names)])
    if schema.graph is not None:
        graphs = _graph_of_rows(table, parsed, schema.graph, options)
        if options.by is not None:
            codes, offsets, columns = _split(codes, names, graphs)
    lines = table.lines_of(parsed)
    if options.nan == "drop" and (codes == MISSING).any():
        kept = np.flatnonzero((codes != MISSING).all(axis=0))
        codes, weights = codes[:, kept], None if weights is None else weights[kept]
        lines = lines and Lines(
            np.arange(len(kept)), np.array(list(map(lines.line_of, kept.tolist())))
        )
    if weights is not None:
        columns.edges["weights"] = weights
    rows, cols = codes if schema.ends[0] < schema.ends[1] else codes[::-1]
    return Entries(
        Meaning.LISTED, offsets, rows, cols, where=table.where, columns=columns, lines=lines
    )


def _weights(
    table: Table, parsed: ParsedTable, schema: EdgeSchema, options: InputOptions
) -> Array | None:
    if table.has_edge_data:
        weights = weights_in_dicts(table, parsed, options)
    else:
        weights = None if schema.weight is None else parsed.numbers[:, 0]
    if weights is None or options.uses_weights:
        return weights
    if schema.weight_is_assumed and schema.weight is not None and not weights.all():
        first, second = map(table.spell, schema.ends)
        # A threshold alone would also drop the negative weights, which are edges without one.
        for_weights = "threshold=0 and absolute=True" if (weights < 0).any() else "threshold=0"
        raise InputError(
            f"{table.where}: {table.name_row(parsed, int((weights == 0).argmax()))} has a 0 in a "
            "column without a name. If that column holds weights, such a row is no edge: pass "
            f"{for_weights}. If it holds something else, such as times, every row is an edge: pass "
            f"ends=({first}, {second})"
        )
    if table.has_edge_data or table.may_lack_weights:
        # Such a format lets an edge go without a weight, and here the weights choose nothing.
        return np.where(np.isnan(weights), 1, weights)
    return weights


def _graph_of_rows(table: Table, parsed: ParsedTable, column: int, options: InputOptions) -> Coded:
    graphs = parsed.keys[0]
    if options.by is None and len(graphs.names) > 1:
        name = table.spell(column)
        raise InputError(
            f"{table.where}: the column {name} may say which graph each row belongs to; pass "
            f"by={name} for a graph of each of its values, or by=False for one graph of all rows"
        )
    if options.by is not None and (is_empty := graphs.names.astype(object) == "").any():
        row = table.name_row(parsed, int(is_empty[graphs.codes[0]].argmax()))
        raise InputError(
            f"{table.where}: {row} names no graph in {table.spell(column)}; fill it in"
        )
    return graphs


def _split(codes: Array, names: Array, graphs: Coded) -> tuple[Array, Array, Columns]:
    """Give each graph nodes of its own. Graphs come in the order of their first rows."""
    order = np.argsort(np.unique(graphs.codes[0], return_index=True)[1])
    owners = np.argsort(order)[graphs.codes[0]]
    is_present = codes != MISSING
    keys, positions = renumber(
        pack(np.broadcast_to(owners, codes.shape)[is_present], codes[is_present])
    )
    own_codes = np.full(codes.shape, MISSING, np.int64)
    own_codes[is_present] = positions
    graph_of_node, name_of_node = unpack(keys)
    offsets = offsets_of(np.bincount(graph_of_node, minlength=len(order)))
    return (
        own_codes,
        offsets,
        Columns({"names": graphs.names[order]}, {"names": names[name_of_node]}),
    )


def _may_list_all_pairs(draft: Entries) -> bool:
    sizes = np.diff(draft.graph_offsets)
    sizes = sizes[sizes >= _FEWEST_NODES_OF_A_MATRIX]
    return bool((sizes * (sizes - 1) // 2 <= len(draft.rows)).any())


def _add_spare_values(table: Table, column: int, draft: Entries) -> None:
    """Show the builder a column that may make the list a weighted matrix. It removes no edge."""
    with suppress(InputError):  # it holds words too
        values = table.take(table.roles({column: Role.NUMBER})).numbers[:, 0]
        if len(values) == len(draft.rows):
            draft.columns.edges["weights"] = np.where(np.isnan(values) | (values == 0), 1, values)


def with_isolated(draft: Entries, n_nodes: int) -> Entries:
    """Bring each graph to n_nodes, by ids from 0 or 1 if the others are such, and else by name."""
    names, sizes = draft.columns.nodes["names"], np.diff(draft.graph_offsets)
    if (sizes > n_nodes).any():
        graph = int(sizes.argmax())
        raise InputError(
            f"{draft.name_graph(graph)}: has {sizes[graph]} nodes, so n_nodes={n_nodes} is too few"
        )
    check_node_count(draft.where, n_nodes * len(sizes), len(draft.rows))
    offsets = np.arange(len(sizes) + 1) * n_nodes
    base = _first_id(names, n_nodes)
    if base is not None:
        moved = names - base + np.repeat(offsets[:-1], sizes)
        all_names = np.tile(np.arange(base, base + n_nodes), len(sizes))
    else:
        moved = np.arange(len(names)) + np.repeat(offsets[:-1] - draft.graph_offsets[:-1], sizes)
        known = set(names.tolist())
        fresh = (name for name in map("isolated {}".format, count(1)) if name not in known)
        spare = list(islice(fresh, n_nodes - int(sizes.min(initial=n_nodes))))
        by_graph = np.split(names, draft.graph_offsets[1:-1])
        all_names = from_objects(
            [name for own in by_graph for name in (*own.tolist(), *spare[: n_nodes - len(own)])]
        )
    draft.rows, draft.cols, draft.graph_offsets = moved[draft.rows], moved[draft.cols], offsets
    draft.columns.nodes["names"] = all_names
    return draft


def _first_id(names: Array, n_nodes: int) -> int | None:
    if names.dtype == object:
        return None
    return next(
        (base for base in (0, 1) if ((names >= base) & (names < base + n_nodes)).all()), None
    )
