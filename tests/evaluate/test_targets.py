import numpy as np
import pytest

from fastdhc import InputError
from fastdhc.evaluate import read_columns, read_targets

NAMES = ["s1.csv", "s2.txt.gz", "007.csv"]


@pytest.fixture
def join(tmp_path):
    def write_and_join(text, column=None, names=NAMES, **options):
        (tmp_path / "t.csv").write_bytes(text.encode())
        return read_targets(tmp_path / "t.csv", names, column, **options).tolist()

    return write_and_join


@pytest.mark.parametrize(
    "text",
    [
        "007,NA\ns2,b\ns1,a\n",
        "name,group\ns1.csv,a\ns2.txt.gz,b\n007.csv,NA",
        '\ufeffMy study;\r\n\r\ngroup;id\r\n"a";s1\r\nb; s2\r\nNA;007\r\n;\r\n',
        "s9,b\ns1,a\ns2,b\n007,NA\n",
        "id,group\ns1,a\ns2,b\ns3,\n007,NA\ns8,c\ns8,d\n",
        "\tname\tgroup\n0\ts1\ta\n1\ts2\tb\n2\t007\tNA\n",
    ],
)
def test_joins_on_names(join, text):
    assert join(text) == ["a", "b", "NA"]


def test_several_columns(join):
    text = "id,site,group\ns1,x,a\ns2,y,b\n007,x,a\n"
    assert join(text, "site") == ["x", "y", "x"]
    with pytest.raises(InputError, match=r"column=.*'site', 'group'"):
        join(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("s1,a\ns2,b\n", "graphs without a row: '007.csv'"),
        ("s1,a\ns2,b\n007,a\ns1,b\n", "line 4 gives 's1' a second"),
        ("id,twin,group\ns1,s2,a\ns2,s1,b\n007,007,a\n", "both name the graphs.*id_column="),
        ("", "t.csv"),
    ],
)
def test_mismatches(join, text, message):
    with pytest.raises(InputError, match=message):
        join(text, "group" if "group" in text else None)


def test_the_id_column_can_be_chosen(join):
    text = "id,twin,group\ns1,s2,a\ns2,s1,b\n007,007,c\n"
    assert join(text, "group", id_column="twin") == ["b", "a", "c"]


@pytest.mark.parametrize(
    ("names", "ids"),
    [
        (["sub-1_ses-1_dti.edgelist", "sub-10_ses-1_dti.edgelist"], ["sub-1", "sub-10"]),
        (["sub-01_ses-1.csv", "sub-10_ses-1.csv"], ["1", "10"]),
        (["NYU_0050952_rois_ho.1D", "NYU_0050954_rois_ho.1D"], ["50952", "50954"]),
        (["NYU_0050952_rois.1D", "UM_1_0050272_rois.1D"], ["50952", "50272"]),
        (["NYU_sub-3.csv", "UM_1_sub-12_run-2.csv"], ["3", "12"]),
        (["patient_3_fc.csv", "control_12.csv"], ["3", "12"]),
        (["sub-a/func/fc.tsv", "sub-b/func/fc.tsv"], ["SUB-A", "SUB-B"]),
    ],
)
def test_ids_that_are_part_of_a_name(join, names, ids):
    text = f"id,site,group\n{ids[1]},NYU,b\n77,NYU,c\n{ids[0]},NYU,a\n"
    assert join(text, "group", names) == ["a", "b"]


@pytest.mark.parametrize(
    ("names", "text", "message"),
    [
        (["sub-2_ses-1", "sub-9_ses-1"], "id,group\n1,a\n2,b\n", "without a row: 'sub-9_ses-1'"),
        (["sub-3_run-1", "sub-4_run-2"], "id,group\n1,a\n3,b\n4,a\n", "ids '3', '1' all fit"),
        (["stack.mat:1", "stack.mat:2"], "id,group\n2,a\n3,b\n1,a\n", "without a row.*names="),
        *(
            (names.split(), "id,group\n2,x\n101,y\n102,z\n", "without a row: '[^']*103[^']*';")
            for names in (
                "sub-101_run-1.csv sub-102_run-1.csv sub-103_run-2.csv",
                "sub-101 sub-102 sub-103_run-002",
                "p_101_1 c_102_1 c_103_2",
                "p_101 c_102 c_103_2",
            )
        ),
        (["s1b", "s2"], "id,group\ns1,x\ns2,y\n", "without a row: 's1b'"),
        (["p12", "c12", "c13"], "id,group\n12,a\n13,b\n", "'12' fits both 'p12' and 'c12'"),
        (["sub-0", "sub-1"], ",id,group\n0,x,a\n1,y,b\n", "without a row"),
        (
            [f"sub-{n}_fc" for n in range(1, 6)],
            "row,id,group\n1,sub-2,a\n2,sub-3,b\n3,sub-4,a\n4,sub-5,b\n5,sub-6,a\n",
            "both name the graphs",
        ),
    ],
)
def test_a_doubtful_match_is_refused(join, names, text, message):
    with pytest.raises(InputError, match=message):
        join(text, "group", names)


def test_scans_share_their_subjects_row_on_request(join):
    names = ["sub-a_ses-1", "sub-a_ses-2", "sub-b_ses-1"]
    assert join("id,group\nsub-a,x\nsub-b,y\n", names=names, shared_rows=True) == ["x", "x", "y"]


def test_measurements_come_as_floats(tmp_path):
    (tmp_path / "p.csv").write_text("id;age;sex\na;24,5;1\nb;n/a;2\nc;31;1\nd;8,25;\n")
    columns = read_columns(tmp_path / "p.csv", "abcd", ["age", "sex"])
    np.testing.assert_array_equal(columns["age"], [24.5, np.nan, 31, 8.25])
    assert columns["sex"].tolist() == ["1", "2", "1", ""]


@pytest.mark.parametrize("name", ["sub-0{}.csv", "{}.csv"])
@pytest.mark.parametrize(
    "text",
    [
        "participant_id,group,rank\nsub-01,a,2\nsub-02,b,3\nsub-04,c,1\n",
        "participant_id,group,row\nsub-01,a,1\nsub-02,b,2\nsub-04,c,3\n",
        "participant_id,group,age\nsub-07,a,2\nsub-08,b,3\nsub-09,c,1\n",
        "who,group,age\n1,a,2\n8,b,3\n9,c,1\n",
    ],
)
def test_other_numbers_never_stand_in_for_missing_ids(join, text, name):
    with pytest.raises(InputError, match="id_column="):
        join(text, "group", [name.format(number) for number in (1, 2, 3)])


@pytest.mark.parametrize("header", ["subject,age,group\n", ""])
def test_an_age_that_fits_by_chance_is_no_rival(join, header):
    text = "1,3,a\n2,40,b\n3,41,c\n" if header else "1,3\n2,40\n3,41\n"
    found = join(header + text, "group" if header else None, ["sub-3", "sub-1", "sub-2"])
    assert found == (["c", "a", "b"] if header else ["41", "3", "40"])


def test_a_typeset_minus(join):
    text = "id;z\ns1;-1,5\ns2;-2,25\n007;-3\n".replace("-", "\N{MINUS SIGN}")
    assert join(text) == [-1.5, -2.25, -3]
