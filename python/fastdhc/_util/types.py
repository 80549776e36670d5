"""Type aliases that the whole package uses."""

import os
from typing import Any, TypeAlias

from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
PathLike: TypeAlias = str | os.PathLike[str]

# Whatever as_batch takes. Foreign types cannot be named without importing their libraries.
Graphs: TypeAlias = Any
