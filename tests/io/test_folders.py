import os

import pytest

from fastdhc import InputError, InputWarning, read

TRIANGLE = "0,1\n1,2\n2,0\n"


def fill(folder, files):
    folder.mkdir(exist_ok=True)
    for name, text in files.items():
        (folder / name).write_text(text)
    return folder


def test_natural_order_and_hidden_files(tmp_path):
    fill(tmp_path, dict.fromkeys(["s10.csv", "S2.csv", "s1.csv", ".s3.csv", "~$s4.xlsx"], TRIANGLE))
    assert read(tmp_path).names.tolist() == ["s1.csv", "S2.csv", "s10.csv"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("README.txt", "1 2\n2 3\n3 1\n"),
        ("scan.nii", TRIANGLE),
        ("out.csv", "name,dhce_0\nalpha.csv,0.0\n"),
        ("groups.csv", "subject,group\nalpha,ASD\nbeta,HC\n"),
    ],
)
def test_other_files_are_named_and_passed_over(tmp_path, name, text):
    fill(tmp_path, {"alpha.csv": TRIANGLE, "beta.csv": TRIANGLE, name: text})
    with pytest.warns(InputWarning, match=name):
        assert read(tmp_path).names.tolist() == ["alpha.csv", "beta.csv"]


def test_bad_files_are_reported_together(tmp_path):
    fill(tmp_path, {"a.csv": "0,1\n1\n2,0\n", "b.csv": TRIANGLE, "c.gml": "graph ["})
    with pytest.raises(InputError, match=r"(?s)2 of the files.*skip_bad.*a\.csv: line 2.*c\.gml"):
        read(tmp_path)
    with pytest.warns(InputWarning, match=r"(?s)a\.csv.*c\.gml"):
        assert read(tmp_path, skip_bad=True).names.tolist() == ["b.csv"]


def test_equal_file_names_keep_their_folders(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for group in "xy":
        fill(tmp_path / group, {"s.csv": TRIANGLE})
    assert read(["y", "x"]).names.tolist() == [f"y{os.sep}s.csv", f"x{os.sep}s.csv"]


def test_nothing_to_read(tmp_path):
    with pytest.raises(InputError, match="empty folder"):
        read(tmp_path)
    with pytest.raises(InputError, match="No such file"):
        read(tmp_path / "missing.csv")
    with pytest.raises(InputError, match=r"(?s)found no graph.*notes\.pdf"):
        read(fill(tmp_path, {"notes.pdf": ""}))
