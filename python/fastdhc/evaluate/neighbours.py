"""K nearest neighbours, for embeddings in which many graphs have the same row.

Data sets are often sorted by class, so ranking equal distances by position would let the order of
the files vote. They are ranked at random instead.
"""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.neighbors import NearestNeighbors

from fastdhc._util.arrays import offsets_of, pack, ranges, unpack
from fastdhc._util.types import Array
from fastdhc.evaluate.design import Design

_SPARE_NEIGHBOURS = 24
_NUDGE = 1e-9


class Neighbours:
    """Predicts under many random splits from one ranking of each graph's nearest others."""

    def __init__(self, vectors: Any, n_neighbors: int, rng: np.random.Generator) -> None:
        self._order = rng.permutation(vectors.shape[0])
        self._vectors, self._k = vectors, n_neighbors
        self._ranked = nearest(vectors, vectors, self._order, 2 * n_neighbors + _SPARE_NEIGHBOURS)

    def predict(self, design: Design, folds: Array) -> Array:
        """Predict each graph from its nearest graphs in other folds."""
        k = min(self._k, len(folds) - np.bincount(folds).max())
        voters = np.empty((len(folds), k), np.intp)
        waiting = np.arange(len(folds))
        for depth in 2 * k, self._ranked.shape[1]:  # the first few are enough for nearly all
            ranked = self._ranked[waiting, :depth]
            usable = folds[ranked] != folds[waiting, None]
            counts = np.cumsum(usable, axis=1, dtype=np.int32)
            enough = counts[:, -1] >= k
            voters[waiting[enough]] = ranked[usable & (counts <= k) & enough[:, None]].reshape(
                -1, k
            )
            waiting = waiting[~enough]
            if not len(waiting):
                return vote(design, voters)
        for fold in np.unique(folds[waiting]):
            queries = waiting[folds[waiting] == fold]
            others = self._order[folds[self._order] != fold]
            voters[queries] = nearest(self._vectors[queries], self._vectors, others, k)
        return vote(design, voters)


def vote(design: Design, voters: Array) -> Array:
    """Return each class's share of each row of voters, or their mean measurement."""
    answers = design.truth[voters]
    if not design.n_classes:
        return np.asarray(answers.mean(axis=1, keepdims=True))
    slots = answers + design.n_classes * np.arange(len(voters))[:, None]
    shares = np.bincount(slots.ravel(), minlength=design.n_classes * len(voters)) / voters.shape[1]
    if design.metric != "auc":  # of classes with equally many votes, the nearest voter's wins
        shares[slots[np.arange(len(voters)), shares[slots].argmax(axis=1)]] += _NUDGE
    return np.reshape(shares, (-1, design.n_classes))


def nearest(queries: Any, vectors: Any, candidates: Array, count: int) -> Array:
    """Return each query's nearest candidates. Equal distances keep the candidates' order.

    Only distinct rows are searched, in a k-d tree if they are short. The time then grows as
    n log n, however many graphs share a row.
    """
    count = min(count, len(candidates))
    points, point_of = _distinct(vectors[candidates])
    queries, query_of = _distinct(queries)
    index = NearestNeighbors(n_neighbors=min(count, points.shape[0])).fit(points)
    distances, found = index.kneighbors(queries)
    distances = distances.astype(np.float32)  # so that rounding errors break no tie

    # From the points, as far out as a query needs, to the first few candidates at each.
    sizes = np.bincount(point_of)
    shares = np.minimum(sizes, count)[found]
    last = (np.cumsum(shares, axis=1) >= count).argmax(axis=1, keepdims=True)
    shares[distances > np.take_along_axis(distances, last, axis=1)] = 0
    starts = offsets_of(sizes)[found]
    ranks = np.argsort(point_of, kind="stable")[ranges(starts.ravel(), shares.ravel())]

    # Number the runs of equal distances across all queries. One sort then orders everything.
    runs = np.cumsum(np.diff(distances, axis=1, prepend=-1) != 0)
    _, ranks = unpack(np.sort(pack(np.repeat(runs, shares.ravel()), ranks)))
    firsts = offsets_of(shares.sum(axis=1))[query_of]
    return np.asarray(candidates[ranks[firsts[:, None] + np.arange(count)]])


def _distinct(rows: Any) -> tuple[Any, Array]:
    """Return the distinct rows as they first come, and the position of each row among them."""
    if sparse.issparse(rows):  # long rows of counts seldom repeat
        return rows, np.arange(rows.shape[0])
    as_bytes = np.ascontiguousarray(rows).view(f"V{rows.shape[1] * rows.itemsize}").ravel()
    _, firsts, positions = np.unique(as_bytes, return_index=True, return_inverse=True)
    return rows[np.sort(firsts)], np.argsort(np.argsort(firsts))[positions]
