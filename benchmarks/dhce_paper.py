"""The DHC-E paper's Table 4 (timing) and its Tables 2 and 3 (accuracy), with its baselines."""

import argparse
import time
from functools import partial
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

import fastdhc
from benchmarks import paper_figures
from benchmarks.isolation import capped
from benchmarks.report import best_of_each, duration, print_header, print_row, ratio
from benchmarks.suite import baselines, paper_sets

BASELINES = "Graph2Vec", "IGE", "GL2Vec"
OURS = "C++, prepared", "C++", "numba", "plain Python"
QUICK_SETS = "B1", "B4", "M1", "M4"


def timed(embed, graphs):
    start = time.perf_counter()
    vectors = embed(graphs)
    return time.perf_counter() - start, vectors


def run_baseline(name, graphs, caps):
    """Return the seconds and the vectors, or else the cap that was passed."""
    call = partial(timed, baselines.karateclub(name), graphs)
    if isinstance(result := capped(call, *caps), str):
        return result, None
    repeats = [capped(call, *caps)[0] for _ in range(2 * (result[0] < 1))]
    return min([result[0], *repeats]), result[1]


def time_ours(graphs):
    calls = [
        partial(fastdhc.dhce, fastdhc.as_batch(graphs)),
        partial(fastdhc.dhce, graphs, backend="cpp"),
        partial(fastdhc.dhce, graphs, backend="numba"),
    ]
    plain, vectors = timed(baselines.plain_python_dhce, graphs)
    np.testing.assert_allclose(fastdhc.dhce(graphs), vectors, atol=1e-12)
    return [*best_of_each(calls), plain]


def print_timing(seconds):
    print_header("set", *OURS, *BASELINES, "C++ gain", "paper: DHC-E, " + ", ".join(BASELINES))
    for name, row in seconds.items():
        fastest = min(time for time in row[len(OURS) :] if not isinstance(time, str))
        times = (time if isinstance(time, str) else duration(time) for time in row)
        paper = ", ".join(f"{time:.3g}" for time in paper_figures.DHCE_SECONDS[name])
        print_row(name, *times, ratio(fastest / row[1]), f"{paper} s")


def draw_timing(seconds, cap, path):
    figure = Figure((9, 4.2), dpi=110, layout="constrained")
    ax = figure.subplots()
    labels = [
        "fastdhc, prepared batch",
        "fastdhc",
        "fastdhc, numba",
        "plain Python DHC-E",
        *BASELINES,
    ]
    for label, marker, times in zip(
        labels, ".o+xsDv", zip(*seconds.values(), strict=True), strict=True
    ):
        ax.plot(
            list(seconds), [np.nan if isinstance(t, str) else t for t in times], marker, label=label
        )
    stopped = [name for name, row in seconds.items() if any(isinstance(t, str) for t in row)]
    ax.plot(
        stopped,
        [cap] * len(stopped),
        "^",
        color="black",
        fillstyle="none",
        label="stopped at a cap",
    )
    ax.set(yscale="log", ylabel="seconds (lower is faster)", xlabel="data set of the DHC-E paper")
    ax.grid(alpha=0.25)
    figure.legend(loc="outside right upper", frameon=False, reverse=True)
    path.parent.mkdir(exist_ok=True)
    figure.savefig(path)


def accuracy_row(name, embeddings, n_repeats):
    def cell(vectors, paper):
        if vectors is None:
            return f"capped [{paper:.2f}]"
        score = fastdhc.evaluate.classify(vectors, paper_sets.load(name)[1], n_repeats=n_repeats)
        return f"{score.accuracy:.2f} ± {score.accuracy_std:.2f} / {score.f1:.2f} [{paper:.2f}]"

    graphs, classes = paper_sets.load(name)
    report = fastdhc.evaluate.compare(graphs, embeddings[0], classes, classifiers=["knn"])
    controls = (
        report[key].accuracy for key in [("node and edge counts", "knn"), ("none", "majority")]
    )
    return *map(cell, embeddings, paper_figures.DHCE_ACCURACY[name]), *map(
        "{:.2f}".format, controls
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="+", choices=["timing", "accuracy"])
    parser.add_argument("--quick", action="store_true", help="four small sets, and 20 repeats")
    parser.add_argument("--seconds", type=int, default=40, help="the cap on a baseline's time")
    parser.add_argument("--gigabytes", type=int, default=8, help="the cap on its memory")
    parser.add_argument("--picture", type=Path, default=Path("build/timing.png"))
    arguments = parser.parse_args()

    seconds, accuracy = {}, {}
    for name in QUICK_SETS if arguments.quick else paper_sets.NAMES:
        print(name, end=" ", flush=True)
        graphs, _ = paper_sets.load(name)
        caps = arguments.seconds, arguments.gigabytes
        times, vectors = zip(
            *(run_baseline(method, graphs, caps) for method in BASELINES), strict=True
        )
        if "timing" in arguments.tables:
            seconds[name] = [*time_ours(graphs), *times]
        if "accuracy" in arguments.tables:
            accuracy[name] = accuracy_row(
                name, [fastdhc.dhce(graphs), *vectors], 20 if arguments.quick else 500
            )
    if seconds:
        print_timing(seconds)
        draw_timing(seconds, arguments.seconds, arguments.picture)
        print(f"\nDrew {arguments.picture}")
    if accuracy:
        print_header("set", "DHC-E", *BASELINES, "counts", "majority")
        for name, row in accuracy.items():
            print_row(name, *row)


if __name__ == "__main__":
    main()
