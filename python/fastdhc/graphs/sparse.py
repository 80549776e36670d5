"""Finds the edges that a list of entries stands for, before any are selected."""

from typing import NamedTuple

import numpy as np

from fastdhc import _backends
from fastdhc._backends import Csr, Merge
from fastdhc._util.arrays import owner_of
from fastdhc._util.limits import check_node_count
from fastdhc._util.types import Array
from fastdhc.graphs import csr, refusals
from fastdhc.graphs.drafts import Entries, Meaning
from fastdhc.graphs.edges import Cleaning, Edges
from fastdhc.graphs.options import InputOptions
from fastdhc.graphs.symmetry import find_asymmetry
from fastdhc.graphs.weights import no_weights_error

# Here an entry's value says whether it is an edge at all. Elsewhere the source has said so.
_ZERO_IS_NO_EDGE = (Meaning.LISTED, Meaning.CELLS)
_EACH_EDGE_TWICE = (Meaning.MIRRORED, Meaning.HALVES, Meaning.CELLS)


class _Listed(NamedTuple):
    rows: Array
    cols: Array
    weights: Array | None

    def take(self, chosen: Array) -> "_Listed":
        weights = None if self.weights is None else self.weights[chosen]
        return _Listed(self.rows[chosen], self.cols[chosen], weights)


def edges_of_entries(draft: Entries, options: InputOptions) -> Edges:
    """Return simple graphs, with their weights if an option uses them."""
    _check_draft(draft, options)
    listed, n_zeros = _nonzero_entries(draft, options)
    if _has_no_direction(draft, listed, options):
        edges = _compress(draft, listed, options, mirror=True)
        n_repeats = len(listed.rows) - edges.cleaning.self_loops - len(edges.csr.indices) // 2
    else:
        edges = _compress(draft, listed, options, mirror=False)
        n_repeats = len(listed.rows) - edges.cleaning.self_loops - len(edges.csr.indices)
        if options.absolute and edges.weights is not None:
            np.abs(edges.weights, out=edges.weights)  # a matrix's repeats have now added up
        if not options.directed:
            edges = _join_directions(draft, edges, options)
            n_repeats = (n_repeats + 1) // 2 if draft.meaning in _EACH_EDGE_TWICE else n_repeats
    if edges.weights is not None:
        edges = edges.keep(np.abs(edges.weights) > 0)  # not NaN, nor repeats that cancelled
    weights = edges.weights if options.uses_weights else None
    edges = Edges(edges.csr, weights, Cleaning(edges.cleaning.self_loops, n_repeats, n_zeros))
    if not options.uses_weights and "weights" in draft.columns.edges:
        _refuse_weighted_matrices(draft, edges, len(draft.rows) - len(listed.rows), options)
    return edges


def _check_draft(draft: Entries, options: InputOptions) -> None:
    offsets = draft.graph_offsets
    largest = int(np.diff(offsets).argmax()) if draft.n_graphs > 1 else 0
    check_node_count(draft.name_graph(largest), int(offsets[-1]), len(draft.rows))
    if draft.meaning is Meaning.ARCS and not (options.directed or options.symmetrize):
        raise refusals.directed_graph(draft)
    if options.uses_weights and len(draft.rows) and "weights" not in draft.columns.edges:
        graph = int(owner_of(draft.rows[0], offsets))
        raise no_weights_error(draft.name_graph(graph), options)


def _nonzero_entries(draft: Entries, options: InputOptions) -> tuple[_Listed, int]:
    """Return the entries that may be edges, with weights if they matter, and a count of zeros."""
    rows, cols = (np.require(ids, np.int32, ["C", "A"]) for ids in (draft.rows, draft.cols))
    weights = draft.columns.edges.get("weights")
    if weights is None or len(weights) == 0:
        return _Listed(rows, cols, np.empty(0) if options.uses_weights else None), 0
    if not options.uses_weights and draft.meaning not in _ZERO_IS_NO_EDGE:
        return _Listed(rows, cols, None), 0

    weights = refusals.real_values(draft, weights)
    listed, n_zeros = _Listed(rows, cols, weights), 0
    if not weights.min() > 0:
        check_entry_values(draft, weights, options)
        is_kept = weights != 0
        n_zeros = len(weights) - int(np.count_nonzero(is_kept))
        if not options.uses_weights and draft.meaning is Meaning.LISTED:
            is_kept &= ~np.isnan(weights)
        listed = listed if is_kept.all() else listed.take(is_kept)
    assert listed.weights is not None
    if not options.uses_weights and _only_pattern_matters(draft, listed.weights, options):
        return listed._replace(weights=None), n_zeros
    weights = np.require(listed.weights, np.float64, ["C", "A"])
    if options.absolute and draft.meaning is not Meaning.CELLS:
        weights = np.abs(weights)
    return listed._replace(weights=weights), n_zeros


def check_entry_values(draft: Entries, weights: Array, options: InputOptions) -> None:
    """Refuse a missing weight, or a negative one that would be kept."""
    rows, cols = draft.rows, draft.cols
    if options.nan == "raise" and (missing := np.isnan(weights) & (rows != cols)).any():
        at = missing.argmax()
        raise refusals.missing_value(draft, int(rows[at]), int(cols[at]))
    keeps_signs = options.weighted and not (options.selects or options.absolute)
    if keeps_signs and (negative := (weights < 0) & (rows != cols)).any():
        at = negative.argmax()
        raise refusals.negative_weight(draft, int(rows[at]), int(cols[at]), weights[at])


