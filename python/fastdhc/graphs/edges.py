"""The edges of some graphs, as one step of the builder hands them to the next."""

from typing import NamedTuple

import numpy as np

from fastdhc._backends import Csr
from fastdhc._util.arrays import offsets_of
from fastdhc._util.types import Array


class Cleaning(NamedTuple):
    """How much of the input was left out to make its graphs simple."""

    self_loops: int = 0
    repeated_edges: int = 0
    stored_zeros: int = 0


class Edges(NamedTuple):
    """Simple graphs with sorted rows, and if they are needed, the weights beside their indices."""

    csr: Csr
    weights: Array | None = None
    cleaning: Cleaning = Cleaning()

    def keep(self, chosen: Array) -> "Edges":
        """Return the same nodes with only the entries that a mask chooses."""
        if chosen.all():
            return self
        indptr, indices, graph_offsets = self.csr
        kept = np.flatnonzero(chosen)
        if len(indptr) * 8 < len(chosen):  # a search for each row is then the cheaper
            indptr = np.searchsorted(kept, indptr)
        else:
            indptr = offsets_of(chosen)[indptr]
        weights = None if self.weights is None else self.weights.take(kept)
        return Edges(Csr(indptr, indices.take(kept), graph_offsets), weights, self.cleaning)
