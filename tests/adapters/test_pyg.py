import numpy as np
import pytest

from fastdhc import InputError, as_batch

torch = pytest.importorskip("torch")
pyg = pytest.importorskip("torch_geometric.data")

EDGE = torch.tensor([[0, 1], [1, 0]])


@pytest.mark.parametrize("collate", [list, pyg.Batch.from_data_list])
def test_labels_do_not_depend_on_the_graphs_beside(collate):
    one_hot, reals = pyg.Data(torch.eye(2), EDGE), pyg.Data(torch.full((2, 2), 0.5), EDGE)
    batch = as_batch(collate([one_hot, reals, one_hot]))
    assert batch.node_labels.tolist() == [0, 1, "", "", 0, 1]
    assert batch[1].node_attributes.tolist() == [[0.5, 0.5]] * 2


def test_integer_labels_stay_labels_beside_real_features():
    items = [pyg.Data(torch.tensor([[6], [8]]), EDGE), pyg.Data(torch.ones(2, 1), EDGE)]
    assert as_batch(items).node_labels.tolist() == [6, 8, "", ""]


@pytest.mark.parametrize("form", [torch.Tensor.to_sparse, torch.Tensor.bfloat16])
def test_features_that_numpy_cannot_view(form):
    batch = as_batch(pyg.Data(form(torch.tensor([[0.5, 0], [0, 2]])), EDGE))
    assert batch.node_attributes.tolist() == [[0.5, 0], [0, 2]]


@pytest.mark.parametrize(
    ("fields", "remedy"),
    [
        ({"adj": torch.ones(3, 3)}, "dense_to_sparse"),
        ({"adj_t": torch.ones(3, 3)}, "remove_edge_index=False"),
        ({"face": torch.tensor([[0], [1], [2]]), "pos": torch.eye(3)}, "FaceToEdge"),
        ({"train_pos_edge_index": EDGE}, "set data.edge_index"),
    ],
)
def test_edges_that_lie_elsewhere_are_never_lost(fields, remedy):
    with pytest.raises(InputError, match=remedy):
        as_batch(pyg.Data(num_nodes=3, **fields))


def test_a_graph_may_have_no_edges():
    assert as_batch(pyg.Data(torch.ones(3, 1)), weighted=True).n_nodes == 3


@pytest.mark.parametrize("collate", [list, pyg.Batch.from_data_list])
def test_weights_are_one_number_an_edge(collate):
    data = pyg.Data(
        edge_index=EDGE, edge_attr=torch.ones(2, 3), cost=torch.ones(2) / 2, num_nodes=2
    )
    given_as = collate([data, data])
    assert as_batch(given_as).n_edges.tolist() == [1, 1]
    with pytest.raises(InputError, match="not one number for each edge"):
        as_batch(given_as, weighted=True)
    assert np.array_equal(as_batch(given_as, weighted=True, weight="cost").weights, [0.5] * 4)
