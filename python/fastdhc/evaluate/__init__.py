"""Cross-validated scores of an embedding beside simple controls, and tests at each node."""

from fastdhc.evaluate.classification import classify, regress
from fastdhc.evaluate.clustering import cluster
from fastdhc.evaluate.comparison import compare
from fastdhc.evaluate.effects import Effects
from fastdhc.evaluate.nodes import compare_nodes
from fastdhc.evaluate.report import Report
from fastdhc.evaluate.score import Score
from fastdhc.evaluate.targets import read_columns, read_targets

__all__ = [
    "Effects",
    "Report",
    "Score",
    "classify",
    "cluster",
    "compare",
    "compare_nodes",
    "read_columns",
    "read_targets",
    "regress",
]
