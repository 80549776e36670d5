"""Reads the TUDataset format: NAME_A.txt and its companions, with ids from 1 across all graphs."""

from collections.abc import Iterable, Iterator

import numpy as np

from fastdhc._util.arrays import offsets_of
from fastdhc._util.errors import InputError
from fastdhc._util.limits import MAX_NODES, check_result_size
from fastdhc._util.types import Array
from fastdhc.graphs.columns import local_positions, take_rows
from fastdhc.graphs.drafts import Columns, Entries, Lines, Meaning
from fastdhc.graphs.options import InputOptions
from fastdhc.io.formats.grids import Grid, GridFolder, first_row, part_names
from fastdhc.io.parsing import FaultKind, ParseError, parse_lists
from fastdhc.io.source import Source

_INDICATOR = "_graph_indicator"


def find_name(folder: Source, file_names: Iterable[str]) -> str | None:
    """Return the name of the data set that a folder's files make up, if they do."""
    stems = part_names((name for name in file_names if _INDICATOR in name), ".txt")
    names = sorted(
        stem.removesuffix(_INDICATOR)
        for stem in stems
        if stem.endswith(_INDICATOR) and not stem.startswith(".")
    )
    if len(names) > 1:
        raise InputError(
            f"{folder.label}: holds the data sets {names}; give each a folder of its own"
        )
    return names[0] if names else None


def read_tu(source: Source, options: InputOptions) -> Iterator[Entries]:
    name = find_name(source, (path.name for path in source.path.iterdir()))
    parts = GridFolder(source, f"{name}_", ".txt", options)
    indicator = parts.integers("graph_indicator", 1)
    graph_of, n_nodes = indicator.values[:, 0], len(indicator.values)

    columns = Columns()
    if kind := next(filter(parts.has, ["graph_labels", "graph_attributes"]), None):
        targets = parts.numbers(kind)
        n_graphs = len(targets.values)
        indicator.check_range(1, n_graphs, f"a graph of {parts.source(kind).name},")
        columns.graphs["targets"] = targets.column(n_graphs, "graphs")
    else:
        n_graphs = _count_graphs(indicator)
    if parts.has("node_labels"):
        columns.nodes["labels"] = _node_labels(parts, options).column(n_nodes, "nodes")
    if parts.has("node_attributes"):
        attributes = parts.numbers("node_attributes")
        attributes.column(n_nodes, "nodes")
        columns.nodes["attributes"] = attributes.values.astype(float, copy=False)

    edges = parts.integers("A", 2)
    ends = _ends(edges, graph_of, indicator.where)
    if options.uses_weights and len(edges.values):
        columns.edges["weights"] = parts.weights("edge_attributes", len(edges.values))

    columns.nodes["names"] = np.arange(1, n_nodes + 1)
    if (graph_of[1:] < graph_of[:-1]).any():
        order = np.argsort(graph_of, kind="stable")
        ends = np.argsort(order)[ends]
        columns.nodes = take_rows(columns.nodes, order)
    offsets = offsets_of(np.bincount(graph_of, minlength=n_graphs + 1)[1:])
    yield Entries(
        Meaning.HALVES, offsets, *ends, where=source.label, columns=columns, lines=edges.lines
    )


def _count_graphs(indicator: Grid) -> int:
    """With no targets to count, the highest id does, unless most graphs would have no nodes."""
    indicator.check_range(1, MAX_NODES, "an id")
    ids = indicator.values[:, 0]
    highest, n_used = int(ids.max(initial=0)), len(np.unique(ids))
    if highest > 2 * n_used:
        raise InputError(
            f"{indicator.name_cell(int(ids.argmax()), 0)}: names graph {highest}, but only "
            f"{n_used} graphs have nodes; mend it, or add a file of graph_labels with a row for "
            "each graph"
        )
    return highest


def _ends(edges: Grid, graph_of: Array, indicator: str) -> Array:
    """Return two rows of nodes, counted from 0."""
    edges.check_range(1, len(graph_of), "an id")
    owners = np.concatenate([[0], graph_of], dtype=np.int32).take(edges.values, mode="clip")
    if (crosses := owners[:, 0] != owners[:, 1]).any():
        raise InputError(
            f"{edges.where}: line {edges.lines.line_of(int(crosses.argmax()))}: the edge joins two "
            f"graphs; check it against {indicator}"
        )
    ends: Array = edges.values.T.astype(np.int32, order="C")
    ends -= 1
    return ends


def _node_labels(parts: GridFolder, options: InputOptions) -> Grid:
    """Rows of integers may differ in length, as in temporal sets. They are filled up with -1."""
    try:
        return parts.numbers("node_labels")
    except ParseError as error:
        if error.fault.kind != FaultKind.RAGGED:
            raise
        source = parts.source("node_labels")
        text = source.read()
        dialect = first_row(text)[0]
        if dialect.delimiter == " " and b"," in text.tobytes():  # row 1 had one label only
            dialect = dialect._replace(delimiter=",")
        (codes, values), offsets, lines, _ = parse_lists(source.label, text, dialect, options)
        if values.dtype == object:
            raise
    lengths = np.diff(offsets)
    check_result_size(len(lengths), lengths.max(), f"mend line {lines[lengths.argmax()]}")
    rows = np.arange(len(lengths))
    labels = np.full((len(lengths), lengths.max()), -1)
    labels[np.repeat(rows, lengths), local_positions(offsets)] = values[codes[0]]
    return Grid(source.label, labels, Lines(rows, lines))
