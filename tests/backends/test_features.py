from collections import Counter
from itertools import pairwise

import networkx as nx
import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

import fastdhc
from fastdhc import _backends
from tests import reference, strategies


def quiet(done, round_reached):
    pass


def partition(colours):
    first = {}
    return [first.setdefault(colour, node) for node, colour in enumerate(colours)]


@settings(max_examples=25)
@given(st.lists(strategies.graphs(0, 16), min_size=1, max_size=3))
def test_colours_split_the_nodes_as_sorted_neighbours_do(backend, graphs):
    batch, union = fastdhc.as_batch(graphs), nx.disjoint_union_all(graphs)
    seeds = np.array([np.zeros(len(union)), np.arange(len(union)) % 2], np.uint64)
    colours = _backends.select(backend).refine(batch.csr, seeds, 3, 1, quiet)
    assert colours.shape == (4, 2, len(union))
    for start, rounds in zip(seeds.tolist(), colours.transpose(1, 0, 2).tolist(), strict=True):
        expected = partition(start)
        for found in rounds:
            assert partition(found) == expected
            expected = partition(
                (expected[v], *sorted(expected[u] for u in union[v])) for v in sorted(union)
            )


@settings(max_examples=25)
@given(strategies.graphs(0, 16), st.data())
def test_a_quotient_has_a_class_for_each_colour(backend, graph, data):
    # All but the last of these colours have the same low bits, and so the same slot.
    palette = st.sampled_from([7, 7 + (1 << 40), 7 + (1 << 63), 8])
    colours = data.draw(st.lists(palette, min_size=len(graph), max_size=len(graph)))
    found = _backends.select(backend).quotient(
        fastdhc.as_batch(graph).csr, np.array(colours, np.uint64)
    )
    class_of, first_nodes, sizes, offsets, neighbours = (array.tolist() for array in found)
    assert [first_nodes[own] for own in class_of] == partition(colours)
    assert first_nodes == sorted(set(partition(colours)))
    assert sizes == list(Counter(colours).values())
    assert [neighbours[a:b] for a, b in pairwise(offsets)] == [
        sorted(graph[v]) for v in first_nodes
    ]


@settings(max_examples=25)
@given(st.lists(strategies.graphs(0, 16), min_size=1, max_size=3), st.integers(0, 99))
def test_ring_edges_are_all_but_the_bridges(backend, graphs, seed):
    graphs.append(nx.gnm_random_graph(30, 33, seed))
    union = nx.disjoint_union_all(graphs)
    bridges = Counter(node for bridge in nx.bridges(union) for node in bridge)
    found = _backends.select(backend).ring_degrees(fastdhc.as_batch(graphs).csr, 1, quiet)
    assert found.tolist() == [union.degree[v] - bridges[v] for v in sorted(union)]


def test_any_backend_and_number_of_threads_give_one_profile(backend):
    batch = fastdhc.as_batch([reference.uneven_graph(n, 2) for n in range(5, 65)] * 8)
    batch = batch.annotate(
        node_labels=np.random.default_rng(0).integers(0, 3, len(batch.indptr) - 1)
    )
    models = fastdhc.DHCProfile(n_threads=1), fastdhc.DHCProfile(n_threads=3, backend=backend)
    one, other = (model.fit_transform(batch) for model in models)
    assert list(models[0].get_feature_names_out()) == list(models[1].get_feature_names_out())
    assert one.has_sorted_indices
    for part in "indptr", "indices", "data":
        assert np.array_equal(getattr(one, part), getattr(other, part))
