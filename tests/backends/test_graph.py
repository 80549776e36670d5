"""Holds the kernels that build graphs to their NumPy twins, bit for bit."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fastdhc._backends import Csr, Flaw, Merge, Selection
from fastdhc._backends.twins.graph import GraphTwin

SEEDS = st.integers(0, 2**32).map(np.random.default_rng)
ODD_VALUES = [0, 0, 1, 1, -1, np.nan, np.inf, -np.inf, 1e-42, 1e30]


def assert_same(found, expected):
    for own, other in zip(found, expected, strict=True):
        np.testing.assert_array_equal(own, other, strict=True)


def values(rng, shape, odd_share):
    drawn = rng.normal(size=shape).round(rng.choice([1, 9]))
    return np.where(rng.random(shape) < odd_share, rng.choice(ODD_VALUES, shape), drawn)


@given(
    SEEDS,
    st.sampled_from([(1, 3), (5, 0), (9, 60), (70_000, 900), (300, 70_000), (3_000_000, 70_000)]),
    st.booleans(),
    st.booleans(),
    st.sampled_from([Merge.LARGEST, Merge.SUM]),
)
def test_compress(core, rng, size, weighted, mirror, repeats):
    n_nodes, n_entries = size
    rows, cols = (n_nodes * rng.random((2, n_entries)) ** 3).astype(np.int32)
    weights = values(rng, n_entries, 0.2).clip(-1e30, None) if weighted else None
    arguments = n_nodes, rows, cols, weights, mirror, repeats
    found = core.Backend("portable").compress(*arguments, int(rng.integers(1, 4)))
    assert_same(found, GraphTwin().compress(*arguments, 1))


def test_compress_refuses_a_stray_id(core):
    ids = np.array([0, 2], np.int32)
    with pytest.raises(IndexError, match="no node"):
        core.Backend("portable").compress(2, ids, ids[::-1].copy(), None, True, Merge.SUM, 1)


@given(
    SEEDS,
    st.sampled_from([(0, 3), (2, 0), (3, 1), (9, 7), (2, 64), (3, 65), (1, 400), (40, 60)]),
    st.sampled_from([np.float64, np.float32, np.uint8]),
    st.lists(st.floats(0, 1.1), max_size=3),
    st.sampled_from(Merge),
    st.tuples(st.booleans(), st.booleans(), st.booleans()),
)
def test_select_edges(core, rng, size, dtype, shares, merge, switches):
    n_graphs, n = size
    shape = n_graphs, n, n + 3  # rows that are cut from longer ones
    if dtype is np.uint8:
        stack = rng.integers(0, rng.integers(1, 5), shape, dtype)[:, :, :n]
    else:
        stack = values(rng, shape, rng.choice([0, 0.01, 0.9])).astype(dtype)[:, :, :n]
    stack[1::3] = np.maximum(stack[1::3], stack[1::3].transpose(0, 2, 1))
    stack[2::3] = np.triu(stack[2::3])
    ranks = tuple(int(share * n * n / 2) for share in shares)
    selection = Selection(ranks, rng.choice([-0.5, 0, 0.25]), merge, 1e-5, *switches)
    expected = GraphTwin().select_edges(stack, selection, 1)
    for isa in core.INSTRUCTION_SETS:
        assert_same(core.Backend(isa).select_edges(stack, selection, rng.integers(1, 4)), expected)


def test_check_compares_the_weights_of_both_directions(core):
    path = Csr(np.array([0, 1, 3, 4]), np.array([1, 0, 2, 1], np.int32), np.array([0, 3]))
    for backend in core.Backend("portable"), GraphTwin():
        assert backend.check(path, 1, np.array([1.0, 1.0, 2.0, 2.0])) == Flaw.NONE
        assert backend.check(path, 1, np.array([1.0, 2.0, 1.0, 2.0])) == Flaw.ASYMMETRIC
