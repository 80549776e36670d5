"""Each equation of the paper, against dense matrices, one graph at a time."""

import copy

import networkx as nx
import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from torch.nn.functional import logsigmoid

import fastdhc
from fastdhc.graphmax import GraPHmaxNetwork, MiniBatch, NodeFeatures, PeripheryEncoder
from fastdhc.graphmax.adam import Adam
from fastdhc.graphmax.discriminator import Discriminator
from tests.graphmax.gradients import assert_same_with_gradients

ATLAS = nx.graph_atlas_g()


def in_double(graphs, *arguments, **options):
    return MiniBatch(NodeFeatures.learn(graphs).encode(graphs).astype(float), *arguments, **options)


@pytest.fixture(params=["a row for each node", "shared rows"])
def case(request, graphs, repetitive, device, aggregation):
    if request.param == "shared rows":
        return repetitive, in_double(repetitive, device, aggregation, share_rows=True)
    return graphs, in_double(graphs, device, aggregation)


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
        h = layer.first((1 + layer.epsilon) * h + a @ h)
        h = layer.second((layer.norm(h) if layer.norm else h).relu())
        outputs.append(h)
    return outputs


def test_sparse_sums(case):
    graphs, batch = case
    x = batch.x.requires_grad_()
    adjacency = torch.tensor(graphs.to_scipy().toarray()).to(x)
    assert_same_with_gradients(batch.neighbour_sum(x), adjacency @ x, x)
    membership = torch.tensor(np.repeat(np.eye(len(graphs)), graphs.n_nodes, axis=1)).to(x)
    assert_same_with_gradients(batch.graph_sum(x), membership @ x, x)


def levels(hierarchy, a, x):
    """Equations 3 and 4: the output of each input layer, and then Z of each pooled level."""
    layers = gin(hierarchy.embed_input, a, x)
    for pool, embed in zip(hierarchy.pool, hierarchy.embed, strict=True):
        p = gin([pool], a, x)[0].softmax(dim=1)
        a, x = p.T @ a @ p, p.T @ layers[-1]
        layers += gin([embed], a, x)
    return layers


@pytest.mark.parametrize(("sizes", "n_layers"), [((), 3), ((40,), 1), ((2,), 5), ((6, 3, 2), 2)])
def test_hierarchy(case, device, sizes, n_layers):
    graphs, batch = case
    network = unsettled(GraPHmaxNetwork(batch.x.shape[1], sizes, dim=6, n_layers=n_layers), device)
    hierarchy = network.hierarchy
    rows = [
        torch.cat([z.sum(dim=0) for z in levels(hierarchy, a, x)])
        for a, x in one_by_one(graphs, batch)
    ]
    assert_same_with_gradients(network(batch), torch.stack(rows), list(hierarchy.parameters()))


def test_periphery_and_reconstruction(case, device):
    graphs, batch = case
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
    found = encoder.loss(batch, rng, 100)
    assert_same_with_gradients(found, expected, list(encoder.parameters()), rtol=1e-5, atol=1e-6)
    samples = [encoder.loss(batch, rng, 1).item() for _ in range(100)]
    assert 0 < abs(np.mean(samples) - expected.item()) < 0.4 * np.std(samples)


