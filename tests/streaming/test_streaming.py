import tracemalloc

import networkx as nx
import numpy as np
import pytest

import fastdhc
from fastdhc._util import limits
from fastdhc.adapters import objects
from fastdhc.io import pipeline
from fastdhc.streaming import spool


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
