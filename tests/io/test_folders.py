import os

import numpy as np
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
        ("participants.tsv", "participant_id\tage\nsub-01\t20\nsub-02\t31\n"),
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


@pytest.mark.parametrize(
    "text",
    [
        "child,parent\nalpha,root\nbeta,root\n",
        "from,to\nann,up\nbob,up\ncy,jaws\n",
        "ann,up\nbob,up\ncy,jaws\n",
        "alpha,beta\nbeta,ego\nego,alpha\n",
        "ego,alpha\nego,beta\n",
    ],
)
def test_a_graph_is_never_passed_over_for_its_content(tmp_path, text):
    fill(tmp_path, {"alpha.csv": TRIANGLE, "beta.csv": TRIANGLE, "ego.csv": text})
    assert len(read(tmp_path)) == 3


@pytest.mark.parametrize(
    "text",
    [
        "participant_id\tage\tsex\nsub-01\t20\tf\nsub-02\t31\tm\nsub-03\t25\tf\n",
        "subject,diagnosis,age\n1,ASD,20\n2,HC,31\n",
    ],
)
def test_a_list_of_subjects_is_passed_over_with_the_reason(tmp_path, text):
    fill(tmp_path, {"sub-01_dwi.csv": TRIANGLE, "sub-02_dwi.csv": TRIANGLE, "people.tsv": text})
    with pytest.warns(InputWarning, match="people.tsv: is a table about the files"):
        assert len(read(tmp_path)) == 2


def test_pattern(tmp_path):
    for subject in "sub-10", "sub-2", ".old":
        fill(tmp_path / subject, {"net.weights": TRIANGLE, "motion.csv": "0.1\n0.2\n"})
    with pytest.raises(InputError, match=r"(?s)found no graph.*pattern="):
        read(tmp_path)
    for pattern in "**/*.weights", "sub-*/net*":
        names = read(tmp_path, pattern=pattern).names.tolist()
        assert names == ["sub-2/net.weights", "sub-10/net.weights"]
    for pattern in "*.weights", "../*", "a**":
        with pytest.raises(InputError, match="pattern="):
            read(tmp_path, pattern=pattern)
    with pytest.raises(InputError, match="pattern="):
        read(tmp_path / "sub-2" / "net.weights", pattern="*")


def test_the_error_suggests_a_pattern_that_works(tmp_path):
    fill(tmp_path, {"a.edges": TRIANGLE, "b.edges": TRIANGLE, "atlas.csv": "x,y,z\n1.5,2,3\n"})
    with pytest.raises(InputError, match=r'pattern="\*\.edges\*"'):
        read(tmp_path)
    assert len(read(tmp_path, pattern="*.edges*")) == 2


def test_an_option_that_no_file_uses_is_refused(tmp_path):
    fill(tmp_path, {"a.csv": TRIANGLE})
    with pytest.raises(InputError, match="variable= has no meaning"):
        read(tmp_path, variable="A")
    with pytest.raises(TypeError, match="did you mean density="):
        read(tmp_path, densty=0.1)


def test_names_from_several_files_stay_distinct(tmp_path):
    fill(tmp_path, dict.fromkeys(["a.csv", "b.csv"], "session,from,to\n1,0,1\n2,0,1\n"))
    assert read(tmp_path / "a.csv", by="session").names.tolist() == ["1", "2"]
    assert read(tmp_path, by="session").names.tolist()[1:3] == ["a.csv:2", "b.csv:1"]


def test_threads_change_neither_graphs_nor_errors(tmp_path):
    rng = np.random.default_rng(0)
    for subject, size in enumerate([80, 90, 5, 85, 80, 95]):
        np.savetxt(tmp_path / f"s{subject}.csv", np.corrcoef(rng.random((size, 9))), "%.6f", ",")
    one, many = (read(tmp_path, density=0.1, n_threads=n) for n in (1, 3))
    assert one.names.tolist() == many.names.tolist()
    assert all(map(np.array_equal, one.csr, many.csr))
    for subject in 0, 4:
        with (tmp_path / f"s{subject}.csv").open("a") as file:
            file.write("1,2\n")
    with pytest.raises(InputError, match=r"(?s)2 of the files.*s0.csv: line 81.*s4.csv: line 81"):
        read(tmp_path, density=0.1, n_threads=3)
