"""A map with a point for each graph."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.decomposition import PCA
from sklearn.manifold import TSNE

from fastdhc._util.errors import InputError
from fastdhc._util.types import Array
from fastdhc.evaluate.score import checked_vectors
from fastdhc.plot.canvas import add_legend, axes_or_new, styled_classes

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MAX_TSNE_GRAPHS = 100_000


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
    groups = list(styled_classes(targets, vectors.shape[0]))
    points, (x_label, y_label) = _project(vectors, method, random_state)
    ax = axes_or_new(ax)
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
    add_legend(ax, marks, [name for name, _, _ in groups], markerscale=(30 / size) ** 0.5)
    return ax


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
