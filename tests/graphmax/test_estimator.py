import random
import sys

import networkx as nx
import numpy as np
import pytest
import torch

import fastdhc
from fastdhc import GraPHmax, InputError
from fastdhc.graphmax import NodeFeatures, features
from fastdhc.graphmax.parameters import VARIANTS
from fastdhc.graphmax.presets import PRESETS
from fastdhc.graphs.batch import Cleaning
from fastdhc.graphs.drafts import Columns
from tests.processes import run_python


def small(**changes):
    settings = {"dim": 8, "encoder_hidden": (8,), "max_epochs": 3, "encoder_epochs": 2}
    return GraPHmax(**settings | {"random_state": 0} | changes)


def assert_close(found, expected):
    np.testing.assert_allclose(found, expected, rtol=1e-3, atol=1e-3)


def test_a_vector_depends_on_its_graph_alone(graphs, device, aggregation):
    model = small(n_levels=4, h_rounds=2, device=device, aggregation=aggregation).fit(graphs)
    together = model.transform(graphs)
    assert_close(np.vstack([model.transform(graph) for graph in graphs]), together)

    graph, order = graphs[3], np.random.default_rng(0).permutation(40)
    shuffled = fastdhc.as_batch(graph.to_scipy()[order][:, order]).annotate(
        node_labels=graph.node_labels[order], node_attributes=graph.node_attributes[order]
    )
    assert_close(model.transform(shuffled)[0], together[3])
    assert_close(model.set_params(device="cpu", aggregation="auto").transform(graphs), together)


def test_rounding_does_not_betray_a_graph_s_batch(device, aggregation):
    """Trees would learn the class from it, wherever graphs are sorted by class."""
    matrix = nx.to_numpy_array(nx.powerlaw_cluster_graph(30, 3, 0.5, seed=0))
    orders = [np.random.default_rng(seed).permutation(30) for seed in range(6)]
    copies = fastdhc.as_batch([matrix[order][:, order] for order in orders])
    model = small(device=device, aggregation=aggregation).fit(
        [nx.wheel_graph(19), nx.path_graph(9)]
    )
    rows = np.vstack([model.transform(copies), *map(model.transform, copies)])
    assert len(np.unique(rows, axis=0)) == 1


def test_both_backends_find_the_same_shared_rows(core, repetitive):
    native, twin = (small(backend=name).fit_transform(repetitive) for name in ("cpp", "numba"))
    assert_close(native, twin)


def test_a_seed_repeats_a_run_and_global_state_is_left_alone(graphs):
    def global_state():
        numpy_state = np.random.get_state()  # noqa: NPY002
        return (
            random.getstate(),
            str(numpy_state),
            torch.get_rng_state().tolist(),
            torch.get_num_threads(),
        )

    before = global_state()
    first, again, other, fresh = (
        small(random_state=seed, n_threads=1).fit_transform(graphs) for seed in (1, 1, 2, None)
    )
    assert global_state() == before
    assert np.array_equal(first, again)
    assert not np.allclose(first, other)
    assert not np.allclose(first, fresh)


def test_training_lowers_both_losses(study, device):
    model = small(max_epochs=60, encoder_epochs=30, learning_rate=0.01, device=device).fit(
        study.graphs
    )
    assert min(model.loss_history_) < 0.7 * model.loss_history_[0]
    assert min(model.encoder_loss_history_) < model.encoder_loss_history_[0]


def test_stopping(study):
    history = small(max_epochs=500, patience=3, learning_rate=1e-9).fit(study.graphs).loss_history_
    assert len(history) == np.argmin(history) + 4
    assert len(small(batch_size=4, max_epochs=9, max_steps=13).fit(study.graphs).loss_history_) == 3


def test_a_constant_loss_stops_training():
    twins = [nx.empty_graph(1)] * 2  # leave the encoder nothing to reconstruct
    model = small(encoder_epochs=50, encoder_patience=4).fit(twins)
    assert model.encoder_loss_history_ == [0] * 5


def test_each_variant_is_another_model(graphs):
    models = {variant: small(variant=variant).fit(graphs) for variant in VARIANTS}
    assert len({model.transform(graphs).tobytes() for model in models.values()}) == 5
    assert [v for v, model in models.items() if not model.encoder_loss_history_] == ["+NF", "-P"]
    assert models["-P"].network_.periphery_discriminator is None
    assert models["-H"].network_.hierarchy_discriminator is None


@pytest.mark.parametrize("name", PRESETS)
def test_presets(graphs, name):
    model = GraPHmax.from_preset(name, max_epochs=1, encoder_epochs=1, random_state=0)
    assert model.fit_transform(graphs).shape == (7, 128)
    assert model.level_sizes_ == [max(int(40 * model.pool_ratio), 1)]


def test_levels(graphs):
    assert small(n_levels=6, n_clusters=None, pool_ratio=0.25).fit(graphs).level_sizes_ == [
        10,
        2,
        1,
        1,
    ]
    assert small(n_levels=2, readout="top").fit_transform(graphs).shape == (7, 8)


