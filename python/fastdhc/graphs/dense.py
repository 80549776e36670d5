"""Finds the edges of dense matrices.

The kernel selects and reports each matrix's traits in one pass. Only a matrix whose traits raise a
doubt is looked at again, here, where the input rules are decided.
"""

from collections.abc import Iterator

import numpy as np

from fastdhc import _backends
from fastdhc._backends import Csr, Selection, Trait
from fastdhc._util.arrays import joined
from fastdhc._util.limits import check_node_count
from fastdhc._util.types import Array
from fastdhc.graphs import csr, refusals
from fastdhc.graphs.drafts import Matrices
from fastdhc.graphs.edges import Cleaning, Edges
from fastdhc.graphs.options import InputOptions
from fastdhc.graphs.selection import bar_for, ranks_for
from fastdhc.graphs.symmetry import ROUNDING, find_asymmetry

_CELLS_A_COPY = 1 << 21
_BOTH_TRIANGLES = Trait.UPPER | Trait.LOWER
_ASYMMETRY = _BOTH_TRIANGLES | Trait.UNEQUAL


def edges_of_matrices(draft: Matrices, options: InputOptions) -> Edges:
    """Return the selected edges. Each graph comes once for each density."""
    stack = refusals.real_values(draft, draft.stack)
    n_graphs, n = len(stack) * (len(options.densities) or 1), stack.shape[1]
    check_node_count(draft.where or "the matrices", n_graphs * n, n_graphs * n)
    selection = Selection(
        ranks=ranks_for(n, options),
        bar=bar_for(stack.dtype, options),
        merge=options.merge_of_directions,
        tolerance=ROUNDING,
        absolute=options.absolute,
        directed=options.directed,
        weighted=options.weighted,
    )
    if not options.uses_weights:
        selection = selection._replace(merge=_backends.Merge.LARGEST)
    backend, n_threads = _backends.select(options.backend), options.thread_count
    parts, weights = [], []
    for first, block in _blocks(stack, options):
        indptr, indices, values, traits = backend.select_edges(block, selection, n_threads)
        _check_traits(draft, first, traits, options)
        if (
            selection.bar < 0
            and (whole := _with_both_triangles(block, traits, options)) is not None
        ):
            indptr, indices, values, _ = backend.select_edges(whole, selection, n_threads)
        offsets = np.arange(len(block) * (len(options.densities) or 1) + 1) * n
        parts.append(Csr(indptr, indices, offsets))
        weights += [] if values is None else [values]
    n_loops = int(np.count_nonzero(stack.diagonal(axis1=1, axis2=2)))
    return Edges(
        csr.join(parts), joined(weights) if weights else None, Cleaning(self_loops=n_loops)
    )


def _blocks(stack: Array, options: InputOptions) -> Iterator[tuple[int, Array]]:
    """Yield the stack as the kernel takes it: as it is, or else in converted copies."""
    if stack.strides[1] == stack.itemsize and not options.directed:
        stack = stack.transpose(0, 2, 1)  # column-major, as MATLAB's are
    if stack.dtype == bool:
        stack = stack.view(np.uint8)
    dtype: type[np.generic] = np.float64
    if stack.dtype.kind == "f" and stack.itemsize <= 4:
        dtype = np.float32
    elif stack.dtype == np.uint8 and not options.uses_weights:
        dtype = np.uint8
    if stack.dtype == dtype and stack.strides[2] == stack.itemsize and stack.flags.aligned:
        yield 0, stack
        return
    step = max(_CELLS_A_COPY // max(stack.shape[1] ** 2, 1), 1)
    for first in range(0, max(len(stack), 1), step):
        yield first, np.array(stack[first : first + step], dtype, order="C")


def _check_traits(draft: Matrices, first: int, traits: Array, options: InputOptions) -> None:
    """Refuse the first matrix that the options do not cover."""
    forbidden = Trait.MISSING if options.nan == "raise" else 0
    if not options.uses_weights:
        forbidden |= Trait.NOT_BINARY
    elif not options.selects:
        forbidden |= Trait.NEGATIVE
    for graph, own in enumerate(traits.tolist(), first):
        if own & forbidden:
            _refuse_cell(draft, graph, own & forbidden)
        if own & _ASYMMETRY == _ASYMMETRY and not options.symmetrize:
            _check_symmetry(draft, graph, options)


def _refuse_cell(draft: Matrices, graph: int, traits: int) -> None:
    matrix = draft.stack[graph].astype(float)
    np.fill_diagonal(matrix, 0)
    if traits & Trait.MISSING:
        wrong = np.isnan(matrix)
    elif traits & Trait.NEGATIVE:
        wrong = matrix < 0
    else:
        wrong = (matrix != 0) & (matrix != 1) & ~np.isnan(matrix)
    row, col = divmod(int(wrong.argmax()), len(matrix))
    first = graph * len(matrix)
    if traits & Trait.MISSING:
        raise refusals.missing_value(draft, first + row, first + col)
    refusal = refusals.negative_weight if traits & Trait.NEGATIVE else refusals.weighted_matrix
    raise refusal(draft, first + row, first + col, matrix[row, col])


def _check_symmetry(draft: Matrices, graph: int, options: InputOptions) -> None:
    matrix = draft.stack[graph].astype(float)
    values = np.abs(matrix) if options.absolute else matrix
    above = ~np.tri(len(matrix), dtype=bool)
    if (pair := find_asymmetry(values[above], values.T[above])) is not None:
        row, col = divmod(int(np.flatnonzero(above)[pair]), len(matrix))
        first = graph * len(matrix)
        forward, backward = matrix[row, col], matrix[col, row]
        raise refusals.asymmetric(draft, first + row, first + col, forward, backward)


def _with_both_triangles(block: Array, traits: Array, options: InputOptions) -> Array | None:
    """Mirror the matrices that have one triangle, whose empty half a negative bar would select."""
    is_triangle = np.isin(traits & _BOTH_TRIANGLES, (Trait.UPPER, Trait.LOWER))
    if options.directed or options.symmetrize in ("mean", "sum") or not is_triangle.any():
        return None
    whole = block.copy()
    with np.errstate(invalid="ignore", over="ignore"):
        whole[is_triangle] += block[is_triangle].transpose(0, 2, 1)
    return whole
