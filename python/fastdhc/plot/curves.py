"""The entropy of each class of graphs, round by round."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from fastdhc._util.errors import InputError
from fastdhc._util.types import Array
from fastdhc.evaluate.features import checked_vectors
from fastdhc.evaluate.values import Values
from fastdhc.plot.canvas import (
    Group,
    add_legend,
    axes_or_new,
    by_class,
    checked_targets,
    counted,
    open_frame,
    style_of,
    without_target,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MAX_BANDS = 5  # more would hide each other
_MAX_MARKS = 30


def entropy_curves(
    embedding: ArrayLike,
    targets: ArrayLike | None = None,
    *,
    label: str | None = None,
    ax: "Axes | None" = None,
) -> "Axes":
    """Draw each class's median DHC-E row by round, as far as any of its graphs changes.

    Up to five classes get a band that holds half of their graphs. A measurement is cut into
    thirds. `label` says what the targets are, above the legend.

    Examples
    --------
    >>> ax = fastdhc.plot.entropy_curves(fastdhc.dhce([nx.path_graph(9), nx.path_graph(12)]))
    """
    rows = checked_vectors(embedding)
    if sparse.issparse(rows) or len(rows) == 0:
        raise InputError("entropy_curves takes one or more rows of DHC-E; pass dhce(graphs)")
    values = checked_targets(targets, embedding, len(rows))
    if values is not None and values.is_measurement:
        groups = _by_thirds(values)
    else:
        groups = by_class(values, len(rows))
    ax, lines, with_bands = axes_or_new(ax), [], len(groups) <= _MAX_BANDS
    for _, members, style in groups:
        own = _without_padding(rows[members])
        steps = np.arange(own.shape[1])
        low, median, high = np.percentile(own, [25, 50, 75], axis=0)
        if with_bands:
            ax.fill_between(steps, low, high, color=style["color"], alpha=0.15, lw=0)
        lines += ax.plot(steps, median, ms=4, markevery=len(steps) // _MAX_MARKS + 1, **style)
    shown = "median and quartiles" if with_bands else "median"
    ax.set(xlabel="round, from degree or strength to coreness")
    ax.set(ylabel=f"entropy in bits ({shown})")
    ax.locator_params(axis="x", integer=True, min_n_ticks=1)
    open_frame(ax)
    add_legend(ax, lines, [group.label for group in groups], label)
    return ax


def _without_padding(rows: Array) -> Array:
    """Drop the columns that only repeat each graph's last round."""
    changes = np.flatnonzero(np.diff(rows, axis=1).any(axis=0))
    return rows[:, : changes.max(initial=-1) + 2]


def _by_thirds(targets: Values) -> list[Group]:
    values = targets.as_floats("the targets")
    thirds = np.searchsorted(np.nanquantile(values, [1 / 3, 2 / 3]), values)
    groups = []
    for third in np.unique(thirds[~targets.missing]):
        members = (thirds == third) & ~targets.missing
        name = f"{values[members].min():.3g} to {values[members].max():.3g}"
        groups.append(counted(name, members, style_of(third)))
    return groups + without_target(targets)
