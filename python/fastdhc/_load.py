"""Opens a saved estimator of any class."""

from typing import TYPE_CHECKING

from fastdhc._util.errors import InputError
from fastdhc._util.types import PathLike
from fastdhc.io.models import read_model, restoring

if TYPE_CHECKING:
    from fastdhc._estimator import GraphEstimator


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
    cls = _estimator_class(saved.estimator)
    if cls is None:
        raise InputError(f"{path}: holds a {saved.estimator!r}, which is unknown; upgrade fastdhc")
    with restoring(path):
        return cls._restore(saved)


def _estimator_class(name: str) -> "type[GraphEstimator] | None":
    """Import only the class that is needed, since GraPHmax brings torch."""
    match name:
        case "DHCE":
            from fastdhc.dhc.estimator import DHCE

            return DHCE
        case "DHCProfile":
            from fastdhc.profile.estimator import DHCProfile

            return DHCProfile
        case "NodeProfile":
            from fastdhc.profile.nodes import NodeProfile

            return NodeProfile
        case "GraPHmax":
            from fastdhc.graphmax.estimator import GraPHmax

            return GraPHmax
        case "Threshold":
            from fastdhc.threshold import Threshold

            return Threshold
    return None
