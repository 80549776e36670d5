"""Pictures. Each function draws on `ax`, or on a new figure, and returns the Axes."""

from fastdhc.plot.attribution import attribution
from fastdhc.plot.curves import entropy_curves
from fastdhc.plot.effects import node_effects
from fastdhc.plot.flow import h_index_flow
from fastdhc.plot.map import embedding_map

__all__ = ["attribution", "embedding_map", "entropy_curves", "h_index_flow", "node_effects"]
