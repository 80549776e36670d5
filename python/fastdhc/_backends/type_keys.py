"""The key of each node's and edge's types, in NumPy. cpp/features/typing.hpp gives the same keys.

Saved models hold keys, so a change to anything here needs a new format version.
"""

from collections.abc import Iterator

import numpy as np

from fastdhc._backends.interface.features import Typing, View
from fastdhc._util.types import Array

VALUE_BITS, END_BITS, PREFIX_BITS = 7, 28, 7
PREFIX_SHIFT = 64 - PREFIX_BITS


def node_keys(typing: Typing) -> Iterator[Array]:
    """Yield the key of each node under each node view."""
    for view in typing.node_views:
        yield view.prefix | _pack(typing, view)


def edge_keys(typing: Typing, sources: Array, targets: Array) -> Iterator[Array]:
    """Yield the key of each edge under each edge view."""
    for view in typing.edge_views:
        packed = _pack(typing, view)
        one, other = packed[sources], packed[targets]
        yield view.prefix | np.minimum(one, other) << END_BITS | np.maximum(one, other)


def colour_keys(typing: Typing, rows: Array | int, nodes: Array | slice = slice(None)) -> Array:
    """Return the keys of some nodes' colours."""
    hashes = typing.colours[rows, nodes] >> PREFIX_BITS
    return np.asarray(typing.colour_prefixes[rows] | hashes.view(np.int64))


def _pack(typing: Typing, view: View) -> Array:
    packed: Array = typing.labels.astype(np.int64) * (view.quantities & 1)
    for row, values in enumerate(typing.values):
        if view.quantities & (2 << row):
            packed = packed << VALUE_BITS | values
    return packed
