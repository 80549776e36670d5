"""The types that a node or an edge has by its label and its H-index rounds.

A view names some quantities of a node. A node's type under a view is the view with the node's
values; an edge's type is the view with the values of both its ends, in either order.
"""

from collections.abc import Sequence

import numpy as np

from fastdhc._backends.interface.features import View
from fastdhc._backends.type_keys import END_BITS, PREFIX_SHIFT, VALUE_BITS
from fastdhc._util.types import Array
from fastdhc.dhc.functions import LAST_ROUND
from fastdhc.profile.bins import bin_in_words

ORDERS = (0, 1, 2, 4, 8, LAST_ROUND)
DEGREE, H1, H2, H4, H8, CORE = range(len(ORDERS))  # rows of values
_WORDS = ("degree", "H-index", "round 2", "round 4", "round 8", "coreness")

# Saved models hold keys, so a change to anything below needs a new format version.
_OF_NODES = [(), (DEGREE,), (H1,), (H2,), (H4,), (H8,), (CORE,)]
_OF_EDGES = [(), (DEGREE,), (CORE,), (DEGREE, H1), (DEGREE, CORE)]
_ROWS = [*_OF_NODES, *_OF_EDGES]  # by the number that a key starts with
_LABELLED = 1 << (PREFIX_SHIFT - 1)


def node_and_edge_views(labelled: bool) -> tuple[list[View], list[View]]:
    """Return the views without the label, and if asked also with it."""
    nodes: list[View] = []
    edges: list[View] = []
    for number, rows in enumerate(_ROWS):
        bare = View(number << PREFIX_SHIFT, sum(2 << row for row in rows))
        views = nodes if number < len(_OF_NODES) else edges
        views.append(bare)
        if labelled:
            views.append(View(bare.prefix | _LABELLED, bare.quantities | 1))
    return nodes, edges


def uses_label(keys: Array) -> Array:
    """Mark the keys of views that have the label."""
    return np.asarray((keys >> PREFIX_SHIFT < len(_ROWS)) & (keys & _LABELLED != 0))


def with_other_labels(keys: Array, new_labels: Array) -> Array:
    """Renumber the labels in keys. Ascending `new_labels` keep the order of keys and of ends."""
    keys, chosen = keys.copy(), np.flatnonzero(uses_label(keys))
    shifts = VALUE_BITS * np.array(list(map(len, _ROWS)))[keys[chosen] >> PREFIX_SHIFT]
    for end in 0, END_BITS:  # a node has no second end, and its label 0 there stays 0
        old = (keys[chosen] >> end) % (1 << END_BITS) >> shifts
        keys[chosen] += (new_labels[old] - old) << (end + shifts)
    return keys


def describe(key: int, labels: Sequence[str]) -> str:
    """Say in words what a key counts. Label 0 is the unknown one, and 1 is labels[0]."""
    number, packed = key >> PREFIX_SHIFT, key % _LABELLED

    def describe_end(packed: int) -> str:
        words = []
        for row in reversed(_ROWS[number]):
            packed, value = divmod(packed, 1 << VALUE_BITS)
            words.append(f"{_WORDS[row]} is {bin_in_words(value)}")
        if key & _LABELLED:
            words.append(f"label is {labels[packed - 1]}" if packed else "no known label")
        return " and ".join(reversed(words))

    unit = "nodes" if number < len(_OF_NODES) else "edges"
    if not _ROWS[number] and not key & _LABELLED:
        return unit
    if unit == "nodes":
        return f"nodes: {describe_end(packed)}"
    first, second = map(describe_end, divmod(packed, 1 << END_BITS))
    return f"edges: from ({first}) to ({second})"
