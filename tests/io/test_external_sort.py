import numpy as np
import pytest

import fastdhc
from fastdhc.io import external_sort


@pytest.mark.parametrize("weighted", [False, True])
def test_converted_list_equals_the_list(tmp_path, monkeypatch, weighted):
    monkeypatch.setattr(external_sort, "_BYTES_A_BLOCK", 2000)
    monkeypatch.setattr(external_sort, "_KEYS_A_MERGE", 300)
    rows = np.random.default_rng(0).integers(0, [200, 200, 3], (3000, 3)) * [10**10, 10**10, 1] + [
        0,
        0,
        1,
    ]
    np.savetxt(tmp_path / "edges.txt.gz", rows[:, : 2 + weighted], "%d", header="a comment")
    fastdhc.convert_edge_list(tmp_path / "edges.txt.gz", tmp_path / "mapped")

    mapped, plain = fastdhc.read(tmp_path / "mapped"), fastdhc.read(tmp_path / "edges.txt.gz")
    assert all(map(np.array_equal, mapped.csr, plain.csr))
    assert np.array_equal(mapped.node_names, plain.node_names)
    owner = mapped.indices
    while isinstance(owner.base, np.ndarray):
        owner = owner.base
    assert isinstance(owner, np.memmap)


def test_a_failed_conversion_leaves_nothing(tmp_path):
    (tmp_path / "edges.txt").write_text("1 2\n" * 30 + "2 x\n")
    with pytest.raises(fastdhc.InputError, match="lines 1 and 31"):
        fastdhc.convert_edge_list(tmp_path / "edges.txt", tmp_path / "mapped")
    assert [path.name for path in tmp_path.iterdir()] == ["edges.txt"]
