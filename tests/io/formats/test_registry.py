import gzip
import io
import os
import pickle
import tarfile

import pytest

from fastdhc import InputError, InputWarning, read
from fastdhc.io.formats.registry import graph_stem

TRIANGLE = "0 1\n1 2\n2 0\n"


def tar_file():
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode="w") as archive:
        archive.addfile(tarfile.TarInfo("out.network"))
    return gzip.compress(content.getvalue())


@pytest.mark.parametrize("name", ["0.edges", "links", "data.1D", "a.links", "a.net.txt", "a.2020"])
def test_unclaimed_text_is_a_table_if_it_is_named(read_text, name):
    assert read_text(name, TRIANGLE).n_edges.tolist() == [3]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", b"// x\ndigraph G {\n a -> b\n}", "Graphviz DOT.*gv2gml"),
        ("a.dat", b"DL N=3\nformat=edgelist1\ndata:\n1 2\n", "UCINET"),
        ("a", b"nodedef>name VARCHAR\n", "GDF"),
        ("a.txt", b"t # 0\nv 0 1\nv 1 1\ne 0 1 0\n", "gSpan"),
        ("a.tgf", TRIANGLE.encode(), "Trivial Graph Format"),
        ("a.csv", b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        ("a.npy", pickle.dumps([1]), "pickle"),
        ("a.bin", b"\1\0\0\0\2\0\0\0", "neither UTF-8 text nor in a known format"),
        ("a.txt.gz", tar_file(), "tar archive"),
        ("a.xgmml", b"<?xml version='1.0'?><graph/>", "Cytoscape"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_foreign_formats_are_refused_by_name(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=message):
        read(tmp_path / name)


@pytest.mark.parametrize(
    "first_line", ["graph graph", "p q", "t v", "c d", "dl n", "{a} {b}", "% sym links\na b"]
)
def test_names_of_nodes_are_no_signature(read_text, first_line):
    batch = read_text("a.edges", f"{first_line}\np x\nx y\ny p\n", header=False)
    assert {"x", "y", *first_line.split()[-2:]} <= set(batch.node_names)


def test_a_folder_goes_by_signature_and_extension(tmp_path):
    (tmp_path / "out.a").write_text(f"% sym unweighted\n{TRIANGLE}")
    (tmp_path / "b.log").write_text(TRIANGLE)
    with pytest.warns(InputWarning, match=r"b\.log"):
        assert read(tmp_path).names.tolist() == ["out.a"]
    (tmp_path / "c.csv").write_text("<!DOCTYPE html>")
    with pytest.raises(InputError, match=r"c\.csv: is a web page"):
        read(tmp_path)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="hardware: needs named pipes")
def test_a_pipe_is_never_opened(tmp_path):
    os.mkfifo(tmp_path / "a.csv")
    with pytest.raises(InputError, match="not a regular file"):
        read(tmp_path / "a.csv")


def test_graph_stem():
    names = ["s.1.CSV.gz", "s.1.pconn.nii", "s.1", "s.1.graphml"]
    assert list(map(graph_stem, names)) == ["s.1"] * 4
