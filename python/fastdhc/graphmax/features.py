"""The input matrix X: one-hot degree and labels, attributes, and H-index rounds."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import DTypeLike

from fastdhc._backends import Csr
from fastdhc._util.arrays import offsets_of, owner_of
from fastdhc._util.errors import InputError
from fastdhc._util.types import Array
from fastdhc.dhc.functions import LAST_ROUND, rounds
from fastdhc.graphs import csr
from fastdhc.graphs.batch import GraphBatch, require_plain
from fastdhc.graphs.labels import UNKNOWN, Vocabulary


@dataclass(frozen=True)
class NodeFeatures:
    """What `learn` fixes of the features: their columns, and the scale of attributes."""

    max_degree: int
    h_rounds: int
    labels: Vocabulary
    attribute_mean: Array
    attribute_scale: Array

    @staticmethod
    def learn(
        graphs: GraphBatch, max_degree: int = 64, h_rounds: int = 0, *, attributes: bool = True
    ) -> "NodeFeatures":
        """Fix the columns. The parameters are those of `GraPHmax`."""
        require_plain(graphs, "GraPHmax")
        mean = scale = np.empty(0)
        if attributes and graphs.node_attributes is not None and graphs.node_attributes.size:
            values = _finite_attributes(graphs)
            is_flag = ((values == 0) | (values == 1)).all(axis=0)  # scaling would inflate rare ones
            mean, spread = np.where(is_flag, 0, values.mean(axis=0)), values.std(axis=0)
            scale = np.where(is_flag | (spread <= 1e-12 * np.abs(mean)), 1, spread)
        max_degree = min(max_degree, int(np.diff(graphs.indptr).max(initial=0)))
        return NodeFeatures(max_degree, h_rounds, Vocabulary.learn(graphs), mean, scale)

    @property
    def width(self) -> int:
        """The number of columns."""
        return sum(self._category_sizes) + len(self.attribute_mean)

    @property
    def _category_sizes(self) -> list[int]:
        return [self.max_degree + 1] * (1 + self.h_rounds) + list(map(len, self.labels.columns))

    def encode(
        self, graphs: GraphBatch, *, n_threads: int | None = None, backend: str | None = None
    ) -> "EncodedGraphs":
        """Return graphs with their features. A node whose label is unseen gets no column for it."""
        require_plain(graphs, "GraPHmax")
        values = np.diff(graphs.indptr)[None]
        if self.h_rounds:
            values = rounds(graphs, [*range(self.h_rounds), LAST_ROUND], n_threads, backend)
        codes = np.vstack([np.minimum(values, self.max_degree), self.labels.encode(graphs)]).T
        hot = np.where(codes == UNKNOWN, UNKNOWN, codes + offsets_of(self._category_sizes)[:-1])
        hot, scaled = hot.astype(np.int32, order="C"), self._scaled(graphs)
        return EncodedGraphs(graphs.csr, hot, scaled, _hashes(hot, scaled), self.width, backend)

    def _scaled(self, graphs: GraphBatch) -> Array:
        n_nodes, expected = len(graphs.indptr) - 1, len(self.attribute_mean)
        if expected == 0 or n_nodes == 0:
            return np.empty((n_nodes, expected), np.float32)
        found = 0 if graphs.node_attributes is None else graphs.node_attributes.shape[1]
        if found != expected:
            raise InputError(
                f"the graphs have {found} node attributes, but the model was fitted on {expected}; "
                "give the same ones, or fit with attributes=False"
            )
        scaled: Array = (_finite_attributes(graphs) - self.attribute_mean) / self.attribute_scale
        return scaled.astype(np.float32)


@dataclass(frozen=True)
class EncodedGraphs:
    """Graphs with features in a compact form. Index them by an array of positions."""

    csr: Csr
    hot_columns: Array
    attributes: Array
    seeds: Array  # a hash of each node's features
    width: int
    backend: str | None

    def __len__(self) -> int:
        return len(self.csr.graph_offsets) - 1

    def __getitem__(self, graphs: Array) -> "EncodedGraphs":
        chosen, nodes = csr.take(self.csr, np.asarray(graphs))
        return replace(
            self,
            csr=chosen,
            hot_columns=self.hot_columns.take(nodes, axis=0),
            attributes=self.attributes.take(nodes, axis=0),
            seeds=self.seeds.take(nodes),
        )

    def astype(self, dtype: DTypeLike) -> "EncodedGraphs":
        """Return these graphs with another type for X than float32."""
        return replace(self, attributes=self.attributes.astype(dtype, copy=False))

    def matrix(self, nodes: Array | slice = slice(None)) -> Array:
        """Return X, with a row for each node, or for some."""
        hot, attributes = self.hot_columns[nodes], self.attributes[nodes]
        x = np.zeros((len(hot), self.width), attributes.dtype)
        rows, slots = np.nonzero(hot != UNKNOWN)
        x[rows, hot[rows, slots]] = 1
        x[:, self.width - attributes.shape[1] :] = attributes
        return x


def _hashes(*tables: Array) -> Array:
    """Hash the rows of tables of 32-bit cells, as a sum with fixed, random multipliers."""
    rng = np.random.default_rng(0)
    hashes = np.zeros(len(tables[0]), np.uint64)
    for table in tables:
        multipliers = rng.integers(2**64, size=table.shape[1], dtype=np.uint64) | np.uint64(1)
        hashes += np.einsum("ij,j->i", table.view(np.uint32), multipliers)
    return hashes


def _finite_attributes(graphs: GraphBatch) -> Array:
    values = np.asarray(graphs.node_attributes)
    if not (usable := np.abs(values) <= np.finfo(np.float32).max).all():
        node, column = np.argwhere(~usable)[0]
        raise InputError(
            f"graph {graphs.names[owner_of(node, graphs.graph_offsets)]!r}: attribute {column} "
            f"of node {graphs.node_names[node]} is {values[node, column]}; fill in a finite "
            "number, or pass attributes=False"
        )
    return values
