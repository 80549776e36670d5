"""NodeProfile: each node's value in some rounds, for graphs that share their nodes."""

from collections.abc import Sequence
from numbers import Integral
from typing import Any, Self

import numpy as np
from sklearn.utils.validation import check_is_fitted

from fastdhc._estimator import GraphEstimator
from fastdhc._util.errors import InputError
from fastdhc._util.types import Array, Graphs
from fastdhc.dhc.functions import coreness, h_index
from fastdhc.dhc.modes import with_mode
from fastdhc.graphs.batch import GraphBatch
from fastdhc.profile.shared_nodes import find_nodes, first_nodes

Order = int | str


class NodeProfile(GraphEstimator):
    """Embed each graph as the values of its nodes in some H-index rounds.

    The graphs must share their nodes, as the scans of one atlas do. Nodes are matched by name, or
    else by position. Each node has a column for each round, in the first graph's order of nodes.

    Parameters
    ----------
    orders : list of int or "coreness"
        The rounds. 0 is the degree, or the strength of a weighted graph; 1 is the H-index.
    mode, weighted, n_threads, backend
        As for `DHCE`.

    Attributes
    ----------
    nodes_ : list of str

    Examples
    --------
    >>> model = fastdhc.NodeProfile(orders=[0, "coreness"])
    >>> model.fit_transform([nx.Graph(["ab", "bc"]), nx.Graph(["ca", "ab", "bc"])])
    array([[1., 1., 2., 1., 1., 1.],
           [2., 2., 2., 2., 2., 2.]])
    >>> model.get_feature_names_out()[:3]
    array(['a: degree', 'a: coreness', 'b: degree'], dtype=object)
    """

    def __init__(
        self,
        orders: Sequence[Order] | Order = (0, 1, "coreness"),
        *,
        mode: str | None = None,
        weighted: bool = False,
        n_threads: int | None = None,
        backend: str | None = None,
    ) -> None:
        self.orders = orders
        self.mode = mode
        self.weighted = weighted
        self.n_threads = n_threads
        self.backend = backend

    def fit(self, X: Graphs, y: object = None) -> Self:
        """Learn the nodes. `X` is whatever `as_batch` takes, and `y` is ignored."""
        self.fit_transform(X)
        return self

    def fit_transform(self, X: Graphs, y: object = None) -> Array:
        """Fit and transform in one pass."""
        batch = self._graphs_to_fit(X, **self._options())
        nodes = first_nodes(batch)
        rows = self._rows(batch, find_nodes(batch, nodes, f"graph {batch.names[0]!r}"))
        self.nodes_, self.weighted_ = nodes, batch.weights is not None
        return rows

    def transform(self, X: Graphs) -> Array:
        """Return a float64 row for each graph."""
        check_is_fitted(self)
        batch = self._graphs_to_transform(X, **self._options())
        if (batch.weights is not None) != self.weighted_:
            raise InputError(
                "only one of the model and the graphs is weighted; make the graphs with "
                f"weighted={self.weighted_}, or fit a new model on them"
            )
        return self._rows(batch, find_nodes(batch, self.nodes_, "the model"))

    def get_feature_names_out(self, input_features: object = None) -> Array:
        """Return "NODE: degree", "NODE: round 1", "NODE: coreness" and so on."""
        check_is_fitted(self)
        rounds = [name_of_round(order, self.weighted_) for order in self._orders()]
        return np.array([f"{node}: {name}" for node in self.nodes_ for name in rounds], object)

    def _options(self) -> dict[str, Any]:
        return with_mode({"weighted": self.weighted} if self.weighted else {}, self.mode)

    def _orders(self) -> list[Order]:
        orders = (
            [self.orders] if isinstance(self.orders, str | int | Integral) else list(self.orders)
        )
        if not orders or len(set(orders)) < len(orders) or not all(map(_is_order, orders)):
            raise InputError(
                f"orders={self.orders!r} is not usable: give each round once, as 0 for the degree, "
                '1 for the H-index and so on, or as "coreness"'
            )
        return orders

    def _rows(self, batch: GraphBatch, ids: Array) -> Array:
        settings: dict[str, Any] = {
            name: getattr(self, name) for name in ("mode", "n_threads", "backend")
        }
        orders = self._orders()
        rows = np.empty((*ids.shape, len(orders)))
        for column, order in enumerate(orders):
            if isinstance(order, str):
                rows[:, :, column] = coreness(batch, **settings)[ids]
            else:
                rows[:, :, column] = h_index(batch, order, **settings)[ids]
        return rows.reshape(len(ids), ids.shape[1] * len(orders))

    def _get_state(self) -> tuple[dict[str, Any], dict[str, Array]]:
        return {"nodes": self.nodes_, "weighted": self.weighted_}, {}

    def _set_state(self, state: dict[str, Any], arrays: dict[str, Array]) -> None:
        self.nodes_, self.weighted_ = list(map(str, state["nodes"])), bool(state["weighted"])
        self._orders()


def name_of_round(order: Order, weighted: bool) -> str:
    if order == 0:
        return "strength" if weighted else "degree"
    return order if isinstance(order, str) else f"round {order}"


def _is_order(order: object) -> bool:
    if isinstance(order, Integral) and not isinstance(order, bool):
        return int(order) >= 0
    return order == "coreness"
