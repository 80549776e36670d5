"""The writers, against Python's csv module, NumPy, SciPy and pyarrow as readers."""

import csv
import io
import os
import threading

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import sparse

from fastdhc.graphs.options import InputOptions
from fastdhc.io import atomic, writing
from fastdhc.io.csv_writing import write_csv
from fastdhc.io.results import Rows, SparseRows, is_own_header


def named(values, names=None):
    names = [f"g{row}" for row in range(values.shape[0])] if names is None else names
    return Rows({"name": np.array(names, object)}, values)


def write(path, rows):
    writing.write_rows(path, [f"dhce_{i}" for i in range(rows.width)], [rows], len(rows))


def cells_of(rows, backend, delimiter=",", n_threads=None):
    file, options = io.BytesIO(), InputOptions(backend=backend, n_threads=n_threads)
    write_csv(file, ["v"] * rows.width, [rows], delimiter, options)
    return list(csv.reader(io.StringIO(file.getvalue().decode(), ""), delimiter=delimiter))[1:]


SHAPES = st.tuples(st.integers(0, 5), st.integers(1, 5))


@given(st.sampled_from(["f8", "f4", "i4", "i8"]).flatmap(lambda dtype: arrays(dtype, SHAPES)))
def test_numbers_read_back_exactly(backend, values):
    cells = np.array([row[1:] for row in cells_of(named(values), backend)], object)
    parse = float if values.dtype.kind == "f" else int
    assert [repr(parse(cell)) for cell in cells.flat] == list(map(repr, values.ravel().tolist()))


def test_reals_look_as_in_python(backend):
    reals = [0.0, -0.0, 1.0, 0.1, 1e-4, 9.5e-5, 1e16, 123456.789, 1.5e-310, np.inf, np.nan]
    assert cells_of(named(np.array([reals])), backend)[0][1:] == list(map(repr, reals))


@given(arrays("i4", SHAPES, elements=st.sampled_from([0, 0, 0, 1, 12, 10**9])))
def test_sparse_counts(backend, counts):
    cells = cells_of(named(SparseRows.of_dense(counts.astype(float))), backend, "\t")
    assert [row[1:] for row in cells] == counts.astype(str).tolist()


def test_threads_change_nothing(core):
    rows = named(np.random.default_rng(0).random((20_000, 5)))
    cells = cells_of(rows, "cpp", n_threads=3)
    assert np.array_equal(np.array([row[1:] for row in cells], float), rows.values)
    assert [row[0] for row in cells] == rows.keys["name"].tolist()


@given(
    st.lists(st.from_regex(r'\A([aü1"][a ,"\t\r\n=\-ü]*)?\Z'), max_size=4), st.sampled_from(",\t")
)
def test_names_read_back(backend, names, delimiter):
    cells = cells_of(named(np.ones((len(names), 1)), names), backend, delimiter)
    assert cells == [[name, "1.0"] for name in names]


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        (" =1+1", "' =1+1"),
        ("-cmd", "'-cmd"),
        ("-12", "-12"),
        (7, "7"),
        ("a\x1b[2Jb", r"a\x1b[2Jb"),
        ("a\0b", r"a\x00b"),
        ("caf\udce9", r"caf\xe9"),
    ],
)
def test_names_stay_harmless_text(backend, name, cell):
    assert [row[0] for row in cells_of(named(np.ones((2, 1)), ["a", name]), backend)] == ["a", cell]


@pytest.mark.parametrize("form", [np.asarray, SparseRows.of_dense])
@pytest.mark.parametrize("suffix", [".npy", ".npz", ".parquet"])
def test_binary_formats_in_many_pieces(tmp_path, monkeypatch, form, suffix):
    monkeypatch.setattr(writing, "_ROWS_AT_ONCE", 3)
    monkeypatch.setattr(writing, "_ROW_GROUP_BYTES", 400)
    matrix = np.random.default_rng(0).poisson(0.7, (20, 4)).astype(float)
    chunks = [named(form(part)) for part in np.split(matrix, [0, 7, 7, 8])]
    path = tmp_path / f"r{suffix}"
    writing.write_rows(path, list("abcd"), chunks, 20)
    if suffix == ".parquet":
        table = pytest.importorskip("pyarrow.parquet").read_table(path)
        found = np.column_stack([table[name] for name in "abcd"])
    else:
        found = np.load(path) if suffix == ".npy" else sparse.load_npz(path).toarray()
        assert len((tmp_path / "r.names.csv").read_text().split()) == 21
    assert found.dtype == float
    assert np.array_equal(found, matrix)


def test_runs_at_once_keep_names_and_values_together(tmp_path, monkeypatch):
    """The second run starts when the first has published its names, but not yet its values."""
    path, publish = tmp_path / "r.npy", atomic.Staged.publish
    second = threading.Thread(target=write, args=(path, named(np.full((1, 2), 2), ["second"])))

    def publish_and_wait(staged):
        publish(staged)
        if second.ident is None:
            second.start()
            second.join(0.2)

    monkeypatch.setattr(atomic.Staged, "publish", publish_and_wait)
    write(path, named(np.full((1, 2), 1), ["first"]))
    second.join()
    assert np.load(path).tolist() == [[2, 2]]
    assert (tmp_path / "r.names.csv").read_text() == "name\nsecond\n"
    assert len(list(tmp_path.iterdir())) == 2


def test_ctrl_c_between_the_two_files_leaves_a_pair(tmp_path, monkeypatch):
    path, publish = tmp_path / "r.npy", atomic.Staged.publish
    write(path, named(np.full((1, 2), 1), ["old"]))

    def publish_and_stop(staged):
        publish(staged)
        raise KeyboardInterrupt

    monkeypatch.setattr(atomic.Staged, "publish", publish_and_stop)
    with pytest.raises(KeyboardInterrupt):
        write(path, named(np.full((1, 2), 2), ["new"]))
    assert (np.load(path)[0, 0], (tmp_path / "r.names.csv").read_text()) == (2, "name\nnew\n")


@pytest.mark.skipif(os.name != "posix", reason="hardware: needs /dev/fd")
def test_an_open_descriptor_is_appended_to(tmp_path):
    (tmp_path / "log").write_text("before\n")
    with (tmp_path / "log").open("a") as log:
        (tmp_path / "link").symlink_to(f"/dev/fd/{log.fileno()}")
        write(tmp_path / "link", named(np.ones((1, 1))))
        log.write("after\n")
    assert (tmp_path / "log").read_text() == "before\nname,dhce_0\ng0,1.0\nafter\n"


@pytest.mark.parametrize(
    ("header", "is_own"),
    [
        ("name,density,achieved_density,dhce_0", True),
        ("name,nodes,nodes: degree is 1", True),
        ("name,V1: strength,V2: strength", True),
        ("graph,node,density,degree,h_index,coreness", True),
        ("graph,node,density", True),
        ("node,effect,se,t,p,q,p_max", True),
        ("name,Embeddings0", True),
        ("graph,node,neighbour", False),
        ("name,friend,coreness", False),
        ("name,degree,knows", False),
        ("name,strength", False),
    ],
)
def test_own_headers(header, is_own):
    assert is_own_header(header.split(",")) == is_own
