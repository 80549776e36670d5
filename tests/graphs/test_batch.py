import pickle

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fastdhc
from fastdhc import GraphBatch, InputError
from fastdhc.graphs.columns import CodedLabels, Columns
from tests import reference, strategies


@pytest.fixture
def batch():
    graphs = {"a": nx.path_graph(3), "b": nx.empty_graph(0), "c": nx.complete_graph(4)}
    return fastdhc.as_batch(graphs).annotate(targets=[1, 2, 3], node_labels=list("pqrstuv"))


@pytest.mark.parametrize(
    ("key", "names"),
    [
        (0, "a"),
        (-1, "c"),
        (slice(None, None, -1), "cba"),
        ([2, 2, 0], "cca"),
        (np.array([True, False, True]), "ac"),
        (np.array([1], np.uint8), "b"),
        ([], ""),
    ],
)
def test_indexing_carries_annotations(batch, key, names):
    chosen = batch[key]
    assert "".join(chosen.names) == names
    assert chosen.targets.tolist() == ["abc".index(name) + 1 for name in names]
    assert chosen.n_edges.tolist() == [{"a": 2, "b": 0, "c": 6}[name] for name in names]
    assert "".join(chosen.node_labels) == "".join(
        {"a": "pqr", "b": "", "c": "stuv"}[n] for n in names
    )


@pytest.mark.parametrize("key", [3, -4, [0.5], [True, False], "a", [[0]]])
def test_bad_index(batch, key):
    with pytest.raises(IndexError):
        batch[key]


def test_pickle_and_repr(batch):
    copy = pickle.loads(pickle.dumps(batch))
    assert reference.edges_of(copy) == reference.edges_of(batch)
    assert repr(copy) == (
        "<GraphBatch of 3 graphs: 7 nodes (0 to 4 a graph), 8 edges; with targets, node_labels>"
    )
    with pytest.raises(ValueError, match="read-only"):
        copy.indices[0] = 5


def test_annotation_of_wrong_length(batch):
    with pytest.raises(InputError, match="give 7 rows"):
        batch.annotate(node_labels=[1, 2])


@given(st.lists(strategies.graphs(), min_size=1, max_size=5))
def test_parts_join_to_the_whole(graphs):
    whole = fastdhc.as_batch(graphs)
    joined = GraphBatch.concatenate(list(whole))
    assert all(map(np.array_equal, joined.csr, whole.csr))


def test_from_csr_copies_nothing(batch, backend):
    indptr, indices = batch.indptr.copy(), batch.indices.copy()
    wrapped = GraphBatch.from_csr(indptr, indices, batch.graph_offsets, backend=backend)
    assert np.shares_memory(wrapped.indptr, indptr)
    assert np.shares_memory(wrapped.indices, indices)
    assert indices.flags.writeable


def test_from_csr_tidies_rows(backend):
    tidied = GraphBatch.from_csr([0, 4, 5, 6], [2, 1, 1, 0, 0, 0], backend=backend)
    assert reference.edges_of(tidied) == reference.pairs([(0, 1), (0, 2)])
    assert tidied.cleaning.self_loops == 1


@pytest.mark.parametrize(
    ("arrays", "cause"),
    [
        (([], []), "indptr is empty"),
        (([0, 5, 0], []), "falls"),
        (([1, 1], [0]), "rise from 0"),
        (([0, 1, 3], [1, 0]), "rise from 0"),
        (([0, 1, 2], [99, 0]), "node 99"),
        (([0, 1, 2], [-1, 0]), "-1"),
        (([0, 1, 2], [2**32 + 1, 0]), "numbered 0 to"),
        (([0, 1, 2], [1.0, 0.0]), "integers"),
        (([0, 1, 2], [1, 0], [0, 1, 2]), "an edge leads"),
        (([0, 1, 2], [1, 0], [0, 3]), "graph_offsets"),
        (([0, 1, 2, 3], [1, 2, 0]), "symmetrize"),
    ],
)
def test_malformed_csr(arrays, cause, backend):
    with pytest.raises(InputError, match=cause):
        GraphBatch.from_csr(*arrays, backend=backend)


SMALL = st.lists(st.integers(-1, 6), max_size=8)


@given(SMALL, SMALL)
def test_any_arrays_give_their_graph_or_an_error(backend, counts, indices):
    indptr = np.cumsum([0, *counts])
    indices = np.resize(np.array(indices or [0]), max(indptr[-1], 0))
    sound = min(counts, default=0) >= 0 and all(0 <= node < len(counts) for node in indices)
    if not sound:
        with pytest.raises(InputError):
            GraphBatch.from_csr(indptr, indices, symmetrize=True, backend=backend)
        return
    batch = GraphBatch.from_csr(indptr, indices, symmetrize=True, backend=backend)
    arcs = zip(np.repeat(range(len(counts)), counts), indices, strict=True)
    assert reference.edges_of(batch) == reference.pairs((u, v) for u, v in arcs if u != v)


def test_coded_labels_stay_coded_until_plain_ones_join_them():
    def coded(codes, values):
        labels = CodedLabels(np.array(codes, np.int16), np.array(list(values), object))
        return GraphBatch(fastdhc.as_batch(nx.path_graph(2)).csr, Columns(nodes={"labels": labels}))

    joined = GraphBatch.concatenate([coded([1, 0], "CO"), coded([0, 1], "NO")])
    assert joined[[1, 0]].coded_node_labels.decode().tolist() == list("NOOC")
    mixed = GraphBatch.concatenate([joined[1], fastdhc.as_batch(nx.path_graph(1))])
    assert mixed.node_labels.tolist() == ["N", "O", ""]


def test_large_graphs_are_joined_and_chosen_as_small_ones_are():
    graphs = [nx.gnp_random_graph(n, 0.5, seed=n) for n in (70, 90, 80)]
    batch = GraphBatch.concatenate([fastdhc.as_batch(graph) for graph in graphs])[[2, 0]]
    assert reference.edges_of(batch) == reference.pairs(nx.disjoint_union_all(graphs[::-2]).edges)
