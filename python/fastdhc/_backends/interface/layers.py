"""The kernels of a GIN layer. Only the C++ core has them: their twins are torch's operations."""

from typing import NamedTuple, Protocol

from fastdhc._util.types import Array


class SparseRows(NamedTuple):
    """A matrix in CSR form, whose rows may repeat a column."""

    offsets: Array  # int64
    columns: Array  # int32
    n_columns: int
    weights: Array | None = None  # without them, each entry is 1
    own: Array | None = None  # int32: the column of one more entry in each row
    own_weight: float = 0  # of those entries


class Normalized(NamedTuple):
    """The input of a batch normalisation."""

    rows: Array
    shares: Array  # of all nodes, for each row
    weight: Array
    bias: Array
    epsilon: float


class LayerKernels(Protocol):
    """All real numbers of a call are float32, or all are float64, in contiguous arrays.

    Shapes are checked, and indices are trusted. The last argument is the number of threads.
    """

    def multiply(self, matrix: SparseRows, x: Array, out: Array, n_threads: int, /) -> None:
        """Write the matrix times x."""

    def add_transposed_product(
        self, matrix: SparseRows, x: Array, out: Array, n_threads: int, /
    ) -> None:
        """Add the matrix's transpose times x to `out`."""

    def sample_products(
        self, matrix: SparseRows, a: Array, b: Array, out: Array, n_threads: int, /
    ) -> None:
        """Write the entry of a b^T for each of the matrix's columns, as (n_entries, 1)."""

    def activate(self, given: Normalized, moments: Array, out: Array, n_threads: int, /) -> None:
        """Write the ReLU of the normalised rows, and the mean and the variance as two rows."""

    def activation_gradients(
        self,
        given: Normalized,
        moments: Array,
        gradient: Array,
        of_rows: Array,
        of_parameters: Array,
        n_threads: int,
        /,
    ) -> None:
        """Write the gradient of the rows, and those of the weight and the bias as two rows."""

    def outer_sums(
        self, offsets: Array, left: Array, right: Array, out: Array, n_threads: int, /
    ) -> None:
        """Write left^T right over each graph's rows, as (n_graphs, left's width, right's width)."""

    def segment_products(
        self,
        offsets: Array,
        rows: Array,
        stack: Array,
        transposed: bool,
        out: Array,
        n_threads: int,
        /,
    ) -> None:
        """Write each graph's rows times its matrix of the stack, or times that one's transpose."""
