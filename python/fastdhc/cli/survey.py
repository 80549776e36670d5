"""Gathers what `fastdhc info` says of graphs, batch by batch, in bounded memory."""

from collections import Counter, defaultdict
from itertools import islice

import numpy as np

from fastdhc._util.text import printable
from fastdhc._util.types import Array
from fastdhc.graphs.batch import GraphBatch

_LISTED_CLASSES = 12
_LISTED_NODES = 8


class EmptyRegions:
    """The graphs that have nodes without any edge."""

    def __init__(self, n_listed: int | None) -> None:
        self.n_nodes = self.n_graphs = 0
        self._n_listed = n_listed
        self._lines: list[str] = []

    def add(self, batch: GraphBatch) -> None:
        is_isolated = batch.indptr[1:] == batch.indptr[:-1]
        if batch.directed:
            is_isolated[batch.indices] = False
        nodes = np.flatnonzero(is_isolated)
        bounds = np.searchsorted(nodes, batch.graph_offsets)
        graphs = np.flatnonzero(np.diff(bounds))
        self.n_nodes, self.n_graphs = self.n_nodes + len(nodes), self.n_graphs + len(graphs)
        listed = graphs[: _room(self._n_listed, self._lines)]
        node_names = batch.node_names if len(listed) else nodes
        for graph in listed:
            own = nodes[bounds[graph] : bounds[graph + 1]]
            names = _some(node_names[own[:_LISTED_NODES]].tolist(), len(own))
            self._lines.append(f"{printable(batch.names[graph])}: {names}")

    def facts(self) -> dict[str, str]:
        if not self.n_graphs:
            return {}
        head = f"in {self.n_graphs:,} of the graphs, where these nodes have no connection"
        return {"empty regions": _with_rest(head, self._lines, self.n_graphs)}


class Survey:
    def __init__(self, n_listed: int | None) -> None:
        self.isolated = EmptyRegions(n_listed)
        self._n_listed = n_listed
        self._totals: Counter[str] = Counter()
        self._classes: Counter[str] = Counter()
        self._annotations: dict[str, str] = {}
        self._weights: list[float] = []  # the least and the greatest so far
        self._sizes: Counter[int] = Counter()
        self._names_by_size: defaultdict[int, list[str]] = defaultdict(list)
        self._lines: list[str] = []
        self._edges_are = "edges"

    @property
    def usual_size(self) -> int | None:
        """The nodes that most graphs have, as the subjects of a study do."""
        size, count = self._sizes.most_common(1)[0]
        return size if count > max(self._sizes.total() / 2, 1) else None

    def add(self, batch: GraphBatch) -> None:
        self._edges_are = "arcs" if batch.directed else "edges"
        n_isolated = self.isolated.n_nodes
        self.isolated.add(batch)
        self._totals.update(
            {
                "graphs": len(batch),
                "nodes": int(batch.n_nodes.sum()),
                self._edges_are: int(batch.n_edges.sum()),
                "isolated nodes": self.isolated.n_nodes - n_isolated,
                "graphs without edges": int((batch.n_edges == 0).sum()),
                "self-loops dropped": batch.cleaning.self_loops,
                "repeated edges merged": batch.cleaning.repeated_edges,
                "stored zeros ignored": batch.cleaning.stored_zeros,
            }
        )
        self._add_columns(batch)
        self._add_sizes(batch)
        rows = zip(batch.n_nodes, batch.n_edges, batch.density, batch.names, strict=True)
        for *numbers, name in islice(rows, _room(self._n_listed, self._lines)):
            self._lines.append("{:>11,} {:>13,} {:>11.6g}  {}".format(*numbers, printable(name)))

    def facts(self) -> dict[str, str]:
        facts = {name: f"{count:,}" for name, count in self._totals.items()}
        if self._weights:
            facts["weights"] = "{:.6g} to {:.6g}".format(*self._weights)
        facts |= self._annotations
        if self._classes:
            commonest = self._classes.most_common(_LISTED_CLASSES)
            facts["classes"] = _some(
                [f"{name} ({n:,})" for name, n in commonest], len(self._classes)
            )
        return facts | self._odd_sizes()

    def listing(self) -> str:
        head = f"{'nodes':>11} {self._edges_are:>13} {'density':>11}  name"
        return _with_rest(head, self._lines, self._totals["graphs"])

    def _add_columns(self, batch: GraphBatch) -> None:
        if batch.weights is not None and len(batch.weights):
            extremes = [*self._weights, batch.weights.min(), batch.weights.max()]
            self._weights = [min(extremes), max(extremes)]
        if batch.targets is not None and batch.targets.dtype.kind != "f":
            self._classes.update(map(str, batch.targets.tolist()))
        for name in "node labels", "node attributes":
            if name not in self._annotations:
                column = getattr(batch, name.replace(" ", "_"))
                if column is not None and len(column):
                    self._annotations[name] = f"{column.size // len(column)} a node"

    def _add_sizes(self, batch: GraphBatch) -> None:
        is_first: Array | slice = slice(None)
        if batch.requested_density is not None:  # a graph comes once for each density
            is_first = batch.requested_density == batch.requested_density[:1]
        sizes, names = batch.n_nodes[is_first], batch.names[is_first]
        for size, count in np.column_stack(np.unique(sizes, return_counts=True)).tolist():
            self._sizes[size] += count
            known = self._names_by_size[size]
            if (room := _room(self._n_listed, known)) != 0:
                known += names[sizes == size][:room].tolist()

    def _odd_sizes(self) -> dict[str, str]:
        usual = self.usual_size
        if usual is None or len(self._sizes) == 1:
            return {}
        n_odd = self._sizes.total() - self._sizes[usual]
        lines = [
            f"{printable(name)}: {size:,} nodes"
            for size, names in sorted(self._names_by_size.items())
            for name in names
            if size != usual
        ]
        head = f"in {n_odd:,} of the graphs, where the others have {usual:,} nodes"
        return {"odd size": _with_rest(head, lines[: self._n_listed], n_odd)}


def _room(limit: int | None, lines: list[str]) -> int | None:
    return None if limit is None else limit - len(lines)


def _some(items: list[object] | list[str], n_in_all: int) -> str:
    shown = ", ".join(printable(str(item)) for item in items)
    return shown if n_in_all == len(items) else f"{shown} and {n_in_all - len(items):,} more"


def _with_rest(head: str, lines: list[str], n_in_all: int) -> str:
    text = "\n".join([head, *lines])
    if n_in_all > len(lines):
        text += f"\nand {n_in_all - len(lines):,} more, which --all lists"
    return text
