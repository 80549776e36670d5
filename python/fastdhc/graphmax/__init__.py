"""GraPHmax, and its parts for people who write their own training loops.

Bandyopadhyay et al., "Unsupervised Graph Representation by Periphery and
Hierarchical Information Maximization", 2020.
"""

from fastdhc._util.extras import require

require("torch", "graphmax")

from fastdhc.graphmax.estimator import GraPHmax  # noqa: E402
from fastdhc.graphmax.features import NodeFeatures  # noqa: E402
from fastdhc.graphmax.minibatch import MiniBatch  # noqa: E402
from fastdhc.graphmax.network import GraPHmaxNetwork  # noqa: E402
from fastdhc.graphmax.periphery import PeripheryEncoder  # noqa: E402

__all__ = ["GraPHmax", "GraPHmaxNetwork", "MiniBatch", "NodeFeatures", "PeripheryEncoder"]
