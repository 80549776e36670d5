"""The entropy of each class of graphs, round by round."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from fastdhc._util.errors import InputError
from fastdhc.evaluate.score import checked_vectors
from fastdhc.plot.canvas import add_legend, axes_or_new, styled_classes

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def entropy_curves(
    embedding: ArrayLike, targets: ArrayLike | None = None, *, ax: "Axes | None" = None
) -> "Axes":
    """Draw each class's median DHC-E row by round, in a band that holds half of its graphs.

    Examples
    --------
    >>> ax = fastdhc.plot.entropy_curves(fastdhc.dhce([nx.path_graph(9), nx.path_graph(12)]))
    """
    rows = checked_vectors(embedding)
    if sparse.issparse(rows) or len(rows) == 0:
        raise InputError("entropy_curves takes one or more rows of DHC-E; pass dhce(graphs)")
    groups = list(styled_classes(targets, len(rows)))
    ax, lines, steps = axes_or_new(ax), [], np.arange(rows.shape[1])
    for _, members, style in groups:
        low, median, high = np.percentile(rows[members], [25, 50, 75], axis=0)
        ax.fill_between(steps, low, high, color=style["color"], alpha=0.15, lw=0)
        lines += ax.plot(steps, median, markersize=4, markevery=len(steps) // 50 + 1, **style)
    ax.set(xlabel="round, from degree to coreness", ylabel="entropy (bits)")
    ax.locator_params(axis="x", integer=True)
    add_legend(ax, lines, [name for name, _, _ in groups])
    return ax
