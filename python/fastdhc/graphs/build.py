"""The one builder: applies the input rules to a draft, and gives a batch that kernels can trust."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from fastdhc import _backends
from fastdhc._util.arrays import offsets_of, owner_of, pack, sort_distinct, starts_of_runs, unpack
from fastdhc._util.errors import InputError
from fastdhc._util.limits import check_node_count
from fastdhc._util.types import Array
from fastdhc.graphs import csr
from fastdhc.graphs.batch import Cleaning, GraphBatch
from fastdhc.graphs.drafts import Adjacency, Columns, Draft, Entries, Matrices, Meaning
from fastdhc.graphs.notices import Notices
from fastdhc.graphs.options import InputOptions, strongest
from fastdhc.graphs.weights import no_weights_error

_CELLS_AT_ONCE = 1 << 20
_ROUNDING = 1e-5  # relative: covers float32 arithmetic, and text with six digits


def build(
    draft: Draft, rules: InputOptions, notices: Notices | None = None, names: Array | None = None
) -> GraphBatch:
    """Return a draft's graphs, called by `names` if given. Each comes once for each density."""
    batch = _build(draft, rules, names)
    if notices is not None:
        notices.note(draft, batch, rules)
    return batch


def _build(draft: Draft, rules: InputOptions, names: Array | None) -> GraphBatch:
    if rules.weighted or rules.directed:
        raise NotImplementedError("weighted= and directed= are not built yet")
    if isinstance(draft, Adjacency):
        if rules.uses_weights:
            raise no_weights_error(draft.name_graph(0), rules)
        variants = [GraphBatch(draft.csr, None, Cleaning(draft.self_loops, draft.repeated_edges))]
    elif isinstance(draft, Entries):
        if rules.uses_weights and len(draft.rows) and not draft.columns.edges:
            raise no_weights_error(draft.name_graph(0), rules)
        check_undirected(draft.name_graph(0), draft.meaning is Meaning.ARCS, rules)
        if draft.meaning is Meaning.HALVES:
            rules = replace(rules, symmetrize=True)
        variants = _from_entries(draft, rules)
    else:
        assert isinstance(draft, Matrices)
        blocks = [_from_matrices(block, rules) for block in _blocks(draft)]
        variants = [GraphBatch.concatenate(parts) for parts in zip(*blocks, strict=True)]
    named = draft.columns.graphs | ({} if names is None else {"names": names})
    variants = [
        GraphBatch(v.csr, Columns(named, draft.columns.nodes), v.cleaning) for v in variants
    ]
    if not rules.densities:
        return variants[0]
    n_graphs = len(variants[0])
    joined = GraphBatch.concatenate(variants)
    joined = joined.annotate(requested_density=np.repeat(rules.densities, n_graphs))
    if len(variants) > 1:
        joined = joined[np.arange(len(joined)).reshape(len(variants), n_graphs).T.ravel()]
        joined.cleaning = variants[0].cleaning
    return joined


def check_undirected(where: str, directed: bool, rules: InputOptions) -> None:
    """Refuse a graph that declares itself directed."""
    if directed and not rules.symmetrize:
        raise InputError(
            f"{where}: the graph is directed; pass symmetrize=True to take an arc in either "
            "direction for an edge"
        )


@dataclass
class _Pairs:
    """Node pairs, graph by graph, with the value of each direction."""

    draft: Draft
    graph_offsets: Array
    bounds: Array  # where each graph's pairs start
    upper: Array
    lower: Array
    ends: Callable[[Array], tuple[Array, Array]]  # the two nodes of chosen pairs

    def place(self, pair: int, *, mirrored: bool = False) -> tuple[str, str]:
        low, high = (int(end[0]) for end in self.ends(np.array([pair])))
        return _place(self.draft, self.graph_offsets, *((high, low) if mirrored else (low, high)))


def _place(draft: Draft, graph_offsets: Array, row: int, column: int) -> tuple[str, str]:
    graph = int(owner_of(row, graph_offsets))
    first = graph_offsets[graph]
    if draft.lines is None:
        return draft.name_graph(graph), f"cell [{row - first}, {column - first}]"
    if isinstance(draft, Entries):
        entry = (
            (draft.rows == row) & (draft.cols == column)
            | (draft.rows == column) & (draft.cols == row)
        ).argmax()
        return draft.name_graph(graph), f"the weight in line {draft.lines.line_of(int(entry))}"
    line = draft.lines.line_of(int(row - first))
    return draft.name_graph(
        graph
    ), f"line {line}, column {column - first + getattr(draft, 'first_column', 1)}"


def _nan_error(graph: str, cell: str) -> InputError:
    return InputError(f'{graph}: {cell} is NaN or empty; mend it, or pass nan="drop" for no edge')


def _real(values: Array, draft: Draft) -> Array:
    if values.dtype.kind not in "buif":
        try:
            return values.astype(float, casting="unsafe" if values.dtype == object else "safe")
        except (TypeError, ValueError) as error:
            raise InputError(
                f"{draft.name_graph(0)}: holds values of type {values.dtype}; give real numbers"
            ) from error
    return values


