import pytest
from hypothesis import given
from hypothesis import strategies as st

from fastdhc import InputError
from fastdhc.graphs.options import InputOptions
from fastdhc.io.parsing import Dialect, Role, parse_lists, parse_table, split_row

OPTIONS = InputOptions()


@given(
    st.sampled_from(["a1 \t,", 'a1 \t,"#\xa0\x1c']).flatmap(st.text).map("x{}\n".format),
    st.sampled_from(", \t"),
)
def test_the_head_is_split_as_the_body_is(line, delimiter):
    dialect = Dialect(delimiter)
    cells = split_row(line, dialect)
    if not any('"' in cell for cell in cells):
        table = parse_table("f", line.encode(), dialect, [Role.NODE] * len(cells), OPTIONS)
        assert table.nodes.names[table.nodes.codes[:, 0]].tolist() == cells


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (b"a", "f.csv: line 8 has 1 cell, where 2 are expected"),
        (b"a,b", "f.csv: line 8, column 2: 'b' is not a number"),
        (b'"a,1', "f.csv: line 8, column 1: has an open quote"),
        (b"\xe9,1", "line 8, column 1: .* is not UTF-8"),
    ],
)
def test_faults_name_line_and_cell(row, message):
    with pytest.raises(InputError, match=message):
        parse_table("f.csv", b"a,1\n" + row, Dialect(), [Role.NODE, Role.NUMBER], OPTIONS, 7)


def test_blank_lines_are_rows_on_request():
    text = b"1 2\n\n3\n"
    assert parse_lists("f", text, Dialect(" "), OPTIONS).offsets.tolist() == [0, 2, 3]
    kept = parse_lists("f", text, Dialect(" "), OPTIONS, keep_blank=True)
    assert kept.offsets.tolist() == [0, 2, 2, 3]


@pytest.mark.parametrize("delimiter", ["", "::", "é", '"', "\n"])
def test_an_unusable_delimiter(delimiter):
    with pytest.raises(InputError, match="delimiter="):
        split_row("a", Dialect(delimiter))
