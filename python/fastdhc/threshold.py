"""The choice of edges as a step of a pipeline, so that a search can vary it."""

from typing import Any, Self

import numpy as np

from fastdhc._estimator import GraphEstimator
from fastdhc._util.errors import InputError
from fastdhc._util.types import Array, Graphs
from fastdhc.graphs.batch import GraphBatch
from fastdhc.graphs.options import InputOptions
from fastdhc.io.reading import iter_any


class Threshold(GraphEstimator, auto_wrap_output_keys=None):
    """Turn weighted matrices, or a list of their files, into a GraphBatch. It learns nothing.

    Parameters
    ----------
    density, threshold, absolute, symmetrize, nan, weighted, directed, n_threads, backend
        As for `as_batch`, with one density at most.

    Examples
    --------
    >>> from sklearn.pipeline import make_pipeline
    >>> series = np.random.default_rng(0).normal(size=(6, 20, 50))
    >>> correlations = [np.corrcoef(subject) for subject in series]
    >>> pipeline = make_pipeline(fastdhc.Threshold(density=0.2), fastdhc.DHCE(width=3))
    >>> pipeline.fit_transform(correlations).shape
    (6, 3)
    """

    def __init__(
        self,
        density: float | None = None,
        *,
        threshold: float | None = None,
        absolute: bool = False,
        symmetrize: bool | str = False,
        nan: str = "raise",
        weighted: bool = False,
        directed: bool = False,
        n_threads: int | None = None,
        backend: str | None = None,
    ) -> None:
        self.density = density
        self.threshold = threshold
        self.absolute = absolute
        self.symmetrize = symmetrize
        self.nan = nan
        self.weighted = weighted
        self.directed = directed
        self.n_threads = n_threads
        self.backend = backend

    def fit(self, X: Graphs, y: object = None) -> Self:
        """Check the parameters."""
        if len(InputOptions(**self.get_params()).densities) > 1:
            raise InputError("Threshold takes one density; put several in the search's grid")
        return self

    def transform(self, X: Graphs) -> GraphBatch:
        """Return one graph for each matrix."""
        return GraphBatch.concatenate(list(iter_any(X, InputOptions(**self.fit(X).get_params()))))

    def get_feature_names_out(self, input_features: object = None) -> Array:
        """Return "graph", the one thing that this step hands on for each sample."""
        return np.array(["graph"], object)

    def set_output(self, *, transform: str | None = None) -> Self:
        """Let a pipeline set its output. This step's stays a GraphBatch."""
        return self

    def __sklearn_is_fitted__(self) -> bool:
        return True

    def _get_state(self) -> tuple[dict[str, Any], dict[str, Array]]:
        return {}, {}

    def _set_state(self, state: dict[str, Any], arrays: dict[str, Array]) -> None:
        self.fit(None)
