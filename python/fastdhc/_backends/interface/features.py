"""The kernels that refine colours, and count the types of nodes and edges."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from fastdhc._backends.interface.common import Csr, Report
from fastdhc._util.types import Array

MAX_TYPES = 2**24 - 1


class View(NamedTuple):
    """A choice of a node's quantities."""

    prefix: int  # the high bits of its keys
    quantities: int  # bit 0 is the label, and bit 1 + i is row i of the values


class Typing(NamedTuple):
    """What gives nodes and edges their types. `_backends.type_keys` says how each becomes a key."""

    labels: Array  # int32, one a node, below 2**11
    values: Array  # int32, six rows, below 2**7
    node_views: Sequence[View]
    edge_views: Sequence[View]  # all of them together use at most three rows of values
    colours: Array  # uint64, any number of rows
    colour_prefixes: Array  # int64, one a row of colours


class FeatureKernels(Protocol):
    """All methods trust their arrays, and take undirected graphs."""

    def refine(
        self, csr: Csr, seeds: Array, n_rounds: int, n_threads: int, report: Report, /
    ) -> Array:
        """Return Weisfeiler-Lehman colours, as uint64 (n_rounds + 1, n_colourings, n_nodes).

        `seeds` is uint64 (n_colourings, n_nodes). Two nodes share a colour in round 0 if they share
        a seed, and in a later round if they and their neighbours shared colours in the one before.
        Colours are hashes, which are the same in any batch.
        """

    def quotient(self, csr: Csr, colours: Array, /) -> tuple[Array, Array, Array, Array, Array]:
        """Put the nodes of one colour into one class. Colours are well-mixed uint64 hashes.

        Returns each node's class; each class's first node, in rising order, and its size; and the
        neighbours of those first nodes, as int64 offsets and their nodes. The rest are int32.
        """

    def ring_degrees(self, csr: Csr, n_threads: int, report: Report, /) -> Array:
        """Return how many of each node's edges lie on a cycle, as int32."""

    def census(
        self, csr: Csr, typing: Typing, min_graphs: int, n_threads: int, report: Report, /
    ) -> tuple[Array, Array, Array]:
        """Return the ascending keys of the types that occur in at least `min_graphs` graphs.

        Beside them come the number of graphs of each, and for a colour the first node that has it
        (for other types -1). All are int64.
        """

    def count_types(
        self, csr: Csr, typing: Typing, keys: Array, n_threads: int, report: Report, /
    ) -> tuple[Array, Array, Array]:
        """Count at most MAX_TYPES types, given by ascending int64 keys, in each graph.

        Returns a CSR matrix with sorted rows, as float64 data, int32 indices and int64 indptr.
        """
