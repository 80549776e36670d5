"""DHCProfile: counts of the types of nodes, edges and neighbourhoods, as an estimator."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.utils.validation import check_is_fitted

from fastdhc._estimator import GraphEstimator
from fastdhc._util.errors import InputError
from fastdhc._util.types import Array, Graphs
from fastdhc.adapters.objects import iter_batches
from fastdhc.graphs.batch import GraphBatch, single
from fastdhc.graphs.options import InputOptions
from fastdhc.graphs.recipe import Recipe, merge_recipes
from fastdhc.profile import explain
from fastdhc.profile.model import DEFAULT_MAX_COLUMNS, DEFAULT_RADIUS, ProfileModel


class DHCProfile(GraphEstimator):
    """Embed each graph as counts of its nodes, edges and neighbourhoods, by type.

    This is fastdhc's own extension of DHC-E, with nothing to train. A type is a description such
    as "a node with the label OH and degree 1", made of node labels, degrees, H-indices or
    Weisfeiler-Lehman subtrees. `fit` gives a column to each type that occurs in at least five
    graphs (fewer, below 50 graphs). The output is sparse, and suits tree classifiers.

    Parameters
    ----------
    radius : int
        How many edges from its centre a neighbourhood reaches. With 0 there are none, and only
        nodes and edges are counted.
    max_columns : int
        If more types are common, `fit` keeps this many of the commonest, and warns.
    n_threads, backend
        As for `dhce`.

    Examples
    --------
    >>> model = fastdhc.DHCProfile().fit([nx.path_graph(4), nx.star_graph(3)])
    >>> column = list(model.get_feature_names_out()).index("nodes: degree is 1")
    >>> model.transform([nx.path_graph(9), nx.star_graph(5)]).toarray()[:, column]
    array([2., 5.])
    """

    def __init__(
        self,
        radius: int = DEFAULT_RADIUS,
        *,
        max_columns: int = DEFAULT_MAX_COLUMNS,
        n_threads: int | None = None,
        backend: str | None = None,
    ) -> None:
        self.radius = radius
        self.max_columns = max_columns
        self.n_threads = n_threads
        self.backend = backend

    def fit(self, X: Graphs, y: object = None) -> Self:
        """Learn the labels and the columns. `X` is whatever `as_batch` takes; `y` is ignored.

        An iterator of graphs or of batches, such as `iter_read` gives, is read once, and the memory
        that this takes does not grow with its length.
        """
        batches = self._stream_to_fit(X) if isinstance(X, Iterator) else [self._graphs_to_fit(X)]
        self.model_ = ProfileModel.fit(
            batches, self.radius, self.n_threads, self.backend, max_columns=self.max_columns
        )
        return self

    def fit_transform(self, X: Graphs, y: object = None) -> sparse.csr_array:
        """Fit, and return the rows of the same graphs."""
        self.model_, counts = ProfileModel.fit_and_count(
            self._graphs_to_fit(X),
            self.radius,
            self.n_threads,
            self.backend,
            max_columns=self.max_columns,
        )
        return counts.to_scipy()

    def transform(self, X: Graphs) -> sparse.csr_array:
        """Return a sparse row of counts for each graph. Types new to the model are left out.

        Raises
        ------
        InputError
            If the model was fitted with labels, and the graphs have none, or mostly other ones.
        """
        check_is_fitted(self)
        return self.model_.transform(self._graphs_to_transform(X), self.n_threads, self.backend)

    def get_feature_names_out(self, input_features: object = None) -> Array:
        """Say in words what each column counts."""
        check_is_fitted(self)
        return np.array(self.model_.column_names(), object)

    def members(self, graph: Graphs, column: int | str) -> list[Any]:
        """Return what a column counts in one graph: node names, or for edges pairs of them.

        A neighbourhood is given by the node at its centre.

        Examples
        --------
        >>> graph = nx.Graph([("a", "b"), ("b", "c"), ("c", "d")])
        >>> model = fastdhc.DHCProfile().fit(graph)
        >>> model.members(graph, "nodes: degree is 1")
        ['a', 'd']
        >>> model.members(graph, "edges: from (degree is 2) to (degree is 2)")
        [('b', 'c')]
        >>> model.members(graph, "neighbourhood of radius 1: D2(D1)(D2)")
        ['b', 'c']
        """
        check_is_fitted(self)
        key = int(self.model_.types.keys[self.model_.column_of(column)])
        batch = single(self._graphs_to_transform(graph), "members")
        return explain.members(self.model_.typed(batch, self.n_threads, self.backend), key)

    def attribute(self, graph: Graphs, weights: ArrayLike) -> Array:
        """Spread a weight for each column over the nodes that the column counts.

        Each occurrence of a type carries its column's weight. A node takes all of it, and an edge
        gives half to each end. A neighbourhood's weight starts at its centre, and once for each
        step of its radius, each node divides its share equally among itself and its neighbours.

        Parameters
        ----------
        graph
            One graph, or several.
        weights : array of shape (n_columns,)
            Such as a linear model's `coef_`, or a forest's `feature_importances_`.

        Returns
        -------
        ndarray of shape (n_nodes,)
            A value for each node, graph after graph. Those of a graph add up to its row of counts
            times `weights`, which for a linear model is its output, less the intercept.

        Examples
        --------
        >>> ethanol = fastdhc.from_smiles(["CCO"])
        >>> model = fastdhc.DHCProfile().fit(ethanol)
        >>> names = model.get_feature_names_out()
        >>> model.attribute(ethanol, names == "edges: from (label is OH) to (label is CH2)")
        array([0. , 0.5, 0.5])
        """
        check_is_fitted(self)
        weights = _checked_weights(weights, len(self.model_.types))
        typed = self.model_.typed(self._graphs_to_transform(graph), self.n_threads, self.backend)
        return explain.attribute(typed, self.model_.types, weights)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "model_")

    def _stream_to_fit(self, items: Iterator[Any]) -> Iterator[GraphBatch]:
        options = InputOptions(n_threads=self.n_threads, backend=self.backend)
        recipes: list[Recipe] = []
        for are_batches, group in groupby(items, lambda item: isinstance(item, GraphBatch)):
            for batch in group if are_batches else iter_batches(group, options):
                yield self._graphs_to_fit(batch)
                if self.input_options_ not in recipes:
                    recipes.append(self.input_options_)
        self.input_options_ = dict(merge_recipes(recipes))

    def _get_state(self) -> tuple[dict[str, Any], dict[str, Array]]:
        return self.model_.state()

    def _set_state(self, state: dict[str, Any], arrays: dict[str, Array]) -> None:
        self.model_ = ProfileModel.from_state(state, arrays)
        self.radius = self.model_.radius


def _checked_weights(weights: ArrayLike, n_columns: int) -> Array:
    """Take one row of finite weights, also as the 1 x n matrix that classifiers have."""
    values = np.atleast_2d(np.asarray(weights, float))
    if values.shape != (1, n_columns):
        raise InputError(
            f"the weights have shape {np.shape(weights)}; give one for each of the {n_columns:,} "
            "columns, and of a model with several classes the row of one, such as coef_[0]"
        )
    if not np.isfinite(values).all():
        raise InputError("some weights are not finite; give 0 for a column that is to be left out")
    return np.asarray(values[0])
