"""Opens and saves the models of DHCE and DHCProfile without their scikit-learn wrappers."""

from fastdhc._util.errors import require_integer
from fastdhc._util.types import PathLike
from fastdhc.io.models import SavedModel, restoring, write_model
from fastdhc.profile.model import ProfileModel
from fastdhc.streaming.methods import Entropies, RowMethod, Transformed
from fastdhc.streaming.profile import TypeCounts
from fastdhc.streaming.spool import Spool


def open_method(path: PathLike, saved: SavedModel) -> RowMethod | None:
    """Return the method of a saved model, or None if only its estimator can run it."""
    with restoring(path):
        if saved.estimator == "DHCE":
            width = require_integer("width", saved.state["width"], 1)
            return Entropies(width, saved.parameters.get("mode"))
        if saved.estimator == "DHCProfile":
            return TypeCounts(ProfileModel.from_state(saved.state, saved.arrays), saved.parameters)
    return None


def save_method(path: PathLike, method: RowMethod, rows: Spool) -> None:
    """Write the file that the method's estimator would, if fitted on the graphs of these rows."""
    match method:
        case Entropies(width, mode):
            weighted = rows.recipe.get("weighted", False)
            parameters = {"mode": mode, "weighted": weighted, "width": width}
            write_model(
                path, SavedModel("DHCE", parameters, {"width": rows.width}, {}, rows.recipe)
            )
        case TypeCounts(model, parameters):
            write_model(path, SavedModel("DHCProfile", parameters, *model.state(), rows.recipe))
        case Transformed(estimator):
            estimator.save(path)
        case _:
            raise TypeError(f"a {type(method).__name__} has no model to save")
