from decimal import ROUND_HALF_UP, Decimal
from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from fastdhc import InputError, as_batch
from tests.reference import edges_of, pairs

pytestmark = pytest.mark.filterwarnings("ignore:a density could not be reached")


@st.composite
def weighted(draw):
    n = draw(st.integers(1, 9))
    upper = np.triu(np.random.default_rng(draw(st.integers(0, 999))).integers(-4, 8, (n, n)), 1)
    return (upper + upper.T) / 4


def strongest_pairs(matrix, density):
    value = {pair: matrix[pair] for pair in combinations(range(len(matrix)), 2)}
    wanted = int((Decimal(str(density)) * len(value)).to_integral_value(ROUND_HALF_UP))
    best = sorted(value.values(), reverse=True)[:wanted]
    return pairs(pair for pair in value if best and value[pair] >= best[-1] and value[pair] > 0)


FORMS = st.sampled_from([np.array, np.triu, np.tril, sparse.csr_array, nx.from_numpy_array])


@given(weighted(), st.sampled_from([0, 0.05, 0.25, 0.35, 0.5, 1]), st.booleans(), FORMS)
def test_density(matrix, density, absolute, form):
    batch = as_batch(form(matrix), density=density, absolute=absolute)
    assert edges_of(batch) == strongest_pairs(abs(matrix) if absolute else matrix, density)


@given(weighted(), st.sampled_from([0, 0.25, 1.1]), FORMS)
def test_threshold(matrix, threshold, form):
    expected = pairs(np.argwhere(matrix > threshold).tolist())
    assert edges_of(as_batch(form(matrix), threshold=threshold)) == expected


def test_several_densities_give_a_row_each():
    matrices = [np.corrcoef(np.random.default_rng(seed).random((11, 30))) for seed in range(2)]
    batch = as_batch(dict(zip("ab", matrices, strict=True)), density=[0.2, 0.1])
    assert batch.names.tolist() == ["a", "a", "b", "b"]
    assert batch.requested_density.tolist() == [0.2, 0.1, 0.2, 0.1]
    assert batch.density.tolist() == [11 / 55, 6 / 55] * 2
    assert edges_of(batch[3]) == strongest_pairs(matrices[1], 0.1)


def test_weighted_dense_matrix_needs_a_rule_and_a_sparse_one_does_not():
    matrix = np.array([[0, 0.5], [0.5, 0]])
    with pytest.raises(InputError, match=r"0\.5.*density=.*threshold="):
        as_batch(matrix)
    assert as_batch(sparse.csr_array(matrix)).n_edges == 1


@pytest.mark.parametrize("options", [{}, {"density": 1}, {"threshold": 0}])
def test_diagonal_is_ignored_and_other_nan_is_not(options):
    matrix = np.array([[np.nan, 1, 0], [1, np.inf, 1], [0, 1, 7]])
    assert as_batch(matrix, **options).n_edges == 2
    matrix[1, 2] = matrix[2, 1] = np.nan
    with pytest.raises(InputError, match=r'cell \[1, 2\].*nan="drop"'):
        as_batch(matrix, **options)
    assert edges_of(as_batch(matrix, nan="drop", **options)) == pairs([(0, 1)])


def test_asymmetry():
    matrix = np.array([[0, 0.9, 0.1], [0.2, 0, 0.3], [0.8, 0.3, 0]])
    with pytest.raises(InputError, match="symmetrize=True"):
        as_batch(matrix, threshold=0.5)
    assert edges_of(as_batch(matrix, threshold=0.5, symmetrize=True)) == pairs([(0, 1), (0, 2)])
    rounded = np.maximum(matrix, matrix.T) + np.triu(np.full((3, 3), 1e-8))
    assert as_batch(rounded, threshold=0.5).n_edges == 2


@pytest.mark.parametrize(
    "options",
    [
        {"density": 10},
        {"density": []},
        {"density": 0.1, "threshold": 0},
        {"threshold": "x"},
        {"nan": 0},
    ],
)
def test_bad_options(options):
    with pytest.raises(InputError, match=f"{next(iter(options))}="):
        as_batch(np.eye(2), **options)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"symmetrize": "min"}, 'give True or False or "max"'),
        ({"weighted": "yes"}, "weighted='yes'"),
        ({"header": 0}, "header=0"),
        ({"ends": "ab"}, "two different columns"),
        ({"n_threads": 0}, "n_threads=0"),
        ({"backend": "gpu"}, "no backend 'gpu'"),
        ({"directed": True, "symmetrize": True}, "give one of them"),
        ({"weighted": True, "threshold": -1}, "threshold=0"),
        ({"absolute": True}, "nothing would use absolute"),
        ({"variable": "A"}, "variable= is for files"),
        ({"n_nodes": 5}, "n_nodes= does not apply to a matrix"),
        ({"node_label": "element"}, "give a NetworkX graph"),
        ({"weight": "cost", "threshold": 0}, "weight= does not apply"),
    ],
)
def test_no_option_is_ignored(options, message):
    for given_as in np.eye(2), [np.eye(2)]:
        with pytest.raises(InputError, match=message):
            as_batch(given_as, **options)


def test_a_misspelt_option_gets_the_real_ones():
    with pytest.raises(TypeError, match=r"did you mean density=.*threshold"):
        as_batch(np.eye(2), densty=0.1)


@pytest.mark.parametrize("dtype", ["f2", "f4", "f8", ">f8", "g"])
@pytest.mark.parametrize("form", [np.array, lambda matrix: np.repeat(matrix, 2, 1)[:, ::2]])
def test_a_value_is_never_above_itself(dtype, form):
    matrix = np.array([[0, 0.3, 0.4], [0.3, 0, 0.1], [0.4, 0.1, 0]], dtype)
    assert edges_of(as_batch(form(matrix), threshold=0.3)) == pairs([(0, 2)])


def test_a_negative_threshold_ignores_the_empty_triangle():
    matrix = np.array([[0, -0.9, -0.1], [0, 0, 0.5], [0, 0, 0]])
    batch = as_batch([matrix, matrix.T, matrix + matrix.T], threshold=-0.5)
    assert [edges_of(graph) for graph in batch] == [pairs([(0, 2), (1, 2)])] * 3


def test_a_long_stack_that_needs_converting_names_the_right_graph():
    stack = np.zeros((40, 250, 250), np.int8)
    stack[:, 0, 1] = 1
    assert as_batch(stack).n_edges.tolist() == [1] * 40
    stack[38, 3, 2] = 7
    with pytest.raises(InputError, match=r"graph 38: cell \[3, 2\] is 7"):
        as_batch(stack)
