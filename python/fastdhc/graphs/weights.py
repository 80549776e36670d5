"""Decides which named key, such as a column or an edge attribute, holds the weights."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from fastdhc._util.errors import InputError, NoWeightsError
from fastdhc.graphs.options import InputOptions

Key = TypeVar("Key")


def choose_weight(
    where: str, keys: Iterable[Key], options: InputOptions, customary: Sequence[str] = ("weight",)
) -> Key | None:
    """Return the key that `weight=` names, else the first customary one, in any letter case.

    Without one, return None, or refuse the graph if an option needs its weights.
    """
    keys = list(keys)
    for wanted in customary if options.weight is None else [options.weight]:
        matches = [key for key in keys if str(key).lower() == str(wanted).lower()]
        if str(wanted) in map(str, matches):
            matches = [key for key in matches if str(key) == str(wanted)]
        if len(matches) == 1:
            return matches[0]
        if matches and options.uses_weights:
            raise InputError(
                f"{where}: {matches} could each be the weights; choose one with weight=, or "
                "rename the others"
            )
    if options.weight is not None:
        remedy = f"choose weight= among {keys}" if keys else "its edges have no values at all"
        raise NoWeightsError(f"{where}: has no weights called {options.weight!r}; {remedy}")
    if options.uses_weights:
        raise no_weights_error(where, options, keys)
    return None


def no_weights_error(where: str, options: InputOptions, keys: Sequence[object] = ()) -> InputError:
    """Return the refusal of an option that needs weights, for a graph that has none."""
    if options.density is not None:
        option = "density="
    elif options.threshold is not None:
        option = "threshold="
    else:
        option = "weighted=True"
    remedy = f"name them with weight=, among {list(keys)}, or " if keys else ""
    return NoWeightsError(f"{where}: has no weights for {option}; {remedy}drop {option}")
