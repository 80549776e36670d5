"""Chooses the kernels, C++ or numba, and the number of threads."""

import functools
import importlib
import os
import warnings
from collections.abc import Sequence
from types import ModuleType
from typing import Any

from fastdhc._backends import cells
from fastdhc._backends.interface import Backend
from fastdhc._backends.interface.common import Csr
from fastdhc._backends.interface.graph import Flaw, Merge, Selection, Trait
from fastdhc._backends.interface.parse import Dialect
from fastdhc._util.errors import InputError, require_integer

__all__ = [
    "Backend",
    "Csr",
    "Flaw",
    "Merge",
    "Selection",
    "Trait",
    "csr_from_dicts",
    "describe",
    "resolve",
    "select",
    "split_rows",
    "thread_count",
]

_MAX_THREADS = 1024


def resolve(name: str | None) -> str:
    """Return that name, else FASTDHC_BACKEND, else the name of the best backend that imports."""
    return name or os.environ.get("FASTDHC_BACKEND") or _best_available()


def select(name: str | None = None) -> Backend:
    return _load(resolve(name))


def thread_count(n_threads: int | None = None) -> int:
    """Return `n_threads`, or for None the cores this process may use, capped by OMP_NUM_THREADS."""
    if n_threads is not None:
        return min(require_integer("n_threads", n_threads, 1), _MAX_THREADS)
    affinity = getattr(os, "sched_getaffinity", None)
    cores = len(affinity(0)) if affinity else os.cpu_count() or 1
    cap = os.environ.get("OMP_NUM_THREADS", "").partition(",")[0].strip()
    return min(cores, int(cap) or cores) if cap.isdecimal() else cores


def csr_from_dicts(
    adjacencies: Sequence[dict[Any, Any]], backend: str | None = None
) -> tuple[Csr, int] | None:
    """Walk dicts of neighbour dicts natively, giving their CSR and the self-loops dropped.

    Returns None without the extension, or for other containers.
    """
    if not _is_native(backend):
        return None
    from fastdhc._backends import _core

    found = _core.csr_from_dicts(adjacencies)
    return None if found is None else (Csr(*found[:3]), found[3])


def split_rows(lines: Sequence[str], dialect: Dialect) -> list[list[str]]:
    """Cut the first row of each line into cells, as the parsers would."""
    if not _is_native(None):
        return cells.split_rows(lines, dialect)
    from fastdhc._backends import _core

    return _core.split_rows(lines, dialect)


def describe(name: str | None = None) -> dict[str, str]:
    """Say which kernels a call would use, and how they were built."""
    name = resolve(name)
    _load(name)
    if name == "numba":
        build = {"numba": importlib.import_module("numba").__version__}
    else:
        from fastdhc._backends import _core

        build = {"compiler": _core.COMPILER, "instruction set": _instruction_set()}
    return {"backend": name, **build, "threads": str(thread_count())}


def _is_native(name: str | None) -> bool:
    chosen = name or os.environ.get("FASTDHC_BACKEND")
    return chosen != "numba" and not isinstance(_extension(), ImportError)


@functools.cache
def _extension() -> ModuleType | ImportError:
    try:
        return importlib.import_module("fastdhc._backends._core")
    except ImportError as error:
        return error


@functools.cache
def _best_available() -> str:
    if not isinstance(error := _extension(), ImportError):
        return "cpp"
    warnings.warn(
        f"fastdhc's C++ core did not import ({error}), so the slower numba kernels run. Reinstall "
        "with a C++20 compiler, or set FASTDHC_BACKEND=numba to silence this.",
        RuntimeWarning,
        stacklevel=2,
    )
    return "numba"


@functools.cache
def _load(name: str) -> Backend:
    if name == "numba":
        from fastdhc._backends.twins import NumbaBackend

        return NumbaBackend()
    if name != "cpp":
        raise InputError(f'there is no backend {name!r}: choose "cpp" or "numba"')
    if isinstance(error := _extension(), ImportError):
        raise ImportError(
            f"the C++ backend was asked for, but did not import ({error}); reinstall fastdhc "
            'with a C++20 compiler, or choose the backend "numba"'
        ) from error
    from fastdhc._backends import _core

    return _core.Backend(_instruction_set())


def _instruction_set() -> str:
    from fastdhc._backends._core import INSTRUCTION_SETS

    wanted = os.environ.get("FASTDHC_ISA") or INSTRUCTION_SETS[0]
    if wanted not in INSTRUCTION_SETS:
        raise InputError(f"FASTDHC_ISA={wanted} cannot run here: choose from {INSTRUCTION_SETS}")
    return wanted
