import weakref

import networkx as nx
import numpy as np
import pytest

import fastdhc
from fastdhc import DHCProfile, GraphBatch, InputWarning
from fastdhc.profile import census


@pytest.fixture(scope="module")
def graphs():
    """The first have no labels, and later ones bring labels that sort before earlier ones."""
    rng = np.random.default_rng(0)
    trees = [nx.random_labeled_tree(int(n), seed=int(n)) for n in rng.integers(1, 12, 120)]
    for position, tree in enumerate(trees[20:]):
        choices = ["OH", "O", "CH3", "N", "C"][: 1 + position // 20]
        nx.set_node_attributes(tree, {v: str(rng.choice(choices)) for v in tree}, "label")
    return fastdhc.as_batch(trees)


def table(model, graphs):
    columns = model.transform(graphs).toarray().T.tolist()
    return dict(zip(model.get_feature_names_out(), columns, strict=True))


@pytest.mark.parametrize("labelled", [True, False])
def test_pieces_and_streams_give_the_model_of_the_whole(graphs, labelled, monkeypatch):
    if not labelled:
        graphs = graphs.annotate(node_labels=None)
    expected = list(table(DHCProfile().fit(graphs), graphs).items())
    monkeypatch.setattr(census, "_PIECE_SIZE", 150)
    for given in graphs, iter(graphs), (graphs[start : start + 50] for start in (0, 50, 100)):
        assert list(table(DHCProfile().fit(given), graphs).items()) == expected
    assert DHCProfile().fit_transform(graphs).toarray().T.tolist() == [row for _, row in expected]


def test_a_stream_of_objects():
    paths = [nx.path_graph(n) for n in range(1, 9)]
    assert table(DHCProfile().fit(iter(paths)), paths) == table(DHCProfile().fit(paths), paths)


def test_the_cap_keeps_the_commonest_types_and_says_so(graphs):
    n_graphs = {
        name: np.count_nonzero(row) for name, row in table(DHCProfile().fit(graphs), graphs).items()
    }
    least = sorted(n_graphs.values())[-60]
    with pytest.warns(InputWarning, match=f"cap of 60 columns.* {least} of 120 .*max_columns="):
        kept = DHCProfile(max_columns=60).fit(graphs).get_feature_names_out()
    assert sorted(n_graphs[name] for name in kept) == sorted(n_graphs.values())[-60:]


def test_few_candidates_still_find_the_commonest_types(graphs, monkeypatch):
    with pytest.warns(InputWarning, match="cap"):
        expected = DHCProfile(max_columns=20).fit(graphs).get_feature_names_out()
    monkeypatch.setattr(census, "_PIECE_SIZE", 300)
    monkeypatch.setattr(census, "_MIN_CANDIDATES", 0)
    taken = census.Census([graphs], 2, 20, None, None)
    assert len(taken._candidates) == 20 * census._CANDIDATES_A_COLUMN
    with pytest.warns(InputWarning, match="cap"):
        found = DHCProfile(max_columns=20).fit(graphs).get_feature_names_out()
    assert list(found) == list(expected)


def test_a_stream_is_not_held(graphs, monkeypatch):
    monkeypatch.setattr(census, "_PIECE_SIZE", 1000)
    alive, most_alive = weakref.WeakSet(), []

    def stream():
        for _ in range(10):
            alive.add(batch := GraphBatch.concatenate([graphs[:20], graphs[20:40]]))
            most_alive.append(len(alive))
            yield batch

    DHCProfile().fit(stream())
    assert max(most_alive) <= 4


@pytest.mark.parametrize("n_threads", [1, 3])
def test_counting_in_pieces_gives_the_rows_of_the_whole(graphs, n_threads, monkeypatch):
    graphs = GraphBatch.concatenate([fastdhc.as_batch([nx.empty_graph(0)] * 50), graphs])
    model = DHCProfile(n_threads=n_threads)
    expected = model.fit_transform(graphs)
    monkeypatch.setattr("fastdhc.profile.model._PIECE_A_THREAD", 10)
    found = model.transform(graphs)
    assert np.array_equal(found.toarray(), expected.toarray())
    assert len(found.data) == expected.nnz
