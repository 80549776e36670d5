"""Weighted and directed rounds on prepared batches, beside compiled baselines and igraph."""

import argparse
from functools import partial

from numpy.testing import assert_allclose, assert_array_equal

import fastdhc
from benchmarks.report import best_of_each, best_seconds, duration, print_header, print_row, ratio
from benchmarks.suite import weighted_inputs, weighted_peers


def print_weighted(name, batch):
    sweep, heap = weighted_peers.sorting_sweep(batch), weighted_peers.heap_peeling(batch)
    assert_allclose(heap(), fastdhc.coreness(batch))
    ours = [partial(function, batch, n_threads=1) for function in (fastdhc.dhce, fastdhc.coreness)]
    dhce, coreness, peeling = best_of_each([*ours, heap])
    sweeping = best_seconds(sweep, at_least=1)
    print_row(
        name,
        fastdhc.dhce(batch).shape[1],
        *(duration(sweeping), duration(dhce), ratio(sweeping / dhce)),
        *(duration(peeling), duration(coreness), ratio(peeling / coreness)),
    )


def print_directed(name, batch):
    igraph = weighted_peers.igraph_coreness(batch)
    times = []
    for mode in "in", "out", "all":
        assert_array_equal(igraph(mode), fastdhc.coreness(batch, mode=mode))
        ours = [partial(f, batch, mode=mode, n_threads=2) for f in (fastdhc.coreness, fastdhc.dhce)]
        times.append(best_of_each([partial(igraph, mode), *ours], n_turns=2, budget=0.05))
    print_row(
        name,
        f"{batch.n_edges[0]:,}",
        ", ".join(duration(peer) for peer, _, _ in times),
        ", ".join(ratio(peer / coreness) for peer, coreness, _ in times),
        ", ".join(ratio(peer / dhce) for peer, _, dhce in times),
    )


TABLES = {
    "weighted": (
        print_weighted,
        weighted_inputs.WEIGHTED,
        ["rounds", "sweep", "`dhce`", "gain", "heap", "`coreness`", "gain"],
    ),
    "directed": (
        print_directed,
        weighted_inputs.DIRECTED,
        ["arcs", "igraph", "`coreness` gain", "`dhce` gain"],
    ),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", choices=TABLES)
    parser.add_argument("inputs", nargs="*", help="parts of their names; by default all")
    arguments = parser.parse_args()
    print_input, inputs, titles = TABLES[arguments.table]
    print_header("input", *titles)
    for name, make in inputs.items():
        if any(part in name for part in arguments.inputs or [""]):
            print_input(name, make())


if __name__ == "__main__":
    main()
