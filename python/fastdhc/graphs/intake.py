"""From any draft to its edges: the input rules first, and then the selection."""

from dataclasses import replace

import numpy as np

from fastdhc._util.arrays import owner_of
from fastdhc._util.errors import InputError
from fastdhc.graphs import csr, refusals
from fastdhc.graphs.dense import edges_of_matrices
from fastdhc.graphs.drafts import Adjacency, Draft, Entries, Matrices, Meaning
from fastdhc.graphs.edges import Cleaning, Edges
from fastdhc.graphs.options import InputOptions
from fastdhc.graphs.selection import select_sparse
from fastdhc.graphs.sparse import edges_of_entries
from fastdhc.graphs.weights import no_weights_error

# The rounds scale a graph's largest weight up to 62 bits, by a factor that must itself be a float.
_LEAST_LARGEST_WEIGHT = 1e-288


def find_edges(draft: Draft, options: InputOptions) -> Edges:
    """Return the edges that the options ask for. Each graph comes once for each density."""
    if draft.is_undirected and options.symmetrize:
        options = replace(options, symmetrize="max")  # an edge's two copies are one weight
    if isinstance(draft, Matrices):
        edges = edges_of_matrices(draft, options)
    else:
        if isinstance(draft, Entries):
            edges = edges_of_entries(draft, options)
        else:
            assert isinstance(draft, Adjacency)
            edges = _edges_of_adjacency(draft, options)
        if options.selects:
            given = draft.columns.edges.get("weights", np.empty(0))
            edges = select_sparse(edges, given.dtype, options)
    if not options.weighted:
        return Edges(edges.csr, None, edges.cleaning)
    _refuse_infinite_weights(draft, edges, options)
    _refuse_tiny_weights(draft, edges, options)
    return edges


def _edges_of_adjacency(draft: Adjacency, options: InputOptions) -> Edges:
    cleaning = Cleaning(draft.self_loops, draft.repeated_edges)
    indptr, indices, offsets = draft.csr
    weights = draft.columns.edges.get("weights")
    if options.uses_weights and weights is None:
        if len(indices):
            graph = int(owner_of(indices[0], offsets))
            raise no_weights_error(draft.name_graph(graph), options)
        weights = np.empty(0)
    if draft.directed and not options.directed:
        if not options.symmetrize:  # before the rows of a huge graph are spelt out
            raise refusals.directed_graph(draft)
        arcs = Entries(
            Meaning.ARCS,
            offsets,
            csr.rows_of(indptr),
            indices,
            where=draft.where,
            first_graph=draft.first_graph,
            columns=draft.columns,
        )
        return edges_of_entries(arcs, options)._replace(cleaning=cleaning)
    if weights is not None and not options.uses_weights:
        complete = csr.complete_graphs(draft.csr)
        if (unequal := csr.find_unequal(draft.csr, complete, weights)) is not None:
            raise refusals.all_pairs_weighted(draft, unequal)
    return Edges(draft.csr, weights, cleaning)


def _refuse_infinite_weights(draft: Draft, edges: Edges, options: InputOptions) -> None:
    assert edges.weights is not None
    if edges.weights.max(initial=0) < np.inf:
        return
    indptr, indices, offsets = edges.csr
    entry = int(edges.weights.argmax())
    result = int(owner_of(indices[entry], offsets))
    shift = draft.graph_offsets[result // (len(options.densities) or 1)] - offsets[result]
    row, col = owner_of(entry, indptr) + shift, indices[entry] + shift
    raise refusals.infinite_weight(draft, int(row), int(col))


def _refuse_tiny_weights(draft: Draft, edges: Edges, options: InputOptions) -> None:
    assert edges.weights is not None
    bounds = edges.csr.indptr[edges.csr.graph_offsets]
    graphs = np.flatnonzero(np.diff(bounds))
    if edges.weights[bounds[graphs]].min(initial=1) >= _LEAST_LARGEST_WEIGHT:
        return  # each graph's first weight nearly always tells
    largest = np.maximum.reduceat(edges.weights, bounds[graphs])
    if largest.min() < _LEAST_LARGEST_WEIGHT:
        graph = int(graphs[largest.argmin()]) // (len(options.densities) or 1)
        raise InputError(
            f"{draft.name_graph(graph)}: all its weights are below {_LEAST_LARGEST_WEIGHT:g}, "
            "where they would lose digits; multiply them by a constant, such as 1e300"
        )
