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
    assert [text.get_text() for text in ax.get_legend().get_texts()] == names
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
