"""K nearest neighbours under many splits, from one ranking of the distances."""

import numpy as np
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn.metrics.pairwise import euclidean_distances

from fastdhc._util.arrays import pack, unpack
from fastdhc._util.types import Array
from fastdhc.evaluate.score import count_rows

_CELLS_AT_ONCE = 1 << 22
_SPARE_NEIGHBOURS = 24


class Neighbours:
    """Each graph's nearest others. Equal distances are ranked at random, once for all splits.

    Data sets are often sorted by class and have equal rows, so ranking by position would let
    the order of the files vote.
    """

    def __init__(self, vectors: Array, n_neighbors: int, rng: np.random.Generator) -> None:
        self._order = rng.permutation(vectors.shape[0])
        self._vectors, self._k = vectors, n_neighbors
        everyone = np.arange(vectors.shape[0])
        self._ranked = self._nearest(everyone, self._order, 2 * n_neighbors + _SPARE_NEIGHBOURS)

    def predict(self, classes: Array, folds: Array) -> Array:
        """Return each graph's class by the vote of its nearest graphs in other folds."""
        k = min(self._k, len(folds) - np.bincount(folds).max())
        usable = folds[self._ranked] != folds[:, None]
        usable &= np.cumsum(usable, axis=1, dtype=np.int32) <= k
        enough = usable.sum(axis=1) == k
        voters = np.empty((len(folds), k), np.intp)
        voters[enough] = self._ranked[usable & enough[:, None]].reshape(-1, k)
        for fold in np.unique(folds[~enough]):
            queries = np.flatnonzero(~enough & (folds == fold))
            voters[queries] = self._nearest(queries, self._order[folds[self._order] != fold], k)
        votes = count_rows(classes[voters], classes.max() + 1)
        # Among classes with equally many votes, that of the nearest voter wins.
        winner = np.take_along_axis(votes, classes[voters], axis=1).argmax(axis=1)
        return np.asarray(classes[voters[np.arange(len(folds)), winner]])

    def _nearest(self, queries: Array, candidates: Array, count: int) -> Array:
        others = self._vectors[candidates]
        count = min(count, len(candidates))
        found = []
        for block in np.array_split(queries, len(queries) * len(candidates) // _CELLS_AT_ONCE + 1):
            if len(block):
                distances = _distances(self._vectors[block], others).astype(np.float32)
                # Rounded distance in the high half, the random rank in the low: a total order.
                keys = pack(distances.view(np.int32), np.arange(len(candidates)))
                keys.partition(count - 1, axis=1)
                _, ranks = unpack(np.sort(keys[:, :count], axis=1))
                found.append(candidates[ranks])
        return np.concatenate(found)


def _distances(first: Array, second: Array) -> Array:
    # cdist gives equal rows exactly 0, which the faster product form does only for counts.
    distances: Array = (euclidean_distances if sparse.issparse(first) else cdist)(first, second)
    return distances
