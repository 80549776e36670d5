"""read: files and folders in, one batch out, and all bad files reported together."""

import os
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from fastdhc._util.types import Graphs, PathLike
from fastdhc.adapters.objects import iter_batches
from fastdhc.graphs.batch import GraphBatch
from fastdhc.graphs.options import InputOptions
from fastdhc.io.discovery import find_sources
from fastdhc.io.findings import Findings
from fastdhc.io.pipeline import read_sources

Paths = PathLike | Iterable[PathLike]


def read(paths: Paths, **options: Any) -> GraphBatch:
    """Read graphs from a file, a folder, a TU folder or zip, or a list of these.

    A folder gives its graph files in natural name order. Hidden files are passed over, and an
    InputWarning names each other file that is not a graph, with the reason.

    Parameters
    ----------
    paths
        Tables (text, .xlsx, Parquet), arrays, graph formats and molecules. Any of them may be
        compressed with gzip, bzip2 or xz.
    pattern : str, optional
        A glob that chooses a folder's files. `**` descends, and names are then relative paths.
    skip_bad : bool
        Warn of files and molecules that cannot be read, and go on without them.
    format : "matrix", "edgelist" or "crosstab", optional
        What a table or an array holds, where its shape does not tell.
    ends : pair of str or int, optional
        The two columns that hold an edge's nodes, by name or by position from 0.
    by : str, int or False, optional
        The column that says which graph a row belongs to. False makes all rows one graph.
    ids : "text", optional
        Take each node's name as it is written, even if it looks like a number or a missing value.
    n_nodes : int, optional
        The number of nodes of an edge list, with the isolated ones.
    delimiter : str, optional
        The character between the cells of a text; " " stands for runs of spaces and tabs.
    decimal : "." or ",", optional
        The decimal mark, where the numbers do not tell.
    header : bool, optional
        Whether the first row holds names, where its cells do not tell.
    comments : bool, optional
        Whether lines that start with # or % are comments, where they look like rows.
    variable, names : str, optional
        In a .mat or .npz file, the variables that hold the matrices and their names. In a workbook,
        `variable` is the sheet, and in a file of AFNI's, the matrix. In a table of molecules,
        `names` is the column of their names.
    smiles, column : str or int, optional
        In a table of molecules, the column of SMILES, and the column that becomes `targets`.
    properties : str or list of str, optional
        Further columns of that table, to keep as text in `properties`.
    **options
        Those of `as_batch`, such as `density` and `weighted`.

    Raises
    ------
    InputError
        Naming each bad file, the line or cell, and the remedy.

    Examples
    --------
    >>> _ = (tmp_path / "triangle.csv").write_text("from,to\\na,b\\nb,c\\nc,a\\n")
    >>> graphs = fastdhc.read(tmp_path)
    >>> graphs.names, graphs.node_names
    (array(['triangle.csv'], dtype=object), array(['a', 'b', 'c'], dtype=object))
    """
    return GraphBatch.concatenate(list(iter_read(paths, **options)))


def iter_read(paths: Paths, **options: Any) -> Iterator[GraphBatch]:
    """Yield what `read` gives, in batches of bounded size.

    After a bad file nothing more is yielded, but the rest are still read, to be reported with it.
    """
    return iter_files(paths, InputOptions.from_keywords(options))


def iter_files(paths: Paths, options: InputOptions) -> Iterator[GraphBatch]:
    findings = Findings(options)
    yield from read_sources(find_sources(paths, options), options, findings)
    findings.conclude()


def iter_any(source: Paths | Graphs, options: InputOptions) -> Iterator[GraphBatch]:
    """Yield batches from paths, or from graphs in memory."""
    first: Any = source
    if isinstance(source, Iterator):
        rest = (item for item in source)  # RDKit's suppliers start anew at each iter()
        peeked = list(islice(rest, 1))
        first, source = next(iter(peeked), None), chain(peeked, rest)
    elif isinstance(source, list | tuple) or getattr(source, "ndim", 0) == 1:
        first = next(iter(first), None)
    if isinstance(first, str | os.PathLike):
        return iter_files(source, options)
    return iter_batches(source, options)
