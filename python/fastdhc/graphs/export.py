"""Hands one graph to another library, under the keys from which `as_batch` takes it back."""

from typing import Any, NamedTuple

from fastdhc._backends import Csr
from fastdhc._util.extras import require
from fastdhc._util.types import Array
from fastdhc.graphs.csr import rows_of


class Exported(NamedTuple):
    """One graph of a batch."""

    csr: Csr
    weights: Array | None
    directed: bool
    name: str
    target: Array | None
    node_names: Array
    node_labels: Array | None
    node_attributes: Array | None

    def to_networkx(self) -> Any:
        import networkx as nx

        graph = (nx.DiGraph if self.directed else nx.Graph)(**self._graph_values())
        nodes, values = self.node_names.tolist(), self._node_values()
        if len(set(nodes)) < len(nodes):  # NetworkX would merge the nodes that share a name
            nodes, values = list(range(len(nodes))), {"name": nodes, **values}
        graph.add_nodes_from(nodes)
        for key, column in values.items():
            nx.set_node_attributes(graph, dict(zip(nodes, column, strict=True)), key)
        rows, cols, weights = self._edges()
        ends = map(nodes.__getitem__, rows), map(nodes.__getitem__, cols)
        if weights is None:
            graph.add_edges_from(zip(*ends, strict=True))
        else:
            graph.add_weighted_edges_from(zip(*ends, weights, strict=True))
        return graph

    def to_igraph(self) -> Any:
        rows, cols, weights = self._edges()
        return require("igraph", "igraph").Graph(
            n=len(self.node_names),
            edges=list(zip(rows, cols, strict=True)),
            directed=self.directed,
            graph_attrs=self._graph_values(),
            vertex_attrs={"name": self.node_names.tolist(), **self._node_values()},
            edge_attrs={} if weights is None else {"weight": weights},
        )

    def _edges(self) -> tuple[list[int], list[int], list[float] | None]:
        rows, cols = rows_of(self.csr.indptr), self.csr.indices
        once = slice(None) if self.directed else rows < cols
        weights = None if self.weights is None else self.weights[once].tolist()
        return rows[once].tolist(), cols[once].tolist(), weights

    def _graph_values(self) -> dict[str, Any]:
        target = {} if self.target is None else {"target": self.target.tolist()[0]}
        return {"name": self.name, **target}

    def _node_values(self) -> dict[str, list[Any]]:
        columns = {"label": self.node_labels, "attributes": self.node_attributes}
        return {key: column.tolist() for key, column in columns.items() if column is not None}
