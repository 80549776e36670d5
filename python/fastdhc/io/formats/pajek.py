"""Reads Pajek's networks and projects: sections of vertices, edges, arcs, lists and matrices."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from fastdhc._util.errors import InputError
from fastdhc._util.limits import check_node_count
from fastdhc._util.types import Array
from fastdhc.graphs.drafts import Draft, Entries, Lines, Meaning
from fastdhc.graphs.options import InputOptions
from fastdhc.io.formats import numbered
from fastdhc.io.formats.keyed import unescape
from fastdhc.io.formats.lists import line_of_cell, neighbour_cells, numbers_of
from fastdhc.io.parsing import (
    Coded,
    Dialect,
    ParsedTable,
    ParseError,
    Rest,
    Role,
    parse_lists,
    parse_number,
    parse_table,
)
from fastdhc.io.source import Source

SIGNATURE = rb"(?i)(?:\xef\xbb\xbf)?(?:\s|[%#][^\r\n]*|\*network\b[^\r\n]*)*+\*vertices\s+\d"
_HEADING = re.compile(rb"\*([A-Za-z]+)([^\r\n]*)")
_STARTS_LINE = re.compile(rb"(?:\A(?:\xef\xbb\xbf)?|[\r\n])[ \t]*\Z")
_SIZES = re.compile(rb"\s+(\d{1,18})(?:\s+(\d{1,18}))?\b")
_BESIDE_NETWORKS = ("partition", "vector", "permutation", "cluster", "hierarchy")
_LINES = Dialect(" ", min_cells=2, rest=Rest.SKIP)


class _Section(NamedTuple):
    kind: str  # in lower case, without its star
    arguments: bytes
    line: int  # of the heading, which is where `text` starts
    text: memoryview


class _Links(NamedTuple):
    meaning: Meaning
    rows: Array
    cols: Array
    weights: Array | None = None
    lines: Lines | None = None


def read_pajek(source: Source, options: InputOptions) -> Iterator[Draft]:
    text = source.read()
    if not re.match(SIGNATURE, text):
        raise InputError(
            f"{source.label}: does not start with Pajek's *Vertices line; if it is a plain edge "
            "list, give it the extension .edges"
        )
    networks: list[list[_Section]] = []
    is_in_network = True
    for section in _sections(text):
        if section.kind in ("network", *_BESIDE_NETWORKS):
            is_in_network = section.kind == "network"
        elif section.kind != "vertices":
            networks[-1].append(section)
        elif is_in_network:  # a partition or a vector has a *Vertices line of its own
            networks.append([section])
    for number, (vertices, *others) in enumerate(networks):
        draft = _draft(source.label, vertices, others, options)
        draft.first_graph = number
        yield draft


def _sections(text: memoryview) -> Iterator[_Section]:
    # A search for the star is far faster than one that stops at each line.
    headings = [
        found
        for found in _HEADING.finditer(text)
        if _STARTS_LINE.search(text, max(found.start() - 80, 0), found.start())
    ]
    line, counted = 1, 0
    for heading, following in pairwise([*headings, None]):
        assert heading is not None
        line, counted = line + numbered.count_lines(text[counted : heading.end()]), heading.end()
        body = text[heading.end() : following.start() if following else None]
        yield _Section(heading[1].decode().lower(), heading[2], line, body)


def _draft(
    where: str, vertices: _Section, others: list[_Section], options: InputOptions
) -> Entries:
    sizes = _SIZES.match(vertices.arguments)
    if sizes is None or int(sizes[2] or 0) > int(sizes[1]):
        raise InputError(
            f"{where}: line {vertices.line}: *Vertices needs their number, and in a two-mode "
            "network then that of the first mode; mend it"
        )
    n_nodes, n_first_mode = int(sizes[1]), int(sizes[2] or 0)
    parts = [_links(where, section, n_nodes, n_first_mode, options) for section in others]
    links = _join([part for part in parts if len(part.rows)])
    check_node_count(where, n_nodes, len(links.rows))
    names = _names(where, vertices, n_nodes, options)
    draft = numbered.draft_graph(where, links.meaning, names, links.rows, links.cols, links.lines)
    return numbered.add_weights(
        draft, {} if links.weights is None else {"weight": links.weights}, options
    )


def _names(where: str, section: _Section, n_nodes: int, options: InputOptions) -> Array:
    """Return each vertex's label, or else its number."""
    dialect, roles = _LINES._replace(min_cells=1), (Role.INTEGER, Role.KEY)
    table = parse_table(where, section.text, dialect, roles, options, section.line)
    names = np.arange(1, n_nodes + 1)
    if table.n_rows == 0:
        return names
    nodes = numbered.positions_of(where, table.integers[:, 0], n_nodes, Lines(*table.lines).line_of)
    if (uses := np.bincount(nodes)).max() > 1:
        raise InputError(
            f"{where}: vertex {uses.argmax() + 1} has several lines under *Vertices; keep one, or "
            "if those lines are edges, put *Edges above them"
        )
    codes, labels = table.keys[0].codes[0], table.keys[0].names
    if labels.dtype == object:
        labelled = (labels != "")[codes]
        nodes, codes = nodes[labelled], codes[labelled]
        names, labels = names.astype(object), np.array(list(map(unescape, labels)), object)
    names[nodes] = labels[codes]
    return names


