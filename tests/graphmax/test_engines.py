"""The C++ kernels and their twins, against dense matrices and torch's own batch normalisation."""

import pickle

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from torch.nn.functional import batch_norm

import fastdhc
from fastdhc import InputError
from fastdhc._backends.interface.layers import SparseRows
from fastdhc._util.arrays import offsets_of
from fastdhc.graphmax import MiniBatch, NodeFeatures
from fastdhc.graphmax.engines import select_engine
from fastdhc.graphmax.engines.in_torch import TorchEngine
from fastdhc.graphmax.engines.native import NativeEngine
from fastdhc.graphmax.engines.products import product, tap
from fastdhc.graphmax.hardware import torch_threads
from tests.graphmax.gradients import assert_same_with_gradients

CPU = torch.device("cpu")
lengths = st.lists(st.integers(0, 9), min_size=1, max_size=8)
widths = st.sampled_from([1, 3, 8, 37, 64, 75])


@pytest.fixture(params=["cpp", "fused"], scope="module")
def engine(request, core):
    return select_engine(request.param, CPU, "cpp")


def normal(*shape):
    values = np.random.default_rng(shape).normal(size=shape)
    return torch.tensor(values, requires_grad=True)


@settings(max_examples=20, deadline=None)
@given(lengths, widths)
def test_sparse_products(engine, counts, width):
    rng = np.random.default_rng(counts)
    columns, own = (rng.integers(5, size=n, dtype=np.int32) for n in (sum(counts), len(counts)))
    weights = rng.integers(1, 4, len(columns)).astype(np.float32)
    matrix = engine.sparse(SparseRows(offsets_of(counts), columns, 5, weights, own))
    dense = np.zeros((len(counts), 5))
    np.add.at(dense, (np.repeat(np.arange(len(counts)), counts), columns), weights)
    dense, x, epsilon = torch.tensor(dense), normal(5, width), normal()

    expected = dense @ x + (1 + epsilon) * x[own]
    assert_same_with_gradients(product(matrix, x, epsilon), expected, [x, epsilon])
    same, tapped = tap(x, [matrix])
    assert_same_with_gradients(tapped @ same.T.cos(), dense @ x @ x.T.cos(), [x])


@settings(max_examples=20, deadline=None)
@given(lengths, widths, widths)
def test_products_by_graph(engine, counts, height, width):
    graphs = engine.segments(offsets_of(counts), height)
    left, right = normal(sum(counts), height), normal(sum(counts), width)
    stack = normal(len(counts), height, width)
    sums = [a.T @ b for a, b in zip(left.split(counts), right.split(counts), strict=True)]
    assert_same_with_gradients(graphs.outer_sums(left, right), torch.stack(sums), [left, right])
    rows = [a @ b for a, b in zip(left.split(counts), stack, strict=True)]
    assert_same_with_gradients(graphs.times(left, stack), torch.cat(rows), [left, stack])


@settings(max_examples=20, deadline=None)
@given(st.sampled_from([2, 9, 700]), widths)
def test_a_row_is_normalised_as_its_repeats_would_be(engine, n_rows, width):
    counts = np.arange(n_rows, dtype=np.int32) % 4 + 1
    rows, parameters = normal(n_rows, width), normal(2, width)
    repeated = (rows + 1000).repeat_interleave(torch.tensor(counts), dim=0)
    expected = batch_norm(repeated, None, None, *parameters, training=True, eps=0.01).relu()
    found, moments = engine.repeats(counts).activate(rows + 1000, *parameters, 0.01)
    assert_same_with_gradients(found, expected[offsets_of(counts)[:-1]], [rows, parameters])
    torch.testing.assert_close(
        moments, torch.stack(torch.var_mean(repeated, 0, correction=0)[::-1])
    )


def test_a_nan_survives_the_relu(engine):
    rows = torch.tensor([[np.nan, 0], [1, 2]])
    found, _ = engine.repeats(np.array([2, 1])).activate(rows, torch.ones(2), torch.zeros(2), 0.01)
    assert found.isnan().tolist() == [[True, False]] * 2


def test_threads_change_no_bit_of_the_kernels(core):
    engine, rng = select_engine("cpp", CPU, "cpp"), np.random.default_rng(0)
    nodes = rng.integers(4000, size=(2, 4000), dtype=np.int32)
    matrix = engine.sparse(SparseRows(np.arange(4001), nodes[0], 4000, own=nodes[1]))
    x, parameters, epsilon = normal(4000, 64), normal(2, 64), normal()

    def results(n_threads):
        with torch_threads(n_threads):
            hidden, _ = engine.repeats(nodes[0] + 1).activate(
                product(matrix, x, epsilon), *parameters, 1
            )
            pooled = engine.segments(np.arange(0, 4001, 40), 64).outer_sums(hidden, x)
            return pooled, *torch.autograd.grad(pooled, [x, parameters], pooled)

    torch.testing.assert_close(results(1), results(3), rtol=0, atol=0)


def test_auto_takes_the_cpp_kernels_where_they_can_run(core):
    assert isinstance(select_engine("auto", CPU, "cpp"), NativeEngine)
    for device, backend in (CPU, "numba"), (torch.device("meta"), "cpp"):
        assert isinstance(select_engine("auto", device, backend), TorchEngine)
        with pytest.raises(InputError, match='aggregation="auto"'):
            select_engine("cpp", device, backend)


def test_rows_that_the_cpp_kernels_cannot_take(core):
    graphs = fastdhc.as_batch(np.ones((3, 3)) - np.eye(3))
    batch = MiniBatch(NodeFeatures.learn(graphs).encode(graphs, backend="cpp"))
    with pytest.raises(ValueError, match="shapes"):
        batch.neighbour_sum(torch.ones(2, 4))
    with pytest.raises(InputError, match=r'bfloat16.*"fused"'):
        batch.graph_sum(torch.ones(3, 4, dtype=torch.bfloat16))


def test_a_batch_can_be_sent_to_another_process(graphs):
    batch = MiniBatch(NodeFeatures.learn(graphs).encode(graphs))
    sums = batch.graph_sum(batch.x)
    assert torch.equal(pickle.loads(pickle.dumps(batch)).graph_sum(batch.x), sums)
