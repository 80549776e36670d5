"""Matrices as AFNI and DSI Studio lay them out."""

import numpy as np
import pytest

from fastdhc import InputError, read

NAMES = ["Left-Thalamus", "ctx lh insula", "003", "Brain-Stem"]
IDS = ["10", "1035", "3", "16"]
CC = np.array([[1, 0.5, 0.25, 0], [0.5, 1, 0, 0.75], [0.25, 0, 1, 0], [0, 0.75, 0, 1]])


def netcc(matrices, *, has_labels=True, kind="netcc"):
    def line(cells, form):
        return "\t".join(map(form.format, cells)) + "\n"

    text = f"# 4  # Number of network ROIs\n# {len(matrices)}  # Number of {kind} matrices\n"
    if has_labels:
        text += "# WITH_ROI_LABELS\n" + line(NAMES, " {:>10} ")
    text += line(IDS, " {:>10} ")
    for name, matrix in matrices.items():
        text += f"# {name}\n" + "".join(line(row, "{:12.4f}") for row in matrix)
    return text


def connectogram(matrix):
    sizes = [f"{size:g}" for size in matrix.sum(axis=1) * 1e6]
    rows = [["data", "data", *sizes], ["data", "data", *NAMES]]
    rows += [
        [size, name, *map(str, row)] for size, name, row in zip(sizes, NAMES, matrix, strict=True)
    ]
    return "".join("\t".join(row) + "\t\n" for row in rows)


@pytest.mark.parametrize(
    ("name", "text", "names"),
    [
        ("s_000.netcc", netcc({"CC": CC}), NAMES),
        ("s_000.netcc", netcc({"CC": CC}, has_labels=False), IDS),
        ("s_000.grid", netcc({"NT": CC}, kind="grid"), NAMES),
        ("s.connectogram.txt", connectogram(CC), NAMES),
    ],
)
def test_a_matrix_comes_with_its_names(tmp_path, read_text, name, text, names):
    for variant in "\ufeff" + text.replace("\n", "\r\n"), text:
        batch = read_text(name, variant, weighted=True)
        assert batch.node_names.tolist() == names
        assert np.array_equal(batch.to_scipy().toarray(), CC - np.eye(4))
    assert read(tmp_path, threshold=0.3).n_edges.tolist() == [2]
    with pytest.raises(InputError, match="timeseries= has no meaning"):
        read(tmp_path, timeseries="columns", threshold=0.3)
    with pytest.raises(InputError, match=r"line \d, column \d is 0.5, so the matrix is weighted"):
        read(tmp_path)


def test_one_of_several_matrices_is_chosen(read_text):
    text = netcc({"CC": CC, "FZ": 2 * CC})
    with pytest.raises(InputError, match=r"\['CC', 'FZ'\] with variable="):
        read_text("s.netcc", text, weighted=True)
    assert read_text("s.netcc", text, weighted=True, variable="FZ").weights.max() == 1.5


@pytest.mark.parametrize("text", [netcc({"CC": CC}), connectogram(CC)], ids=["AFNI", "DSI Studio"])
def test_a_file_that_was_cut_short_is_refused(read_text, text):
    for end in range(0, text.rindex("0.75"), 7):
        with pytest.raises(InputError):
            read_text("s.netcc", text[:end], weighted=True)
