"""What a DHCProfile counts: types of nodes and of edges, each packed into one integer key.

A view names some quantities of a node. A node's type under a view is the view with the node's
values; an edge's type is the view with the values of both its ends, in either order.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from fastdhc._util.types import Array
from fastdhc.dhc.functions import LAST_ROUND
from fastdhc.profile.bins import BIN_STARTS

ORDERS = (0, 1, 2, 4, 8, LAST_ROUND)
LABEL, DEGREE, H1, H2, H4, H8, CORE = range(1 + len(ORDERS))  # rows of a table of quantities
_WORDS = ("label", "degree", "H-index", "round 2", "round 4", "round 8", "coreness")


class View(NamedTuple):
    of_edges: bool
    quantities: tuple[int, ...]


# Saved models hold keys, so a change to anything below needs a new format version.
VIEWS = [
    *(View(False, view) for view in [(), (DEGREE,), (H1,), (H2,), (H4,), (H8,), (CORE,)]),
    *(View(True, view) for view in [(), (DEGREE,), (CORE,), (DEGREE, H1), (DEGREE, CORE)]),
]
_VALUE_BITS = 7  # and the label takes 11
_END_BITS, _VIEW_SHIFT = 28, 57  # the labelled flag lies between
_LABELLED = 1 << 56

EDGE_QUANTITIES = sorted({LABEL}.union(*(view.quantities for view in VIEWS if view.of_edges)))


def keys_of(ends: Sequence[Array], labelled: bool) -> Array:
    """Return a row of keys for each node or edge, given the table of quantities of each end."""
    return np.column_stack(list(_keys_by_view(ends, labelled)))


def _keys_by_view(ends: Sequence[Array], labelled: bool) -> Iterator[Array]:
    for with_label in range(1 + labelled):
        for number, view in enumerate(VIEWS):
            if view.of_edges == (len(ends) == 2):
                packed = [_pack(table, view, bool(with_label)) for table in ends]
                if view.of_edges:
                    packed = [np.minimum(*packed) << _END_BITS | np.maximum(*packed)]
                yield number << _VIEW_SHIFT | with_label * _LABELLED | packed[0]


def _pack(table: Array, view: View, with_label: bool) -> Array:
    packed: Array = table[LABEL].astype(np.int64) * with_label
    for quantity in view.quantities:
        packed = packed << _VALUE_BITS | table[quantity]
    return packed


def view_of(key: int) -> View:
    return VIEWS[key >> _VIEW_SHIFT]


def describe(key: int, labels: Sequence[str]) -> str:
    """Say in words what a key counts. Label 0 is the unknown one, and 1 is labels[0]."""
    view, packed = view_of(key), key % _LABELLED

    def describe_end(packed: int) -> str:
        words = []
        for quantity in reversed(view.quantities):
            packed, value = divmod(packed, 1 << _VALUE_BITS)
            low, high = BIN_STARTS[value], BIN_STARTS[value + 1] - 1
            words.append(f"{_WORDS[quantity]} is {low}" + f" to {high}" * int(high > low))
        if key & _LABELLED:
            words.append(f"label is {labels[packed - 1]}" if packed else "no known label")
        return " and ".join(reversed(words))

    unit = "edges" if view.of_edges else "nodes"
    if not view.quantities and not key & _LABELLED:
        return unit
    if not view.of_edges:
        return f"{unit}: {describe_end(packed)}"
    first, second = map(describe_end, divmod(packed, 1 << _END_BITS))
    return f"{unit}: from ({first}) to ({second})"
