"""Puts the rows of a pandas Series or DataFrame in the order of the graphs that its index names."""

from collections import Counter
from typing import Any

import numpy as np

from fastdhc._util.errors import InputError
from fastdhc._util.types import Array
from fastdhc.evaluate.matching import GraphNames
from fastdhc.evaluate.values import some_of
from fastdhc.graphs.batch import GraphBatch

_BY_POSITION = "if its rows are in the graphs' order already, pass it with .reset_index(drop=True)"


def row_names(source: Any) -> Array | None:
    """Return the names of a batch's graphs, or of a DataFrame's rows. Numbers stay numbers."""
    if isinstance(source, GraphBatch):
        return source._columns.graphs.get("names")
    if not hasattr(source, "iloc") or _may_count_rows(source.index):
        return None
    return np.asarray(source.index)


def aligned(given: Any, names: Array | None, what: str) -> Any:
    """Return the row of each named graph. Rows that are not named stay as they are."""
    if names is None or not hasattr(given, "iloc") or _is_positional(given.index, names):
        return given
    labels, texts = list(map(str, given.index)), list(map(str, names.tolist()))
    if labels == texts:
        return given
    graphs = list(dict.fromkeys(texts))  # several densities repeat a name
    finder = GraphNames(graphs)
    fits = finder.find_whole(labels)
    if _may_count_rows(given.index):
        if not all(fits):
            return given
    elif not all(fits):
        fits = max(fits, finder.find_within(labels), key=lambda found: sum(map(bool, found)))
    ids_of = dict(zip(graphs, fits, strict=True))

    order = graphs if len(labels) == len(graphs) else texts
    agrees = (label in ids_of[name] or not ids_of[name] for label, name in zip(labels, order))  # noqa: B905
    if not any(fits) or (len(labels) == len(order) and all(agrees)):
        return given
    if _may_count_rows(given.index) and _may_be_positions(names):
        raise InputError(
            f"the index of {what} holds the graphs' numbers in another order; if those are ids, "
            f"give the index a name with .rename_axis('id'), and {_BY_POSITION}"
        )
    row_of = _row_of_each(ids_of, labels, what)
    return given.iloc[[row_of[name] for name in texts]]


def _may_count_rows(index: Any) -> bool:
    """Whether an index may be the default one, or what shuffling and filtering left of it."""
    return bool(index.dtype.kind in "iu" and index.name is None)


def _may_be_positions(names: Array) -> bool:
    return bool(names.dtype.kind in "iu" and names.max(initial=0) < 2 * len(names))


def _is_positional(index: Any, names: Array) -> bool:
    """As in scikit-learn, a default index names nothing, nor does any beside unnamed graphs."""
    if _may_count_rows(index) and np.array_equal(index, np.arange(len(index))):
        return True
    if names.dtype.kind not in "iu":
        return False
    numbers = np.unique(names)
    return np.array_equal(numbers, np.arange(len(numbers)))


def _row_of_each(ids_of: dict[str, list[str]], labels: list[str], what: str) -> dict[str, int]:
    n_rows, n_graphs = Counter(labels), Counter(each for ids in ids_of.values() for each in ids)
    doubtful = [
        graph
        for graph, ids in ids_of.items()
        if len(ids) != 1 or n_rows[ids[0]] > 1 or n_graphs[ids[0]] > 1
    ]
    if doubtful:
        raise InputError(
            f"the index of {what} names graphs, but has not exactly one row for each of "
            f"{some_of(doubtful)}; give each graph a row of its own, or, {_BY_POSITION}"
        )
    position = {label: row for row, label in enumerate(labels)}
    return {graph: position[ids[0]] for graph, ids in ids_of.items()}
