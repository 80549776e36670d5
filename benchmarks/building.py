"""Selecting edges beside one pass over the matrices, and building CSR beside SciPy."""

import warnings
from functools import partial

import numpy as np
from scipy import sparse

import fastdhc
from benchmarks.report import best_of_each, duration, print_header, print_row, ratio
from benchmarks.suite.bench_building import TEN_DENSITIES, correlations, random_entries
from fastdhc.graphs.build import build
from fastdhc.graphs.options import InputOptions


def print_selecting():
    print_header("matrices", "one density", "as a multiple of `stack.max()`", "ten densities")
    for shape in (100, 400, "float64"), (100, 400, "float32"), (871, 111), (1, 5000):
        stack = correlations(*shape)
        select = partial(fastdhc.as_batch, stack)
        floor, one, ten = best_of_each(
            [stack.max, partial(select, density=0.1), partial(select, density=TEN_DENSITIES)]
        )
        name = f"{shape[0]} of {shape[1]:,} nodes, {stack.dtype}"
        print_row(name, duration(one), ratio(one / floor), f"{ratio(ten / one)} one")


def by_scipy(draft):
    ends = np.concatenate([draft.rows, draft.cols]), np.concatenate([draft.cols, draft.rows])
    return sparse.coo_array((np.ones(len(ends[0]), bool), ends)).tocsr()


def print_building():
    print_header("random edges", "to CSR", "SciPy", "gain")
    for n_edges in 10**6, 10**7:
        draft = random_entries(n_edges)
        ours, peer = best_of_each([partial(build, draft, InputOptions()), partial(by_scipy, draft)])
        print_row(f"{n_edges:,}", duration(ours), duration(peer), ratio(peer / ours))


if __name__ == "__main__":
    warnings.simplefilter("ignore", fastdhc.InputWarning)
    print_selecting()
    print_building()
