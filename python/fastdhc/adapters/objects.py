"""as_batch: recognises what it is given, and converts graphs of one kind together."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

import numpy as np

from fastdhc._util.arrays import from_objects
from fastdhc._util.errors import InputError
from fastdhc._util.types import Array, Graphs
from fastdhc.adapters import kinds
from fastdhc.adapters.kinds import Kind
from fastdhc.graphs.batch import GraphBatch
from fastdhc.graphs.build import build, rebuild
from fastdhc.graphs.drafts import Origin
from fastdhc.graphs.notices import Notices
from fastdhc.graphs.options import BUILDER_OPTIONS, InputOptions

CHUNK_GRAPHS = 4096
_CHUNK_BYTES = 1 << 25


def as_batch(graphs: Graphs, **options: Any) -> GraphBatch:
    """Convert graphs in memory, once, to the form that all methods take.

    Parameters
    ----------
    graphs
        One graph, an iterable of graphs, or a mapping from names to graphs. A graph is a NumPy
        array (or one `(n_graphs, n, n)` stack), a SciPy sparse array or matrix, a DataFrame, a
        NetworkX or igraph graph, or a PyG `Data`, `Batch` or dataset. It is never modified.
    density : float or list of floats, optional
        Keep this share of node pairs: the strongest, with all ties, and only positive ones.
        A list gives each graph once for each density.
    threshold : float, optional
        Keep the pairs whose value is above this.
    weighted : bool
        Keep the weights, which must be positive, in `graphs.weights`.
    directed : bool
        Keep direction. `A[i, j]` is the arc from i to j.
    absolute : bool
        Take each weight's magnitude.
    symmetrize : bool, "max", "mean" or "sum"
        Accept directed input, and merge a pair's two weights in this way. True is "max".
    repeated : "max" or "sum"
        How the weights of parallel edges merge.
    nan : "raise" or "drop"
        Whether a missing weight, or NaN off the diagonal, is an error or no edge.
    weight : str, optional
        The edge attribute or column that holds the weights, if it is not called "weight".
    timeseries : "columns" or "rows", optional
        Each column, or row, is a region's signal, and the matrix is their Pearson correlation.
    format, header, ends, by, n_nodes, smiles
        What a DataFrame, or an array of edges, holds where its shape does not tell. See `read`.
    node_label, node_attributes : str, optional
        The keys of each node's category, and of its numbers (one key or a list), in NetworkX and
        igraph graphs. By default "label", "node_label" or "feature", and "attributes" or "x".
    n_threads, backend
        As for `dhce`.

    Raises
    ------
    InputError
        Naming the graph, the bad value and the remedy, or an option that no graph has a use for.

    Examples
    --------
    >>> correlations = np.array([[1, 0.9, 0.2], [0.9, 1, 0.4], [0.2, 0.4, 1]])
    >>> fastdhc.as_batch(correlations, threshold=0.3)
    <GraphBatch of 1 graph: 3 nodes, 2 edges>
    """
    return convert_objects(graphs, options)


def convert_objects(
    graphs: Graphs,
    keywords: Mapping[str, Any],
    *,
    annotated: bool = True,
    inherited: Collection[str] = (),
) -> GraphBatch:
    """As `as_batch`, for methods.

    One that uses structure alone can do without costly annotations. Options that are `inherited`
    from a fitted model need not apply to these graphs.
    """
    if type(graphs) is GraphBatch and keywords.keys() <= {"n_threads", "backend"}:
        return graphs
    conversion = _Conversion(InputOptions.from_keywords(keywords), Notices(), annotated, inherited)
    batch = GraphBatch.concatenate(list(conversion.batches(graphs)))
    conversion.notices.warn(stacklevel=3)
    return batch


def iter_batches(
    graphs: Graphs, options: InputOptions, *, annotated: bool = True, notices: Notices | None = None
) -> Iterator[GraphBatch]:
    """Convert in chunks, holding no more of a generator than one chunk.

    Warnings come at the end, unless the caller gathers them in `notices`.
    """
    conversion = _Conversion(options, notices or Notices(), annotated, ())
    yield from conversion.batches(graphs)
    if notices is None:
        conversion.notices.warn()


class _Conversion:
    """The state of one call."""

    def __init__(
        self, options: InputOptions, notices: Notices, annotated: bool, inherited: Collection[str]
    ) -> None:
        self.options, self.notices, self.annotated = options, notices, annotated
        self.unused = options.given.difference(BUILDER_OPTIONS, inherited)
        self.kinds_met: set[str] = set()

    def batches(self, graphs: Graphs) -> Iterator[GraphBatch]:
        if for_files := self.unused - kinds.OPTIONS:
            raise InputError(f"{min(for_files)}= is for files; drop it, or use fastdhc.read")
        if _is_one_input(graphs):
            yield from self._convert_one(graphs)
            return
        names = from_objects(list(graphs)) if isinstance(graphs, Mapping) else None
        items = graphs.values() if isinstance(graphs, Mapping) else graphs
        first = 0
        for chunk in _chunks(items, is_stored=isinstance(graphs, Mapping | list | tuple)):
            positions = np.arange(first, first := first + len(chunk))
            yield self._convert_chunk(chunk, positions if names is None else names[positions])
        self._refuse_unused()

    def _convert_one(self, item: Any) -> Iterator[GraphBatch]:
        names = np.zeros(1, np.int64)
        parts = kinds.split_molecules(item, self.options, Origin("", names))
        if parts is None:
            batches: Iterable[GraphBatch] = [self._convert_chunk([item], names)]
        else:
            self._meet(kinds.FRAME)
            batches = (build(part, self.options, self.notices) for part in parts)
        self._refuse_unused()
        yield from batches

    def _meet(self, kind: Kind) -> None:
        self.unused -= kind.options
        self.kinds_met.add(kind.name)

    def _refuse_unused(self) -> None:
        if self.unused and self.kinds_met:
            name = min(self.unused)
            takers = ", or ".join(kind.name for kind in kinds.ALL if name in kind.options)
            raise InputError(
                f"{name}= does not apply to {' or '.join(sorted(self.kinds_met))}; drop it, or "
                f"give {takers}"
            )

    def _convert_chunk(self, items: list[Any], names: Array) -> GraphBatch:
        groups: dict[tuple[Kind, Hashable], list[int]] = defaultdict(list)
        for position, item in enumerate(items):
            kind, items[position] = kinds.recognise(item, names, position, self.options)
            key = kind.group(items[position])
            groups[kind, (None, position) if key is None else key].append(position)
        parts, origins = [], []
        for (kind, _), members in groups.items():
            self._meet(kind)
            own = [items[position] for position in members]
            part, counts = self._convert_group(kind, own, names[members])
            parts.append(part)
            origins.append((members, counts))
        batch = GraphBatch.concatenate(parts)
        if len(parts) > 1:
            origin = np.concatenate([np.repeat(members, counts) for members, counts in origins])
            if (origin[1:] < origin[:-1]).any():
                cleaning, batch = batch.cleaning, batch[np.argsort(origin, kind="stable")]
                batch.cleaning = cleaning
        return batch

    def _convert_group(
        self, kind: Kind, items: list[Any], names: Array
    ) -> tuple[GraphBatch, int | Sequence[int]]:
        """Convert items of one kind, and say how many graphs each of them gave."""
        if kind is kinds.BATCH:
            batches = [rebuild(batch, self.options, self.notices) for batch in items]
            return GraphBatch.concatenate(batches), list(map(len, batches))
        drafter = kind.draft if self.annotated else kind.draft_structure or kind.draft
        draft = drafter(items, self.options, Origin("", names))
        batch = build(draft, self.options, self.notices, draft.columns.graphs.get("names", names))
        if len(items) > 1 and draft.skipped:
            kept, copies = set(draft.columns.graphs["names"].tolist()), len(self.options.densities)
            return batch, [(copies or 1) * (name in kept) for name in names.tolist()]
        return batch, len(batch) // len(items)


def _chunks(graphs: Iterable[Any], *, is_stored: bool) -> Iterator[list[Any]]:
    """Cut by count, and by size."""
    items = (item for item in graphs)  # RDKit's suppliers start anew at each iter(), as in islice
    while True:
        chunk, size = [], 0
        for item in islice(items, CHUNK_GRAPHS):
            # A generator may fill one array again and again.
            may_change = not is_stored and type(item) is np.ndarray and item.ndim == 2
            chunk.append(item.copy() if may_change else item)
            if (size := size + kinds.bytes_of(item)) > _CHUNK_BYTES:
                break
        if not chunk:
            return
        yield chunk


def _is_one_input(graphs: Any) -> bool:
    if isinstance(graphs, np.ndarray):
        return not (graphs.dtype == object and graphs.ndim == 1)
    return (
        kinds.kind_of(graphs) is not None
        or isinstance(graphs, str | bytes | np.generic)
        or not (isinstance(graphs, Iterable) or hasattr(graphs, "__getitem__"))
    )
