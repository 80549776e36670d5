"""An error names no option that would give a wrong graph, and such an option is itself refused."""

import numpy as np
import pytest

from fastdhc import InputError, as_batch

RNG = np.random.default_rng(0)
SIGNALS = RNG.normal(size=(60, 12))
MATRIX = np.corrcoef(SIGNALS.T)
IDS = 1001 + 3 * np.arange(12)
SIDES = RNG.integers(0, 2, (14, 12))


def text_of(*blocks, delimiter=","):
    return "".join(delimiter.join(map("{:g}".format, row)) + "\n" for b in blocks for row in b)


def advice_on(read_text, text, **options):
    with pytest.raises(InputError) as caught:
        read_text(text, **options)
    return str(caught.value).partition("g.csv")[2]


@pytest.mark.parametrize(
    "rows",
    [
        MATRIX[:-1],
        MATRIX[:, :-1],
        np.vstack([MATRIX, MATRIX]),
        np.vstack([IDS % 7, IDS, MATRIX]),
        np.column_stack([IDS % 7, IDS, MATRIX]),
        np.vstack([MATRIX > 0, MATRIX > 0.1]) * 1,
    ],
)
def test_a_matrix_that_is_not_alone_or_not_whole_is_no_time_series(read_text, rows):
    advice = advice_on(read_text, text_of(rows))
    assert "symmetric matrix" in advice
    assert "=" not in advice
    for axis in "columns", "rows":
        assert "not signals" in advice_on(read_text, text_of(rows), timeseries=axis, density=0.2)
        with pytest.raises(InputError, match="not signals"):
            as_batch(rows, timeseries=axis, density=0.2)


@pytest.mark.parametrize(
    "signals",
    [
        np.vstack([np.zeros((20, 12)), SIGNALS]),
        np.vstack([np.ones((20, 12)), SIGNALS]),
        np.sin(np.outer(np.arange(1, 61), np.arange(1, 13))),
        RNG.poisson(0.2, (60, 12)),
    ],
)
def test_signals_may_start_symmetrically(read_text, signals):
    header = ",".join(map(str, range(12))) + "\n"
    batch = read_text(header + text_of(signals), timeseries="columns", weighted=True, absolute=True)
    right = np.abs(np.corrcoef(signals.T)) - np.eye(12)
    assert np.allclose(batch.to_scipy().toarray(), right, atol=1e-4)


@pytest.mark.parametrize("corner", [0, np.nan])
def test_ids_around_a_matrix_are_no_hub(read_text, corner):
    text = text_of([[corner, *IDS]], np.column_stack([IDS, MATRIX]))
    assert "header=True" in advice_on(read_text, text, threshold=0)
    batch = read_text(text, threshold=0, header=True)
    assert np.array_equal(batch.to_scipy().toarray(), MATRIX - np.eye(12) > 1e-9)


@pytest.mark.parametrize("n_edges", [5, 12, 40])
def test_an_edge_in_each_column(read_text, n_edges):
    advice = advice_on(read_text, text_of(RNG.integers(0, 9, (2, n_edges))))
    assert "transpose" in advice
    assert "timeseries" not in advice


def test_a_cross_table_needs_names_on_both_axes(read_text):
    header = ",".join(f"item{k}" for k in range(12)) + "\n"
    for text in text_of(SIDES), header + text_of(SIDES), header + text_of(SIGNALS[:14]):
        assert "crosstab" not in advice_on(read_text, text)
        assert "names the rows" in advice_on(read_text, text, format="crosstab")
    assert "names the rows" in advice_on(read_text, text_of(SIDES[:12]), format="crosstab")

    text = f"user,{header}" + text_of(np.column_stack([100 + 3 * np.arange(14), SIDES]))
    assert 'format="crosstab"' in advice_on(read_text, text)
    batch = read_text(text, format="crosstab")
    assert (batch.n_nodes, batch.n_edges) == (26, SIDES.sum())


@pytest.mark.parametrize(
    ("text", "extension"),
    [
        ("1 2 3 4 5\n2 3\n3 4 5\n4 5 6\n5 6\n6 1\n", ".adjlist"),
        ("0 1 0.5\n1 2\n2 3 0.1\n3 4 0.2\n", ".ncol"),
        ("4\n0 1\n1 2\n2 3\n", None),
        ("0\n1 0\n1 1 0\n0 1 1 0\n", None),
    ],
)
def test_rows_of_unequal_length(read_text, text, extension):
    advice = advice_on(read_text, text)
    named = [known for known in (".adjlist", ".ncol") if known in advice]
    assert named == ([extension] if extension else [])


def test_leaving_out_zeros_keeps_negative_weights(read_text):
    text = "1 2 0\n2 3 -1\n3 1 2\n3 4 1\n"
    assert "threshold=0 and absolute=True" in advice_on(read_text, text)
    assert read_text(text, threshold=0, absolute=True).n_edges == 3
