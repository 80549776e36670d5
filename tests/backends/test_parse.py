"""The parsers against Python's csv and float, against hand-made cases, and against each other."""

import csv
import io
import math
import random
import signal
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fastdhc import _backends
from fastdhc._backends.cells import split_rows
from fastdhc._backends.interface.parse import Dialect, Fault, FaultKind, Rest, Role
from fastdhc._backends.twins.parse import ParseTwin

NODE, KEY, NUMBER, INTEGER, TEXT = Role.NODE, Role.KEY, Role.NUMBER, Role.INTEGER, Role.TEXT
SPACES = Dialect(" ")


@pytest.fixture
def parse(backend):
    def parse(text, roles, dialect=Dialect()):  # noqa: B008 (immutable)
        encoded = text.encode() if isinstance(text, str) else text
        return _backends.select(backend).parse_table(encoded, dialect, roles, 1, 2)

    return parse


def cells_of(coded):
    return coded.names[coded.codes.T].tolist()


def plain(result):
    """Make a result comparable with ==, down to types, shapes and signs of zero."""
    if isinstance(result, np.ndarray):
        assert result.flags.c_contiguous
        return result.dtype, result.shape, repr(result.tolist())
    if isinstance(result, tuple | list):
        return type(result), [plain(part) for part in result]
    return result


NUMBERS = "0 1 7 -1 12 007 +3 -0 1.5 2,5 .5 5. 1e3 1E-400 1e999 1e 3.0 4294967296 NA inf true"
EDGES_OF_64_BITS = [str(n) for n in (2**63 - 1, 2**63, -(2**63), -(2**63) - 1)]
WORDS = [w.encode() for w in [*NUMBERS.split(), *EDGES_OF_64_BITS, "a", "b c", "é", "nan(1)", ""]]
WORDS += [b'"q"', b'"1"', b'" a""b "', b'"x\ny"', b'"a"b', b'""', b"#x", b"2 # c", b"2 #c"]
NOISE = [bytes([byte]) for byte in b' \t,;"#%\r\n-.e\x00\x1a\xc2\xff'] + [
    b"\xc2\xa0",
    b"\xef\xbb\xbf",
]


def random_case(seed):
    """Mostly whole rows, so that a text is not always refused at its first line."""
    rng = random.Random(seed)
    roles = rng.choices(list(Role), [1, 2, 1, 4, 2, 1], k=rng.randint(0, 4))
    dialect = Dialect(
        rng.choice(",, \t;|.#"),
        rng.choice(".,"),
        rng.choice(["#%", "#%", "", "c"]),
        rng.choice([None, None, 0, 1, 2]),
        rng.choice(list(Rest)),
    )
    words = rng.choice([WORDS, WORDS[:5], WORDS[:17], rng.sample(WORDS, 3)])
    noise = rng.choice([0, 0.01, 0.1, 0.5])
    pieces = [b"# a title\n"] * rng.randint(0, 1)
    line_ends = rng.sample(
        [b"\n", b"\n", b"\r\n", b"\r", b"\n\n", b"\n# note\n"], rng.randint(1, 4)
    )
    for _ in range(rng.randint(0, 12)):
        for column in range(len(roles) + (rng.random() < noise)):
            pieces += [dialect.delimiter.encode()] * (column > 0) + [rng.choice(words)]
        pieces.append(rng.choice(line_ends))
    noisy = [piece + rng.choice(NOISE) * (rng.random() < noise) for piece in pieces]
    return b"".join(noisy[: len(noisy) - rng.randint(0, 1)]), dialect, roles


@given(st.integers(0, 2**32))
def test_kernels_equal_their_twin(core, seed):
    whole, in_chunks = core.Backend("portable"), core.Backend(core.INSTRUCTION_SETS[0], "sparse")
    for text, dialect, roles in map(random_case, range(20 * seed, 20 * seed + 20)):
        table = plain(ParseTwin().parse_table(text, dialect, roles, 5, 1))
        lists = plain(ParseTwin().parse_lists(text, dialect, 5, 1))
        lines = text.decode(errors="surrogateescape").split("\r")
        assert core.split_rows(lines, dialect) == split_rows(lines, dialect), (text, dialect)
        for kernels, n_threads in (whole, 1), (in_chunks, 1 + (len(text) % 8 == 0)):
            case = text, dialect, roles
            assert plain(kernels.parse_table(*case, 5, n_threads)) == table, case
            assert plain(kernels.parse_lists(text, dialect, 5, n_threads)) == lists, case


NAMES = st.text('ab1 ,;\t"#\r\né', max_size=5).map("<{}>".format)


@given(st.lists(st.tuples(NAMES, NAMES), max_size=8), st.sampled_from(",;\t|"))
def test_what_csv_writes_is_read_back(parse, rows, delimiter):
    file = io.StringIO()
    csv.writer(file, delimiter=delimiter).writerows(rows)
    nodes = parse(file.getvalue(), [NODE, NODE], Dialect(delimiter)).nodes
    assert cells_of(nodes) == [list(row) for row in rows]
    assert nodes.names.tolist() == list(dict.fromkeys(name for row in rows for name in row))


@given(
    st.lists(st.floats(allow_nan=False) | st.floats(-1e3, 1e3), min_size=1, max_size=9),
    st.sampled_from(["{!r}", "{:.18e}", "{:.3f}", "{:.13f}", "{:+g}", "{:.40f}"]),
    st.sampled_from(".,"),
)
def test_numbers_are_correctly_rounded(parse, values, form, decimal):
    cells = [form.format(value) for value in values]
    text = ";".join(cells).replace(".", decimal)
    numbers = parse(text, [NUMBER] * len(cells), Dialect(";", decimal)).numbers
    assert numbers.tobytes() == np.array([float(cell) for cell in cells]).tobytes()


