"""One vector for each graph, fast: DHC-E, DHCProfile and GraPHmax."""

import importlib.util
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from fastdhc import datasets, evaluate
    from fastdhc import distributed as distributed
    from fastdhc import plot as plot
    from fastdhc._load import load
    from fastdhc._util.errors import InputError, InputWarning
    from fastdhc.adapters.objects import as_batch
    from fastdhc.adapters.smiles import from_smiles
    from fastdhc.dhc.cores import k_core
    from fastdhc.dhc.estimator import DHCE
    from fastdhc.dhc.functions import coreness, dhce, h_index, h_index_sequence
    from fastdhc.graphmax.estimator import GraPHmax as GraPHmax
    from fastdhc.graphs.batch import GraphBatch
    from fastdhc.io.convert import convert_edge_list
    from fastdhc.io.reading import iter_read, read
    from fastdhc.profile.estimator import DHCProfile
    from fastdhc.profile.nodes import NodeProfile
    from fastdhc.streaming.dhce import iter_dhce
    from fastdhc.threshold import Threshold

__version__ = "0.2.0"

# GraPHmax, plot and distributed need extras, so `import *` leaves them out.
__all__ = [
    "DHCE",
    "DHCProfile",
    "GraphBatch",
    "InputError",
    "InputWarning",
    "NodeProfile",
    "Threshold",
    "as_batch",
    "convert_edge_list",
    "coreness",
    "datasets",
    "dhce",
    "evaluate",
    "from_smiles",
    "h_index",
    "h_index_sequence",
    "iter_dhce",
    "iter_read",
    "k_core",
    "load",
    "read",
]

# Names are imported at first use, so that a program pays only for what it calls.
_SUBMODULES = ("datasets", "distributed", "evaluate", "plot")
_HOMES = {
    "DHCE": "dhc.estimator",
    "DHCProfile": "profile.estimator",
    "GraPHmax": "graphmax.estimator",
    "GraphBatch": "graphs.batch",
    "InputError": "_util.errors",
    "InputWarning": "_util.errors",
    "NodeProfile": "profile.nodes",
    "Threshold": "threshold",
    "as_batch": "adapters.objects",
    "convert_edge_list": "io.convert",
    "coreness": "dhc.functions",
    "dhce": "dhc.functions",
    "from_smiles": "adapters.smiles",
    "h_index": "dhc.functions",
    "h_index_sequence": "dhc.functions",
    "iter_dhce": "streaming.dhce",
    "iter_read": "io.reading",
    "k_core": "dhc.cores",
    "load": "_load",
    "read": "io.reading",
}


def __getattr__(name: str) -> Any:
    if name in _SUBMODULES:
        return importlib.import_module(f"fastdhc.{name}")
    if name not in _HOMES:
        raise AttributeError(f"module 'fastdhc' has no attribute {name!r}")
    value = globals()[name] = getattr(importlib.import_module(f"fastdhc.{_HOMES[name]}"), name)
    return value


def __dir__() -> list[str]:
    # help() fetches every listed name, so GraPHmax is listed only where it can be.
    missing = set() if importlib.util.find_spec("torch") else {"GraPHmax"}
    return sorted({*_HOMES, *_SUBMODULES, "__version__"} - missing)
