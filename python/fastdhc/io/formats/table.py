"""Reads delimited text: a matrix, an edge list, a time series, or a table of molecules."""

from collections.abc import Iterator
from dataclasses import replace

from fastdhc.graphs.drafts import Draft
from fastdhc.graphs.molecules import SmilesPart
from fastdhc.graphs.options import InputOptions
from fastdhc.io.companions import refuse_companion
from fastdhc.io.delimited.table import open_table
from fastdhc.io.formats.molecule_table import split_molecules
from fastdhc.io.source import Source
from fastdhc.tables.drafting import draft_table
from fastdhc.tables.header import UnsureHeaderError
from fastdhc.tables.table import Table


def read_table(
    source: Source, options: InputOptions, *, may_lack_weights: bool = False
) -> Iterator[Draft]:
    try:
        table = open_table(source, options, may_lack_weights=may_lack_weights)
    except UnsureHeaderError:  # which is no matter, if the table is no graph anyway
        headed = replace(options, header=True)
        refuse_companion(source, open_table(source, headed, may_lack_weights=may_lack_weights))
        raise
    return drafts_of(source, table, options)


def split_table(source: Source, options: InputOptions) -> Iterator[SmilesPart] | None:
    """Only a table of molecules comes in parts."""
    return split_molecules(source, open_table(source, options), options)


def read_edge_list(source: Source, options: InputOptions) -> Iterator[Draft]:
    """Read a file whose extension says that it is an edge list."""
    return read_table(source, as_edge_list(options))


def read_ncol(source: Source, options: InputOptions) -> Iterator[Draft]:
    """Read an edge list in which each edge may have a weight or not."""
    return read_table(source, as_edge_list(options), may_lack_weights=True)


def as_edge_list(options: InputOptions) -> InputOptions:
    """Return options that take a table for an edge list, unless they say what else it is."""
    if options.format or options.timeseries or options.smiles is not None:
        return options
    return replace(options, format="edgelist")


def drafts_of(source: Source, table: Table, options: InputOptions) -> Iterator[Draft]:
    """Draft a file's table, of whichever format."""
    if (parts := split_molecules(source, table, options)) is not None:
        yield from (part.parse(options) for part in parts)
        return
    refuse_companion(source, table)
    yield draft_table(table, options)