def test_words_that_are_numbers(parse):
    numbers = parse("TRUE,false,-Inf,1e999,1e-999,,na,#N/A,NULL,-nan", [NUMBER] * 10).numbers
    np.testing.assert_equal(numbers, [[1, 0, -math.inf, math.inf, 0, *[math.nan] * 5]])


@pytest.mark.parametrize(
    ("text", "dialect", "rows"),
    [
        ("\ufeff 1 ,\xa02\r3,4,\n,,\n\x1a", Dialect(), [[1, 2], [3, 4]]),
        ("9\t -3\n  4000000000000 9  ", SPACES, [[9, -3], [4 * 10**12, 9]]),
        ("01,1\n1.0,+1", Dialect(), [["01", "1"], ["1.0", "+1"]]),
        (f"1,{2**63}", Dialect(), [["1", str(2**63)]]),
        ('1,2 # a "note, too\n% 5,6\n"3",4', Dialect(), [[1, 2], [3, 4]]),
        ("12 #python\na b #note", SPACES, [["12", "#python"], ["a", "b"]]),
        ('Room 5 #2,"Dizzy" Gillespie', Dialect(), [["Room 5 #2", '"Dizzy" Gillespie']]),
        (
            "a {'w': 1} \nb",
            Dialect(" ", min_cells=1, rest=Rest.JOIN),
            [["a", "{'w': 1}"], ["b", ""]],
        ),
        ('1,2,"x\ny",z\n3,4', Dialect(rest=Rest.SKIP), [[1, 2], [3, 4]]),
    ],
)
def test_cells(parse, text, dialect, rows):
    assert cells_of(parse(text, [NODE, NODE], dialect).nodes) == rows


@pytest.mark.parametrize(
    ("row", "fault"),
    [
        (b"a,x", (FaultKind.RAGGED, 4, 0, "", 2)),
        (b"a,1,1,1", (FaultKind.RAGGED, 4, 0, "", 4)),
        (b"a,50%,1", (FaultKind.NOT_A_NUMBER, 4, 1, "50%", 0)),
        (b"a,1,1.5", (FaultKind.NOT_AN_INTEGER, 4, 2, "1.5", 0)),
        (b'a,"1,1\n"b",1,1', (FaultKind.OPEN_QUOTE, 4, 1, "", 0)),
        (b"caf\xe9,1,1", (FaultKind.NOT_UTF8, 4, 0, "caf\ufffd", 0)),
    ],
)
def test_the_first_fault_is_told(parse, row, fault):
    table = parse(b'"two\nlines",1,3.0\n# \xe9\n' + row + b"\nbad", [KEY, NUMBER, INTEGER])
    assert (table.fault, table.n_rows) == (Fault(*fault), 0)


def test_lines_spans_and_comments_like_rows(parse):
    text = '# a,b\nx,1\n#just one cell\n#tag,2\n"y\n",3\nz,4\nw,5'
    table = parse(text, [TEXT, KEY])
    assert [text[start:end] for start, end in table.texts[0]] == ["x", "y\n", "z", "w"]
    assert [part.tolist() for part in table.lines] == [[0, 1, 2], [2, 5, 7]]
    assert table.rowlike_comment == 4


def test_lists(backend):
    lists = _backends.select(backend).parse_lists(b"5 3\n\n% note\n3\n", SPACES, 2, 1)
    assert cells_of(lists.cells) == [[5], [3], [3]]
    assert (lists.offsets.tolist(), lists.lines.tolist()) == ([0, 2, 2, 3], [2, 3, 5])


@pytest.mark.parametrize("form", ["{}", "-{}7", "{}0000000000", "node {}", '"line\n{}"'])
def test_a_large_text_on_any_number_of_threads(core, form):
    ends = np.random.default_rng(0).integers(1, 30_000, (60_000, 2))
    names = np.array([form.format(number) for number in range(30_000)], object)
    lines = [f"{a},{b}\n" + "# note\n" * (a == b) for a, b in names[ends]]
    expected = np.array([name.strip('"') for name in names], object)[ends]
    results = [
        core.Backend("portable").parse_table("".join(lines).encode(), Dialect(), [NODE] * 2, 1, n)
        for n in (1, 3)
    ]
    assert plain(results[0]) == plain(results[1])
    codes, found = results[0].nodes
    assert (found.astype(str)[codes.T] == expected).all()


def test_blank_lines_cost_a_wide_table_nothing(core):
    table = core.Backend("portable").parse_table(b"\n" * 10**6, Dialect(), [NUMBER] * 10**5, 1, 1)
    assert table.numbers.shape == (0, 10**5)


@pytest.mark.skipif(sys.platform == "win32", reason="hardware: needs an interval timer")
def test_a_signal_is_handled_inside_the_kernel(core):
    """A handler that only ran after the call would run once."""
    calls = []

    def interrupt(*_):
        calls.append(None)
        if len(calls) == 2:
            raise KeyboardInterrupt

    text, kernels = b"1e999\n" * 20_000_000, core.Backend("portable")
    before = signal.signal(signal.SIGVTALRM, interrupt)
    signal.setitimer(signal.ITIMER_VIRTUAL, 0.02, 0.02)
    try:
        with pytest.raises(KeyboardInterrupt):
            kernels.parse_table(text, Dialect(), [NUMBER], 1, 1)
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)
