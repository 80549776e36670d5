"""Reads Cytoscape's SIF: each line has a node, a kind of relation, and the nodes related to it."""

import re
from collections.abc import Iterator

import numpy as np

from fastdhc._util.errors import InputError
from fastdhc.graphs.drafts import Draft
from fastdhc.graphs.options import InputOptions
from fastdhc.io.formats.lists import draft_named, neighbour_cells
from fastdhc.io.parsing import Dialect, parse_lists
from fastdhc.io.source import Source

_TABLE_HEADER = re.compile(
    rb"(?i)\W*(?:participant_a|source|from|node_?1)\W+\w+\W+(?:participant_b|target|to|node_?2)\b"
)


def read_sif(source: Source, options: InputOptions) -> Iterator[Draft]:
    where, text = source.label, source.read()
    if _TABLE_HEADER.match(text):
        raise InputError(
            f"{where}: starts with a header, and SIF has none; give it the extension .tsv, and "
            "name the two columns of nodes with ends="
        )
    # The format's own rule: names may hold spaces only in a file that has tabs.
    delimiter = options.delimiter or ("\t" if re.search(rb"\t", text) else " ")
    lists = parse_lists(where, text, Dialect(delimiter, comments=""), options)
    if (lacks_target := np.diff(lists.offsets) == 2).any():
        raise InputError(
            f"{where}: line {lists.lines[lacks_target.argmax()]} has two cells, where SIF has a "
            "node, a relation and a node; if it is an edge list, give it the extension .edges"
        )
    yield draft_named(where, lists, lists.offsets[:-1], neighbour_cells(lists, 2))
