"""Weisfeiler-Lehman subtree counts, as a transformer of batches with integer labels."""

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator

N_ROUNDS, MIN_GRAPHS = 4, 5


def _mix(x):
    x = (x ^ x >> 31) * np.uint64(0x9E3779B97F4A7C15)
    return (x ^ x >> 29) * np.uint64(0xD6E8FEB86659FD93)


def _colours(batch):
    """Return each node's hashed colour in each round."""
    labels = np.zeros(len(batch.indptr) - 1) if batch.node_labels is None else batch.node_labels
    rounds = [_mix(labels.astype(np.uint64) + 1)]
    for _ in range(N_ROUNDS):
        running = np.cumulative_sum(_mix(rounds[-1])[batch.indices], include_initial=True)
        rounds.append(_mix(rounds[-1] + np.diff(running[batch.indptr]) + 1))
    return np.column_stack(rounds)


class SubtreeCounts(BaseEstimator):
    """Keeps the subtrees of at least five training graphs, as DHCProfile does."""

    def fit(self, X):
        self.colours_ = np.unique(_colours(X))
        self.colours_ = self.colours_[(self.transform(X) > 0).sum(axis=0) >= MIN_GRAPHS]
        return self

    def transform(self, X):
        colours = _colours(X).ravel()
        columns = np.searchsorted(self.colours_[:-1], colours)
        graphs = np.repeat(np.arange(len(X)), X.n_nodes * (N_ROUNDS + 1))
        known = (self.colours_[columns] == colours).astype(float)
        return sparse.csr_array((known, (graphs, columns)), (len(X), len(self.colours_)))
