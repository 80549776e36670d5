import pytest

from fastdhc import InputError
from fastdhc.evaluate import read_targets

NAMES = ["s1.csv", "s2.txt.gz", "007.csv"]


@pytest.fixture
def join(tmp_path):
    def write_and_join(text, column=None):
        (tmp_path / "t.csv").write_bytes(text.encode())
        return read_targets(tmp_path / "t.csv", NAMES, column).tolist()

    return write_and_join


@pytest.mark.parametrize(
    "text",
    [
        "007,NA\ns2,b\ns1,a\n",
        "name,group\ns1.csv,a\ns2.txt.gz,b\n007.csv,NA",
        '\ufeffMy study;\r\n\r\ngroup;id\r\n"a";s1\r\nb; s2\r\nNA;007\r\n;\r\n',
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
        ("s1,a\ns2,b\n007,a\ns9,b\n", "rows without a graph: 's9'"),
        ("s9,b\ns1,a\ns2,b\n007,a\n", "rows without a graph: 's9'"),
        ("s1,a\ns2,b\n007,a\ns1,b\n", "line 4 gives 's1' a second class"),
        ("s1,a\ns2,\n007,a\n", "line 2 has no class"),
        ("", "needs a column"),
    ],
)
def test_mismatches(join, text, message):
    with pytest.raises(InputError, match=message):
        join(text)
