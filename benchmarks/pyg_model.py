"""GraPHmax's hierarchy as a PyG user would write it. The discriminators and the loop are shared."""

from functools import partial

import numpy as np
import torch
from torch import nn
from torch_geometric.data import Batch, Data
from torch_geometric.nn import DenseGINConv, GINConv, dense_diff_pool, global_add_pool
from torch_geometric.utils import to_dense_adj, to_dense_batch

from fastdhc.graphmax.hierarchy import Levels
from fastdhc.graphs.csr import rows_of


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
    """Three levels. The input level uses GINConv or, if `dense`, DenseGINConv."""

    def __init__(self, n_features, dense, dim=64, n_layers=5, n_clusters=8):
        super().__init__()
        conv = DenseGINConv if dense else GINConv
        self.dense = dense
        self.layers = nn.ModuleList(
            conv(_Rows(dim if depth else n_features, dim, dim), train_eps=True)
            for depth in range(n_layers)
        )
        self.top = DenseGINConv(_Rows(dim, dim, dim), train_eps=True)
        self.pool = conv(_Rows(n_features, max(n_clusters, 32), n_clusters), train_eps=True)

    def forward(self, batch, nodes=None):
        adjacency = to_dense_adj(batch.edge_index, batch.batch)
        if self.dense:
            h, mask = to_dense_batch(batch.x, batch.batch)
            graph = adjacency, mask
        else:
            h, graph = batch.x, (batch.edge_index,)
        scores, sums = self.pool(h, *graph), []
        for layer in self.layers:
            h = layer(h, *graph)
            sums.append(h.sum(dim=1) if self.dense else global_add_pool(h, batch.batch))
        parts = [] if nodes is None else [(h[mask] if self.dense else h)[nodes]]
        if not self.dense:
            (h, mask), (scores, _) = (
                to_dense_batch(h, batch.batch),
                to_dense_batch(scores, batch.batch),
            )
        x, pooled_adjacency, _, _ = dense_diff_pool(h, adjacency, scores, mask)
        clusters = self.top(x, pooled_adjacency)
        return Levels([*sums, clusters.sum(dim=1)], [*parts, clusters])


def to_data(arrays, x):
    edge_index = np.stack([rows_of(arrays.indptr), arrays.indices]).astype(np.int64)
    return Data(torch.from_numpy(x), torch.from_numpy(edge_index))


def loader(encoded):
    """Return the function that collates the graphs at some positions, as PyG's DataLoader does."""
    items = [to_data(g.csr, g.matrix()) for g in (encoded[[i]] for i in range(len(encoded)))]

    def collate(positions):
        batch = Batch.from_data_list([items[position] for position in positions])
        batch.sample_nodes = partial(_sample_nodes, batch.ptr.numpy()[:, None])
        return batch

    return collate


def _sample_nodes(offsets, count, rng):
    return torch.from_numpy(rng.integers(offsets[:-1], offsets[1:], (len(offsets) - 1, count)))
