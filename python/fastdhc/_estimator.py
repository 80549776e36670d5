"""What all estimators share: their input, as scikit-learn sees it, and saving."""

from abc import ABCMeta, abstractmethod
from numbers import Integral
from typing import Any, Self

from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from fastdhc._util.types import Array, PathLike
from fastdhc.io.models import SavedModel, write_model

_OF_ONE_MACHINE = ("n_threads", "backend", "device", "aggregation")


class GraphEstimator(TransformerMixin, BaseEstimator, metaclass=ABCMeta):  # type: ignore[misc]
    """A scikit-learn transformer whose samples are graphs."""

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
        write_model(path, SavedModel(own_class.__name__, parameters, *self._get_state()))

    @classmethod
    def _restore(cls, saved: SavedModel) -> Self:
        estimator = cls(**saved.parameters)
        estimator._set_state(saved.state, saved.arrays)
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
