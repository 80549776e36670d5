"""A molecule or another small graph, with its nodes coloured by a value."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from fastdhc._util.errors import InputError
from fastdhc._util.text import printable
from fastdhc._util.types import Array, Graphs
from fastdhc.adapters.objects import as_batch
from fastdhc.graphs import csr
from fastdhc.graphs.batch import GraphBatch, require_plain, single
from fastdhc.graphs.labels import joint_labels
from fastdhc.plot.canvas import PLAIN_TEXT, axes_or_new

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MAX_NODES = 1000
_N_TRIES, _MAX_RETRIED_NODES = 8, 100
_GAP = 1.5  # between components, in edge lengths
_MAX_DIAMETER, _MIN_FONT = 30, 4  # points


def attribution(
    graph: Graphs,
    values: ArrayLike,
    *,
    positions: ArrayLike | None = None,
    ax: "Axes | None" = None,
) -> "Axes":
    """Draw one graph of up to 1,000 nodes, coloured by a value for each node.

    Red is positive, blue is negative and white is zero. Nodes show their labels, or else their
    names, where there is room.

    Parameters
    ----------
    graph
        One molecule or other graph.
    values : array of shape (n_nodes,)
        Such as `DHCProfile.attribute` gives.
    positions : array of shape (n_nodes, 2), optional
        Where to put the nodes. By default they are laid out with edges of about equal length.

    Examples
    --------
    >>> phenol = fastdhc.from_smiles(["Oc1ccccc1"])
    >>> ax = fastdhc.plot.attribution(phenol, [0.9, 0.3, 0, -0.2, -0.3, -0.2, 0])
    """
    batch = require_plain(single(as_batch(graph), "attribution"), "attribution")
    n_nodes = int(batch.n_nodes[0])
    if not 0 < n_nodes <= _MAX_NODES:
        raise InputError(
            f"the graph has {n_nodes:,} nodes, and a picture takes 1 to {_MAX_NODES:,}; choose "
            "another, or a part of it with subgraph()"
        )
    values = _checked("values", values, (n_nodes,))
    points = _layout(batch) if positions is None else _checked("positions", positions, (n_nodes, 2))
    ends = np.column_stack(csr.edges(batch.csr))
    ax = axes_or_new(ax)
    from matplotlib.collections import LineCollection

    step = _spacing(points)
    low, high = points.min(axis=0) - 0.6 * step, points.max(axis=0) + 0.6 * step
    ax.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]))
    room = np.array(ax.bbox.size) * 72 / ax.figure.dpi
    diameter = min(0.72 * step * (room / (high - low)).min(), _MAX_DIAMETER)
    ax.set_aspect("equal")
    ax.set_axis_off()

    ax.add_collection(LineCollection(list(points[ends]), colors="0.35", linewidths=1.2, zorder=1))
    limit = np.abs(values).max() or 1
    xs, ys = points.T
    discs = ax.scatter(
        xs, ys, diameter**2, values, cmap="RdBu_r", vmin=-limit, vmax=limit, ec="0.35", lw=0.6
    )
    ax.figure.colorbar(discs, ax=ax, shrink=0.7)
    if (font := 0.36 * diameter) >= _MIN_FONT:
        for (x, y), text, value in zip(points, _texts(batch), values, strict=True):
            ink = "white" if abs(value) > 0.6 * limit else "black"
            ax.text(
                x, y, text, color=ink, size=font, ha="center", va="center_baseline", **PLAIN_TEXT
            )
    return ax


def _checked(name: str, given: ArrayLike, shape: tuple[int, ...]) -> Array:
    array = np.asarray(given, float)
    if array.shape != shape:
        raise InputError(f"{name} has shape {array.shape}; give {shape}, a row for each node")
    if not np.isfinite(array).all():
        raise InputError(f"some {name} are not finite; fill in numbers")
    return array


def _spacing(points: Array) -> float:
    """Return the usual distance from a node to the nearest other one."""
    apart = _distances(points)
    nearest = apart.min(axis=1, initial=np.inf, where=apart > 0)
    return float(np.median(nearest)) if apart.any() else 1.0


def _distances(points: Array) -> Array:
    return np.asarray(np.linalg.norm(points[:, None] - points, axis=2))


def _texts(batch: GraphBatch) -> list[str]:
    if batch.node_labels is None:
        return [printable(str(name)) for name in batch.node_names]
    texts, positions = joint_labels(batch)
    return [printable(texts[position]) for position in positions]


def _layout(batch: GraphBatch) -> Array:
    """Set the components in rows, the largest first."""
    from scipy.sparse import csgraph

    hops = csgraph.shortest_path(batch.to_scipy(), unweighted=True)
    _, components, sizes = np.unique(
        np.isfinite(hops).argmax(axis=1), return_inverse=True, return_counts=True
    )
    points = np.empty((len(hops), 2))
    width, left, top, bottom = 2.5 * np.sqrt(len(hops)), 0.0, 0.0, 0.0
    for component in np.argsort(-sizes, kind="stable"):
        nodes = np.flatnonzero(components == component)
        part = _lay_out_component(hops[np.ix_(nodes, nodes)])
        if left > width:
            left, top = 0, bottom - _GAP
        points[nodes] = part - (part[:, 0].min() - left, part[:, 1].max() - top)
        left, bottom = points[nodes, 0].max() + _GAP, min(bottom, points[nodes, 1].min())
    return points


def _lay_out_component(hops: Array) -> Array:
    """Kamada and Kawai's springs, at the distances of a chain that zigzags as bonds do."""
    import networkx as nx

    n_nodes = len(hops)
    if n_nodes == 1:
        return np.zeros((1, 2))
    ideal = np.sqrt(0.75 * hops**2 + 0.25 * (hops % 2))
    centring = np.eye(n_nodes) - 1 / n_nodes  # classical scaling gives the overall shape
    spreads, axes = np.linalg.eigh(-0.5 * centring @ ideal**2 @ centring)
    shape = axes[:, :-3:-1] * np.sqrt(spreads[:-3:-1].clip(0))
    lengths = {node: dict(enumerate(row)) for node, row in enumerate(ideal.tolist())}
    rng = np.random.default_rng(0)

    def settle() -> Array:
        start = dict(enumerate(shape + rng.normal(scale=0.5, size=shape.shape)))
        found = nx.kamada_kawai_layout(nx.empty_graph(n_nodes), lengths, start)
        points = np.array(list(found.values()))
        return np.asarray(points / np.median(_distances(points)[hops == 1]))

    def strain(points: Array) -> float:
        return float(np.square(_distances(points)[hops > 0] / ideal[hops > 0] - 1).sum())

    # A ring may settle with a twist, so a small graph gets several tries.
    n_tries = _N_TRIES if n_nodes <= _MAX_RETRIED_NODES else 1
    return min((settle() for _ in range(n_tries)), key=strain)
