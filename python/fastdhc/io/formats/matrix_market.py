"""Reads Matrix Market files: a banner, a line of sizes, and then entries or all cells."""

import re
from collections.abc import Iterator

import numpy as np

from fastdhc._util.errors import InputError
from fastdhc._util.types import Array
from fastdhc.graphs.drafts import Draft, Entries, Lines, Matrices, Meaning
from fastdhc.graphs.options import InputOptions
from fastdhc.io.formats import arrays, numbered
from fastdhc.io.parsing import Dialect, ParsedTable, Rest, Role, parse_table
from fastdhc.io.source import Source

SIGNATURE = rb"(?i)(?:\xef\xbb\xbf)?\s*%%? ?MatrixMarket"  # Network Repository's have one %
_HEADER = re.compile(
    SIGNATURE + rb"\s*matrix\s+(coordinate|array)\s+(pattern|real|double|integer|unsigned-integer)"
    rb"\s+(general|symmetric|skew-symmetric|hermitian)\b[^\r\n]*(?:\s|%[^\r\n]*)*+"
    rb"(\d{1,18})[ \t]+(\d{1,18})(?:[ \t]+(\d{1,18}))?\b"
)
_MIRROR_SIGNS = {b"general": 0, b"symmetric": 1, b"hermitian": 1, b"skew-symmetric": -1}


def read_matrix_market(source: Source, options: InputOptions) -> Iterator[Draft]:
    where, text = source.label, source.read()
    header = _HEADER.match(text)
    if header is None or (header[1].lower() == b"coordinate") != bool(header[6]):
        raise InputError(
            f"{where}: does not start as a real matrix does, with a line such as '%%MatrixMarket "
            "matrix coordinate real general' and then its sizes; save it again with real values, "
            "or if it is a plain edge list, give it the extension .edges"
        )
    n_nodes, sign = int(header[4]), _MIRROR_SIGNS[header[3].lower()]
    arrays.check_matrix(where, (n_nodes, int(header[5])), options)
    line = numbered.count_lines(text[: header.end()]) + 1

    if not header[6]:
        roles, rest = [Role.NUMBER], Rest.FAULT
        n_entries = n_nodes * (n_nodes + sign) // 2 if sign else n_nodes**2
    elif header[2].lower() == b"pattern":
        roles, rest, n_entries = [Role.INTEGER] * 2, Rest.SKIP, int(header[6])
    else:
        roles, rest, n_entries = [Role.INTEGER] * 2 + [Role.NUMBER], Rest.FAULT, int(header[6])
    table = parse_table(where, text[header.end() :], Dialect(" ", rest=rest), roles, options, line)
    if table.n_rows != n_entries:
        raise numbered.count_error(where, line, n_entries, table.n_rows, "entries")
    draft: Draft
    if header[6]:
        draft = _sparse(where, table, n_nodes, sign)
    else:
        draft = Matrices(_dense(table.numbers[:, 0], n_nodes, sign)[None], where=where)
    draft.is_undirected = sign > 0
    yield draft


def _sparse(where: str, table: ParsedTable, n_nodes: int, sign: int) -> Entries:
    rows, cols = numbered.ends_of(where, table, n_nodes)
    names, lines = np.arange(1, n_nodes + 1), Lines(*table.lines)
    if table.numbers.shape[1] == 0:
        meaning = Meaning.EDGES if sign else Meaning.CELLS
        return numbered.draft_graph(where, meaning, names, rows, cols, lines)
    values = table.numbers[:, 0]
    draft = numbered.draft_graph(where, Meaning.CELLS, names, rows, cols, None if sign else lines)
    if sign:
        apart = rows != cols
        draft.rows, draft.cols = np.append(rows, cols[apart]), np.append(cols, rows[apart])
        values = np.append(values, sign * values[apart])
    draft.columns.edges["weights"] = values
    return draft


def _dense(values: Array, n_nodes: int, sign: int) -> Array:
    """The cells come column by column, and of a symmetric matrix only the lower triangle does."""
    if not sign:
        return values.reshape(n_nodes, n_nodes).T
    matrix = np.zeros((n_nodes, n_nodes))
    upper = np.tri(n_nodes, k=0 if sign > 0 else -1, dtype=bool).T
    matrix[upper] = sign * values
    matrix.T[upper] = values
    return matrix
