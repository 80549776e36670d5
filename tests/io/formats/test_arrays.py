"""NumPy's, MATLAB's and CIFTI's files."""

import gzip
import os
import struct
import sys

import numpy as np
import pytest
import scipy.io
from scipy import sparse

import fastdhc
from fastdhc import InputError, InputWarning, read
from fastdhc.io.formats import arrays

RNG = np.random.default_rng(0)
SIGNALS = RNG.normal(size=(3, 20, 5))
STACK = np.array([np.corrcoef(signals.T) for signals in SIGNALS])
OPTIONS = {"threshold": 0, "weighted": True}


def assert_graphs(batch, matrices):
    assert len(batch) == len(matrices)
    for index, matrix in enumerate(matrices):
        graph = batch[index : index + 1]
        found = sparse.csr_array((graph.weights, graph.indices, graph.indptr), matrix.shape)
        expected = matrix.clip(0) * (1 - np.eye(len(matrix)))
        np.testing.assert_allclose(found.toarray(), expected, rtol=1e-6)


def cell(*values):
    array = np.empty((1, len(values)), object)
    for index, value in enumerate(values):
        array[0, index] = value
    return array


def save_7_3(path, variables):
    """Write as MATLAB's save -v7.3 does."""
    h5py = pytest.importorskip("h5py")

    def refer(file, values):
        cells = file.require_group("#refs#")
        nodes = [put(cells, str(next(numbers)), value) for value in values]
        return np.array([[node.ref] for node in nodes], h5py.ref_dtype)

    def put(group, name, value):
        if isinstance(value, dict):
            node, kind = group.create_group(name), "struct"
            for field, inner in value.items():
                put(node, field, inner)
        elif isinstance(value, str):
            codes = np.frombuffer(value.encode("utf-16-le"), "<u2")
            node, kind = group.create_dataset(name, data=codes[:, None]), "char"
        elif sparse.issparse(value):
            node, kind = group.create_group(name), "double"
            node.attrs["MATLAB_sparse"] = np.uint64(value.shape[0])
            node["jc"], node["ir"] = value.indptr.astype("u8"), value.indices.astype("u8")
            node["data"] = value.data
        elif value.dtype == object:
            node, kind = group.create_dataset(name, data=refer(group.file, value[0])), "cell"
        elif value.dtype.names:
            node, kind = group.create_group(name), "struct"
            for field in value.dtype.names:
                node[field] = refer(group.file, value[field])
        else:
            node, kind = group.create_dataset(name, data=np.atleast_2d(value).T), "double"
        node.attrs["MATLAB_class"] = np.bytes_(kind)
        return node

    numbers = iter(range(1000))
    with h5py.File(path, "w", userblock_size=512) as file:
        for name, value in variables.items():
            put(file, name, value)
    with path.open("r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\x02IM")


@pytest.fixture(params=[scipy.io.savemat, save_7_3], ids=["7", "7.3"])
def read_mat(request, tmp_path):
    def save_and_read(variables, **options):
        request.param(tmp_path / "a.mat", variables)
        return read(tmp_path / "a.mat", **options)

    return save_and_read


@pytest.fixture
def small_drafts(monkeypatch):
    monkeypatch.setattr(arrays, "_CELLS_A_DRAFT", 512)


@pytest.mark.parametrize(
    "stack",
    [
        STACK,
        np.asfortranarray(STACK),
        STACK.astype(">f4"),
        np.moveaxis(STACK, 0, 2),
        np.triu(STACK),
    ],
    ids=["plain", "column-major", "big-endian", "graphs last", "triangles"],
)
def test_numpy_stacks(tmp_path, small_drafts, stack):
    np.save(tmp_path / "a.npy", stack)
    (tmp_path / "packed").write_bytes(gzip.compress((tmp_path / "a.npy").read_bytes()))
    for name in "a.npy", "packed":
        assert_graphs(read(tmp_path / name, **OPTIONS), STACK)
    np.savez_compressed(tmp_path / "a.npz", fc=stack, ids=["07", "b", "c"], notes=np.array([{}]))
    batch = read(tmp_path / "a.npz", names="ids", **OPTIONS)
    assert_graphs(batch, STACK)
    assert batch.names.tolist() == ["07", "b", "c"]