def test_features():
    seen = fastdhc.as_batch(nx.path_graph(3)).annotate(
        node_labels=list("aba"), node_attributes=[1, 2, 3]
    )
    unseen = fastdhc.as_batch(nx.star_graph(3)).annotate(
        node_labels=list("bz a"), node_attributes=[2] * 4
    )
    # Columns: degree 0, 1, 2 and up; coreness likewise; labels a, b; the attribute.
    assert NodeFeatures.learn(seen, h_rounds=1).encode(unseen).matrix().tolist() == [
        [0, 0, 1, 0, 1, 0, 0, 1, 0],
        [0, 1, 0, 0, 1, 0, 0, 0, 0],
        [0, 1, 0, 0, 1, 0, 0, 0, 0],
        [0, 1, 0, 0, 1, 0, 1, 0, 0],
    ]


def test_graphs_without_edges_or_features():
    vectors = small(batch_size=2).fit_transform([nx.empty_graph(n) for n in (1, 1, 0, 2)])
    assert np.isfinite(vectors).all()
    assert_close(vectors[0], vectors[1])


def test_what_was_fitted_is_saved_whatever_the_parameters_became(graphs, tmp_path):
    model = small(random_state=np.random.default_rng(0)).fit(graphs)
    model.set_params(dim=9, h_rounds=2, variant="-H").save(tmp_path / "model")
    assert np.array_equal(
        fastdhc.load(tmp_path / "model").transform(graphs), model.transform(graphs)
    )


def test_bad_graphs(graphs):
    with pytest.raises(InputError, match="two or more"):
        small().fit([nx.path_graph(3), nx.empty_graph(0)])
    attributes = graphs.node_attributes.copy()
    attributes[8, 1] = np.nan
    with pytest.raises(
        InputError, match=r"graph '3': attribute 1 of node 0 is nan.*attributes=False"
    ):
        small().fit(graphs.annotate(node_attributes=attributes))
    with pytest.raises(InputError, match=r"0 node attributes.*fitted on 2"):
        small().fit(graphs).transform(graphs.annotate(node_attributes=None))


def test_graphs_unlike_those_of_the_fit_are_refused(graphs):
    model = small(max_epochs=0, encoder_epochs=0).fit(graphs)
    numbers = np.arange(graphs.n_nodes.sum()) % 3 + 6
    for changes, message in [
        ({"node_labels": None}, "no node labels"),
        ({"node_labels": numbers}, "fitted on labels such as"),
        ({"node_attributes": numbers}, r"1 node attributes.*fitted on 2"),
    ]:
        with pytest.raises(InputError, match=message):
            model.transform(graphs.annotate(**changes))


def test_weights_and_direction_are_refused(graphs):
    model = small(max_epochs=0, encoder_epochs=0).fit(graphs)
    weights = Columns(edges={"weights": np.ones(len(graphs.indices))})
    weighted = fastdhc.GraphBatch(graphs.csr, weights, Cleaning(), False)
    directed = fastdhc.GraphBatch(graphs.csr, Columns(), Cleaning(), True)
    for batch, cause in (weighted, "weights"), (directed, "direction"):
        for call in small().fit, model.transform:
            with pytest.raises(InputError, match=f"GraPHmax cannot use {cause}"):
                call(batch)


def test_threads_and_backend_reach_the_features(core, graphs, monkeypatch):
    calls, rounds = [], features.rounds
    monkeypatch.setattr(
        features, "rounds", lambda *given: calls.append(given[2:]) or rounds(*given)
    )
    small(h_rounds=1, max_epochs=0, n_threads=1, backend="cpp").fit_transform(graphs)
    assert calls == [(1, "cpp")] * 2


@pytest.mark.skipif(sys.platform != "linux", reason="hardware: needs Linux")
def test_a_forked_child_transforms():
    source = """
import os, signal, numpy as np, sklearn.base, torch, fastdhc
torch.set_num_threads(2)
torch.ones(1 << 20).exp()
graphs = fastdhc.as_batch(np.triu(np.random.default_rng(0).random((8, 200, 200)) < 0.1))
def embed():
    return fastdhc.GraPHmax(max_epochs=0, encoder_epochs=0, random_state=0).fit_transform(graphs)
def in_child(call):
    if (child := os.fork()) == 0:
        signal.alarm(60)
        os._exit(0 if call() else 1)
    print(os.waitpid(child, 0)[1])
in_child(lambda: np.isfinite(embed()).all())  # the child is the first to import GraPHmax
before = embed()
in_child(lambda: np.allclose(embed(), before, rtol=1e-3, atol=1e-2))
"""
    assert run_python(source).stdout == "0\n0\n"


def test_a_loss_that_overflows_stops_the_fit(graphs):
    with pytest.raises(FloatingPointError, match="learning_rate"):
        small(learning_rate=1e30, batch_norm=False).fit(graphs)


@pytest.mark.parametrize(
    "bad",
    [
        {"dim": 0},
        {"variant": "NF"},
        {"n_levels": 1},
        {"hierarchy_loss": "max"},
        {"pool_ratio": 2},
        {"batch_size": 1},
        {"encoder_hidden": 8},
        {"aggregation": "sum"},
        {"device": "abacus"},
    ],
)
def test_bad_parameters(graphs, bad):
    with pytest.raises(InputError, match=next(iter(bad))):
        small(**bad).fit(graphs)


def test_missing_torch_scatter(graphs, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch_scatter", None)
    with pytest.raises(ImportError, match="--no-build-isolation"):
        small(aggregation="torch_scatter").fit(graphs)
