"""Reads the TUDataset format: NAME_A.txt and its companions, with ids from 1 across all graphs."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from fastdhc._util.arrays import offsets_of
from fastdhc._util.errors import InputError
from fastdhc._util.limits import check_node_count
from fastdhc._util.types import Array
from fastdhc.graphs.drafts import Columns, Draft, Entries, Meaning
from fastdhc.graphs.options import InputOptions
from fastdhc.io._old import Table
from fastdhc.io.source import Source
from fastdhc.io.text import content_lines, read_table

INDICATOR = "_graph_indicator.txt"


def find_name(folder: Path, file_names: list[str]) -> str | None:
    """Return the name of the data set that a folder's files make up, if they do."""
    names = [name.removesuffix(INDICATOR) for name in file_names if name.endswith(INDICATOR)]
    if len(names) > 1:
        raise InputError(f"{folder}: holds the data sets {names}; give each a folder of its own")
    return names[0] if names else None


def read_tu(source: Source, name: str, rules: InputOptions) -> Iterator[Draft]:
    def part(kind: str) -> Source:
        file_name = f"{name}_{kind}.txt"
        return Source(source.path / file_name, f"{source.label}/{file_name}", file_name)

    graph_of = _ids(part("graph_indicator"), 1, 2**31 - 1)[0][:, 0]
    found = {
        key: _values(part(kind))
        for key, kind in [
            ("targets", "graph_attributes"),
            ("targets", "graph_labels"),
            ("node_labels", "node_labels"),
            ("node_attributes", "node_attributes"),
        ]
        if part(kind).path.exists()
    }
    n_graphs = max(int(graph_of.max(initial=-1)) + 1, len(found.get("targets", ())))
    check_node_count(part("graph_indicator").label, n_graphs, len(graph_of))
    for key, column in found.items():
        expected, unit = (n_graphs, "graphs") if key == "targets" else (len(graph_of), "nodes")
        if len(column) != expected:
            raise InputError(
                f"{source.label}: has {len(column)} rows of {key} for {expected} {unit}; look for "
                "a file that was cut short"
            )
        if key == "node_attributes":
            found[key] = column.astype(float)
        elif column.shape[1] == 1:
            found[key] = column[:, 0]

    ends, table = _ids(part("A"), 2, len(graph_of))
    if (crosses := graph_of[ends[:, 0]] != graph_of[ends[:, 1]]).any():
        raise InputError(
            f"{table.source}: {table.name_row(int(crosses.argmax()))}: the edge joins two graphs; "
            f"check it against {name}{INDICATOR}"
        )
    order = np.arange(len(graph_of))
    if (graph_of[1:] < graph_of[:-1]).any():
        order = np.argsort(graph_of, kind="stable")
        ends = np.argsort(order)[ends]
        found = {
            key: column if key == "targets" else column[order] for key, column in found.items()
        }
    offsets = offsets_of(np.bincount(graph_of, minlength=n_graphs))
    found["node_names"] = order + 1
    columns = Columns(nodes={key[5:]: found.pop(key) for key in list(found) if key != "targets"})
    columns.graphs = found
    draft = Entries(
        Meaning.HALVES, offsets, ends[:, 0], ends[:, 1], where=source.label, columns=columns
    )
    if rules.selects and part("edge_attributes").path.exists():
        weights = _values(part("edge_attributes"))
        if weights.shape != (len(ends), 1):
            raise InputError(
                f"{source.label}: has no one weight an edge; drop density= and threshold="
            )
        columns.edges["weights"] = weights[:, 0]
    yield draft


def _ids(source: Source, width: int, highest: int) -> tuple[Array, Table]:
    """Return a file's ids, counted from 0."""
    if not source.path.exists():
        raise InputError(f"{source.label}: is missing; get the whole data set again")
    table = read_table(source, has_header=False)
    ids = table.numbers() if len(table.cells) else np.empty((0, width), np.int64)
    if ids.shape[1] != width:
        raise InputError(f"{source.label}: has {ids.shape[1]} columns, but needs {width}")
    valid = (ids >= 1) & (ids <= highest)
    if ids.dtype.kind == "f":
        valid &= ids == np.floor(ids)
    if not valid.all():
        row, column = divmod(int(valid.argmin()), width)
        raise InputError(
            f"{source.label}: {table.name_cell(row, column)}: {ids[row, column]} is not an id "
            f"from 1 to {highest}; mend it, or get the data set again"
        )
    return ids.astype(np.int64, copy=False) - 1, table


def _values(source: Source) -> Array:
    """Return rows of numbers. Short rows of integers, as in temporal sets, are filled with -1."""
    try:
        return read_table(source, has_header=False).numbers()
    except InputError:
        rows = [line.text.replace(",", " ").split() for line in content_lines(source)]
        if "node_labels" not in source.name or not all(
            c.isdecimal() and len(c) < 19 for row in rows for c in row
        ):
            raise
    width = max(map(len, rows))
    return np.array([row + ["-1"] * (width - len(row)) for row in rows]).astype(np.int64)
