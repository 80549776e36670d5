"""Pictures of embeddings. Each function draws on `ax`, or on a new figure, and returns the Axes."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.decomposition import PCA
from sklearn.manifold import TSNE

from fastdhc._util.errors import InputError, require_integer
from fastdhc._util.extras import require
from fastdhc._util.types import Array, Graphs
from fastdhc.adapters.objects import as_batch
from fastdhc.dhc.functions import dhce, rounds
from fastdhc.evaluate.score import checked_vectors, number_classes
from fastdhc.graphs import csr
from fastdhc.graphs.batch import single
from fastdhc.profile.bins import BIN_STARTS, binned

if TYPE_CHECKING:
    from matplotlib.axes import Axes

__all__ = ["embedding_map", "entropy_curves", "h_index_flow"]

_MAX_CLASSES = 60
_MAX_TSNE_GRAPHS = 100_000
_MARKERS = "os^Dv<"
_BAR = 0.12  # half the width of a round's bar


def embedding_map(
    embedding: Any,
    targets: ArrayLike | None = None,
    *,
    method: str = "pca",
    ax: "Axes | None" = None,
    random_state: int | None = 0,
) -> "Axes":
    """Draw each graph as a point, by "pca" or "tsne", coloured by its class.

    Examples
    --------
    >>> graphs = [nx.barabasi_albert_graph(50, m, seed=m) for m in (1, 1, 2, 3)]
    >>> ax = fastdhc.plot.embedding_map(fastdhc.dhce(graphs), ["tree", "tree", "other", "other"])
    """
    vectors = checked_vectors(embedding)
    groups = list(_classes(targets, vectors.shape[0]))
    points, (x_label, y_label) = _project(vectors, method, random_state)
    ax = _axes(ax)
    size = float(np.clip(6000 / len(points), 3, 30))
    marks = [
        ax.scatter(
            points[members, 0],
            points[members, 1],
            s=size,
            alpha=0.7,
            lw=0,
            rasterized=size < 4,
            **style,
        )
        for _, members, style in groups
    ]
    ax.set(xlabel=x_label, ylabel=y_label)
    _legend(ax, marks, [name for name, _, _ in groups], markerscale=(30 / size) ** 0.5)
    return ax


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
    groups = list(_classes(targets, len(rows)))
    ax, lines, steps = _axes(ax), [], np.arange(rows.shape[1])
    for _, members, style in groups:
        low, median, high = np.percentile(rows[members], [25, 50, 75], axis=0)
        ax.fill_between(steps, low, high, color=style["color"], alpha=0.15, lw=0)
        lines += ax.plot(steps, median, markersize=4, markevery=len(steps) // 50 + 1, **style)
    ax.set(xlabel="round, from degree to coreness", ylabel="entropy (bits)")
    ax.locator_params(axis="x", integer=True)
    _legend(ax, lines, [name for name, _, _ in groups])
    return ax


def h_index_flow(graph: Graphs, *, max_rounds: int = 8, ax: "Axes | None" = None) -> "Axes":
    """Draw how one graph's nodes flow from their degree to their coreness.

    Each bar is a round's distribution of values, and above it stands its entropy: the graph's
    DHC-E row. Of a long sequence, `max_rounds` rounds are shown, most of them early ones.

    Examples
    --------
    >>> ax = fastdhc.plot.h_index_flow(nx.karate_club_graph())
    """
    batch = single(as_batch(graph), "h_index_flow")
    if batch.n_nodes[0] == 0:
        raise InputError("the graph has no nodes to draw; choose another")
    entropies = dhce(batch)[0]
    orders = _spread(len(entropies), require_integer("max_rounds", max_rounds, 2))
    bins = binned(rounds(batch, orders, None, None))
    ax = _axes(ax)
    from matplotlib import cm, colors

    scale = cm.ScalarMappable(colors.Normalize(bins.min() - 0.5, bins.max() + 0.5), "turbo")
    palette = scale.to_rgba(np.arange(bins.max() + 1))
    for x, row in enumerate(bins):
        shares = np.bincount(row) / len(row)
        bottoms = np.cumsum(shares) - shares
        ax.bar(x, shares, 2 * _BAR, bottoms, color=palette[: len(shares)], ec="white", lw=0.3)
        if x:
            _draw_ribbons(ax, x, bins[x - 1], row, palette)

    names = ["degree" if order == 0 else f"round {order}" for order in orders]
    names[-1] += "\n(coreness)"
    ax.set_xticks(range(len(orders)), names)
    ax.set(ylabel="share of nodes", ylim=(0, 1))
    top = ax.secondary_xaxis("top", xlabel="entropy (bits)")
    top.set_xticks(range(len(orders)), [f"{entropies[order]:.2f}" for order in orders])
    ticks = np.unique(np.linspace(bins.min(), bins.max(), 9).round().astype(int))
    key = ax.figure.colorbar(scale, ax=ax, label="node's value")
    key.set_ticks(ticks.tolist(), labels=list(map(str, BIN_STARTS[ticks])))
    return ax


def _draw_ribbons(ax: "Axes", x: int, before: Array, after: Array, palette: Array) -> None:
    members, groups = csr.group_equal([before, after])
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


def _project(vectors: Any, method: str, random_state: int | None) -> tuple[Array, list[str]]:
    n_graphs = vectors.shape[0]
    if method not in ("pca", "tsne"):
        raise InputError(f'method={method!r} is not usable: give "pca" or "tsne"')
    if n_graphs < 2:
        raise InputError("a map needs two or more graphs; for one, draw its H-index flow")
    if method == "tsne" and n_graphs > _MAX_TSNE_GRAPHS:
        raise InputError(f"t-SNE is limited to {_MAX_TSNE_GRAPHS:,} graphs; draw a sample, or PCA")
    if sparse.issparse(vectors) and min(vectors.shape) <= 100:
        vectors = vectors.toarray()
    if not abs(vectors.max(axis=0) - vectors.min(axis=0)).sum():
        return np.zeros((n_graphs, 2)), ["all graphs have the same vector", ""]
    pca = PCA(min(2 if method == "pca" else 50, *vectors.shape), random_state=random_state)
    points = np.pad(pca.fit_transform(vectors), ((0, 0), (0, 1)))  # one column still gives a plane
    if method == "pca":
        shares = [*pca.explained_variance_ratio_, 0]
        return points[:, :2], [f"PC {i + 1} ({shares[i]:.1%} of the variance)" for i in range(2)]
    tsne = TSNE(perplexity=min(30, (n_graphs - 1) / 3), random_state=random_state)
    return tsne.fit_transform(points), ["t-SNE 1", "t-SNE 2"]


def _classes(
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


def _axes(ax: "Axes | None") -> "Axes":
    if ax is None:
        _, ax = require("matplotlib.pyplot", "plot").subplots(
            figsize=(7.5, 4.5), layout="constrained"
        )
    return ax


def _legend(ax: "Axes", marks: Sequence[Any], names: Sequence[str], **options: Any) -> None:
    if not any(names):
        return
    place: dict[str, Any] = {"loc": "upper left", "bbox_to_anchor": (1, 1), "frameon": False}
    legend = ax.legend(marks, ["?"] * len(marks), ncols=len(marks) // 21 + 1, **place, **options)
    # Set afterwards, since matplotlib would hide a name with a leading _, and typeset one with $.
    for text, name in zip(legend.get_texts(), names, strict=True):
        text.set(text=name, parse_math=False, usetex=False)
