import io

import networkx as nx
import numpy as np
import pytest
from scipy import sparse

import fastdhc
from fastdhc import plot
from tests import reference

figure = pytest.importorskip("matplotlib.figure")


@pytest.fixture
def ax():
    return figure.Figure().subplots()


def test_pca_keeps_the_distances_of_a_plane(ax):
    rows = np.array([[0, 0, 1], [3, 0, 1], [0, 4, 1]])
    assert plot.embedding_map(rows, ["a", "b", "b"], ax=ax) is ax
    origin, others = (marks.get_offsets() for marks in ax.collections)
    assert np.linalg.norm(others - origin, axis=1) == pytest.approx([3, 4])


@pytest.mark.parametrize("method", ["pca", "tsne"])
@pytest.mark.parametrize(
    "rows",
    [np.zeros((3, 2)), np.arange(4)[:, None], np.eye(2), sparse.eye_array(120, format="csr")],
)
def test_awkward_embeddings(ax, method, rows):
    points = plot.embedding_map(rows, method=method, ax=ax).collections[0].get_offsets()
    assert np.isfinite(points).sum() == 2 * rows.shape[0]


def test_class_names_stay_text(ax):
    names = ["$\\broken{$", "_control"]
    plot.entropy_curves([[3, 1], [5, 2], [9, 3], [2, 0]], [names[0]] * 3 + [names[1]], ax=ax)
    ax.figure.savefig(io.BytesIO())
    assert [text.get_text() for text in ax.get_legend().get_texts()] == [
        f"{names[0]} (n = 3)",
        f"{names[1]} (n = 1)",
    ]
    assert [line.get_ydata().tolist() for line in ax.lines] == [[5, 2], [2, 0]]


def test_flow_shows_each_round_and_its_entropy(ax):
    graph = nx.karate_club_graph()
    plot.h_index_flow(graph, ax=ax)
    shares = [bar.get_height() for bar in ax.containers[-1]]
    assert shares == pytest.approx(np.bincount(reference.rounds(graph)[-1]) / 34)
    labels = [label.get_text() for label in ax.child_axes[0].get_xticklabels()]
    assert labels == ["2.86", "2.05", "1.73"]


def test_flow_of_a_long_sequence_ends_at_the_coreness(ax):
    labels = [
        label.get_text() for label in plot.h_index_flow(nx.path_graph(200), ax=ax).get_xticklabels()
    ]
    assert (len(labels), labels[0], labels[-1]) == (8, "degree", "round 99\n(coreness)")
    with pytest.raises(fastdhc.InputError, match="one graph"):
        plot.h_index_flow([nx.path_graph(2)] * 2)


def test_curves_end_where_the_rounds_of_their_class_do(ax):
    rows = fastdhc.dhce([nx.path_graph(9), nx.path_graph(5), nx.cycle_graph(5)], 30)
    plot.entropy_curves(rows, ["path", "path", "ring"], ax=ax)
    n_rounds = len(reference.rounds(nx.path_graph(9)))
    assert [len(line.get_xdata()) for line in ax.lines] == [n_rounds, 1]


def test_curves_cut_a_measurement_into_thirds(ax):
    plot.entropy_curves(np.eye(7), [1.5, 2, 3, 4, 5, 6, np.nan], ax=ax)
    assert [text.get_text() for text in ax.get_legend().get_texts()] == [
        "1.5 to 2 (n = 2)",
        "3 to 4 (n = 2)",
        "5 to 6 (n = 2)",
        "no target (n = 1)",
    ]


def test_a_measurement_colours_the_map(ax):
    ages = [8.5, 30.1, np.nan, 12.0]
    plot.embedding_map(np.array([[0], [1], [2], [7]]), ages, label="$age", ax=ax)
    ax.figure.savefig(io.BytesIO())
    missing, coloured = ax.collections
    by_position = np.argsort(coloured.get_offsets()[:, 0])
    assert coloured.get_array()[by_position].tolist() == [8.5, 30.1, 12.0]
    assert len(missing.get_offsets()) == 1


def test_twenty_classes_all_look_different(ax):
    plot.embedding_map(np.random.default_rng(0).random((60, 2)), np.arange(60) % 20, ax=ax)
    looks = {
        (c.get_facecolor().tobytes(), c.get_paths()[0].vertices.tobytes()) for c in ax.collections
    }
    assert len(looks) == 20


def test_flow_follows_weights_and_direction(ax):
    graph = nx.Graph()
    graph.add_weighted_edges_from([(0, 1, 3), (0, 2, 2), (1, 2, 1), (2, 3, 2), (3, 4, 0.5)])
    plot.h_index_flow(graph, weighted=True, ax=ax)
    # The s-coreness is 3, 3, 3, 2, 0.5, and the mean weight 1.7.
    assert [bar.get_height() for bar in ax.containers[-1]] == pytest.approx([0.2, 0.2, 0.6])
    assert ax.get_xticklabels()[0].get_text() == "strength"

    star, ax = nx.DiGraph([(0, 1), (0, 2), (0, 3)]), figure.Figure().subplots()
    plot.h_index_flow(star, mode="in", ax=ax)
    assert [bar.get_height() for bar in ax.containers[0]] == [0.25, 0.75]
    with pytest.raises(fastdhc.InputError, match="mode="):
        plot.h_index_flow(star, directed=True)


def test_effects_name_the_significant_nodes(ax):
    rows, groups = np.random.default_rng(0).normal(size=(40, 60)), np.arange(40) % 2
    rows[:, [5, 9]] += np.outer(groups, [4, -4])
    rows[:, 0] = 1
    labels = [f"$\\region{{{number}" for number in range(60)]
    effects = fastdhc.evaluate.compare_nodes(rows, groups, labels=labels, n_permutations=999)
    plot.node_effects(effects, level=0.01, ax=ax)
    ax.figure.savefig(io.BytesIO())
    assert [label.get_text() for label in ax.get_yticklabels()] == [labels[9], labels[5]]
    assert ax.collections[1].get_offsets()[:, 0].tolist() == effects.effect[[9, 5]].tolist()
