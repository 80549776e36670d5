import tracemalloc

import networkx as nx
import numpy as np
import pytest
from scipy import sparse

import fastdhc
from fastdhc import _backends
from fastdhc._util import limits
from fastdhc.adapters import objects
from fastdhc.io import pipeline
from fastdhc.streaming import flow, spool


@pytest.fixture(autouse=True)
def small_chunks(monkeypatch):
    for module in objects, pipeline:
        monkeypatch.setattr(module, "CHUNK_GRAPHS", 5)


@pytest.mark.parametrize("width", [None, 1, 3, 50])
@pytest.mark.parametrize("from_files", [False, True])
def test_chunks_equal_the_whole(study, width, from_files):
    chunks = list(fastdhc.iter_dhce(study.folder if from_files else iter(study.graphs), width))
    names, rows = map(np.concatenate, zip(*chunks, strict=True))
    assert len(chunks) == 5
    assert names[7] == ("s7.csv" if from_files else "7")
    assert np.array_equal(rows, fastdhc.dhce(study.graphs, width))


def test_memory_does_not_grow_with_the_graphs(monkeypatch):
    monkeypatch.setattr(objects, "CHUNK_GRAPHS", 200)
    monkeypatch.setattr(spool, "_KEPT_IN_MEMORY", 1000)

    def peak(n_graphs):
        tracemalloc.start()
        graphs = (np.eye(20, k=1, dtype=bool) for _ in range(n_graphs))
        assert sum(len(rows) for _, rows in fastdhc.iter_dhce(graphs)) == n_graphs
        _, highest = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return highest

    # Twice, since the interpreter may happen to grow a table of its own.
    assert min(peak(20_000), peak(20_000)) < 1.5 * peak(1000)


@pytest.mark.parametrize("long_one_first", [False, True])
def test_one_long_sequence_among_many(monkeypatch, long_one_first):
    monkeypatch.setattr(limits, "MAX_PADDED_CELLS", 20_000)
    graphs = ([nx.path_graph(2)] * 100 + [nx.path_graph(1000)])[:: -1 if long_one_first else 1]
    for embed in fastdhc.dhce, fastdhc.iter_dhce:
        with pytest.raises(fastdhc.InputError, match="width="):
            list(embed(graphs))
    assert fastdhc.dhce(graphs, width=4).shape == (101, 4)


@pytest.mark.parametrize("kept", [0, 300, 10**9])
def test_a_profile_is_fitted_on_a_stream(cli, study, tmp_path, monkeypatch, kept):
    monkeypatch.setattr(flow, "_REPLAYED_FROM_MEMORY", kept)
    monkeypatch.setattr(spool, "_KEPT_IN_MEMORY", kept)
    (study.folder / "notes.pdf").write_text("not a graph")
    options = ["--method", "profile", "--radius", 1, "-o", tmp_path / "r.npz"]
    assert cli("embed", study.folder, *options).stderr.count("Warning") == 1
    found, expected = (
        sparse.load_npz(tmp_path / "r.npz"),
        fastdhc.DHCProfile(1).fit_transform(study.graphs),
    )
    assert (found.dtype, found.indices.dtype) == (expected.dtype, expected.indices.dtype)
    assert np.array_equal(found.toarray(), expected.toarray())


def test_weights_and_direction():
    matrices = np.random.default_rng(0).random((12, 9, 9))
    options = {"mode": "in", "weighted": True, "threshold": 0.3}
    rows = np.concatenate([rows for _, rows in fastdhc.iter_dhce(iter(matrices), **options)])
    assert np.array_equal(rows, fastdhc.dhce(matrices, **options))


@pytest.mark.parametrize("command", ["embed", "embed --method profile", "nodes", "info"])
def test_threads_and_backend_reach_every_stage(cli, core, study, monkeypatch, command):
    asked, select = set(), _backends.select
    monkeypatch.setattr(_backends, "select", lambda name=None: asked.add(name) or select(name))
    monkeypatch.setattr(_backends, "thread_count", lambda n=None: asked.add(n) or 1)
    cli(*command.split(), study.folder, "--backend", "cpp", "--threads", 3)
    assert asked == {"cpp", 3}
