"""Reads the graphs of the DIMACS and PACE challenges: a line `p KIND NODES EDGES`, then edges."""

import re
from collections.abc import Iterator

import numpy as np

from fastdhc._util.errors import InputError
from fastdhc.graphs.drafts import Draft, Lines, Meaning
from fastdhc.graphs.options import InputOptions
from fastdhc.io.formats import numbered
from fastdhc.io.parsing import Dialect, Role, parse_table
from fastdhc.io.source import Source

_DIRECTED = (b"sp", b"max", b"min", b"asn")
_UNMARKED = (b"tw", b"td", b"tdp", b"cep", b"ds", b"tww")  # PACE's edges start with no letter
_KINDS = b"|".join((b"edges?", b"col", b"clq", *_DIRECTED, *_UNMARKED))
SIGNATURE = (
    rb"(?:\xef\xbb\xbf)?(?:\s|[c%#][^\r\n]*)*+p[ \t]+("
    + _KINDS
    + rb")[ \t]+(\d{1,18})[ \t]+(\d{1,18})\b"
)
_OTHER_LINES = "cnxdv%#"  # comments, and what is said of nodes and of their geometry


def read_dimacs(source: Source, options: InputOptions) -> Iterator[Draft]:
    where, text = source.label, source.read()
    problem = re.match(SIGNATURE, text)
    if problem is None:
        raise InputError(
            f"{where}: does not start with a DIMACS line such as 'p edge NODES EDGES'; if it is a "
            "plain edge list, give it the extension .edges"
        )
    kind, n_nodes, n_edges = problem[1], int(problem[2]), int(problem[3])
    line = numbered.count_lines(text[: problem.end()]) + 1

    mark = [] if kind in _UNMARKED else [Role.KEY]
    keys = ["lower", "capacity", "cost"] if kind == b"min" else ["weight"]
    roles = [*mark, Role.INTEGER, Role.INTEGER] + [Role.NUMBER] * len(keys)
    dialect = Dialect(" ", comments=_OTHER_LINES, min_cells=len(mark) + 2)
    table = parse_table(where, text[problem.end() :], dialect, roles, options, line)
    lines = Lines(*table.lines)

    marks = table.keys[0].names.tolist() if mark else []
    if marks not in ([], ["e"], ["a"]):
        expected = marks[int(table.keys[0].codes[0, 0])]
        stray = 1 if expected in ("e", "a") else 0  # names come in the order of first mention
        at = int((table.keys[0].codes[0] == stray).argmax())
        raise InputError(
            f"{where}: line {lines.line_of(at)} starts with {marks[stray]!r}, but either all edges "
            "start with e, or all with a; mend or remove it"
        )
    is_directed = marks == ["a"] or (not marks and kind in _DIRECTED)
    # Published files of edges count or list each of them once, or in both directions.
    counts = [n_edges] if is_directed else [n_edges, 2 * n_edges, n_edges / 2]
    if table.n_rows not in counts:
        raise numbered.count_error(where, line, n_edges, table.n_rows, "edges")

    rows, cols = numbered.ends_of(where, table, n_nodes)
    meaning = Meaning.ARCS if is_directed else Meaning.EDGES
    draft = numbered.draft_graph(where, meaning, np.arange(1, n_nodes + 1), rows, cols, lines)
    yield numbered.add_weights(draft, dict(zip(keys, table.numbers.T, strict=True)), options)
