"""Opens a saved estimator of any class."""

import importlib
from typing import TYPE_CHECKING

from fastdhc._util.errors import InputError
from fastdhc._util.types import PathLike
from fastdhc.io.models import damaged, read_model

if TYPE_CHECKING:
    from fastdhc._estimator import GraphEstimator

_ESTIMATORS = ("DHCE", "DHCProfile", "GraPHmax", "Threshold")


def load(path: PathLike) -> "GraphEstimator":
    """Return the fitted estimator that `save` wrote. No code from the file is run.

    Raises
    ------
    InputError
        If the file is damaged, another program's, or from a newer fastdhc.

    Examples
    --------
    >>> fastdhc.DHCE().fit(nx.karate_club_graph()).save(tmp_path / "model.safetensors")
    >>> fastdhc.load(tmp_path / "model.safetensors").width_
    3
    """
    saved = read_model(path)
    if saved.estimator not in _ESTIMATORS:
        raise InputError(f"{path}: holds a {saved.estimator!r}, which is unknown; upgrade fastdhc")
    cls: type[GraphEstimator] = getattr(importlib.import_module("fastdhc"), saved.estimator)
    try:
        return cls._restore(saved)
    except (AttributeError, LookupError, RuntimeError, TypeError, ValueError) as error:
        raise damaged(path, error) from error
