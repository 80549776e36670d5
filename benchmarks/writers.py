"""Results as CSV, beside polars. Both write to the null device, so no disk is timed."""

import os
from functools import partial
from pathlib import Path

import numpy as np
import polars

import fastdhc
from benchmarks.report import best_of_each, duration, print_header, print_row, ratio
from benchmarks.suite import inputs
from fastdhc.graphs.options import InputOptions
from fastdhc.io.writing import write_rows
from fastdhc.streaming.methods import Entropies, graph_rows
from fastdhc.streaming.nodes import NodeValues
from fastdhc.streaming.profile import TypeCounts


def results():
    options, nci1 = InputOptions(), fastdhc.read(inputs.data_path("tu/NCI1"))
    reals = np.random.default_rng(0).normal(size=(len(nci1), 384))
    yield "DHC-E of 200,000 graphs", Entropies().rows(inputs.molecules(200_000), options)
    yield "random reals", graph_rows(nci1, reals)
    yield "nodes of a million", NodeValues().rows(inputs.uniform(10**6, 4 * 10**6), options)
    yield "profile of NCI1", TypeCounts.fit([nci1], {}, options).rows(nci1, options)


def frame_of(rows):
    """The peer gets a finished frame, with counts as integers."""
    values = rows.values[0 : len(rows)]
    if not isinstance(values, np.ndarray):
        values = values.to_dense().astype(np.int32)
    keys = polars.DataFrame({name: key.tolist() for name, key in rows.keys.items()})
    return keys.hstack(polars.DataFrame(values, orient="row"))


def main():
    print_header("result", "shape", "time", "polars", "gain")
    for name, rows in results():
        header = [f"column_{column}" for column in range(rows.width)]
        ours = partial(write_rows, Path(os.devnull), header, [rows], len(rows))
        seconds, peer = best_of_each([ours, partial(frame_of(rows).write_csv, os.devnull)])
        shape = f"{len(rows):,} x {rows.width:,}"
        print_row(name, shape, duration(seconds), duration(peer), ratio(peer / seconds))


if __name__ == "__main__":
    main()
