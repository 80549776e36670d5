"""Finds weights, labels and attributes among the keyed values of NetworkX and igraph graphs.

Each choice is made for one graph alone, so that no graph's result depends on its neighbours.
"""

from collections.abc import Callable, Collection, Sequence
from typing import Any

import numpy as np

from fastdhc._util.arrays import from_objects
from fastdhc._util.errors import InputError
from fastdhc._util.types import Array
from fastdhc.graphs.options import InputOptions
from fastdhc.graphs.weights import choose_weight

# Gives a key's value for each node, or for each edge, with None where there is none.
ValuesOf = Callable[[Any], list[Any]]

_LABEL_KEYS = ("label", "node_label", "feature")
_ATTRIBUTE_KEYS = ("attributes", "x")


def find_weights(
    where: str, keys: Collection[Any], values_of: ValuesOf, options: InputOptions
) -> Array | None:
    """Return the weight of each edge of a graph that has edges, with NaN for a missing one.

    If no option uses weights, any real values serve, since they only show whether the graph is a
    weighted matrix in another form.
    """
    key = choose_weight(where, keys, options)
    if key is None:
        key = next((key for key in keys if isinstance(values_of(key)[0], float)), None)
    if key is None:
        return None
    values = values_of(key)
    try:
        return np.array(values, float).reshape(len(values))
    except (TypeError, ValueError, OverflowError) as error:
        if not options.uses_weights:
            return None
        raise InputError(
            f"{where}: {key!r} does not give one real number for each edge ({error}); mend it, "
            "or choose another key with weight="
        ) from error


def find_node_columns(
    where: str, keys: Collection[Any], values_of: ValuesOf, options: InputOptions
) -> dict[str, Array]:
    """Return the labels and attributes of a graph that has nodes."""
    found = {}
    for key in _choose_keys(where, "node_label", options.node_label, _LABEL_KEYS, keys):
        found["labels"] = from_objects(["" if v is None else v for v in values_of(key)])
    blocks = []
    asked = options.node_attributes
    for key in _choose_keys(where, "node_attributes", asked, _ATTRIBUTE_KEYS, keys):
        values = values_of(key)
        try:
            gap = np.full(np.shape(next((v for v in values if v is not None), 0)), np.nan)
            block = np.array([gap if value is None else value for value in values], float)
        except (TypeError, ValueError) as error:
            if asked is None:
                continue  # a customary name, put to another use
            raise InputError(
                f"{where}: node_attributes={key!r} must name numbers, or rows of one length: "
                f"{error}"
            ) from error
        if asked or key != "x" or block.ndim > 1:  # a lone x is a drawing's
            blocks.append(block.reshape(len(values), -1))
    if blocks:
        found["attributes"] = np.hstack(blocks)
    return found


def has_attributes(keys: Collection[Any], options: InputOptions) -> bool:
    """Whether attributes are to be looked for, where the values and not only the keys decide."""
    return options.node_attributes is not None or any(key in keys for key in _ATTRIBUTE_KEYS)


def _choose_keys(
    where: str,
    option: str,
    asked: str | Sequence[str] | None,
    customary: Sequence[str],
    present: Collection[Any],
) -> Sequence[str]:
    if asked is None:
        return [key for key in customary if key in present][:1]
    asked = [asked] if isinstance(asked, str) else asked
    if missing := [key for key in asked if key not in present]:
        raise InputError(
            f"{where}: no node has {missing[0]!r}; choose {option}= among "
            f"{sorted(map(str, present))}"
        )
    return asked
