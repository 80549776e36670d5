"""The builder's refusals, worded once for dense and for sparse input."""

import numpy as np

from fastdhc._util.arrays import owner_of
from fastdhc._util.errors import InputError
from fastdhc._util.types import Array
from fastdhc.graphs.drafts import Draft, Entries, Matrices, Meaning

_SAY_WHICH = (
    "Say which pairs are edges: density=0.1 keeps the strongest 10%, and threshold=0 all positive "
    "ones, while weighted=True keeps the weights"
)
_SAY_HOW = (
    'pass directed=True (for DHC-E and coreness, mode="in", "out" or "all") to keep the '
    'directions, or symmetrize=True to take the larger of the two (or "mean", or "sum")'
)


def missing_value(draft: Draft, row: int, col: int) -> InputError:
    return InputError(
        f"{_graph(draft, row)}: {_cell(draft, row, col)} is NaN or empty; mend it, or pass "
        'nan="drop" for no edge'
    )


def negative_weight(draft: Draft, row: int, col: int, value: float) -> InputError:
    return InputError(
        f"{_graph(draft, row)}: {_cell(draft, row, col)} is {value:g}, but weighted=True needs "
        "positive weights; pass threshold=0 to drop the negative ones, or absolute=True to take "
        "their magnitude"
    )


def infinite_weight(draft: Draft, row: int, col: int) -> InputError:
    return InputError(
        f"{_graph(draft, row)}: {_cell(draft, row, col)} is infinite, but weighted=True needs "
        "finite weights; mend it, or drop weighted=True and choose edges with density= or "
        "threshold="
    )


def weighted_matrix(draft: Draft, row: int, col: int, value: float) -> InputError:
    return InputError(
        f"{_graph(draft, row)}: {_cell(draft, row, col)} is {value:g}, so the matrix is weighted. "
        f"{_SAY_WHICH}"
    )


def all_pairs_weighted(draft: Draft, graph: int) -> InputError:
    return InputError(
        f"{draft.name_graph(graph)}: has a weight for every pair of nodes, and they are unequal, "
        f"so as it stands it is a complete graph. {_SAY_WHICH}"
    )


def directed_graph(draft: Draft) -> InputError:
    return InputError(f"{draft.name_graph(0)}: the graph is directed; {_SAY_HOW}")


def asymmetric(draft: Draft, row: int, col: int, forward: float, backward: float) -> InputError:
    return InputError(
        f"{_graph(draft, row)}: is not symmetric: {_cell(draft, row, col)} is {forward:.7g}, but "
        f"{_cell(draft, col, row)} is {backward:.7g}; {_SAY_HOW}"
    )


def real_values(draft: Draft, values: Array) -> Array:
    """Return values as they are if they are real numbers, else converted, or refuse them."""
    if values.dtype.kind in "buif":
        return values
    try:
        return values.astype(float, casting="unsafe" if values.dtype == object else "safe")
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(
            f"{draft.name_graph(0)}: holds values of type {values.dtype}; give real numbers"
        ) from error


def _graph(draft: Draft, node: int) -> str:
    return draft.name_graph(int(owner_of(node, draft.graph_offsets)))


def _cell(draft: Draft, row: int, col: int) -> str:
    """Name the value at two batch-wide node ids, as near to the user's own terms as is known."""
    first = int(draft.graph_offsets[owner_of(row, draft.graph_offsets)])
    if isinstance(draft, Matrices) and draft.lines is not None:
        return f"line {draft.lines.line_of(row - first)}, column {col - first + draft.first_column}"
    if isinstance(draft, Entries) and draft.lines is not None:
        listed = np.flatnonzero((draft.rows == row) & (draft.cols == col))
        if len(listed):
            if "weights" in draft.columns.edges:  # among repeats, a NaN or the least is at fault
                listed = listed[[draft.columns.edges["weights"][listed].argmin()]]
            return f"the weight in line {draft.lines.line_of(int(listed[0]))}"
    if isinstance(draft, Entries) and draft.meaning is not Meaning.CELLS:
        names = draft.columns.nodes.get("names")
        ends = [row - first, col - first] if names is None else names[[row, col]].tolist()
        return f"the weight from node {ends[0]!r} to node {ends[1]!r}"
    return f"cell [{row - first}, {col - first}]"
