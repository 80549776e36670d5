"""GraPHmax's hierarchy as a PyG user would write it. The discriminators and the loop are shared."""

import warnings
from functools import partial

import numpy as np
import torch
from torch import nn
from torch_geometric.data import Batch, Data
from torch_geometric.nn import DenseGINConv, GINConv, SimpleConv, global_add_pool
from torch_geometric.utils import to_dense_adj, to_dense_batch, to_torch_csr_tensor

from fastdhc.graphmax.hierarchy import Levels
from fastdhc.graphmax.minibatch import sample_nodes
from fastdhc.graphs.csr import rows_of

WAYS = "edge_index", "csr", "dense"


class _Rows(nn.Module):
    """Applies an MLP with batch norm to padded (graphs, nodes, features) input too."""

    def __init__(self, n_in, n_hidden, n_out):
        super().__init__()
        self.mlp = nn.Sequential(
            nn.Linear(n_in, n_hidden, bias=False),
            nn.BatchNorm1d(n_hidden),
            nn.ReLU(inplace=True),
            nn.Linear(n_hidden, n_out, bias=False),
        )

    def forward(self, x):
        return self.mlp(x) if x.ndim == 2 else self.mlp(x.flatten(0, 1)).unflatten(0, x.shape[:2])


class PygHierarchy(nn.Module):
    """Three levels. `way` says how the input level holds its edges: one of WAYS.

    Pooling is written out, since `dense_diff_pool` also computes two losses that GraPHmax has not,
    and needs a dense adjacency.
    """

    def __init__(self, n_features, way, dim=64, n_layers=5, n_clusters=8):
        super().__init__()
        conv = DenseGINConv if way == "dense" else GINConv
        self.way = way
        self.layers = nn.ModuleList(
            conv(_Rows(dim if depth else n_features, dim, dim), train_eps=True)
            for depth in range(n_layers)
        )
        self.top = DenseGINConv(_Rows(dim, dim, dim), train_eps=True)
        self.pool = conv(_Rows(n_features, max(n_clusters, 32), n_clusters), train_eps=True)
        self.neighbour_sum = SimpleConv()

    def forward(self, batch, nodes=()):
        level = self._dense_level if self.way == "dense" else self._sparse_level
        sums, parts, h, p, a_times_p = level(batch, nodes)
        clusters = self.top(p.mT @ h, p.mT @ a_times_p)
        return Levels([*sums, clusters.sum(dim=1)], [*parts, clusters])

    def _sparse_level(self, batch, nodes):
        h, edges, sums, outputs = batch.x, batch.edge_index, [], []
        if self.way == "csr":
            with warnings.catch_warnings(action="ignore"):  # that sparse tensors are in beta
                edges = to_torch_csr_tensor(edges, size=len(h), is_coalesced=True)
        p = self.pool(h, edges).softmax(dim=-1)
        for layer in self.layers:
            h = layer(h, edges)
            outputs.append(h)
            sums.append(global_add_pool(h, batch.batch, len(batch)))
        padded = (
            to_dense_batch(rows, batch.batch, batch_size=len(batch))[0]
            for rows in (h, p, self.neighbour_sum(p, edges))
        )
        return sums, _parts(outputs, nodes), *padded

    def _dense_level(self, batch, nodes):
        adjacency = to_dense_adj(batch.edge_index, batch.batch, batch_size=len(batch))
        h, mask = to_dense_batch(batch.x, batch.batch, batch_size=len(batch))
        p = self.pool(h, adjacency, mask).softmax(dim=-1) * mask[:, :, None]
        outputs = []
        for layer in self.layers:
            h = layer(h, adjacency, mask)
            outputs.append(h)
        slots = mask.flatten().nonzero()[:, 0]
        parts = _parts([rows.flatten(0, 1) for rows in outputs], [slots[own] for own in nodes])
        return [rows.sum(dim=1) for rows in outputs], parts, h, p, adjacency @ p


def _parts(outputs, nodes):
    return [rows[chosen] for rows, chosen in zip(reversed(outputs), nodes, strict=False)]


def to_data(arrays, x):
    edge_index = np.stack([rows_of(arrays.indptr), arrays.indices]).astype(np.int64)
    return Data(torch.from_numpy(x), torch.from_numpy(edge_index))


def loader(encoded):
    """Return the function that collates the graphs at some positions, as PyG's DataLoader does."""
    items = [to_data(g.csr, g.matrix()) for g in (encoded[[i]] for i in range(len(encoded)))]

    def collate(positions):
        batch = Batch.from_data_list([items[position] for position in positions])
        batch.sample_nodes = partial(sample_nodes, batch.ptr.numpy())
        return batch

    return collate