def test_a_preset_has_the_loss_of_equations_5_and_6(repetitive, device, aggregation):
    """With all others as negatives, the expectations are exact."""
    graphs = repetitive[[0, 1, 3, 5, 7]]
    model = fastdhc.GraPHmax.from_preset("MUTAG", dim=4, n_levels=4, max_epochs=0, encoder_epochs=0)
    network = unsettled(model.set_params(random_state=0).fit(graphs).network_, device)
    network.hierarchy.embed[-1].second.weight.data *= 0.01  # keeps the logits moderate
    batch = in_double(graphs, device, aggregation, share_rows=True)
    s = batch.graph_mean(batch.x.sin())
    pooled = [levels(network.hierarchy, a, x)[1:] for a, x in one_by_one(graphs, batch)]
    vectors = [own[-1].sum(dim=0) for own in pooled]
    intermediate_nodes = [torch.cat(own) for own in pooled]
    assert len(intermediate_nodes[0]) == 15 + 7

    def objective(discriminator, parts):
        def logit(x, z):
            return 2 * z @ discriminator.project(x) / len(z) ** 0.5 + discriminator.bias

        total = 0
        for g, x in enumerate(vectors):
            total += sum(logsigmoid(logit(x, z)) for z in parts[g])
            others = parts[:g] + parts[g + 1 :]
            total += sum(logsigmoid(-logit(x, z)) for own in others for z in own) / len(others)
        return total

    printed = objective(network.periphery_discriminator, list(s[:, None]))
    printed += objective(network.hierarchy_discriminator, intermediate_nodes)
    found = network.loss(batch, s, np.random.default_rng(0))
    assert_same_with_gradients(found, -printed / len(graphs), list(network.parameters()))


def assert_sharing_changes_nothing_in_training(graphs, n_layers, device="cpu", aggregation="auto"):
    results = []
    width = NodeFeatures.learn(graphs).width
    generator = torch.Generator().manual_seed(0)
    first = GraPHmaxNetwork(width, (3,), dim=5, n_layers=n_layers, generator=generator)
    for way, share_rows in ("fused", False), (aggregation, True):  # the first has torch's own norm
        network = unsettled(copy.deepcopy(first), device).train()
        batch = in_double(graphs, device, way, share_rows=share_rows)
        loss = network.loss(batch, batch.graph_mean(batch.x), np.random.default_rng(0))
        gradients = torch.autograd.grad(loss, list(network.parameters()))
        running = copy.deepcopy(network.state_dict())
        torch.optim.swa_utils.update_bn([batch, batch], network)
        results.append([loss, gradients, running, network.state_dict()])
    torch.testing.assert_close(*results)


def test_shared_rows_train_as_plain_ones_do(repetitive, device, aggregation):
    graphs = repetitive[repetitive.n_nodes > 0]
    assert_sharing_changes_nothing_in_training(graphs, 5, device, aggregation)


@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.lists(st.integers(1, 1252), min_size=2, max_size=12), st.integers(1, 4))
def test_shared_rows_on_any_small_graphs(numbers, n_layers):
    graphs = fastdhc.as_batch([ATLAS[number] for number in numbers])
    assert_sharing_changes_nothing_in_training(graphs, n_layers)


def test_how_many_rows_are_computed(graphs):
    def n_rows(batch):
        layout = in_double(batch, share_rows=True).layout(3)
        return [len(layout.x), *map(len, layout.rows)]

    # A layer tells apart one more step from a path's ends. The last has rows for each graph.
    assert n_rows(fastdhc.as_batch([nx.path_graph(20)] * 2)) == [2, 3, 4, 10]
    assert n_rows(graphs) == [72] * 4  # its attributes are all different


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
    found = discriminator(vectors, [parts], np.random.default_rng(0))
    torch.testing.assert_close(found.sum(), -total / 6)


def test_adam_takes_the_steps_of_torch(device):
    ours, theirs = (torch.arange(6.0, device=device).view(2, 3).requires_grad_() for _ in range(2))
    optimizer, reference = Adam([ours], 0.1), torch.optim.Adam([theirs], 0.1)
    for _ in range(20):
        optimizer.descend((ours.T @ ours).sin().sum())
        reference.zero_grad()
        (theirs.T @ theirs).sin().sum().backward()
        reference.step()
    torch.testing.assert_close(ours, theirs, rtol=1e-4, atol=1e-4)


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
        batch, nodes = MiniBatch(encoded), np.arange(36).reshape(3, 6, 2)
        sums, parts = ours.hierarchy(batch, nodes)
        found = peer(pyg_model.loader(encoded)(range(len(encoded))), nodes)
        expected = sums, [*parts[:-1], parts[-1].product()]
        torch.testing.assert_close(tuple(found), expected, rtol=1e-3, atol=1e-2)
