"""The one builder: applies the input options to a draft, and gives a batch that kernels trust."""

from dataclasses import replace

import numpy as np

from fastdhc._util.arrays import ranges
from fastdhc._util.errors import NoWeightsError
from fastdhc._util.types import Array
from fastdhc.graphs.batch import GraphBatch
from fastdhc.graphs.columns import Columns, take_rows
from fastdhc.graphs.drafts import Adjacency, Draft
from fastdhc.graphs.intake import find_edges
from fastdhc.graphs.notices import Notices
from fastdhc.graphs.options import InputOptions
from fastdhc.graphs.recipe import OF_WEIGHTS, recipe_of


def build(
    draft: Draft, options: InputOptions, notices: Notices | None = None, names: Array | None = None
) -> GraphBatch:
    """Return a draft's graphs, called by `names` if given. Each comes once for each density."""
    edges = find_edges(draft, options)
    columns = Columns(dict(draft.columns.graphs), draft.columns.nodes)
    if names is not None:
        columns.graphs["names"] = names
    if options.threshold is not None:
        columns.graphs.pop("requested_density", None)  # of a batch that is selected from again
    if options.densities:
        columns = _for_each_density(columns, draft.graph_offsets, options.densities)
    if edges.weights is not None:
        columns.edges["weights"] = edges.weights
    recipe = recipe_of(options, has_weights=options.uses_weights or _has_unequal_weights(draft))
    batch = GraphBatch(edges.csr, columns, edges.cleaning, options.directed, recipe)
    if notices is not None:
        notices.note(draft, batch, options)
    return batch


def rebuild(batch: GraphBatch, options: InputOptions, notices: Notices | None = None) -> GraphBatch:
    """Apply options to a batch. It keeps its weights unless they select, and its direction too."""
    weighted = options.weighted or (batch.weights is not None and not options.selects)
    directed = options.directed or (batch.directed and not options.symmetrize)
    if (weighted, directed, options.selects) == (batch.weights is not None, batch.directed, False):
        return batch
    if options.uses_weights and batch.weights is None:
        raise NoWeightsError(
            "a GraphBatch has no weights left for density=, threshold= or weighted=True; make it "
            "with weighted=True, or pass the weighted matrices or their files"
        )
    draft = Adjacency(batch.csr, directed=batch.directed, where="", columns=batch._columns)
    result = build(draft, replace(options, weighted=weighted, directed=directed), notices)
    if not options.selects:  # the edges are still those that were chosen before
        recipe = {name: value for name, value in result.recipe.items() if name not in OF_WEIGHTS}
        result.recipe = {**batch.recipe, **recipe}
    return result


def _for_each_density(columns: Columns, offsets: Array, densities: tuple[float, ...]) -> Columns:
    n_graphs = len(offsets) - 1
    if len(densities) > 1:
        graphs = np.arange(n_graphs).repeat(len(densities))
        columns.graphs = {"names": graphs, **take_rows(columns.graphs, graphs)}
        if columns.nodes:
            nodes = ranges(offsets[graphs], np.diff(offsets)[graphs])
            columns.nodes = take_rows(columns.nodes, nodes)
    columns.graphs["requested_density"] = np.array(densities * n_graphs, float)
    return columns


def _has_unequal_weights(draft: Draft) -> bool:
    weights = draft.columns.edges.get("weights")
    if weights is None or len(weights) == 0 or weights.dtype.kind not in "iuf":
        return False
    # The first few nearly always tell.
    return any(np.fmin.reduce(part) < np.fmax.reduce(part) for part in (weights[:64], weights))
