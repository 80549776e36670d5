"""What all pictures share: the figure, the styles of classes, and labels that stay text."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from fastdhc._util.errors import InputError
from fastdhc._util.extras import require
from fastdhc._util.types import Array
from fastdhc.evaluate.score import number_classes

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Properties for a label that holds a user's text, which matplotlib would typeset if it had a $.
PLAIN_TEXT: dict[str, Any] = {"parse_math": False, "usetex": False}

_MAX_CLASSES = 60
_MARKERS = "os^Dv<"


def axes_or_new(ax: "Axes | None") -> "Axes":
    if ax is None:
        _, ax = require("matplotlib.pyplot", "plot").subplots(
            figsize=(7.5, 4.5), layout="constrained"
        )
    return ax


def styled_classes(
    targets: ArrayLike | None, n_graphs: int
) -> Iterator[tuple[str, Array, dict[str, Any]]]:
    """Yield the name, the members and the style of each class."""
    names, classes = number_classes(np.zeros(n_graphs) if targets is None else targets, n_graphs)
    if len(names) > _MAX_CLASSES:
        raise InputError(
            f"{len(names):,} classes are too many to tell apart; group them into {_MAX_CLASSES}"
        )
    for number, name in enumerate(names):
        style = {"color": f"C{number % 10}", "marker": _MARKERS[number // 10]}
        yield "" if targets is None else str(name), classes == number, style


def add_legend(ax: "Axes", marks: Sequence[Any], names: Sequence[str], **options: Any) -> None:
    if not any(names):
        return
    place: dict[str, Any] = {"loc": "upper left", "bbox_to_anchor": (1, 1), "frameon": False}
    legend = ax.legend(marks, ["?"] * len(marks), ncols=len(marks) // 21 + 1, **place, **options)
    # Set afterwards, since matplotlib would hide a name with a leading _.
    for text, name in zip(legend.get_texts(), names, strict=True):
        text.set(text=name, **PLAIN_TEXT)
