"""What all pictures share: the figure, the styles of classes, and labels that stay text."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from fastdhc._util.errors import InputError
from fastdhc._util.extras import require
from fastdhc._util.text import printable
from fastdhc._util.types import Array
from fastdhc.evaluate.alignment import aligned, row_names
from fastdhc.evaluate.values import Values, read_values

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Properties for a label that holds a user's text, which matplotlib would typeset if it had a $.
PLAIN_TEXT: dict[str, Any] = {"parse_math": False, "usetex": False}
SIZE = (7.5, 4.5)  # inches
GREY = "#b0b0b0"

# Okabe and Ito's colours, which colour-blind readers tell apart, but for the faint yellow. No two
# classes share both colour and marker, since the two lengths have no common factor.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#222222")
_MARKERS = "os^DvP<X>"
_MAX_CLASSES = 60
_LEGEND_ROWS = 21


class Group(NamedTuple):
    """Graphs that are drawn alike."""

    label: str
    members: Array
    style: dict[str, Any]


def axes_or_new(ax: "Axes | None", size: tuple[float, float] = SIZE) -> "Axes":
    if ax is None:
        _, ax = require("matplotlib.pyplot", "plot").subplots(figsize=size, layout="constrained")
    return ax


def open_frame(ax: "Axes") -> None:
    ax.spines[["top", "right"]].set_visible(False)


def checked_targets(targets: Any, embedding: Any, n_graphs: int) -> Values | None:
    if targets is None:
        return None
    values = read_values(aligned(targets, row_names(embedding), "the targets"), "the targets")
    if len(values.codes) != n_graphs:
        raise InputError(f"there are {len(values.codes):,} targets; give {n_graphs:,}, one a graph")
    return values


def by_class(targets: Values | None, n_graphs: int) -> list[Group]:
    """Return a group for each class, and a grey one for the graphs that have none."""
    if targets is None:
        return [Group("", np.ones(n_graphs, bool), style_of(0))]
    if len(targets.levels) > _MAX_CLASSES:
        raise InputError(
            f"{len(targets.levels):,} classes are too many to tell apart; group them into "
            f"{_MAX_CLASSES}"
        )
    names = list(map(str, targets.levels.tolist()))
    groups = [counted(name, targets.codes == n, style_of(n)) for n, name in enumerate(names)]
    return groups + without_target(targets)


def without_target(targets: Values) -> list[Group]:
    style = {"color": GREY, "marker": "."}
    return [counted("no target", targets.missing, style)] if targets.missing.any() else []


def counted(name: str, members: Array, style: dict[str, Any]) -> Group:
    return Group(f"{name} (n = {members.sum():,})", members, style)


def style_of(number: int) -> dict[str, Any]:
    return {"color": COLOURS[number % len(COLOURS)], "marker": _MARKERS[number % len(_MARKERS)]}


def add_legend(
    ax: "Axes",
    marks: Sequence[Any],
    labels: Sequence[str],
    title: str | None = None,
    **options: Any,
) -> None:
    """Put a legend beside the axes, or where the options say."""
    if not any(labels):
        return
    settings: dict[str, Any] = {
        "loc": "upper left",
        "bbox_to_anchor": (1, 1),
        "frameon": False,
        "ncols": -(-len(marks) // _LEGEND_ROWS),
        "fontsize": "small" if len(marks) > _LEGEND_ROWS // 2 else None,
        "handletextpad": 0.4,
        "title": title and printable(title),
        "alignment": "left",
    }
    legend = ax.legend(marks, ["?"] * len(marks), **settings | options)
    legend.get_title().set(**PLAIN_TEXT)
    # Set afterwards, since matplotlib would hide a name with a leading _.
    for text, label in zip(legend.get_texts(), labels, strict=True):
        text.set(text=printable(label), **PLAIN_TEXT)
