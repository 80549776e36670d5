import csv
import gzip
import shutil

import numpy as np
import pytest

from fastdhc import InputError, from_smiles, read

PARTS = {
    "raw/edge": "0,1\n1,2\n1,0\n",
    "raw/num-node-list": "4\n1\n2\n",
    "raw/num-edge-list": "2\n0\n1\n",
    "raw/graph-label": "1.0,\n,\n0.0,1.0\n",
    "raw/node-feat": "".join(f"{node},0\n" for node in range(7)),
    "raw/edge-feat": "0,5\n0,6\n0,7\n",
    "split/scaffold/train": "2\n0\n",
    "split/scaffold/test": "1\n",
}


def write_set(folder, parts):
    for part, text in parts.items():
        (folder / "set" / part).parent.mkdir(parents=True, exist_ok=True)
        (folder / "set" / f"{part}.csv.gz").write_bytes(gzip.compress(text.encode()))
    return folder / "set"


def test_a_set_of_graphs(tmp_path):
    folder = write_set(tmp_path, PARTS)
    for path in folder, folder / "raw", shutil.make_archive(folder, "zip", tmp_path, "set"):
        batch = read(path)
        assert batch.n_nodes.tolist() == [4, 1, 2]
        edges = np.argwhere(np.triu(batch.to_scipy().toarray()))
        assert edges.tolist() == [[0, 1], [1, 2], [5, 6]]
        np.testing.assert_equal(batch.targets, [[1, np.nan], [np.nan, np.nan], [0, 1]])
        assert batch.node_labels[:, 0].tolist() == list(range(7))
        assert batch.properties["split"].tolist() == ["train", "test", "train"]
    assert read(folder, weighted=True, weight=1).weights.tolist() == [5, 5, 6, 6, 7, 7]


def test_targets_of_text(tmp_path):
    batch = read(write_set(tmp_path, PARTS | {"raw/graph-label": "get,name\nrun\nrun\n"}))
    assert batch.targets.tolist() == ["get,name", "run", "run"]


def test_one_graph_for_nodes_or_links(tmp_path):
    parts = {
        "raw/edge": "0,1\n2,1\n",
        "raw/num-node-list": "4\n",
        "raw/num-edge-list": "2\n",
        "raw/node-feat": "0.5\n1\n2\n3\n",
        "raw/node-label": "1\n0\n1\n0\n",
        "raw/edge_weight": "3\n4\n",
        "split/time/train": "3\n",
    }
    batch = read(write_set(tmp_path, parts), directed=True, weighted=True)
    assert (batch.indptr.tolist(), batch.weights.tolist()) == ([0, 1, 1, 2, 2], [3, 4])
    assert batch.node_attributes.tolist() == [[0.5], [1], [2], [3]]
    assert batch.node_labels is None  # they are what is to be predicted


@pytest.mark.parametrize(
    ("part", "text", "message"),
    [
        ("edge", "0,1\n1,2\n2,0\n", "line 3, column 1: 2 is not an id in a graph of 2 nodes"),
        ("edge", "0,1\n1,2\n", "has 2 rows for 3 edges"),
        ("num-node-list", "4\n1\n2000000000\n", "past the limit"),
        ("graph-label", "1\n0\n", "has 2 rows for 3 graphs"),
        ("triplet-type-list", "a,likes,b\n", "several kinds of nodes"),
    ],
)
def test_a_damaged_part_is_named(tmp_path, part, text, message):
    with pytest.raises(InputError, match=message):
        read(write_set(tmp_path, PARTS | {f"raw/{part}": text}))


def test_esol_agrees_with_its_smiles(data):
    folder = data / "molecules/ogbg_molesol"
    with gzip.open(folder / "mapping/mol.csv.gz", "rt") as file:
        molecules = from_smiles([row["smiles"] for row in csv.DictReader(file)])
    graphs = read(folder)
    assert np.array_equal(graphs.indptr, molecules.indptr)
    assert np.array_equal(graphs.indices, molecules.indices)
    assert sorted(np.unique(graphs.properties["split"], return_counts=True)[1]) == [113, 113, 902]