def _links(
    where: str, section: _Section, n_nodes: int, n_first_mode: int, options: InputOptions
) -> _Links:
    meaning = Meaning.ARCS if section.kind.startswith("arcs") else Meaning.EDGES
    if section.kind in ("edges", "arcs"):
        table, weights = _parse_lines(where, section, options)
        rows, cols = numbered.ends_of(where, table, n_nodes)
        return _Links(meaning, rows, cols, weights, Lines(*table.lines))
    if section.kind in ("edgeslist", "arcslist"):
        lists = parse_lists(where, section.text, Dialect(" "), options, section.line)
        ids = numbers_of(where, lists, slice(None))
        ids = np.where(ids == np.floor(ids), ids, 0) if ids.dtype.kind == "f" else ids
        nodes = numbered.positions_of(where, ids, n_nodes, lambda cell: line_of_cell(lists, cell))
        heads, neighbours = neighbour_cells(lists, 1)
        return _Links(meaning, nodes[heads], nodes[neighbours])
    if section.kind == "matrix":
        return _matrix(where, section, n_nodes, n_first_mode, options)
    raise InputError(
        f"{where}: line {section.line}: cannot use a section *{section.kind}; save the network "
        "with *Edges, *Arcs, their lists or *Matrix"
    )


def _parse_lines(where: str, section: _Section, options: InputOptions) -> tuple[ParsedTable, Array]:
    """Return lines of two nodes, and the weights that follow those."""

    def parse(third: Role) -> ParsedTable:
        roles = (Role.INTEGER, Role.INTEGER, third)
        return parse_table(where, section.text, _LINES, roles, options, section.line)

    try:
        table = parse(Role.NUMBER)
        return table, table.numbers[:, 0]
    except ParseError:
        table = parse(Role.KEY)
        weights = _weights_among_styles(table.keys[0])
        if weights is None:
            raise
        return table, weights


def _weights_among_styles(cells: Coded) -> Array | None:
    """A line without a weight may go on with its style, as `c Blue`, or its times, as `[1-3]`."""
    numbers = [
        np.nan if re.fullmatch(r"[a-z]+\d?|\[.*", cell) else parse_number(cell, _LINES)
        for cell in map(str, cells.names)
    ]
    return None if None in numbers else np.array(numbers).take(cells.codes[0])


def _matrix(
    where: str, section: _Section, n_nodes: int, n_first_mode: int, options: InputOptions
) -> _Links:
    """A two-mode network's matrix has the first mode in its rows, and the second in its columns."""
    n_rows, n_columns = n_first_mode or n_nodes, n_nodes - n_first_mode
    if n_rows * n_columns > len(section.text):
        raise InputError(
            f"{where}: line {section.line}: the matrix is far shorter than {n_rows:,} x "
            f"{n_columns:,} cells; get the file again, or correct the *Vertices line"
        )
    roles = [Role.NUMBER] * max(n_columns, 1)
    table = parse_table(where, section.text, Dialect(" "), roles, options, section.line)
    if table.n_rows != n_rows:
        raise InputError(
            f"{where}: line {section.line}: the matrix has {table.n_rows:,} rows for {n_rows:,} "
            "vertices; get the file again, or correct the *Vertices line"
        )
    rows, cols = np.nonzero(table.numbers)
    cells = _Links(Meaning.CELLS, rows, cols + n_first_mode, table.numbers[rows, cols])
    return _both_ways(cells) if n_first_mode else cells


def _join(parts: list[_Links]) -> _Links:
    """Join sections. Beside arcs, an edge is an arc in each direction."""
    if not parts:
        return _Links(Meaning.EDGES, np.empty(0, np.int32), np.empty(0, np.int32))
    if len(parts) == 1:
        return parts[0]
    meaning = parts[0].meaning
    if any(part.meaning is not meaning for part in parts):
        meaning = Meaning.ARCS
        parts = [_both_ways(part) if part.meaning is Meaning.EDGES else part for part in parts]
    return _concatenate(meaning, parts)


def _both_ways(links: _Links) -> _Links:
    apart = links.rows != links.cols
    weights = None if links.weights is None else links.weights[apart]
    mirror = _Links(links.meaning, links.cols[apart], links.rows[apart], weights)
    return _concatenate(links.meaning, [links, mirror])


def _concatenate(meaning: Meaning, parts: list[_Links]) -> _Links:
    return _Links(
        meaning,
        np.concatenate([part.rows for part in parts]),
        np.concatenate([part.cols for part in parts]),
        np.concatenate(
            [np.full(len(p.rows), np.nan) if p.weights is None else p.weights for p in parts]
        ),
    )
