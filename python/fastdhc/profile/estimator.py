"""DHCProfile: counts of node and edge types, from labels and H-index rounds."""

from typing import Any, NamedTuple, Self

import numpy as np
from scipy import sparse
from sklearn.utils.validation import check_is_fitted

from fastdhc._estimator import GraphEstimator
from fastdhc._util.arrays import group_equal, offsets_of, sort_distinct
from fastdhc._util.errors import InputError
from fastdhc._util.types import Array, Graphs
from fastdhc.adapters.objects import as_batch
from fastdhc.dhc.functions import rounds
from fastdhc.graphs import csr
from fastdhc.graphs.batch import GraphBatch, single
from fastdhc.graphs.labels import UNKNOWN, Vocabulary, joint_labels
from fastdhc.profile import types
from fastdhc.profile.bins import binned

MAX_COLUMNS = 16384
_MIN_GRAPHS = 5


class _Items(NamedTuple):
    """The nodes or the edges of a batch, in groups whose members have all their types in common."""

    ends: tuple[Array, ...]  # the node, or the two nodes, of each item
    offsets: Array  # where each graph's items start
    groups: Array  # the group of each item
    keys: Array  # a row of types for each group


class DHCProfile(GraphEstimator):
    """Embed each graph as counts of its nodes and edges, by label and by H-index round.

    This is fastdhc's own extension of DHC-E, with nothing to train or tune. `fit` keeps the types
    that occur in at least five graphs (fewer, below 50 graphs), and at most the 16,384 commonest.
    The output is sparse, and suits tree classifiers.

    Parameters
    ----------
    n_threads, backend
        As for `dhce`.

    Examples
    --------
    >>> model = fastdhc.DHCProfile().fit([nx.path_graph(4), nx.star_graph(3)])
    >>> column = list(model.get_feature_names_out()).index("nodes: degree is 1")
    >>> model.transform([nx.path_graph(9), nx.star_graph(5)]).toarray()[:, column]
    array([2., 5.])
    """

    def __init__(self, *, n_threads: int | None = None, backend: str | None = None) -> None:
        self.n_threads = n_threads
        self.backend = backend

    def fit(self, X: Graphs, y: object = None) -> Self:
        """Learn the labels and the columns. `X` is whatever `as_batch` takes; `y` is ignored."""
        self.fit_transform(X)
        return self

    def fit_transform(self, X: Graphs, y: object = None) -> sparse.csr_array:
        """Fit and transform in one pass."""
        batch = as_batch(X)
        labels = Vocabulary.empty(1).extended([joint_labels(batch)], batch)
        items = self._items(batch, labels)
        keys = sort_distinct(np.concatenate([part.keys.ravel() for part in items]))
        if not len(keys):
            raise InputError("DHCProfile found no node to learn its columns from; give more graphs")
        counts = _count(items, keys)
        n_graphs = np.bincount(counts.indices)
        common = np.flatnonzero(n_graphs >= min(_MIN_GRAPHS, n_graphs.max() // 10))
        kept = np.sort(common[np.argsort(-n_graphs[common], kind="stable")[:MAX_COLUMNS]])
        self.labels_, self.keys_ = labels, keys[kept]
        return counts[:, kept]

    def transform(self, X: Graphs) -> sparse.csr_array:
        """Return a sparse row of counts for each graph. Types new to the model are left out."""
        check_is_fitted(self)
        return _count(self._items(as_batch(X), self.labels_), self.keys_)

    def get_feature_names_out(self, input_features: object = None) -> Array:
        """Say in words what each column counts."""
        check_is_fitted(self)
        labels = self.labels_.columns[0] if self.labels_.columns else []
        return np.array([types.describe(key, labels) for key in self.keys_.tolist()], object)

    def members(self, graph: Graphs, column: int | str) -> list[Any]:
        """Return what a column counts in one graph: node names, or for edges pairs of them.

        Examples
        --------
        >>> graph = nx.Graph([("a", "b"), ("b", "c"), ("c", "d")])
        >>> model = fastdhc.DHCProfile().fit(graph)
        >>> model.members(graph, "nodes: degree is 1")
        ['a', 'd']
        >>> model.members(graph, "edges: from (degree is 2) to (degree is 2)")
        [('b', 'c')]
        """
        names = self.get_feature_names_out().tolist()
        if column not in (names if isinstance(column, str) else range(-len(names), len(names))):
            raise InputError(
                f"there is no column {column!r}; give a position below {len(names)}, or a name "
                "from get_feature_names_out()"
            )
        key = int(self.keys_[names.index(column) if isinstance(column, str) else column])
        batch = single(as_batch(graph), "members")
        items = self._items(batch, self.labels_)[types.view_of(key).of_edges]
        chosen = (items.keys == key).any(axis=1)[items.groups]
        ends = [batch.node_names[end[chosen]].tolist() for end in items.ends]
        return ends[0] if len(ends) == 1 else list(zip(*ends, strict=True))

    def _items(self, batch: GraphBatch, labels: Vocabulary) -> tuple[_Items, _Items]:
        values = binned(rounds(batch, types.ORDERS, self.n_threads, self.backend))
        labelled = any(labels.columns)
        codes = np.zeros_like(values[0])
        if labelled:
            labels.check(given := joint_labels(batch), batch)
            codes = labels.codes_of(given.texts)[given.positions] - UNKNOWN
        members, groups = group_equal([codes, *values])
        table = np.vstack([codes[members], values[:, members]])
        keys = types.keys_of([table], labelled)
        nodes = _Items((np.arange(len(groups)),), batch.graph_offsets, groups, keys)

        # Edges tell their ends apart by fewer quantities, and so fall into fewer groups.
        members, coarser = group_equal(list(table[types.EDGE_QUANTITIES]))
        table, kinds = table[:, members], coarser.take(groups)
        ends = csr.edges(batch.csr)
        first, second = kinds.take(ends[0]), kinds.take(ends[1])
        first, second = np.minimum(first, second), np.maximum(first, second)
        members, groups = group_equal([first, second])
        keys = types.keys_of([table[:, first[members]], table[:, second[members]]], labelled)
        return nodes, _Items(ends, offsets_of(batch.n_edges), groups, keys)

    def _get_state(self) -> tuple[dict[str, Any], dict[str, Array]]:
        return self.labels_.state(), {"keys": self.keys_}

    def _set_state(self, state: dict[str, Any], arrays: dict[str, Array]) -> None:
        self.labels_, self.keys_ = Vocabulary.from_state(state), arrays["keys"]
        self.get_feature_names_out()  # fails on keys that mean nothing


def _count(parts: tuple[_Items, ...], keys: Array) -> sparse.csr_array:
    """Return graphs x keys, as the product of graphs x groups and groups x keys."""
    left, right = [], []
    for items in parts:
        n_groups, n_graphs = len(items.keys), len(items.offsets) - 1
        by_graph = _ones(items.groups, items.offsets, (n_graphs, n_groups))
        left.append(by_graph @ sparse.eye_array(n_groups, format="csr"))  # adds up, with no sort
        columns = np.minimum(np.searchsorted(keys, items.keys), len(keys) - 1)
        known = keys[columns] == items.keys
        right.append(_ones(columns[known], offsets_of(known.sum(axis=1)), (n_groups, len(keys))))
    return sparse.hstack(left, format="csr") @ sparse.vstack(right, format="csr")


def _ones(indices: Array, indptr: Array, shape: tuple[int, int]) -> sparse.csr_array:
    index = sparse.get_index_dtype(maxval=max(len(indices), *shape))  # trees refuse 64 bits
    return sparse.csr_array(
        (np.ones(len(indices)), indices.astype(index), indptr.astype(index)), shape
    )
