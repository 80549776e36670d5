"""Reads the raw folder of an Open Graph Benchmark set, whose ids start from 0 in each graph."""

from collections.abc import Collection, Iterator
from dataclasses import replace

import numpy as np

from fastdhc._util.arrays import offsets_of
from fastdhc._util.errors import InputError
from fastdhc._util.limits import MAX_NODES, check_node_count
from fastdhc._util.types import Array
from fastdhc.graphs.columns import PROPERTY
from fastdhc.graphs.drafts import Columns, Entries, Lines, Meaning
from fastdhc.graphs.options import InputOptions
from fastdhc.io.formats.grids import Grid, GridFolder, first_row, part_names
from fastdhc.io.parsing import Dialect, Rest, Role, parse_number, parse_table
from fastdhc.io.source import Source

_OF_SEVERAL_KINDS = "triplet-type-list"
_TELLING_PARTS = ("num-node-list", _OF_SEVERAL_KINDS)
_SPLIT_PARTS = ("train", "valid", "test")


def is_ogb(folder: Source, file_names: Collection[str]) -> bool:
    """Whether a folder is a set's raw folder, or holds one."""
    if "raw" in file_names and (folder.path / "raw").is_dir():
        file_names = [*file_names, *(path.name for path in (folder.path / "raw").iterdir())]
    stems = part_names((name for name in file_names if name.startswith(_TELLING_PARTS)), ".csv")
    return any(part in stems for part in _TELLING_PARTS)


def read_ogb(source: Source, options: InputOptions) -> Iterator[Entries]:
    raw = _subfolder(source, "raw") if (source.path / "raw").is_dir() else source
    parts = GridFolder(raw, "", ".csv", options)
    if parts.has(_OF_SEVERAL_KINDS):
        raise InputError(
            f"{source.label}: is an OGB set with several kinds of nodes and edges; read the "
            "edge.csv.gz of one relation, in raw/relations/"
        )
    node_counts, edge_counts = (parts.integers(f"num-{unit}-list", 1) for unit in ("node", "edge"))
    edges = parts.integers("edge", 2)
    node_counts.check_range(0, MAX_NODES, "a count")
    edge_counts.check_range(0, len(edges.values), "a count")
    n_nodes = node_counts.values[:, 0]
    n_edges = edge_counts.column(len(n_nodes), "graphs")
    offsets = offsets_of(n_nodes)
    edges.column(int(n_edges.sum()), "edges")
    check_node_count(node_counts.where, int(offsets[-1]), len(edges.values))
    ends = _ends(edges, offsets, n_edges)

    columns = Columns()
    if parts.has("graph-label"):
        columns.graphs["targets"] = _targets(parts, len(n_nodes), options)
    if raw.path.name == "raw" and len(n_nodes) > 1:  # one graph's split is of its nodes or edges
        columns.graphs |= _splits(raw, len(n_nodes), options)
    if parts.has("node-feat"):
        features = parts.numbers("node-feat")
        rows = features.column(int(offsets[-1]), "nodes")
        columns.nodes = (
            {"labels": rows} if rows.dtype.kind == "i" else {"attributes": features.values}
        )
    if options.uses_weights and len(edges.values):
        kind = "edge_weight" if parts.has("edge_weight") else "edge-feat"
        columns.edges["weights"] = parts.weights(kind, len(edges.values))
    yield Entries(
        Meaning.LISTED, offsets, *ends, where=source.label, columns=columns, lines=edges.lines
    )


def _subfolder(folder: Source, name: str) -> Source:
    return replace(folder, path=folder.path / name, label=f"{folder.label}/{name}")


def _ends(edges: Grid, offsets: Array, n_edges: Array) -> Array:
    """Return two rows of nodes, counted across all graphs."""
    sizes = np.diff(offsets)
    edges.check_range(0, int(sizes.max(initial=0)) - 1, "an id")
    ends: Array = edges.values.T.astype(np.int32, order="C")
    limits = np.repeat(sizes.astype(np.int32), n_edges)
    if (strays := ends >= limits).any():
        row, column = np.argwhere(strays.T)[0]
        raise InputError(
            f"{edges.name_cell(row, column)}: {ends[column, row]} is not an id in a graph of "
            f"{limits[row]} nodes; mend it, or get the data set again"
        )
    ends += np.repeat(offsets[:-1].astype(np.int32), n_edges)
    return ends


def _targets(parts: GridFolder, n_graphs: int, options: InputOptions) -> Array:
    """Return numbers, with NaN for the tasks that a graph lacks, or else each line as text."""
    source = parts.source("graph-label")
    text = source.read()
    dialect, cells = first_row(text)
    if any(parse_number(cell, dialect) is None for cell in cells):
        whole_lines = Dialect(comments="", rest=Rest.JOIN)
        table = parse_table(source.label, text, whole_lines, [Role.KEY], options)
        codes, names = table.keys[0]
        return Grid(source.label, names[codes.T], Lines(*table.lines)).column(n_graphs, "graphs")
    grid = parts.numbers("graph-label")
    if len(grid.values) < n_graphs == len(text.tobytes().splitlines()):
        grid = grid.with_blank_rows(n_graphs)
    return grid.column(n_graphs, "graphs")


def _splits(raw: Source, n_graphs: int, options: InputOptions) -> dict[str, Array]:
    """Return each graph's part of the set's split, or of each of its splits."""
    home = Source(
        raw.path.parent / "split", f"{raw.label.rstrip('/').removesuffix('raw')}split", ""
    )
    names = sorted(path.name for path in home.path.glob("*/"))
    columns = {}
    for name in names:
        parts = GridFolder(_subfolder(home, name), "", ".csv", options)
        column = np.full(n_graphs, "", object)
        for kind in filter(parts.has, _SPLIT_PARTS):
            graphs = parts.integers(kind, 1)
            graphs.check_range(0, n_graphs - 1, "a graph")
            column[graphs.values[:, 0]] = kind
        columns[PROPERTY + ("split" if len(names) == 1 else f"{name} split")] = column
    return columns
