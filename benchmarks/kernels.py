"""The kernels on prepared batches: beside igraph and NetworKit, a plain sweep, and each other."""

import argparse
import statistics
import subprocess
import sys
import timeit
from functools import partial
from unittest import mock

import fastdhc
from benchmarks.report import best_of_each, best_seconds, duration, print_header, print_row, ratio
from benchmarks.suite import inputs, peers
from fastdhc import _backends
from fastdhc._backends import _core

# The gains that `dhce` aims for. On the same inputs, `coreness` aims for CORENESS_TARGET.
TARGETS = {
    **dict.fromkeys([*inputs.COLLECTIONS, "meshes of 1,400", "molecules 200k"], 3),
    "brain networks": 5,
    **dict.fromkeys(["email-Enron", "facebook", "ukroad", "heavy-tailed 7k"], 1.5),
    **dict.fromkeys(["dense 600", "dense 2000", "dense 5000"], 1.5),
    **dict.fromkeys(["preferential 1M x 8", "grid 1000 x 1000"], 1.5),
}
CORENESS_TARGET = 3
N_TURNS = 5


def against_peers(name, batch):
    networkit = peers.networkit_coreness(batch)
    calls = [
        peers.igraph_coreness(batch),
        partial(networkit, 1),
        partial(networkit, 2),
        partial(fastdhc.dhce, batch, n_threads=2),
        partial(fastdhc.dhce, batch, n_threads=1),
        partial(fastdhc.coreness, batch, n_threads=2),
        partial(fastdhc.GraphBatch.from_csr, *batch.csr, n_threads=2),
        batch.indices.max,
    ]
    turns = []
    for _ in range(N_TURNS):
        times = [best_seconds(call, budget=0.03, at_least=1) for call in calls]
        *of_peers, dhce, alone, coreness, check, read = times
        peer = min(of_peers)
        turns.append(
            (peer, dhce, peer / dhce, peer / coreness, alone / dhce, check / dhce, dhce / read)
        )
    peer, dhce, *ratios = map(statistics.median, zip(*turns, strict=True))
    targets = f"{TARGETS[name]}x, {CORENESS_TARGET}x" if name in TARGETS else ""
    return duration(peer), duration(dhce), targets, *map(ratio, ratios)


def against_sweep(_name, batch):
    def select(_):
        return _core.Backend("portable")

    def portable():
        with mock.patch.object(_backends, "select", new=select):
            fastdhc.dhce(batch, n_threads=1)

    calls = [partial(fastdhc.dhce, batch, n_threads=1, backend=name) for name in ("cpp", "numba")]
    peers.plain_sweep(inputs.path(3))()  # compiles
    fastdhc.dhce(inputs.path(3), backend="numba")
    fastdhc.dhce(batch, n_threads=1)  # a first call waits for fresh memory
    sweep, plain, best, numba = best_of_each([peers.plain_sweep(batch), portable, *calls], 1)
    return duration(sweep), *map(ratio, (sweep / best, sweep / plain, sweep / numba, numba / best))


def overheads():
    def start_up(source):
        return partial(subprocess.run, [sys.executable, "-c", source], check=True)

    small = inputs.uniform(30, 45)
    call = min(timeit.repeat(lambda: fastdhc.dhce(small), number=1000)) / 1000
    sources = "import scipy.sparse", "import fastdhc", "import fastdhc; fastdhc.dhce([[0]])"
    print_header("what", "time")
    print_row("`dhce` on a prepared 30-node graph", duration(call))
    for source, seconds in zip(sources, best_of_each(list(map(start_up, sources))), strict=True):
        print_row(f'`python -c "{source}"`', duration(seconds))


TABLES = {
    "peers": (
        against_peers,
        [
            "peer",
            "`dhce`",
            "targets",
            "`dhce` gain",
            "`coreness` gain",
            "2 threads / 1",
            "`from_csr` / `dhce`",
            "`dhce` / one read",
        ],
    ),
    "sweep": (against_sweep, ["sweep", "AVX2 gain", "portable gain", "numba gain", "numba / C++"]),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", choices=[*TABLES, "overheads"])
    parser.add_argument("inputs", nargs="*", help="parts of their names; by default all")
    arguments = parser.parse_args()
    if arguments.table == "overheads":
        overheads()
        return
    measure, titles = TABLES[arguments.table]
    print_header("input", *titles)
    for name, make in inputs.ALL.items():
        if any(part in name for part in arguments.inputs or [""]):
            print_row(name, *measure(name, make()))


if __name__ == "__main__":
    main()
