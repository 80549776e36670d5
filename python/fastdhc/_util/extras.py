"""Optional dependencies, with an error that names the extra to install."""

import importlib
from types import ModuleType


def require(module: str, extra: str) -> ModuleType:
    """Import a module that one of the package's extras provides."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        package = module.partition(".")[0]
        raise ImportError(
            f"this needs {package}, which failed to import ({error}); install fastdhc with its "
            f'extra "{extra}", from a clone: pip install ".[{extra}]"'
        ) from error
