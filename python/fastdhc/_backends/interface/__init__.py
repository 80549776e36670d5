"""The kernels that a backend provides, by area. Everything else is written once, above them."""

from typing import Protocol

from fastdhc._backends.interface.features import FeatureKernels
from fastdhc._backends.interface.graph import GraphKernels
from fastdhc._backends.interface.parse import ParseKernels
from fastdhc._backends.interface.rounds import RoundsKernels
from fastdhc._backends.interface.smiles import SmilesKernels
from fastdhc._backends.interface.write import WriteKernels


class Backend(
    FeatureKernels,
    GraphKernels,
    ParseKernels,
    RoundsKernels,
    SmilesKernels,
    WriteKernels,
    Protocol,
):
    """All methods answer Ctrl-C, and give the same result for any number of threads."""
