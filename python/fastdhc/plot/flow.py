"""One graph's way from degree to coreness."""

from typing import TYPE_CHECKING, Any

import numpy as np

from fastdhc._util.arrays import group_equal
from fastdhc._util.errors import InputError, require_integer
from fastdhc._util.types import Array, Graphs
from fastdhc.adapters.objects import as_batch
from fastdhc.dhc.functions import dhce, rounds
from fastdhc.dhc.modes import with_mode
from fastdhc.graphs.batch import single
from fastdhc.plot.canvas import axes_or_new
from fastdhc.profile.bins import BIN_STARTS, binned
from fastdhc.profile.nodes import name_of_round

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_BAR = 0.12  # half the width of a round's bar


def h_index_flow(
    graph: Graphs,
    *,
    max_rounds: int = 8,
    mode: str | None = None,
    ax: "Axes | None" = None,
    **options: Any,
) -> "Axes":
    """Draw how one graph's nodes flow from their degree to their coreness.

    Each bar is a round's distribution of values, and above it stands its entropy: the graph's
    DHC-E row. Of a long sequence, `max_rounds` rounds are shown, most of them early ones.
    Weighted values are shown as the entropy counts them, in mean edge weights. `mode` and the
    options are those of `dhce`.

    Examples
    --------
    >>> ax = fastdhc.plot.h_index_flow(nx.karate_club_graph())
    """
    batch = single(as_batch(graph, **with_mode(options, mode)), "h_index_flow")
    if batch.n_nodes[0] == 0:
        raise InputError("the graph has no nodes to draw; choose another")
    n_threads, backend = options.get("n_threads"), options.get("backend")
    entropies = dhce(batch, mode=mode, n_threads=n_threads, backend=backend)[0]
    orders = _spread(len(entropies), require_integer("max_rounds", max_rounds, 2))
    values = rounds(batch, orders, n_threads, backend, mode)
    weighted = batch.weights is not None
    bins = binned(_in_mean_weights(values, batch.weights))
    ax = axes_or_new(ax)
    from matplotlib import cm, colors

    scale = cm.ScalarMappable(colors.Normalize(bins.min() - 0.5, bins.max() + 0.5), "turbo")
    palette = scale.to_rgba(np.arange(bins.max() + 1))
    for x, row in enumerate(bins):
        shares = np.bincount(row) / len(row)
        bottoms = np.cumsum(shares) - shares
        ax.bar(x, shares, 2 * _BAR, bottoms, color=palette[: len(shares)], ec="white", lw=0.3)
        if x:
            _draw_ribbons(ax, x, bins[x - 1], row, palette)

    names = [name_of_round(order, weighted) for order in orders]
    names[-1] += "\n(coreness)"
    ax.set_xticks(range(len(orders)), names)
    ax.set(ylabel="share of nodes", ylim=(0, 1))
    top = ax.secondary_xaxis("top", xlabel="entropy (bits)")
    top.set_xticks(range(len(orders)), [f"{entropies[order]:.2f}" for order in orders])
    ticks = np.unique(np.linspace(bins.min(), bins.max(), 9).round().astype(int))
    meaning = "node's value" if mode is None else f"node's value ({mode})"
    if weighted:
        meaning += ", in mean edge weights"
    key = ax.figure.colorbar(scale, ax=ax, label=meaning)
    key.set_ticks(ticks.tolist(), labels=list(map(str, BIN_STARTS[ticks])))
    return ax


def _in_mean_weights(values: Array, weights: Array | None) -> Array:
    if weights is not None and len(weights):
        values = np.floor(values / weights.mean() + 0.5)
    return values.astype(np.int64)


def _draw_ribbons(ax: "Axes", x: int, before: Array, after: Array, palette: Array) -> None:
    members, groups = group_equal([before, after])
    shares = np.bincount(groups) / len(groups)
    leaves = np.cumsum(shares) - shares
    by_arrival = np.lexsort((before[members], after[members]))
    arrives = np.empty_like(leaves)
    arrives[by_arrival] = np.cumsum(shares[by_arrival]) - shares[by_arrival]
    xs, eased = np.linspace(x - 1 + _BAR, x - _BAR, 24), (1 - np.cos(np.linspace(0, np.pi, 24))) / 2
    for start, end, share, color in zip(
        leaves, arrives, shares, palette[after[members]], strict=True
    ):
        bottom = start + (end - start) * eased
        ax.fill_between(xs, bottom, bottom + share, color=color, alpha=0.45, lw=0)


def _spread(n_rounds: int, count: int) -> list[int]:
    """Choose rounds at growing distances, with the first and the last."""
    if n_rounds <= count:
        return list(range(n_rounds))
    steps = np.geomspace(1, n_rounds - count + 1, count).round().astype(int) - 1
    return [int(step) for step in steps + np.arange(count)]