def test_as_many_graphs_as_nodes(tmp_path):
    cube = np.concatenate([STACK, STACK[:2]])
    for stored in cube, np.moveaxis(cube, 0, 2):
        np.save(tmp_path / "a.npy", stored)
        scipy.io.savemat(tmp_path / "a.mat", {"fc": stored})
        assert_graphs(read(tmp_path, **OPTIONS), [*cube, *cube])


def test_time_series(tmp_path, read_mat, small_drafts):
    np.save(tmp_path / "many.npy", SIGNALS)
    assert_graphs(read(tmp_path / "many.npy", timeseries="columns", **OPTIONS), STACK)
    np.savez(tmp_path / "one.npz", bold=SIGNALS[0].T, tr=2.0)
    assert_graphs(read(tmp_path / "one.npz", timeseries="rows", **OPTIONS), STACK[:1])
    for value in np.moveaxis(SIGNALS, 0, 2), cell(*SIGNALS):
        assert_graphs(read_mat({"bold": value}, timeseries="columns", **OPTIONS), STACK)
    with pytest.raises(InputError, match=r"\(3, 20, 5\).*timeseries="):
        read(tmp_path / "many.npy")


def test_an_array_of_edges(tmp_path, links):
    np.save(tmp_path / "a.npy", [[5, 7], [7, 9], [5, 6]])
    expected = {("5", "7"), ("7", "9"), ("5", "6")}
    assert set(links(read(tmp_path / "a.npy", format="edgelist"))) == expected


@pytest.mark.parametrize("new_length", [0, 20_000])
def test_a_stack_that_is_rewritten_meanwhile(tmp_path, monkeypatch, new_length):
    monkeypatch.setattr(arrays, "_CELLS_A_DRAFT", 1 << 18)
    np.save(tmp_path / "a.npy", np.ones((20_000, 2, 2), bool))
    os.utime(tmp_path / "a.npy", (0, 0))
    batches = fastdhc.iter_read(tmp_path / "a.npy")
    next(batches)
    np.save(tmp_path / "a.npy", np.zeros((new_length, 2, 2), bool))
    with pytest.raises(InputError, match="changed while it was being read"):
        list(batches)


def test_numpy_refusals(tmp_path):
    np.savez(tmp_path / "a.npz", fc=STACK, few=[1, 2], objects=np.array(list("abc"), object))
    for names, message in [("few", "2 values for 3"), ("objects", "astype"), ("x", "among.*few")]:
        with pytest.raises(InputError, match=message):
            read(tmp_path / "a.npz", names=names, **OPTIONS)
    with (tmp_path / "b.npy").open("wb") as file:
        header = {"descr": "<f8", "fortran_order": False, "shape": (10**6, 10**6)}
        np.lib.format.write_array_header_1_0(file, header)
    with pytest.raises(InputError, match="but is shorter"):
        read(tmp_path / "b.npy")


def test_matlab_matrices_keep_their_orientation(read_mat, links):
    arc = np.array([[0.0, 2], [0, 0]])
    for value in arc, sparse.csc_array(arc):
        assert links(read_mat({"A": value}, directed=True, weighted=True)) == {("0", "1"): 2}


def test_matlab_stacks_cells_and_structs(read_mat):
    batch = read_mat({"fc": np.moveaxis(STACK, 0, 2), "id": np.arange(3.0)}, names="id", **OPTIONS)
    assert_graphs(batch, STACK)
    assert list(map(str, batch.names)) == ["0", "1", "2"]

    mixed = [STACK[0], STACK[1, :3, :3], STACK[2]]
    variables = {"fc": cell(*mixed[:2], sparse.csc_array(mixed[2])), "id": cell("é", "bb", "01")}
    batch = read_mat(variables, names="id", **OPTIONS)
    assert_graphs(batch, mixed)
    assert batch.names.tolist() == ["é", "bb", "01"]

    subjects = np.array([("s1", STACK[0]), ("s2", STACK[1])], [("id", object), ("fc", object)])
    batch = read_mat({"subjects": subjects}, names="subjects.id", **OPTIONS)
    assert_graphs(batch, STACK[:2])
    assert batch.names.tolist() == ["s1", "s2"]


