"""DHC-E as a scikit-learn transformer."""

from typing import Any, Self

import numpy as np
from sklearn.utils.validation import check_is_fitted

from fastdhc._estimator import GraphEstimator
from fastdhc._util.errors import require_integer
from fastdhc._util.limits import check_automatic_width
from fastdhc._util.types import Array, Graphs
from fastdhc.dhc.functions import column_names, count_rounds, embed_batch
from fastdhc.dhc.modes import check_direction, with_mode


class DHCE(GraphEstimator):
    """Embed each graph as the entropies of its H-index rounds. See `dhce`.

    `fit` fixes the width, so a graph's row never depends on the graphs transformed beside it.

    Parameters
    ----------
    width : int, optional
        The number of columns; by default, that of the longest sequence seen in `fit`.
    mode, weighted, n_threads, backend
        As for `dhce`. The weights of a batch that has them are always used.

    Attributes
    ----------
    width_ : int

    Examples
    --------
    >>> model = fastdhc.DHCE().fit([nx.path_graph(7), nx.star_graph(4)])
    >>> model.transform(nx.karate_club_graph()).round(4)
    array([[2.8572, 2.0514, 1.7259, 1.7259]])
    """

    def __init__(
        self,
        width: int | None = None,
        *,
        mode: str | None = None,
        weighted: bool = False,
        n_threads: int | None = None,
        backend: str | None = None,
    ) -> None:
        self.width = width
        self.mode = mode
        self.weighted = weighted
        self.n_threads = n_threads
        self.backend = backend

    def fit(self, X: Graphs, y: object = None) -> Self:
        """Fix the width. `X` is whatever `as_batch` takes, and `y` is ignored."""
        batch = self._graphs_to_fit(X, annotated=False, **self._own_options())
        if self.width is not None:
            check_direction(batch, self.mode)
            self.width_ = require_integer("width", self.width, 1)
            return self
        longest = count_rounds(batch, self.n_threads, self.backend, self.mode)
        check_automatic_width(len(batch), longest)
        self.width_ = longest
        return self

    def transform(self, X: Graphs) -> Array:
        """Return a float64 row of `width_` entropies for each graph."""
        check_is_fitted(self)
        batch = self._graphs_to_transform(X, annotated=False, **self._own_options())
        return embed_batch(batch, self.width_, self.n_threads, self.backend, self.mode)

    def fit_transform(self, X: Graphs, y: object = None) -> Array:
        """Fit and transform in one pass."""
        batch = self._graphs_to_fit(X, annotated=False, **self._own_options())
        embedding = embed_batch(batch, self.width, self.n_threads, self.backend, self.mode)
        self.width_ = embedding.shape[1]
        return embedding

    def get_feature_names_out(self, input_features: object = None) -> Array:
        """Return "dhce_0" for the degree, and so on; the last column is the coreness's."""
        check_is_fitted(self)
        return np.array(column_names(self.width_), object)

    def _own_options(self) -> dict[str, Any]:
        return with_mode({"weighted": self.weighted} if self.weighted else {}, self.mode)

    def _get_state(self) -> tuple[dict[str, Any], dict[str, Array]]:
        return {"width": self.width_}, {}

    def _set_state(self, state: dict[str, Any], arrays: dict[str, Array]) -> None:
        self.width_ = require_integer("width", state["width"], 1)
