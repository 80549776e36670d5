import networkx as nx
import numpy as np
import pytest

import fastdhc

torch = pytest.importorskip("torch")


@pytest.fixture(autouse=True)
def seeded():
    """Modules draw their first weights from torch's global generator."""
    torch.manual_seed(0)


@pytest.fixture(params=["cpu", "cuda"])
def device(request):
    if request.param == "cuda" and not torch.cuda.is_available():
        pytest.skip("hardware: no CUDA device")
    return request.param


@pytest.fixture(params=["auto", "fused", "torch_scatter"])
def aggregation(request):
    """On the CPU, "auto" is the C++ kernels."""
    if request.param == "torch_scatter":
        pytest.importorskip("torch_scatter")
    return request.param


@pytest.fixture(scope="session")
def repetitive():
    """Graphs whose nodes repeat each other, within a graph and among them, to different depths."""
    shapes = [nx.path_graph(14), nx.star_graph(6), nx.empty_graph(0), nx.lollipop_graph(5, 4)]
    shapes += [nx.empty_graph(2), nx.balanced_tree(2, 4), nx.path_graph(14), nx.cycle_graph(9)]
    batch = fastdhc.as_batch(shapes)
    nodes = np.arange(batch.n_nodes.sum())
    return batch.annotate(node_labels=nodes % 37 == 0, node_attributes=0.5 * (nodes % 41 == 7))


@pytest.fixture(scope="session")
def graphs():
    """Of very different sizes, with an empty graph, a lone node, labels and attributes."""
    batch = fastdhc.as_batch(nx.gnp_random_graph(n, 0.3, seed=n) for n in (7, 0, 1, 40, 3, 12, 9))
    rng = np.random.default_rng(0)
    n_nodes = batch.n_nodes.sum()
    return batch.annotate(
        node_labels=rng.choice(list("CNO"), n_nodes), node_attributes=rng.normal(size=(n_nodes, 2))
    )
