import gzip
import shutil

import numpy as np
import pytest

from fastdhc import InputError, read


def edges_of(batch):
    return np.argwhere(np.triu(batch.to_scipy().toarray())).tolist()


def rewrite(folder, **parts):
    for part, text in parts.items():
        (folder / f"TOY_{part}.txt").write_text(text)


@pytest.mark.parametrize("form", ["folder", "zip", "gzip", "windows"])
def test_a_set_however_it_is_saved(tu_folder, backend, form):
    for path in list(tu_folder.iterdir()):
        if form == "gzip":
            path.with_suffix(".txt.gz").write_bytes(gzip.compress(path.read_bytes()))
            path.unlink()
        elif form == "windows":
            path.write_text(
                path.read_text().replace(", ", "\t") + "\n", "utf-8-sig", newline="\r\n"
            )
    if form == "zip":
        tu_folder = shutil.make_archive(tu_folder, "zip", tu_folder.parent, tu_folder.name)
    batch = read(tu_folder, backend=backend)
    assert batch.names.tolist() == ["TOY:1", "TOY:2", "TOY:3"]
    assert batch.n_nodes.tolist() == [3, 0, 2]
    assert edges_of(batch) == [[0, 1], [1, 2], [3, 4]]
    assert (batch.targets.tolist(), batch.targets.dtype) == ([1, -1, 1], np.int64)
    assert batch.node_labels.tolist() == [0, 1, 0, 2, 2]
    assert batch.node_attributes[:, 1].tolist() == [1, 2, 3, 4, 5]


def test_nodes_out_of_order_ragged_labels_and_real_targets(tu_folder):
    rewrite(
        tu_folder,
        graph_indicator="3\n3\n3\n1\n1\n",
        node_labels="7\n0, 1, 5\n0, 2\n4\n3\n",
        graph_labels="1\n0.5\n2\n",
    )
    batch = read(tu_folder)
    assert batch.node_names.tolist() == [4, 5, 1, 2, 3]
    assert edges_of(batch) == [[0, 1], [2, 3], [3, 4]]
    assert batch.node_labels[2:].tolist() == [[7, -1, -1], [0, 1, 5], [0, 2, -1]]
    assert batch.targets.tolist() == [1, 0.5, 2]


def test_weights(tu_folder):
    with pytest.raises(InputError, match="has no weights"):
        read(tu_folder, threshold=1)
    rewrite(tu_folder, edge_attributes="1\n1\n2\n2\n3\n3\n")
    assert read(tu_folder, threshold=1).n_edges.tolist() == [1, 0, 1]
    rewrite(tu_folder, edge_attributes="9, 1\n9, 1\n9, 2\n9, 2\n9, 3\n9, 3\n")
    assert read(tu_folder, weighted=True, weight=1).weights.tolist() == [1, 1, 2, 2, 3, 3]
    with pytest.raises(InputError, match=r"weight=, among \[0, 1\]"):
        read(tu_folder, weighted=True)


@pytest.mark.parametrize(
    ("part", "text", "message"),
    [
        ("A", "1, 2\n2, 9\n", "line 2, column 2: 9 is not an id"),
        ("A", "1, 2\n\n3, 4\n", "line 3: the edge joins two graphs"),
        ("A", "1, 2\n#REF!, 3\n", "line 2 could be a comment"),
        ("A", "1, 2\n3", "line 2 has 1 cell"),
        ("node_labels", "0\n1\n", "node_labels.txt: has 2 rows for 5 nodes"),
        ("node_labels", "0\n1, x\n0\n0\n0\n", "node_labels.txt: line 2"),
        ("graph_indicator", "0\n1\n1\n3\n3\n", "line 1"),
        ("graph_indicator", "1\n1\n1\n3\n10000000\n", "line 5, column 1: 10000000 is not a graph"),
    ],
)
def test_a_damaged_part_is_named(tu_folder, part, text, message):
    rewrite(tu_folder, **{part: text})
    with pytest.raises(InputError, match=message):
        read(tu_folder)


def test_without_targets(tu_folder):
    (tu_folder / "TOY_graph_labels.txt").unlink()
    assert read(tu_folder).n_nodes.tolist() == [3, 0, 2]
    rewrite(tu_folder, graph_indicator="1\n1\n1\n10000000\n10000000\n")
    with pytest.raises(InputError, match="line 4, column 1: names graph 10000000"):
        read(tu_folder)
