"""What an engine does with rows. All but those of `SparseMatrix` have gradients."""

from abc import ABC, abstractmethod
from typing import Protocol

import numpy as np
import torch
from torch import Tensor

from fastdhc._backends.interface.layers import SparseRows
from fastdhc._util.types import Array


class SparseMatrix(Protocol):
    """A constant matrix. Its entries at `own` weigh 1 + `epsilon`, and without one are left out."""

    def times(self, x: Tensor, epsilon: Tensor | None = None, /) -> Tensor: ...

    def transposed_times(
        self, x: Tensor, epsilon: Tensor | None = None, /, *, onto: Tensor | None = None
    ) -> Tensor:
        """Return the transpose times x, added in place to `onto` if that is given."""

    def own_product(self, a: Tensor, b: Tensor, /) -> Tensor:
        """Return the sum of the entries of a b^T that are at `own`."""

    def sample(self, a: Tensor, b: Tensor, /) -> Tensor:
        """Return the entries of a b^T at `columns`, which must rise within each row."""

    def weighted(self, weights: Tensor, /) -> "SparseMatrix":
        """Return the matrix with these entries."""


class Repeats(Protocol):
    """For how many nodes each row stands."""

    total: int

    def activate(
        self, rows: Tensor, weight: Tensor, bias: Tensor, epsilon: float, /
    ) -> tuple[Tensor, Tensor]:
        """Return the ReLU of the batch-normalised rows, and their mean and variance as two rows."""


class Segments(Protocol):
    """Rows that lie graph after graph. A stack has a matrix for each graph."""

    def outer_sums(self, left: Tensor, right: Tensor, /) -> Tensor:
        """Return the stack of left^T right."""

    def times(self, rows: Tensor, stack: Tensor, /) -> Tensor:
        """Return each row times the matrix of its graph."""


class Engine(ABC):
    device: torch.device

    def tensor(self, array: Array) -> Tensor:
        return torch.from_numpy(array).to(self.device)

    def index(self, array: Array) -> Tensor:
        return self.tensor(np.require(array, np.int64, "W"))

    @abstractmethod
    def sparse(self, entries: SparseRows, *, symmetric: bool = False) -> SparseMatrix: ...

    @abstractmethod
    def repeats(self, counts: Array) -> Repeats | None:
        """Return None where torch's own batch normalisation is the best way."""

    @abstractmethod
    def segments(self, offsets: Array, n_clusters: int) -> Segments:
        """`n_clusters` is the height of the matrices that the stacks will have."""
