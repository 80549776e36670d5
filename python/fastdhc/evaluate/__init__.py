"""Cross-validated scores of an embedding, beside simple controls."""

from fastdhc.evaluate.classification import classify
from fastdhc.evaluate.clustering import cluster
from fastdhc.evaluate.report import Report, compare
from fastdhc.evaluate.score import Score
from fastdhc.evaluate.targets import read_targets

__all__ = ["Report", "Score", "classify", "cluster", "compare", "read_targets"]
