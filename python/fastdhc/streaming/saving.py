"""Opens and saves the models of DHCE and DHCProfile without their scikit-learn wrappers."""

from fastdhc._util.types import PathLike
from fastdhc.io.models import SavedModel, restoring, write_model
from fastdhc.streaming.methods import Entropies, RowMethod, Transformed
from fastdhc.streaming.spool import Spool

LIGHT_ESTIMATORS = ("DHCE",)


def open_method(path: PathLike, saved: SavedModel) -> RowMethod:
    """Return the method of a model that is one of LIGHT_ESTIMATORS."""
    with restoring(path):
        return Entropies(int(saved.state["width"]), saved.parameters.get("mode"))


def save_method(path: PathLike, method: RowMethod, rows: Spool) -> None:
    """Write the file that the method's estimator would, if fitted on the graphs of these rows."""
    if isinstance(method, Entropies):
        parameters = {"width": rows.width, "mode": method.mode}
        write_model(path, SavedModel("DHCE", parameters, {"width": rows.width}, {}, rows.recipe))
    elif isinstance(method, Transformed):
        method.estimator.save(path)
