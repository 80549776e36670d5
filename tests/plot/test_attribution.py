import networkx as nx
import numpy as np
import pytest

import fastdhc
from fastdhc import InputError


@pytest.fixture
def ax():
    return pytest.importorskip("matplotlib.figure").Figure().subplots()


def test_a_salt_is_drawn_with_even_bonds_and_its_atoms(ax):
    salt = fastdhc.from_smiles(["[O-]c1ccccc1.[Na+]"])
    values = np.linspace(-1, 3, 8)
    bonds, atoms = fastdhc.plot.attribution(salt, values, ax=ax).collections
    assert [text.get_text() for text in ax.texts] == salt.node_labels.tolist()
    assert np.array_equal(atoms.get_array(), values)
    assert atoms.get_clim() == (-3, 3)
    lengths = [np.linalg.norm(start - end) for start, end in bonds.get_segments()]
    assert lengths == pytest.approx([1] * 7, abs=0.1)
    points = np.asarray(atoms.get_offsets())
    assert np.linalg.norm(points[:, None] - points, axis=2)[np.triu_indices(8, 1)].min() > 0.9


def test_given_positions_and_names_that_stay_text(ax):
    positions = [[0, 0], [5, 1]]
    fastdhc.plot.attribution(nx.Graph([("$a^$", "b")]), [0, 0], positions=positions, ax=ax)
    ax.figure.draw_without_rendering()
    assert [list(text.get_position()) for text in ax.texts] == positions
    assert ax.texts[0].get_text() == "$a^$"


def test_a_lone_node(ax):
    assert len(fastdhc.plot.attribution(nx.empty_graph(1), [1], ax=ax).texts) == 1


@pytest.mark.parametrize(
    ("n_nodes", "values", "message"),
    [(3, [1, 2], r"give \(3,\)"), (1, [np.nan], "not finite"), (0, [], "1 to"), (1001, [], "1 to")],
)
def test_what_cannot_be_drawn(ax, n_nodes, values, message):
    with pytest.raises(InputError, match=message):
        fastdhc.plot.attribution(nx.path_graph(n_nodes), values, ax=ax)