def _blocks(draft: Matrices) -> list[Matrices]:
    """Cut a stack into blocks whose temporaries stay in cache."""
    stack = _real(draft.stack, draft)
    step = max(_CELLS_AT_ONCE // max(stack.shape[1] ** 2, 1), 1)

    def block(first: int) -> Matrices:
        return replace(
            draft,
            stack=stack[first : first + step],
            first_graph=draft.first_graph + first,
            columns=Columns({k: v[first:] for k, v in draft.columns.graphs.items()}),
        )

    return [block(first) for first in range(0, max(len(stack), 1), step)]


def _from_matrices(draft: Matrices, rules: InputOptions) -> list[GraphBatch]:
    stack = draft.stack
    n_graphs, n = stack.shape[:2]
    offsets = np.arange(n_graphs + 1) * n
    if not rules.selects:
        return _from_entries(_binary_entries(draft, offsets, rules), rules)

    above = ~np.tri(n, dtype=bool)
    n_pairs = n * (n - 1) // 2
    row_starts = offsets_of(np.arange(n)[::-1])

    def ends(pairs: Array) -> tuple[Array, Array]:
        graph, pair = np.divmod(pairs, max(n_pairs, 1))
        row = owner_of(pair, row_starts)
        return graph * n + row, graph * n + row + 1 + pair - row_starts[row]

    everywhere = np.broadcast_to(above, stack.shape)
    upper, lower = stack[everywhere], stack.transpose(0, 2, 1)[everywhere]
    pairs = _Pairs(draft, offsets, np.arange(n_graphs + 1) * n_pairs, upper, lower, ends)
    diagonal = stack.diagonal(axis1=1, axis2=2)
    return _from_pairs(pairs, rules, Cleaning(self_loops=int(np.count_nonzero(diagonal))))


def _binary_entries(draft: Matrices, offsets: Array, rules: InputOptions) -> Entries:
    n = max(draft.stack.shape[1], 1)
    cells = np.flatnonzero(draft.stack != 0)
    rows = cells // n
    cols = cells - rows * n + rows // n * n
    weights = draft.stack.reshape(-1)[cells]
    if rules.nan == "raise" and (missing := (weights != weights) & (rows != cols)).any():
        raise _nan_error(*_place(draft, offsets, rows[missing.argmax()], cols[missing.argmax()]))
    weighted = (weights != 1) & (rows != cols) & (weights == weights)  # NaN has its own error
    if weighted.any():
        at = weighted.argmax()
        graph, cell = _place(draft, offsets, rows[at], cols[at])
        raise InputError(
            f"{graph}: {cell} is {weights[at]:g}, so the matrix is weighted. Say which pairs are "
            "edges: density=0.1 keeps the strongest 10%, and threshold=0 all positive ones"
        )
    columns = Columns(draft.columns.graphs, {}, {"weights": weights})
    return Entries(
        Meaning.CELLS,
        offsets,
        rows,
        cols,
        where=draft.where,
        first_graph=draft.first_graph,
        columns=columns,
    )


def _from_entries(draft: Entries, rules: InputOptions) -> list[GraphBatch]:
    offsets, rows, cols = draft.graph_offsets, draft.rows, draft.cols
    check_node_count(
        draft.name_graph(int(np.diff(offsets, append=0).argmax())), offsets[-1], len(rows)
    )
    weights = draft.columns.edges.get("weights")
    if not rules.selects and draft.meaning not in (Meaning.LISTED, Meaning.CELLS):
        weights = None
    weights = None if weights is None else _real(weights, draft)
    kept = rows != cols
    n_zeros = 0
    if weights is not None:
        nonzero = weights != 0
        n_zeros = len(weights) - int(np.count_nonzero(nonzero))
        kept &= nonzero
    n_loops = len(rows) - n_zeros - int(np.count_nonzero(kept))
    if n_loops or n_zeros:
        rows, cols, weights = rows[kept], cols[kept], None if weights is None else weights[kept]
    cleaning = Cleaning(self_loops=n_loops, stored_zeros=n_zeros)

    undirected = draft.meaning in (Meaning.LISTED, Meaning.EDGES, Meaning.ARCS)
    if not rules.selects and _only_pattern_matters(weights, undirected or rules.symmetrize):
        if undirected:
            keys = csr.both_directions(rows, cols)
            repeats = len(rows) - len(keys) // 2
        else:
            keys = sort_distinct(pack(rows, cols))
            repeats = (len(rows) - len(keys) + 1) // 2
        batch = GraphBatch(
            csr.from_keys(keys, offsets), None, cleaning._replace(repeated_edges=repeats)
        )
        if undirected or not _backends.select().check(batch.csr, _backends.thread_count()):
            return [batch]
    weights = np.ones(len(rows)) if weights is None else weights
    pairs, repeats = _pair_up(draft, rows, cols, weights, rules)
    return _from_pairs(pairs, rules, cleaning._replace(repeated_edges=repeats))


def _only_pattern_matters(weights: Array | None, any_direction: bool) -> bool:
    if weights is None or len(weights) == 0:
        return True
    return bool(weights.min() > 0 if any_direction else weights.min() == weights.max())


def _pair_up(
    draft: Entries, rows: Array, cols: Array, weights: Array, rules: InputOptions
) -> tuple[_Pairs, int]:
    """Merge repeats, and set the two directions of each pair side by side."""
    undirected = draft.meaning in (Meaning.LISTED, Meaning.EDGES, Meaning.ARCS)
    keys = pack(np.minimum(rows, cols), np.maximum(rows, cols)).view(np.uint64) << 1
    if not undirected:
        keys |= rows > cols
    order = np.argsort(keys)
    keys, weights = keys[order], _floating(weights[order])
    starts = np.flatnonzero(starts_of_runs(keys))
    repeats = len(keys) - len(starts)
    if draft.meaning is Meaning.CELLS:
        weights = np.add.reduceat(weights, starts)
    else:
        largest = np.fmax if rules.nan == "drop" else np.maximum
        weights = largest.reduceat(np.abs(weights) if rules.absolute else weights, starts)
    mirrored, keys = (keys[starts] & 1).astype(np.intp), (keys[starts] >> 1).view(np.int64)
    is_new = starts_of_runs(keys)
    keys = keys[is_new]
    values = np.zeros((2, len(keys)), weights.dtype)
    values[mirrored, np.cumsum(is_new) - 1] = weights
    bounds = np.searchsorted(keys, draft.graph_offsets << 32)
    upper, lower = values[0], values[0 if undirected else 1]
    pairs = _Pairs(draft, draft.graph_offsets, bounds, upper, lower, lambda i: unpack(keys[i]))
    return pairs, repeats if undirected else (repeats + 1) // 2


def _floating(values: Array) -> Array:
    return values if values.dtype.kind == "f" else values.astype(float)


def _from_pairs(pairs: _Pairs, rules: InputOptions, cleaning: Cleaning) -> list[GraphBatch]:
    values = _symmetric_values(pairs, rules)
    if rules.threshold is not None:
        choices = [values > float(rules.threshold)]
    elif rules.densities:
        values[np.isnan(values)] = 0
        by_graph = list(
            zip(
                np.split(values, pairs.bounds[1:-1]),
                np.diff(pairs.graph_offsets).tolist(),
                strict=False,
            )
        )
        choices = [
            np.concatenate([np.empty(0, bool), *(strongest(v, n, density) for v, n in by_graph)])
            for density in rules.densities
        ]
    else:
        choices = [np.abs(values) > 0]
    edges = (csr.both_directions(*pairs.ends(np.flatnonzero(chosen))) for chosen in choices)
    return [GraphBatch(csr.from_keys(keys, pairs.graph_offsets), None, cleaning) for keys in edges]


def _symmetric_values(pairs: _Pairs, rules: InputOptions) -> Array:
    """Return one value for each pair, and NaN for those that are dropped."""
    upper, lower = _floating(pairs.upper), _floating(pairs.lower)
    if rules.absolute:
        upper, lower = np.abs(upper), np.abs(lower)
    values: Array = np.fmax(upper, lower)
    differ = np.flatnonzero(upper != lower)
    if rules.nan == "raise":
        for side in (upper, lower):
            if (missing := np.isnan(side[differ])).any():
                raise _nan_error(*pairs.place(differ[missing.argmax()], mirrored=side is not upper))
    for graph in np.flatnonzero(np.diff(np.searchsorted(differ, pairs.bounds))):
        own = slice(*pairs.bounds[graph : graph + 2])
        if not (lower[own].any() and upper[own].any()):
            values[own] = upper[own] + lower[own]  # one triangle
        elif not rules.symmetrize:
            _check_rounding(pairs, own.start, upper[own], lower[own])
        elif not rules.selects:
            values[own] = np.fmax(np.abs(upper[own]), np.abs(lower[own]))
    return values


def _check_rounding(pairs: _Pairs, first: int, upper: Array, lower: Array) -> None:
    """Refuse one graph's two triangles, unless they differ by rounding only."""
    size = np.fmin(np.abs(upper), np.abs(lower))
    typical = size.sum(where=np.isfinite(size), dtype=float) / len(size)
    with np.errstate(invalid="ignore", over="ignore"):
        apart = np.abs(upper - lower) > _ROUNDING * (size + typical)
    if apart.any():
        at = int(apart.argmax())
        graph, cell = pairs.place(first + at)
        raise InputError(
            f"{graph}: is not symmetric: {cell} is {upper[at]:g}, but "
            f"{pairs.place(first + at, mirrored=True)[1]} is {lower[at]:g}; pass symmetrize=True "
            "to take the larger of the two directions"
        )
