"""What all estimators share: their input, as scikit-learn sees it, and saving."""

import functools
from abc import ABCMeta, abstractmethod
from collections.abc import Callable, Iterator
from numbers import Integral
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from fastdhc._util.errors import NoWeightsError
from fastdhc._util.types import Array, Graphs, PathLike
from fastdhc.adapters.kinds import is_frame_of_one_graph
from fastdhc.adapters.objects import convert_objects
from fastdhc.graphs.batch import GraphBatch
from fastdhc.graphs.recipe import OF_WEIGHTS, Recipe, as_keywords, check_recipe, fitted_recipe
from fastdhc.io.models import SavedModel, write_model

_OF_ONE_MACHINE = ("n_threads", "backend", "device", "aggregation")


class GraphEstimator(TransformerMixin, BaseEstimator, metaclass=ABCMeta):  # type: ignore[misc]
    """A scikit-learn transformer whose samples are graphs.

    Attributes
    ----------
    input_options_ : dict
        The options, such as `density`, that shaped the graphs of `fit`. `transform` applies them
        to objects, and refuses a batch that was made with others.
    """

    def __init_subclass__(cls, **keywords: Any) -> None:
        super().__init_subclass__(**keywords)  # wraps the two methods for set_output
        for name in vars(cls).keys() & {"transform", "fit_transform"}:
            setattr(cls, name, _taking_frames_for_graphs(getattr(cls, name)))

    def save(self, path: PathLike) -> None:
        """Write the fitted estimator, for `fastdhc.load`. The file appears whole or not at all.

        Settings of one machine (`n_threads`, `backend`, `device`, `aggregation`) are left out.
        """
        check_is_fitted(self)
        own_class = next(cls for cls in type(self).__mro__ if cls.__module__.startswith("fastdhc."))
        parameters = {
            name: getattr(self, name)
            for name in own_class._get_param_names()  # type: ignore[attr-defined]
            if name not in _OF_ONE_MACHINE
        }
        if not isinstance(parameters.get("random_state"), Integral | None):
            parameters["random_state"] = None  # a live generator
        write_model(
            path,
            SavedModel(own_class.__name__, parameters, *self._get_state(), fitted_recipe(self)),
        )

    def _graphs_to_fit(self, X: Graphs, *, annotated: bool = True, **options: Any) -> GraphBatch:
        """Convert the input of `fit`, and remember how its graphs were made."""
        batch = convert_objects(X, options | self._kernel_options(), annotated=annotated)
        self.input_options_ = dict(_recipe_in_use(batch))
        return batch

    def _graphs_to_transform(
        self, X: Graphs, *, annotated: bool = True, **options: Any
    ) -> GraphBatch:
        """Make graphs as those of `fit` were made, and refuse ones that were made otherwise."""
        fitted = fitted_recipe(self)
        options |= self._kernel_options()
        if not isinstance(X, GraphBatch):
            options = as_keywords(fitted) | options
        try:
            batch = convert_objects(X, options, annotated=annotated, inherited=fitted)
        except NoWeightsError:
            if isinstance(X, Iterator):  # it cannot be read again
                raise
            # The edges of graphs without weights, such as null models, are chosen already.
            others = {name: options[name] for name in options if name not in OF_WEIGHTS}
            batch = convert_objects(X, others, annotated=annotated, inherited=fitted)
        check_recipe(
            fitted,
            _recipe_in_use(batch),
            "make them with `**model.input_options_`, or fit a new model on them",
        )
        return batch

    def _kernel_options(self) -> dict[str, Any]:
        return {name: getattr(self, name, None) for name in ("n_threads", "backend")}

    @classmethod
    def _restore(cls, saved: SavedModel) -> Self:
        estimator = cls(**saved.parameters)
        estimator._set_state(saved.state, saved.arrays)
        estimator.input_options_ = dict(saved.input_options)
        return estimator

    @abstractmethod
    def _get_state(self) -> tuple[dict[str, Any], dict[str, Array]]:
        """Return what `fit` learned, as JSON values and as arrays."""

    @abstractmethod
    def _set_state(self, state: dict[str, Any], arrays: dict[str, Array]) -> None:
        """Take back what `_get_state` gave."""

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = False
        tags.input_tags.three_d_array = True
        return tags


def _taking_frames_for_graphs(method: Callable[..., Any]) -> Callable[..., Any]:
    """scikit-learn gives its output the index of a DataFrame, whose rows here are not samples."""

    @functools.wraps(method)
    def wrapped(self: GraphEstimator, X: Graphs, *args: Any, **keywords: Any) -> Any:
        return method(self, [X] if is_frame_of_one_graph(X) else X, *args, **keywords)

    return wrapped


def _recipe_in_use(batch: GraphBatch) -> Recipe:
    """A batch that was selected or joined may hold other densities than it was read with."""
    recipe = dict(batch.recipe)
    if batch.requested_density is not None:
        densities = np.unique(batch.requested_density).tolist()
        if densities and not np.isnan(densities).any():
            recipe["density"] = densities[0] if len(densities) == 1 else densities
    return recipe
