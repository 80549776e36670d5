"""Reads adjacency lists, as NetworkX writes them: each line has a node, and then its neighbours."""

import re
from collections.abc import Iterator

import numpy as np

from fastdhc._util.errors import InputError
from fastdhc.graphs.drafts import Draft
from fastdhc.graphs.options import InputOptions
from fastdhc.io.formats.lists import draft_named, first_line_with, neighbour_cells
from fastdhc.io.parsing import Dialect, ParsedLists, parse_lists
from fastdhc.io.source import Source
from fastdhc.tables.edge_data import MULTILINE_ADVICE, is_edge_data

_BY_NETWORKX = re.compile(rb"#[^\r\n]*\s+# GMT ")


def read_adjlist(source: Source, options: InputOptions) -> Iterator[Draft]:
    dialect = Dialect(
        options.delimiter or " ",
        comments="" if options.comments is False else "#",
    )
    text = source.read()
    lists = parse_lists(source.label, text, dialect, options)
    if lists.cells.names.dtype == object:
        for code, name in enumerate(lists.cells.names.tolist()):
            if not name.isalnum() and (doubt := _doubt(name, dialect, options)):
                line = first_line_with(lists, code)
                raise InputError(f"{source.label}: line {line}: {name[:40]!r} {doubt}")
        if _BY_NETWORKX.match(text):
            _refuse_split_names(source.label, lists)
    yield draft_named(source.label, lists, lists.offsets[:-1], neighbour_cells(lists, 1))


def _refuse_split_names(where: str, lists: ParsedLists) -> None:
    """NetworkX starts a line with each node, but puts no quotes around a name with spaces."""
    codes, names = lists.cells
    n_lines = np.bincount(codes[0, lists.offsets[:-1]], minlength=len(names))
    if not n_lines.all():
        code = int(n_lines.argmin())
        raise InputError(
            f"{where}: line {first_line_with(lists, code)}: {names[code][:40]!r} starts no line, "
            "although NetworkX gives each node one. If names hold spaces, write and read the file "
            'with delimiter="\\t". If you have edited the file, remove the comments at its top'
        )


def _doubt(name: str, dialect: Dialect, options: InputOptions) -> str | None:
    """Say why a cell may be something else than the name of a node."""
    if is_edge_data(name):
        return MULTILINE_ADVICE
    if dialect.comments and name.startswith("#"):
        return (
            "could be a node, or start a comment; remove the comments and pass comments=False, "
            "or give each comment a line of its own"
        )
    if options.delimiter is None and ("," in name or ";" in name):
        return 'could be one name or several; say what separates them, as in delimiter="," or " "'
    if options.delimiter is None and name.endswith(":"):
        return 'ends in a colon; remove the colons, or pass delimiter=" " if it is a name'
    return None
