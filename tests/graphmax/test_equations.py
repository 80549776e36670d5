"""Each equation of the paper, against dense matrices, one graph at a time."""

import numpy as np
import pytest
import torch
from torch.nn.functional import logsigmoid

from fastdhc.graphmax import GraPHmaxNetwork, MiniBatch, NodeFeatures, PeripheryEncoder
from fastdhc.graphmax.discriminator import Discriminator


@pytest.fixture
def batch(graphs, device, aggregation):
    minibatch = MiniBatch(NodeFeatures.learn(graphs).encode(graphs), device, aggregation)
    minibatch.x = minibatch.x.double()
    return minibatch


def one_by_one(graphs, batch):
    for graph, x in zip(graphs, batch.x.split(graphs.n_nodes.tolist()), strict=True):
        yield torch.tensor(graph.to_scipy().toarray()).to(x), x


def unsettled(module, device):
    """In eval mode, with no parameter at a value that could hide a fault."""
    generator = torch.Generator().manual_seed(0)
    for tensor in module.state_dict().values():
        if tensor.is_floating_point():
            tensor += 0.2 * torch.rand(tensor.shape, generator=generator)
    return module.to(device, torch.float64).eval()


def gin(layers, a, h):
    outputs = []
    for layer in layers:
        h = layer.second(layer.norm(layer.first((1 + layer.epsilon) * h + a @ h)).relu())
        outputs.append(h)
    return outputs


def assert_same_with_gradients(found, expected, inputs):
    torch.testing.assert_close(found, expected)
    gradients = (torch.autograd.grad(y.square().sum(), inputs) for y in (found, expected))
    torch.testing.assert_close(*gradients)


def test_sparse_sums(graphs, batch):
    x = batch.x.requires_grad_()
    adjacency = torch.tensor(graphs.to_scipy().toarray()).to(x)
    assert_same_with_gradients(batch.neighbour_sum(x), adjacency @ x, x)
    membership = torch.tensor(np.repeat(np.eye(len(graphs)), graphs.n_nodes, axis=1)).to(x)
    assert_same_with_gradients(batch.graph_sum(x), membership @ x, x)


@pytest.mark.parametrize("sizes", [(), (5,), (6, 3, 2)])
def test_hierarchy(graphs, batch, device, sizes):
    network = unsettled(GraPHmaxNetwork(batch.x.shape[1], sizes, dim=6, n_layers=3), device)
    hierarchy, rows = network.hierarchy, []
    for a, x in one_by_one(graphs, batch):
        layers = gin(hierarchy.embed_input, a, x)
        for pool, embed in zip(hierarchy.pool, hierarchy.embed, strict=True):
            p = gin([pool], a, x)[0].softmax(dim=1)
            a, x = p.T @ a @ p, p.T @ layers[-1]
            layers += gin([embed], a, x)
        rows.append(torch.cat([z.sum(dim=0) for z in layers]))
    assert_same_with_gradients(network(batch), torch.stack(rows), list(hierarchy.parameters()))


def test_periphery_and_reconstruction(graphs, batch, device):
    encoder = unsettled(PeripheryEncoder(batch.x.shape[1], (5, 4)), device)
    encoder.gin[-1].second.weight.data *= 0.01  # keeps the logits moderate
    peripheries, on_edges, off_edges = [], [], []
    for a, x in one_by_one(graphs, batch):
        h = gin(encoder.gin, a, x)[-1]
        peripheries.append(x - h)
        on_edges.append(-logsigmoid(h @ h.T)[a == 1])
        off_edges.append(-logsigmoid(-h @ h.T)[(1 - a).triu(1) == 1])
    torch.testing.assert_close(encoder.periphery(batch), torch.cat(peripheries))

    rng = np.random.default_rng(0)
    expected = torch.cat(on_edges).mean() + torch.cat(off_edges).mean()
    assert_same_with_gradients(encoder.loss(batch, rng, 100), expected, list(encoder.parameters()))
    samples = [encoder.loss(batch, rng, 1).item() for _ in range(100)]
    assert 0 < abs(np.mean(samples) - expected.item()) < 0.4 * np.std(samples)


@pytest.mark.parametrize("n_negatives", [1, 3, 99])
def test_discriminator(n_negatives):
    discriminator = unsettled(Discriminator(3, 4, n_negatives, False, None), "cpu")
    vectors, parts = torch.randn(6, 3).double(), torch.randn(6, 2, 4).double()
    partners = discriminator.partners(6, np.random.default_rng(0))
    n_others = min(n_negatives, 5)
    assert partners[:, 0].tolist() == list(range(6))
    assert (
        [len(set(row)) for row in partners]
        == np.bincount(partners.ravel()).tolist()
        == [n_others + 1] * 6
    )

    def logits(owner, other):
        return parts[other] @ discriminator.project(vectors[owner]) + discriminator.bias

    total = sum(logsigmoid(logits(g, g)).sum() for g in range(6))
    total += sum(
        logsigmoid(-logits(g, o)).sum() / n_others for o in range(6) for g in partners[o, 1:]
    )
    torch.testing.assert_close(discriminator(vectors, parts, np.random.default_rng(0)), -total / 12)


def test_the_benchmark_peer_is_the_same_model(graphs):
    pytest.importorskip("torch_geometric")
    from benchmarks import pyg_model

    encoded = NodeFeatures.learn(graphs).encode(graphs[graphs.n_nodes > 0])
    ours = unsettled(GraPHmaxNetwork(encoded.width), "cpu").float()
    for way in pyg_model.WAYS:
        peer = pyg_model.PygHierarchy(encoded.width, way).eval()
        for target, source in zip(
            peer.state_dict().values(), ours.hierarchy.state_dict().values(), strict=True
        ):
            target.copy_(source)
        sums, _ = peer(pyg_model.loader(encoded)(range(len(encoded))))
        torch.testing.assert_close(
            torch.cat(sums, dim=1), ours(MiniBatch(encoded)), rtol=1e-3, atol=1e-2
        )
