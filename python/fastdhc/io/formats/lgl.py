"""Reads LGL: a line `# NODE`, and then a line `NEIGHBOUR [WEIGHT]` for each of its edges."""

from collections.abc import Iterator

import numpy as np

from fastdhc._util.errors import InputError
from fastdhc.graphs.drafts import Draft
from fastdhc.graphs.options import InputOptions
from fastdhc.io.formats.lists import draft_named, numbers_of
from fastdhc.io.formats.numbered import add_weights
from fastdhc.io.parsing import Dialect, parse_lists
from fastdhc.io.source import Source


def read_lgl(source: Source, options: InputOptions) -> Iterator[Draft]:
    where = source.label
    lists = parse_lists(where, source.read(), Dialect(" ", comments=""), options)
    starts, lengths = lists.offsets[:-1], np.diff(lists.offsets)
    is_head = (lists.cells.names == "#")[lists.cells.codes[0, starts]]
    head_of_line = np.cumsum(is_head) - 1
    if (malformed := (lengths > 2) | (is_head & (lengths < 2)) | (head_of_line < 0)).any():
        raise InputError(
            f"{where}: line {lists.lines[malformed.argmax()]} is neither '# NODE' nor, under such "
            "a line, 'NEIGHBOUR [WEIGHT]'; mend or remove it"
        )
    heads, neighbours = starts[is_head] + 1, starts[~is_head]
    draft = draft_named(where, lists, heads, (heads[head_of_line[~is_head]], neighbours))
    has_weight = lengths[~is_head] == 2
    weights = np.full(len(neighbours), np.nan)
    weights[has_weight] = numbers_of(where, lists, neighbours[has_weight] + 1)
    yield add_weights(draft, {"weight": weights}, options)
