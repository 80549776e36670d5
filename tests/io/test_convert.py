"""`convert` must give what `read` gives, however the file is cut into blocks and ranges."""

import gzip
import tracemalloc
from pathlib import Path

import numpy as np
import pytest

from fastdhc import InputError, InputWarning, convert_edge_list, read
from fastdhc.io import convert
from fastdhc.io.convert import sorting, streams
from fastdhc.io.delimited import head

RNG = np.random.default_rng(0)
ROWS = np.column_stack([RNG.integers(1, 120, (600, 2)), RNG.integers(-2, 9, 600)]).tolist()


@pytest.fixture(autouse=True)
def small_pieces(monkeypatch):
    monkeypatch.setattr(head, "START_BYTES", 512)
    monkeypatch.setattr(streams, "BLOCK_BYTES", 1500)
    monkeypatch.setattr(sorting, "_ENDS_A_RANGE", 150)
    monkeypatch.setattr(sorting, "_SAMPLE_STEP", 7)


def write(folder, top, row, rows=ROWS, bottom=""):
    text = top + "".join(row.format(a, b, w, abs(w) + 1) + "\n" for a, b, w in rows) + bottom
    (folder / "edges.txt.gz").write_bytes(gzip.compress(text.encode()))
    return folder / "edges.txt.gz"


@pytest.mark.parametrize(
    ("top", "row", "options"),
    [
        ("# a comment\n", "{}\t{}", {}),
        ("", "-{}0000000000 {}", {"backend": "numba"}),
        ("", "{} {}", {"n_nodes": 5000, "directed": True}),
        (",source,target\n", "{3},{0},{1}", {"n_threads": 1}),
        ("from;to;weight\r\n", '"é {}";"é {}";{}\r', {}),
        ("a|time|b\n", "n{0}|{2}|n{1}", {"ends": ("b", "a"), "directed": True, "n_nodes": 200}),
        ("", "{} {} {}", {"threshold": 3, "absolute": True}),
        ("", "{} {} {}.1", {"threshold": 0, "weighted": True, "repeated": "sum"}),
        ("i j x w\n", "{} {} {} {}", {"weighted": True, "weight": "w", "symmetrize": "mean"}),
        ("", "{0} {1} {3}", {"weighted": True, "directed": True}),
        ("% sym unweighted\n% 600 130 130\n", "{} {}", {"directed": True}),
        ("% asym positive\n", "{0} {1} {3} 99", {"directed": True, "weighted": True}),
        ("% asym signed\n", "{} {} {}", {"symmetrize": True, "threshold": 0}),
        ("% bip unweighted\n", "{} {}", {}),
        ("% bip posweighted\n% 600 125 140\n", "{0} {1} {3}", {"weighted": True}),
        ("% sym dynamic\n", "{0} {1} +1\n{1} {3} -1", {}),
    ],
)
def test_the_folder_holds_what_read_gives(tmp_path, top, row, options):
    path = write(tmp_path, top, row)
    convert_edge_list(path, tmp_path / "graph", **options)
    kept = {name: True for name in ("weighted", "directed") if name in options}
    mapped, plain = read(tmp_path / "graph", **kept), read(path, **options)
    assert plain.n_edges[0] > 100
    for name in "indptr", "indices", "weights", "node_names", "node_labels", "directed":
        np.testing.assert_equal(getattr(mapped, name), getattr(plain, name), name)
    assert not mapped.indices.flags.owndata
    assert sorted(path.name for path in tmp_path.iterdir()) == ["edges.txt.gz", "graph"]


def test_numerals_among_names_stay_names(tmp_path):
    path = write(tmp_path, "from to\n", "N{} n{}", ROWS[:100], "1.0 2\n" * 500)
    with pytest.warns(InputWarning, match="letter case"):
        convert_edge_list(path, tmp_path / "graph")
    assert read(tmp_path / "graph").node_names[-2:].tolist() == ["1.0", "2"]


ALL_PAIRS = [(a, b, a + b) for a in range(40) for b in range(a)]


@pytest.mark.parametrize(
    ("file", "options", "message"),
    [
        (("", "{} {}", ROWS, "2 x\n"), {}, "line 601"),
        (("", "{} {}", ROWS, "2\n"), {}, "line 601 has 1 cell"),
        (("", "{0} {1} {3}", ROWS, "2 3 NA\n"), {}, "line 601 is NaN"),
        (("", "{} {} {}"), {}, "threshold=0"),
        (("120 600\n", "{} {}"), {}, "header=True and n_nodes=120"),
        (("", "{} {} {}", ALL_PAIRS), {}, "a weight for every pair"),
        (("% asym unweighted\n", "{} {}"), {}, "directed=True"),
        (("% sym unweighted\n% 601 130\n", "{} {}"), {}, "declares 601 edges"),
        (("% sym unweighted\n% 601 130\n", "{} {}", ROWS, "1 131\n"), {}, "line 603, column 2"),
        (("% sym unweighted\n", "{} {}"), {"header": True}, "header= has no meaning"),
        (("", "{} {}"), {"weighted": True}, "has no weights"),
        (("", "{} {} {}"), {"density": 0.1}, "when you read the folder"),
        (("", "0 1 1 0", ROWS[:4]), {}, "has no edge in each row"),
    ],
)
def test_a_refusal_leaves_nothing(tmp_path, file, options, message):
    with pytest.raises(InputError, match=message):
        convert_edge_list(write(tmp_path, *file), tmp_path / "graph", **options)
    assert [path.name for path in tmp_path.iterdir()] == ["edges.txt.gz"]


def test_of_two_runs_on_one_folder_only_one_succeeds(tmp_path, monkeypatch):
    (tmp_path / "quick.txt").write_text("1 2\n")

    def overtaken(*arguments):
        monkeypatch.setattr(convert, "sort_on_disk", sorting.sort_on_disk)
        convert_edge_list(tmp_path / "quick.txt", tmp_path / "graph")
        return sorting.sort_on_disk(*arguments)

    monkeypatch.setattr(convert, "sort_on_disk", overtaken)
    with pytest.raises(InputError, match="exists already"):
        convert_edge_list(write(tmp_path, "", "{} {}"), tmp_path / "graph")
    assert read(tmp_path / "graph").n_edges.tolist() == [1]
    assert len(list(tmp_path.rglob("*"))) == 6


def test_memory_does_not_grow_with_the_edges(tmp_path, monkeypatch):
    monkeypatch.setattr(streams, "BLOCK_BYTES", 50_000)
    monkeypatch.setattr(sorting, "_ENDS_A_RANGE", 20_000)
    monkeypatch.setattr(sorting, "_SAMPLE_STEP", 251)
    peaks = []
    for n_copies in 50, 400:
        path = write(tmp_path, "", "{} {}", ROWS * n_copies)
        path.write_bytes(gzip.decompress(path.read_bytes()))
        tracemalloc.start()
        convert_edge_list(path, tmp_path / str(n_copies))
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.5 * peaks[0]


def test_a_folder_of_release_0_1_0_opens():
    graph = read(Path(__file__).parents[1] / "saved" / "converted-0.1.0")
    assert graph.node_names.tolist() == [7, 10, 20, 30, 4_000_000_000]
    assert graph.indptr.tolist() == [0, 0, 2, 4, 7, 8]
    assert graph.indices.tolist() == [2, 3, 1, 3, 1, 2, 4, 3]