def _only_pattern_matters(draft: Entries, weights: Array, options: InputOptions) -> bool:
    """A matrix's unused values can still cancel, or show that it is not symmetric."""
    if draft.meaning is Meaning.LISTED or len(weights) == 0:
        return True
    if options.directed or options.symmetrize:
        return bool(weights.min() > 0)
    return bool(weights.min() == weights.max())


def _has_no_direction(draft: Entries, listed: _Listed, options: InputOptions) -> bool:
    """Whether each entry simply stands for both directions."""
    if draft.meaning is Meaning.EDGES:
        return True
    if options.directed or draft.meaning in _EACH_EDGE_TWICE:
        return False
    return listed.weights is None or not options.symmetrize


def _compress(
    draft: Entries,
    listed: _Listed,
    options: InputOptions,
    *,
    mirror: bool,
    repeats: Merge | None = None,
) -> Edges:
    if repeats is None:
        adds_up = draft.meaning is Meaning.CELLS or options.repeated == "sum"
        repeats = Merge.SUM if adds_up else Merge.LARGEST
    offsets = np.require(draft.graph_offsets, np.int64, ["C", "A"])
    indptr, indices, weights, n_loops = _backends.select(options.backend).compress(
        int(offsets[-1]), *listed, mirror, repeats, options.thread_count
    )
    return Edges(Csr(indptr, indices, offsets), weights, Cleaning(self_loops=n_loops))


def _join_directions(draft: Entries, arcs: Edges, options: InputOptions) -> Edges:
    """Make an edge of each pair's arcs, or refuse a graph whose directions disagree."""
    merge = options.merge_of_directions
    if not _backends.select(options.backend).check(arcs.csr, options.thread_count, arcs.weights):
        if arcs.weights is None or merge is not Merge.SUM:
            return arcs
        return arcs._replace(weights=merge.apply(arcs.weights, arcs.weights))

    rows, cols = csr.rows_of(arcs.csr.indptr), arcs.csr.indices
    takes_either = options.symmetrize or draft.meaning is Meaning.HALVES
    if arcs.weights is None and takes_either:
        pairs = _compress(draft, _Listed(rows, cols, None), options, mirror=True)
        return Edges(pairs.csr, None, arcs.cleaning)

    # Sorting the arcs' numbers sets the two of a pair side by side. 0 numbers one that is absent.
    numbers = np.arange(1.0, len(rows) + 1)
    values = np.append(0.0, np.ones(len(rows)) if arcs.weights is None else arcs.weights)
    sides = []
    for is_on_side in (rows < cols, rows > cols):
        listed = _Listed(rows, cols, numbers * is_on_side)
        pairs = _compress(draft, listed, options, mirror=True, repeats=Merge.SUM)
        assert pairs.weights is not None
        sides.append(values[pairs.weights.astype(np.intp)])
    if not takes_either:
        _check_symmetry(draft, pairs.csr, *sides)
    if arcs.weights is None:
        return Edges(pairs.csr, None, arcs.cleaning)
    upper, lower = (np.where(side == 0, np.nan, side) for side in sides)
    merge = merge if options.uses_weights else Merge.LARGEST
    return Edges(pairs.csr, merge.apply(upper, lower), arcs.cleaning)


def _check_symmetry(draft: Entries, pairs: Csr, upper: Array, lower: Array) -> None:
    bounds = pairs.indptr[pairs.graph_offsets]
    differing = np.flatnonzero(upper != lower)
    for graph in np.flatnonzero(np.diff(np.searchsorted(differing, bounds))):
        own = slice(bounds[graph], bounds[graph + 1])
        if (pair := find_asymmetry(upper[own], lower[own])) is not None:
            at = own.start + pair  # the first of a pair's two entries is the upper one
            row, col = int(owner_of(at, pairs.indptr)), int(pairs.indices[at])
            raise refusals.asymmetric(draft, row, col, upper[at], lower[at])


def _refuse_weighted_matrices(
    draft: Entries, edges: Edges, n_dropped: int, options: InputOptions
) -> None:
    """Refuse a graph with unequal weights on all its pairs, which would pass for a complete one."""
    if not n_dropped and not options.directed:
        is_possible = len(csr.complete_graphs(edges.csr)) > 0
    else:
        n_entries, n_touched = csr.count_entries_and_ends(edges.csr)
        n_pairs = n_touched * (n_touched - 1) // 2
        is_possible = bool(((n_entries > 0) & (n_entries + n_dropped >= n_pairs)).any())
    if not is_possible:
        return
    weights = np.array(refusals.real_values(draft, draft.columns.edges["weights"]), float)
    if draft.meaning in _ZERO_IS_NO_EDGE:
        weights[weights == 0] = np.nan  # a pair that is listed, but no edge
    rows, cols = (np.require(ids, np.int32, ["C", "A"]) for ids in (draft.rows, draft.cols))
    pairs = _compress(
        draft, _Listed(rows, cols, weights), options, mirror=True, repeats=Merge.LARGEST
    )
    assert pairs.weights is not None
    graph = csr.find_unequal(pairs.csr, csr.complete_graphs(pairs.csr), pairs.weights)
    if graph is not None:
        raise refusals.all_pairs_weighted(draft, graph)
