"""Reads adjacency lists, as NetworkX writes them: each line has a node, and then its neighbours."""

from collections.abc import Iterator

from fastdhc._util.errors import InputError
from fastdhc.graphs.drafts import Draft
from fastdhc.graphs.options import InputOptions
from fastdhc.io.formats.lists import draft_named, first_line_with, neighbour_cells
from fastdhc.io.parsing import Dialect, parse_lists
from fastdhc.io.source import Source


def read_adjlist(source: Source, options: InputOptions) -> Iterator[Draft]:
    dialect = Dialect(
        options.delimiter or " ",
        comments="" if options.comments is False else "#",
    )
    lists = parse_lists(source.label, source.read(), dialect, options)
    if lists.cells.names.dtype == object:
        for code, name in enumerate(lists.cells.names.tolist()):
            if not name.isalnum() and (doubt := _doubt(name, dialect, options)):
                line = first_line_with(lists, code)
                raise InputError(f"{source.label}: line {line}: {name[:40]!r} {doubt}")
    yield draft_named(source.label, lists, lists.offsets[:-1], neighbour_cells(lists, 1))


def _doubt(name: str, dialect: Dialect, options: InputOptions) -> str | None:
    """Say why a cell may be something else than the name of a node."""
    if name == "{}" or name.startswith("{'"):
        return (
            "is the data of an edge, as in a multiline adjacency list; load it with "
            "networkx.read_multiline_adjlist, and give the graph to fastdhc.as_batch"
        )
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
