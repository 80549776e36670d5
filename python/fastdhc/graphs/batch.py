"""GraphBatch: the form in which every method takes its graphs."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from fastdhc._backends import Csr
from fastdhc._util.arrays import ranges
from fastdhc._util.errors import InputError
from fastdhc._util.limits import check_node_count
from fastdhc._util.types import Array
from fastdhc.graphs import columns, csr
from fastdhc.graphs.columns import Columns, take_rows

if TYPE_CHECKING:
    from scipy.sparse import csr_array


class Cleaning(NamedTuple):
    """How much of the input was left out to make its graphs simple."""

    self_loops: int = 0
    repeated_edges: int = 0
    stored_zeros: int = 0


class GraphBatch:
    """Simple undirected graphs, as one validated, read-only, block-diagonal CSR matrix.

    Make one with `read`, `as_batch` or `GraphBatch.from_csr`. Indexing by an integer, a slice, a
    mask or an array of integers gives another batch.

    Attributes
    ----------
    csr : named tuple
        `indptr` (int64), `indices` (int32) and `graph_offsets` (int64), which are also
        attributes. Node ids run through the whole batch: graph g has those from
        `graph_offsets[g]` up to `graph_offsets[g + 1]`.
    cleaning : Cleaning
        The self-loops, repeats and stored zeros that were dropped. A selection has zeros.

    Examples
    --------
    >>> graphs = fastdhc.as_batch([nx.path_graph(3), nx.complete_graph(5)])
    >>> graphs
    <GraphBatch of 2 graphs: 8 nodes (3 to 5 a graph), 12 edges>
    >>> graphs[graphs.n_nodes > 3].n_edges
    array([10])
    """

    def __init__(
        self,
        _trusted: Csr,
        _columns: Columns | None = None,
        _cleaning: Cleaning = Cleaning(),  # noqa: B008 (immutable)
        _directed: bool = False,
    ) -> None:
        if not isinstance(_trusted, Csr):
            raise TypeError("make a GraphBatch with read, as_batch or GraphBatch.from_csr")
        self.csr = Csr(*map(_read_only, _trusted))
        self._columns = (_columns or Columns()).map(_read_only)
        self.directed = _directed
        self.cleaning = _cleaning

    @staticmethod
    def from_csr(
        indptr: ArrayLike,
        indices: ArrayLike,
        graph_offsets: ArrayLike | None = None,
        *,
        symmetrize: bool = False,
        n_threads: int | None = None,
        backend: str | None = None,
    ) -> "GraphBatch":
        """Check raw CSR arrays and wrap them.

        Arrays of int64, int32 and int64 with sorted rows and no loops or repeats are not copied,
        even if memory-mapped, so they must not change while the batch is in use.

        Parameters
        ----------
        indptr, indices : arrays of integers
            The adjacency matrix of all graphs, which lie along its diagonal.
        graph_offsets : array of integers, optional
            The first node of each graph, then the number of nodes. By default there is one graph.
        symmetrize : bool
            Take an entry in either direction for an edge.
        n_threads, backend
            As for `dhce`.

        Examples
        --------
        >>> fastdhc.GraphBatch.from_csr([0, 1, 2, 2], [1, 0], graph_offsets=[0, 2, 3]).n_nodes
        array([2, 1])
        """
        from fastdhc.graphs.index_arrays import from_raw_csr

        return from_raw_csr(indptr, indices, graph_offsets, symmetrize, n_threads, backend)

    @staticmethod
    def concatenate(batches: Sequence["GraphBatch"]) -> "GraphBatch":
        """Join batches. Graphs that lack labels get "", and those that lack attributes NaN."""
        if len(batches) == 1:
            return batches[0]
        batches = [batch for batch in batches if len(batch)] or batches[:1]
        if len({(batch.directed, batch.weights is None) for batch in batches}) > 1:
            raise InputError(
                "only some of the batches are weighted, or directed; make all of them with the "
                "same weighted= and directed="
            )
        n_nodes = sum(len(batch.indptr) - 1 for batch in batches)
        check_node_count("the graphs together", n_nodes, n_nodes)
        return GraphBatch(
            csr.join([batch.csr for batch in batches]),
            columns.join([b._columns for b in batches], [b.graph_offsets for b in batches]),
            Cleaning(*map(sum, zip(*(batch.cleaning for batch in batches), strict=True))),
            any(batch.directed for batch in batches),
        )

    def annotate(self, **new_columns: ArrayLike | None) -> "GraphBatch":
        """Return the same graphs with other annotations. None removes one.

        The keywords are `names`, `targets`, `node_names`, `node_labels` and `node_attributes`.

        Examples
        --------
        >>> fastdhc.as_batch(nx.path_graph(3)).annotate(node_labels=["C", "O", "C"]).node_labels
        array(['C', 'O', 'C'], dtype=object)
        """
        merged = self._columns
        for keyword, values in new_columns.items():
            merged = merged.annotated(keyword, values, self.graph_offsets)
        return GraphBatch(self.csr, merged, self.cleaning, self.directed)

    def to_scipy(self) -> "csr_array":
        """Return a copy of the block-diagonal adjacency matrix."""
        from scipy.sparse import csr_array

        entries = (
            np.ones(len(self.indices)) if self.weights is None else self.weights,
            self.indices,
            self.indptr,
        )
        return csr_array(entries, shape=(len(self.indptr) - 1,) * 2, copy=True)

    @property
    def indptr(self) -> Array:
        return self.csr.indptr

    @property
    def indices(self) -> Array:
        return self.csr.indices

    @property
    def graph_offsets(self) -> Array:
        return self.csr.graph_offsets

    @property
    def weights(self) -> Array | None:
        """The positive float64 weight beside each of `indices`, if made with `weighted=True`."""
        return self._columns.edges.get("weights")

    @cached_property
    def n_nodes(self) -> Array:
        """Nodes of each graph."""
        return _read_only(np.diff(self.graph_offsets))

    @cached_property
    def n_edges(self) -> Array:
        """Edges of each graph, or arcs if it is directed."""
        return _read_only(np.diff(self.indptr[self.graph_offsets]) // (1 if self.directed else 2))

    @property
    def density(self) -> Array:
        """The share of each graph's node pairs that are edges."""
        n_pairs = self.n_nodes * (self.n_nodes - 1) // (1 if self.directed else 2)
        return np.asarray(self.n_edges / np.maximum(n_pairs, 1))

    @property
    def requested_density(self) -> Array | None:
        """The `density=` that each graph was made with."""
        return self._columns.graphs.get("requested_density")

    @cached_property
    def names(self) -> Array:
        """The name of each graph, as text: its file, or else its position in the input."""
        names = self._columns.graphs.get("names", np.arange(len(self)))
        return _read_only(np.array(list(map(str, names.tolist())), dtype=object))

    @property
    def targets(self) -> Array | None:
        """The class or value of each graph, if the input had them."""
        return self._columns.graphs.get("targets")

    @property
    def node_names(self) -> Array:
        """The name or id that each node had, or else its position in its graph."""
        names = self._columns.nodes.get("names")
        return columns.local_positions(self.graph_offsets) if names is None else names

    @property
    def node_labels(self) -> Array | None:
        """Each node's category, or its row of categories."""
        return self._columns.nodes.get("labels")

    @property
    def node_attributes(self) -> Array | None:
        """Each node's row of real numbers."""
        return self._columns.nodes.get("attributes")

    @property
    def shape(self) -> tuple[int]:
        """Tells scikit-learn to split a batch by indexing it once, as it does an array."""
        return (len(self),)

    def __len__(self) -> int:
        return len(self.csr.graph_offsets) - 1

    def __iter__(self) -> Iterator["GraphBatch"]:
        return (self[graph] for graph in range(len(self)))

    def __getitem__(self, key: Any) -> "GraphBatch":
        graphs = self._positions(key)
        n_nodes = int(self.n_nodes[graphs].sum())
        check_node_count("the selection", n_nodes, n_nodes)
        chosen, nodes = csr.take(self.csr, graphs)
        kept = Columns(
            {"names": graphs, **take_rows(self._columns.graphs, graphs)},
            take_rows(self._columns.nodes, nodes),
        )
        if self._columns.edges:
            starts = self.indptr[self.graph_offsets[graphs]]
            entries = ranges(starts, np.diff(chosen.indptr[chosen.graph_offsets]))
            kept.edges = take_rows(self._columns.edges, entries)
        return GraphBatch(chosen, kept, _directed=self.directed)

    def _positions(self, key: Any) -> Array:
        if isinstance(key, tuple) and len(key) == 2 and key[1] is Ellipsis:
            key = key[0]
        if isinstance(key, slice):
            return np.arange(*key.indices(len(self)))
        key = np.atleast_1d(key)
        if key.dtype == bool and key.shape == self.shape:
            return np.flatnonzero(key)
        if key.ndim != 1 or (key.size and key.dtype.kind not in "iu"):
            raise IndexError(f"index a GraphBatch by integers, a slice or a mask of {len(self)}")
        if key.size and not -len(self) <= int(key.min()) <= int(key.max()) < len(self):
            raise IndexError(f"an index is out of range for {len(self)} graphs")
        return np.asarray(key, np.int64) % max(len(self), 1)

    def __reduce__(self) -> tuple[Any, ...]:
        return GraphBatch, (self.csr, self._columns, self.cleaning, self.directed)

    def __repr__(self) -> str:
        text = f"{len(self):,} graph{'s' * (len(self) != 1)}: {len(self.indptr) - 1:,} nodes"
        if len(self) > 1:
            text += f" ({self.n_nodes.min():,} to {self.n_nodes.max():,} a graph)"
        text += f", {self.n_edges.sum():,} {'arcs' if self.directed else 'edges'}"
        extras = [
            n
            for n in ("weights", "targets", "node_labels", "node_attributes")
            if getattr(self, n) is not None
        ]
        return f"<GraphBatch of {text}{'; with ' * bool(extras)}{', '.join(extras)}>"


def single(batch: GraphBatch, caller: str) -> GraphBatch:
    """Return a batch of one graph, and refuse any other."""
    if len(batch) != 1:
        raise InputError(f"{caller} takes one graph, not {len(batch)}: pass graphs[i]")
    return batch


def require_plain(batch: GraphBatch, caller: str) -> GraphBatch:
    """Return a batch for a method that can use neither weights nor direction, or refuse it."""
    if batch.weights is not None:
        raise InputError(
            f"{caller} cannot use weights; make the graphs without weighted=True, and let density= "
            "or threshold= choose the edges"
        )
    if batch.directed:
        raise InputError(
            f"{caller} cannot use direction; make the graphs with symmetrize=True in place of "
            "directed=True"
        )
    return batch


def _read_only(array: Array) -> Array:
    view = array.view()
    view.flags.writeable = False
    return view
