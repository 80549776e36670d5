"""A map with a point for each graph."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.decomposition import PCA
from sklearn.manifold import TSNE

from fastdhc._util.errors import InputError
from fastdhc._util.text import printable
from fastdhc._util.types import Array
from fastdhc.evaluate.features import checked_vectors
from fastdhc.evaluate.values import Values
from fastdhc.plot.canvas import (
    PLAIN_TEXT,
    Group,
    add_legend,
    axes_or_new,
    by_class,
    checked_targets,
    open_frame,
    without_target,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MAX_TSNE_GRAPHS = 100_000
_LARGEST_MARK, _SMALLEST_MARK = 30, 3
_MAX_VECTOR_MARKS = 2000  # more would make a heavy PDF


def embedding_map(
    embedding: Any,
    targets: ArrayLike | None = None,
    *,
    method: str = "pca",
    label: str | None = None,
    ax: "Axes | None" = None,
    random_state: int | None = 0,
) -> "Axes":
    """Draw each graph as a point, by "pca" or "tsne", coloured by its class or its measurement.

    `label` says what the targets are, above the legend or beside the scale of colours.

    Examples
    --------
    >>> graphs = [nx.barabasi_albert_graph(50, m, seed=m) for m in (1, 1, 2, 3)]
    >>> ax = fastdhc.plot.embedding_map(fastdhc.dhce(graphs), ["tree", "tree", "other", "other"])
    >>> ax = fastdhc.plot.embedding_map(fastdhc.dhce(graphs), [1.5, 2.5, 4, 8], label="age")
    """
    vectors = checked_vectors(embedding)
    values = checked_targets(targets, embedding, vectors.shape[0])
    measured = values if values is not None and values.is_measurement else None
    groups = by_class(values, vectors.shape[0]) if measured is None else without_target(measured)
    points, (x_label, y_label) = _project(vectors, method, random_state)
    ax = axes_or_new(ax)
    size = float(np.clip(20_000 / len(points), _SMALLEST_MARK, _LARGEST_MARK))
    common = {"s": size, "alpha": 0.8, "lw": 0, "rasterized": len(points) > _MAX_VECTOR_MARKS}
    marks = _draw_groups(ax, points, groups, common)
    labels, scale = [group.label for group in groups], (_LARGEST_MARK / size) ** 0.5
    if measured is None:
        add_legend(ax, marks, labels, label, markerscale=scale)
    else:
        _draw_measurement(ax, points, measured, label, common)
        add_legend(ax, marks, labels, markerscale=scale, loc="lower right")
    ax.set(xlabel=x_label, ylabel=y_label)
    open_frame(ax)
    return ax


def _draw_groups(
    ax: "Axes", points: Array, groups: list[Group], common: dict[str, Any]
) -> list[Any]:
    """Draw the largest first, so that it hides no small one. Returns each group's marks."""
    x, y = points.T
    by_size = np.argsort([-group.members.sum() for group in groups], kind="stable")
    depths = 1 + np.argsort(by_size) / max(len(groups), 1)
    return [
        ax.scatter(x[group.members], y[group.members], zorder=depth, **group.style, **common)
        for group, depth in zip(groups, depths, strict=True)
    ]


def _draw_measurement(
    ax: "Axes", points: Array, targets: Values, label: str | None, common: dict[str, Any]
) -> None:
    # In a random order, so that a table sorted by its target does not put one end on top.
    shown = np.random.default_rng(0).permutation(np.flatnonzero(~targets.missing))
    values = targets.as_floats("the targets")[shown]
    marks = ax.scatter(points[shown, 0], points[shown, 1], c=values, cmap="viridis", **common)
    key = ax.figure.colorbar(marks, ax=ax)
    key.set_label(printable(label or ""), **PLAIN_TEXT)


def _project(vectors: Any, method: str, random_state: int | None) -> tuple[Array, list[str]]:
    n_graphs = vectors.shape[0]
    if method not in ("pca", "tsne"):
        raise InputError(f'method={method!r} is not usable: give "pca" or "tsne"')
    if n_graphs < 2:
        raise InputError("a map needs two or more graphs; for one, draw its H-index flow diagram")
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
