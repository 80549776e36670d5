"""Simple twins of the C++ kernels, by area. Imported only once the numba backend is chosen."""

from fastdhc._backends.twins.features import FeatureTwin
from fastdhc._backends.twins.graph import GraphTwin
from fastdhc._backends.twins.graph6 import Graph6Twin
from fastdhc._backends.twins.parse import ParseTwin
from fastdhc._backends.twins.rounds import RoundsTwin
from fastdhc._backends.twins.smiles import SmilesTwin
from fastdhc._backends.twins.write import WriteTwin


class NumbaBackend(
    FeatureTwin,
    GraphTwin,
    Graph6Twin,
    ParseTwin,
    RoundsTwin,
    SmilesTwin,
    WriteTwin,
):
    """Implements the Backend protocol. Threads share graphs, but not the work of one graph."""