def test_matlab_variables_are_chosen_by_path(read_mat):
    variables = {"Problem": {"title": "t", "A": STACK[0], "aux": {"B": STACK[1]}}}
    with pytest.raises(InputError, match=r"Problem\.A.*Problem\.aux\.B.*variable="):
        read_mat(variables)
    assert_graphs(read_mat(variables, variable="Problem.A", **OPTIONS), STACK[:1])
    assert_graphs(read_mat(variables, variable="Problem.aux", **OPTIONS), STACK[1:2])
    with pytest.raises(InputError, match="no array called 'A'"):
        read_mat(variables, variable="A")
    with pytest.raises(InputError, match=r"graph 2: has shape \(2, 5\)"):
        read_mat({"fc": cell(STACK[0], STACK[1, :2])}, **OPTIONS)


def test_a_matrix_beside_an_object(tmp_path):
    def element(kind, content):
        return struct.pack("=II", kind, len(content)) + content + bytes(-len(content) % 8)

    scipy.io.savemat(tmp_path / "a.mat", {"A": STACK[0]})
    content = (tmp_path / "a.mat").read_bytes()
    words = b"".join(element(1, word) for word in (b"ids", b"MCOS", b"string"))
    opaque = element(14, element(6, struct.pack("=II", 17, 0)) + words + content[128:])
    (tmp_path / "a.mat").write_bytes(content[:128] + opaque + content[128:])
    assert_graphs(read(tmp_path / "a.mat", **OPTIONS), STACK[:1])
    with pytest.raises(InputError, match="cellstr"):
        read(tmp_path / "a.mat", names="ids", **OPTIONS)


def test_a_large_logical_sparse_matrix(tmp_path):
    matrix = sparse.coo_array(([True], ([0], [1])), (50_000, 50_000))
    scipy.io.savemat(tmp_path / "a.mat", {"A": matrix.tocsc()}, do_compression=True)
    assert read(tmp_path / "a.mat").n_edges.tolist() == [1]


def test_a_missing_extra_is_never_skipped(tmp_path, monkeypatch):
    save_7_3(tmp_path / "a.mat", {"A": STACK[0]})
    monkeypatch.setitem(sys.modules, "h5py", None)
    with pytest.raises(ImportError, match='extra "matlab"'):
        read(tmp_path, skip_bad=True)


def test_cifti(tmp_path):
    cifti = pytest.importorskip("nibabel.cifti2")
    models = [cifti.BrainModelAxis.from_surface([n], 5, "cortex_left") for n in range(5)]
    parcels = cifti.ParcelsAxis.from_brain_models(list(zip("VWXYZ", models, strict=True)))
    cifti.Cifti2Image(STACK[0], (parcels, parcels)).to_filename(tmp_path / "a.pconn.nii")
    series = cifti.Cifti2Image(SIGNALS[1], (cifti.SeriesAxis(0, 2, 20), parcels))
    series.to_filename(tmp_path / "a.ptseries.nii")

    with pytest.warns(InputWarning, match="ptseries"):
        batch = read(tmp_path, **OPTIONS)
    assert_graphs(batch, STACK[:1])
    assert batch.node_names.tolist() == list("VWXYZ")
    with pytest.warns(InputWarning, match="pconn"):
        assert_graphs(read(tmp_path, timeseries="columns", **OPTIONS), STACK[1:2])
    cifti.Cifti2Image(STACK[0], (parcels, parcels[::-1])).to_filename(tmp_path / "b.pconn.nii")
    with pytest.raises(InputError, match="not the same parcels"):
        read(tmp_path / "b.pconn.nii", **OPTIONS)
