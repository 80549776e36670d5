import gzip
import pickle
import random

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fastdhc
from fastdhc import InputError, read
from fastdhc._backends.twins.graph6 import Graph6Twin
from fastdhc.graphs.options import InputOptions
from fastdhc.io.formats import graph6
from fastdhc.io.source import Source


def matrix_of(batch):
    return batch.to_scipy().toarray()


@given(st.lists(st.integers(1, 70), min_size=2, max_size=3), st.randoms(use_true_random=True))
def test_agrees_with_networkx(tmp_path, backend, sizes, rng):
    graphs = [nx.gnm_random_graph(n, rng.randrange(2 * n), rng.randrange(99)) for n in sizes]
    lines = [rng.choice([nx.to_graph6_bytes, nx.to_sparse6_bytes])(graph) for graph in graphs]
    (tmp_path / "many.g6").write_bytes(b"".join(lines))
    batch = read(tmp_path / "many.g6", backend=backend)
    assert batch.n_nodes.tolist() == sizes
    assert np.array_equal(matrix_of(batch), nx.to_numpy_array(nx.disjoint_union_all(graphs)))
    assert batch.names[1] == "many.g6:2"


@given(st.integers(0, 2**32))
def test_the_kernel_equals_its_twin(core, seed):
    rng = random.Random(seed)

    def word():
        bits = bytes(rng.choices(range(63, 127), k=rng.randrange(4)))
        starts = [b":%c" % rng.randrange(63, 75)] * 20 + [b"C", b"D", b"&B", b">>graph6<<", b":~??"]
        return rng.choice([b"?", b"A_", rng.choice(starts) + bits * 3, rng.choice(starts) + bits])

    for _ in range(10):
        text = b"".join(word() + rng.choice([b"\n", b"\r\n", b" "]) for _ in range(6))
        arguments = text, text.startswith(b"&"), lambda *_: None, 1
        expected = Graph6Twin().decode_graph6(*arguments)
        found = core.Backend("portable", "sparse").decode_graph6(*arguments)
        assert found[1:] == expected[1:], text
        assert all(map(np.array_equal, found.csr, expected.csr)), text


def test_loops_and_repeats_of_sparse6_are_counted(tmp_path, backend):
    nx.write_sparse6(nx.MultiGraph([(0, 1), (1, 0), (1, 2), (2, 2)]), tmp_path / "g.s6")
    batch = read(tmp_path / "g.s6", backend=backend)
    assert batch.n_edges.tolist() == [2]
    assert (batch.cleaning.self_loops, batch.cleaning.repeated_edges) == (1, 1)


def test_digraph6(tmp_path, backend):
    (tmp_path / "g.d6").write_text("&DI?AO?\n")  # the example of the format's description
    arcs = np.argwhere(matrix_of(read(tmp_path / "g.d6", directed=True, backend=backend)))
    assert arcs.tolist() == [[0, 2], [0, 4], [3, 1], [3, 4]]
    assert matrix_of(read(tmp_path / "g.d6", symmetrize=True)).sum() == 8
    with pytest.raises(InputError, match="directed=True"):
        read(tmp_path / "g.d6")


def test_chunks_and_parts_number_their_graphs(tmp_path, monkeypatch):
    monkeypatch.setattr(graph6, "_CHUNK_BYTES", 10)
    path = tmp_path / "g.g6.gz"
    path.write_bytes(gzip.compress(b"\xef\xbb\xbf>>graph6<<\r\n" + b"Bw\r\n\r\nA_\r\n" * 5))
    assert np.concatenate([b.n_edges for b in fastdhc.iter_read(path)]).tolist() == [3, 1] * 5
    parts = graph6.split_graph6(Source(path, "g", "g"), InputOptions())
    drafts = [pickle.loads(pickle.dumps(part)).parse(InputOptions()) for part in parts]
    ends = np.cumsum([draft.n_graphs for draft in drafts]).tolist()
    assert [draft.first_graph for draft in drafts] == [0, *ends[:-1]]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("D?", "graph 2: 'D\\?' is not graph6"),
        ("A_!", "graph 2"),
        (";Bd", "graph 2: is incremental sparse6"),
        ("&AW", "digraph6 in a file of its own"),
        (":~~?~~~~~", "past the limit"),
    ],
)
def test_a_bad_line_is_named(tmp_path, backend, line, message):
    (tmp_path / "g.g6").write_text(f"A_\n{line}\n")
    with pytest.raises(InputError, match=message):
        read(tmp_path / "g.g6", backend=backend)
