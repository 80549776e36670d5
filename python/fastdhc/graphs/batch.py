"""GraphBatch: the form in which every method takes its graphs."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from fastdhc._backends import Csr
from fastdhc._util.arrays import offsets_of
from fastdhc._util.errors import InputError
from fastdhc._util.limits import check_node_count
from fastdhc._util.types import Array
from fastdhc.graphs import columns, csr
from fastdhc.graphs.columns import PROPERTY, CodedLabels, Columns, read_only, take_rows
from fastdhc.graphs.edges import Cleaning, Edges
from fastdhc.graphs.export import Exported
from fastdhc.graphs.index_arrays import draft_csr
from fastdhc.graphs.intake import find_edges
from fastdhc.graphs.options import InputOptions
from fastdhc.graphs.recipe import Recipe, merge_recipes

if TYPE_CHECKING:
    from scipy.sparse import csr_array

__all__ = ["Cleaning", "GraphBatch", "require_plain", "single"]


class GraphBatch:
    """Simple graphs, as one validated, read-only, block-diagonal CSR matrix.

    Make one with `read`, `as_batch` or `GraphBatch.from_csr`. Indexing by an integer, a slice, a
    mask or an array of integers gives another batch.

    Attributes
    ----------
    csr : named tuple
        `indptr` (int64), `indices` (int32) and `graph_offsets` (int64), which are also
        attributes. Node ids run through the whole batch: graph g has those from
        `graph_offsets[g]` up to `graph_offsets[g + 1]`.
    directed : bool
        Whether the graphs were made with `directed=True`. A row then holds the arcs that leave
        its node.
    recipe : dict
        The options, such as `density`, that shaped the graphs.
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
        _recipe: Recipe | None = None,
    ) -> None:
        if not isinstance(_trusted, Csr):
            raise TypeError("make a GraphBatch with read, as_batch or GraphBatch.from_csr")
        self.csr = Csr(*map(read_only, _trusted))
        self._columns = (_columns or Columns()).read_only()
        self.directed = _directed
        self.recipe: Recipe = _recipe or {}
        self.cleaning = _cleaning

    @staticmethod
    def from_csr(
        indptr: ArrayLike,
        indices: ArrayLike,
        graph_offsets: ArrayLike | None = None,
        *,
        weights: ArrayLike | None = None,
        directed: bool = False,
        symmetrize: bool | Literal["max", "mean", "sum"] = False,
        n_threads: int | None = None,
        backend: str | None = None,
    ) -> "GraphBatch":
        """Check raw CSR arrays and wrap them.

        Arrays of int64, int32 and int64, and float64 weights, with sorted rows and no loops or
        repeats are not copied, even if memory-mapped, so they must not change while the batch is
        in use.

        Parameters
        ----------
        indptr, indices : arrays of integers
            The adjacency matrix of all graphs, which lie along its diagonal.
        graph_offsets : array of integers, optional
            The first node of each graph, then the number of nodes. By default there is one graph.
        weights : array of numbers, optional
            The weight beside each of `indices`, for a weighted batch. A zero is no edge.
        directed : bool
            Keep direction: a row holds the arcs that leave its node.
        symmetrize : bool, "max", "mean" or "sum"
            Take an entry in either direction for an edge, as for `as_batch`.
        n_threads, backend
            As for `dhce`.

        Examples
        --------
        >>> fastdhc.GraphBatch.from_csr([0, 1, 2, 2], [1, 0], graph_offsets=[0, 2, 3]).n_nodes
        array([2, 1])
        """
        options = InputOptions(
            weighted=weights is not None,
            directed=directed,
            symmetrize=symmetrize,
            n_threads=n_threads,
            backend=backend,
        )
        draft = draft_csr(indptr, indices, graph_offsets, weights, directed, options)
        draft.columns.graphs["names"] = np.arange(draft.n_graphs)  # for messages
        edges = find_edges(draft, options)
        own = Columns(edges={} if edges.weights is None else {"weights": edges.weights})
        return GraphBatch(edges.csr, own, edges.cleaning, options.directed)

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
        n_nodes = sum(len(batch.csr.indptr) - 1 for batch in batches)
        check_node_count("the graphs together", n_nodes, n_nodes)
        return GraphBatch(
            csr.join([batch.csr for batch in batches]),
            columns.join([b._columns for b in batches], [b.graph_offsets for b in batches]),
            Cleaning(*map(sum, zip(*(batch.cleaning for batch in batches), strict=True))),
            any(batch.directed for batch in batches),
            merge_recipes(batch.recipe for batch in batches),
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
        return GraphBatch(self.csr, merged, self.cleaning, self.directed, self.recipe)

    def subgraph(self, nodes: ArrayLike) -> "GraphBatch":
        """Return each graph with only the nodes that a mask chooses, and the edges among them.

        The mask has a value for each node of the batch. Names, labels and weights are kept.

        Examples
        --------
        >>> star = fastdhc.as_batch(nx.star_graph(3))
        >>> star.subgraph(star.node_names != 1).node_names
        array([0, 2, 3])
        """
        mask = np.asarray(nodes)
        if mask.shape != (len(self.indptr) - 1,) or (mask.size and mask.dtype != bool):
            raise InputError(
                f"subgraph takes {len(self.indptr) - 1:,} booleans, one for each node, but got "
                f"{mask.dtype} of shape {mask.shape}; to choose nodes by name, pass "
                "np.isin(graphs.node_names, names)"
            )
        mask = mask.astype(bool, copy=False)
        kept, new_ids = np.flatnonzero(mask), offsets_of(mask)
        is_inside = np.repeat(mask, np.diff(self.indptr)) & mask.take(self.indices)
        (indptr, indices, _), weights, _ = Edges(self.csr, self.weights).keep(is_inside)
        inner = Csr(
            np.append(indptr[kept], len(indices)),
            new_ids.astype(np.int32).take(indices),
            new_ids[self.graph_offsets],
        )
        own = Columns(
            self._columns.graphs,
            take_rows({**self._columns.nodes, "names": self.node_names}, kept),
            {} if weights is None else {"weights": weights},
        )
        return GraphBatch(inner, own, Cleaning(), self.directed, self.recipe)

    def to_networkx(self) -> Any:
        """Return the batch's one graph as a NetworkX `Graph`, or `DiGraph`.

        Nodes are their names, with the keys "label" and "attributes", and edges have "weight". If
        names repeat, nodes are positions, with the key "name".

        Examples
        --------
        >>> graphs = fastdhc.as_batch([nx.path_graph("abc"), nx.path_graph("xy")])
        >>> [list(graph.to_networkx().edges) for graph in graphs]
        [[('a', 'b'), ('b', 'c')], [('x', 'y')]]
        """
        return self._exported("to_networkx").to_networkx()

    def to_igraph(self) -> Any:
        """Return the batch's one graph for igraph, with "name", "label", "attributes", "weight"."""
        return self._exported("to_igraph").to_igraph()

    def _exported(self, caller: str) -> Exported:
        single(self, caller)
        nodes = self.node_names, self.node_labels, self.node_attributes
        return Exported(self.csr, self.weights, self.directed, self.names[0], self.targets, *nodes)

    def to_scipy(self) -> "csr_array":
        """Return a copy of the block-diagonal adjacency matrix, with the weights if any."""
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
        return read_only(self.graph_offsets[1:] - self.graph_offsets[:-1])

    @cached_property
    def n_edges(self) -> Array:
        """Edges of each graph, or arcs if it is directed."""
        bounds = self.indptr[self.graph_offsets]
        counts: Array = (bounds[1:] - bounds[:-1]) // (1 if self.directed else 2)
        return read_only(counts)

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
        listed = names.tolist()
        if names.dtype == object and set(map(type, listed)) == {str}:
            return names
        return read_only(np.fromiter(map(str, listed), object, len(listed)))

    @property
    def targets(self) -> Array | None:
        """The class or value of each graph, if the input had them."""
        return self._columns.graphs.get("targets")

    @property
    def properties(self) -> dict[str, Array]:
        """The other values that came with each graph, such as an SDF file's fields, as text."""
        found = self._columns.graphs
        return {key.removeprefix(PROPERTY): found[key] for key in found if key.startswith(PROPERTY)}

    @property
    def node_names(self) -> Array:
        """The name or id that each node had, or else its position in its graph."""
        names: Array | None = self._columns.nodes.get("names")
        return columns.local_positions(self.graph_offsets) if names is None else names

    @cached_property
    def node_labels(self) -> Array | None:
        """Each node's category, or its row of categories."""
        labels = self._columns.nodes.get("labels")
        return read_only(labels.decode()) if isinstance(labels, CodedLabels) else labels

    @property
    def coded_node_labels(self) -> CodedLabels | None:
        """The labels as `codes` into `values`, if they are held so, as those of molecules are."""
        labels = self._columns.nodes.get("labels")
        return labels if isinstance(labels, CodedLabels) else None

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
        own = Columns({"names": graphs, **take_rows(self._columns.graphs, graphs)})
        if len(graphs) == 1 or (len(graphs) and isinstance(key, slice) and key.step in (None, 1)):
            chosen, nodes, entries = csr.cut(self.csr, int(graphs[0]), int(graphs[-1]) + 1)
            own.nodes = take_rows(self._columns.nodes, nodes)
            own.edges = take_rows(self._columns.edges, entries)
        else:
            n_nodes = int(self.n_nodes[graphs].sum())
            check_node_count("the selection", n_nodes, n_nodes)
            chosen, node_ids = csr.take(self.csr, graphs)
            own.nodes = take_rows(self._columns.nodes, node_ids)
            if self.weights is not None:
                own.edges = {"weights": csr.take_entries(self.csr, graphs, self.weights)}
        return GraphBatch(chosen, own, Cleaning(), self.directed, self.recipe)

    def _positions(self, key: Any) -> Array:
        if isinstance(key, tuple) and len(key) == 2 and key[1] is Ellipsis:
            key = key[0]
        if type(key) is int and 0 <= key < len(self):
            return np.array([key])
        if isinstance(key, slice):
            return np.arange(*key.indices(len(self)))
        key = np.atleast_1d(key)
        if key.dtype == bool and key.shape == self.shape:
            return np.flatnonzero(key)
        if key.ndim != 1 or (key.size and key.dtype.kind not in "iu"):
            raise IndexError(
                "index a GraphBatch by integers, by a slice, or by one boolean for each graph, of "
                f"which it has {len(self):,}"
            )
        if key.size and not -len(self) <= int(key.min()) <= int(key.max()) < len(self):
            raise IndexError(f"an index is out of range for {len(self)} graphs")
        return np.asarray(key, np.int64) % max(len(self), 1)

    def __reduce__(self) -> tuple[Any, ...]:
        return GraphBatch, (self.csr, self._columns, self.cleaning, self.directed, self.recipe)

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
