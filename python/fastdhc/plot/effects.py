"""The effect at each node, with the significant ones named."""

from typing import TYPE_CHECKING

import numpy as np
from scipy import stats

from fastdhc._util.errors import InputError, require_integer
from fastdhc._util.text import printable
from fastdhc.evaluate.effects import LEVEL, Effects
from fastdhc.plot.canvas import COLOURS, GREY, PLAIN_TEXT, add_legend, axes_or_new, open_frame

if TYPE_CHECKING:
    from matplotlib.axes import Axes

EFFECTS_SIZE = (7.5, 6.0)  # inches
_ROWS_IN_ALL = 38  # lines of small text that fit that height
_MAX_NAME_LENGTH = 50


def node_effects(
    effects: Effects, *, level: float = LEVEL, max_names: int = 25, ax: "Axes | None" = None
) -> "Axes":
    """Draw the result of `compare_nodes`: each node's effect, in its 95% confidence interval.

    Nodes are ordered by effect. Those whose `p_max` or `q` is at most `level` are coloured, and
    the `max_names` strongest of them are named. All are named if they are that few.

    Examples
    --------
    >>> graphs = [nx.gnp_random_graph(12, 0.3 + 0.2 * (seed % 2), seed) for seed in range(40)]
    >>> ax = fastdhc.plot.node_effects(fastdhc.evaluate.compare_nodes(graphs, [0, 1] * 20))
    """
    if not isinstance(effects, Effects):
        raise InputError("node_effects draws a table of effects; pass compare_nodes(graphs, ...)")
    if not 0 < level < 1:
        raise InputError(f"level={level!r} is not usable: give a probability, such as 0.05")
    require_integer("max_names", max_names, 0)
    nodes = np.argsort(effects.effect, kind="stable")[: (~effects.constant).sum()]
    effect, half = effects.effect[nodes], effects.se[nodes] * stats.t.ppf(0.975, effects.df)
    family_wise = effects.p_max[nodes] <= level
    discovered = (effects.q[nodes] <= level) & ~family_wise
    significant = family_wise | discovered

    is_strongest = np.argsort(np.argsort(-abs(effects.t[nodes]), kind="stable")) < max_names
    named = is_strongest & (significant | (len(nodes) <= max_names))
    # A named node gets a whole row. The others share what is left, so that no names overlap.
    rows_left = max(_ROWS_IN_ALL - named.sum(), _ROWS_IN_ALL / 3)
    heights = np.where(named, 1, min(1, rows_left / max((~named).sum(), 1)))
    y = np.cumsum(heights) - heights / 2

    ax = axes_or_new(ax, EFFECTS_SIZE)
    ax.axvline(0, color="black", lw=0.6)
    kinds = [
        (f"family-wise p ≤ {level:g}", family_wise, COLOURS[1], "o"),
        (f"false discovery rate ≤ {level:g}", discovered, COLOURS[0], "s"),
        ("not significant", ~significant, GREY, "o"),
    ]
    marks, labels = [], []
    for label, members, colour, marker in kinds:
        if members.any():
            widths = np.where(named, 1.4, np.clip(6 * heights, 0.2, 0.8))[members]
            low, high = (effect - half)[members], (effect + half)[members]
            ax.hlines(y[members], low, high, colors=colour, linewidths=widths)
            sizes = np.where(named, 22, 4)[members]
            ax.scatter(effect[members], y[members], sizes, colour, marker=marker, lw=0)
            marks += ax.plot([], [], color=colour, marker=marker, ms=4.5)  # for the legend
            labels.append(f"{label} ({members.sum():,})")

    names = [_label(name, effects.unit) for name in effects.names[nodes[named]]]
    ax.set_yticks(y[named], names, fontsize="small", **PLAIN_TEXT)
    shown = f"{len(nodes):,} {effects.unit}s, by effect"
    if (significant & ~named).any():
        shown += f"; the {named.sum()} with the largest |t| are named"
    ax.set(ylim=(-0.5, heights.sum() + 0.5), ylabel=shown)
    ax.set_xlabel(f"{printable(effects.meaning)}\nwith 95% confidence intervals", **PLAIN_TEXT)
    open_frame(ax)
    add_legend(ax, marks, labels, loc="lower right", ncols=3, fontsize="small", columnspacing=0.8)
    return ax


def _label(name: str, unit: str) -> str:
    name = (
        f"{unit} {name}" if name.isdecimal() else printable(name)
    )  # a number would read as a scale
    return name if len(name) <= _MAX_NAME_LENGTH else f"{name[: _MAX_NAME_LENGTH - 1]}…"
