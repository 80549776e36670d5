import bz2
import pickle
import zipfile
from contextlib import suppress

import networkx as nx
import numpy as np
import openpyxl
import pytest
import scipy.io
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from fastdhc import InputError, read
from fastdhc._util import limits
from tests.reference import edges_of, pairs

GRAPH = nx.disjoint_union(nx.lollipop_graph(4, 3), nx.empty_graph(1))
MATRIX = nx.to_numpy_array(GRAPH)


def write_xlsx(path):
    book = openpyxl.Workbook()
    book.active.append(["Connectivity"])
    book.active.append([None, *"abcdefgh"])
    for name, row in zip("abcdefgh", MATRIX.tolist(), strict=True):
        book.active.append([name, *row])
    book.save(path)


WRITERS = {
    "dense.npy": lambda path: np.save(path, MATRIX),
    "dense.npz": lambda path: np.savez(path, a=MATRIX, xyz=np.ones((8, 3))),
    "csr.npz": lambda path: sparse.save_npz(path, sparse.csr_array(MATRIX)),
    "coo.npz": lambda path: sparse.save_npz(path, sparse.coo_array(MATRIX)),
    "dense.mat": lambda path: scipy.io.savemat(path, {"A": MATRIX, "xyz": np.ones((8, 3)), "n": 8}),
    "sparse.mat": lambda path: scipy.io.savemat(path, {"A": sparse.csc_array(MATRIX)}),
    "sparse.mtx": lambda path: scipy.io.mmwrite(path, sparse.coo_array(MATRIX)),
    "dense.mtx": lambda path: scipy.io.mmwrite(path, MATRIX),
    "g.xlsx": write_xlsx,
    "g.graphml": lambda path: nx.write_graphml(GRAPH, path),
    "g.gml": lambda path: nx.write_gml(GRAPH, path),
    "g.net": lambda path: nx.write_pajek(GRAPH, path),
    "g.g6": lambda path: nx.write_graph6(GRAPH, path),
}


@pytest.mark.parametrize("name", WRITERS)
def test_each_format(tmp_path, name):
    WRITERS[name](tmp_path / name)
    packed = tmp_path / f"{name.upper()}.bz2"
    packed.write_bytes(bz2.compress((tmp_path / name).read_bytes()))
    for batch in read(tmp_path / name), read(packed):
        assert batch.n_nodes.tolist() == [8]
        assert edges_of(batch) == pairs(GRAPH.edges)


# SciPy's compiled parsers are not ours to fuzz.
@pytest.mark.parametrize("name", [name for name in WRITERS if not name.endswith(("mat", "mtx"))])
@given(st.floats(0, 1, exclude_max=True), st.none() | st.integers(0, 255))
def test_a_damaged_file_is_a_simple_graph_or_an_input_error(tmp_path, name, place, byte):
    path = tmp_path / name
    WRITERS[name](path)
    content = path.read_bytes()
    at = int(place * len(content))
    path.write_bytes(content[:at] + (b"" if byte is None else bytes([byte]) + content[at + 1 :]))
    with suppress(InputError):
        batch = read(path)
        assert len(edges_of(batch)) == batch.n_edges.sum()


def test_stacks(tmp_path):
    stack = np.array([MATRIX, 1 - MATRIX, MATRIX])
    np.save(tmp_path / "a.npy", stack)
    scipy.io.savemat(tmp_path / "b.mat", {"subjects": np.moveaxis(stack, 0, 2)})
    assert read(tmp_path).n_edges.tolist() == [9, 19, 9] * 2


def test_two_matrices_need_a_choice(tmp_path):
    scipy.io.savemat(tmp_path / "two.mat", {"A": MATRIX, "B": 1 - MATRIX})
    with pytest.raises(InputError, match="variable="):
        read(tmp_path / "two.mat")
    assert read(tmp_path / "two.mat", variable="B").n_edges == 19


class Trap:
    def __reduce__(self):
        return pytest.fail, ("a pickle was loaded",)


def test_nothing_is_unpickled(tmp_path):
    np.save(tmp_path / "a.npy", np.array([Trap()]))
    np.savez(tmp_path / "b.npz", np.array([Trap()]))
    (tmp_path / "c.npy").write_bytes(pickle.dumps(Trap()))
    with pytest.raises(InputError, match="3 of the files"):
        read(tmp_path)


def test_expansion_is_limited(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "ALWAYS_ALLOWED_EXPANSION", 1000)
    (tmp_path / "a.txt.bz2").write_bytes(bz2.compress(b"0 1\n" * 10**5))
    with zipfile.ZipFile(tmp_path / "b.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("b.txt", "0 1\n" * 10**5)
    for path in tmp_path.iterdir():
        with pytest.raises(InputError, match="past the limit"):
            read(path)
