import numpy as np
import pytest

from fastdhc import InputError, as_batch

SIGNALS = np.random.default_rng(0).normal(size=(3, 40, 6))  # subjects, time points, regions


def magnitudes(signals, layout="columns", **options):
    batch = as_batch(signals, timeseries=layout, weighted=True, absolute=True, **options)
    return [graph.to_scipy().toarray() for graph in batch]


def expected(signals):
    return np.abs(np.corrcoef(signals.T)) - np.eye(signals.shape[1])


def test_stacks_lists_and_rows_give_pearson_correlations():
    assert np.allclose(magnitudes(SIGNALS, n_threads=1), list(map(expected, SIGNALS)))
    uneven = [SIGNALS[0], SIGNALS[1, :25], SIGNALS[2] * 1e200 + 1e201]
    truth = list(map(expected, [SIGNALS[0], SIGNALS[1, :25], SIGNALS[2]]))
    assert np.allclose(magnitudes([signals.T for signals in uneven], "rows"), truth)


def test_a_constant_signal_has_no_edges_once_the_user_says_so():
    signals = SIGNALS[0].copy()
    signals[:, 5] = 0.1
    with pytest.raises(InputError, match=r'column 6 of 6 is constant.*nan="drop"'):
        magnitudes(signals)
    (matrix,) = magnitudes(signals, nan="drop")
    assert np.allclose(matrix, np.pad(expected(signals[:, :5]), (0, 1)))


def test_missing_time_points_are_left_out_on_request():
    signals = SIGNALS[0].copy()
    signals[0, 1] = signals[:, 5] = np.nan
    with pytest.raises(InputError, match=r"column 2 of 6 is NaN.*time point 1"):
        magnitudes(signals)
    (matrix,) = magnitudes(signals, nan="drop")
    assert np.allclose(matrix, np.pad(expected(signals[1:, :5]), (0, 1)))


@pytest.mark.parametrize("shape", [(2, 6), (3, 70_000)])
def test_signals_that_lie_the_other_way(shape):
    with pytest.raises(InputError, match="check that the regions are the columns"):
        magnitudes(np.zeros(shape))
