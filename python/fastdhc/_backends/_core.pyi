from collections.abc import Sequence
from typing import Any

from fastdhc._backends import interface
from fastdhc._backends.interface.parse import Dialect
from fastdhc._util.types import Array

COMPILER: str
INSTRUCTION_SETS: tuple[str, ...]

def Backend(isa: str, kernel: str = ...) -> interface.Backend: ...  # noqa: N802
def csr_from_dicts(
    adjacencies: Sequence[dict[Any, Any]],
) -> tuple[Array, Array, Array, int] | None: ...
def split_rows(lines: Sequence[str], dialect: Dialect) -> list[list[str]]: ...
