"""The GraPHmax paper's Tables 3 and 4, and its sensitivity sweep, with the paper's settings."""

import argparse
from itertools import product

from joblib import Parallel, delayed

import fastdhc
from benchmarks.paper_figures import GRAPHMAX_ACCURACY, GRAPHMAX_CLUSTERING
from benchmarks.report import percent, print_header, print_row
from fastdhc.graphmax.parameters import VARIANTS

SWEEP = {
    "n_levels": (2, 3, 4, 5),
    "dim": (16, 32, 64, 128, 256),
    "n_periphery_negatives": (1, 4, 10),
    "n_hierarchy_negatives": (1, 4, 10),
    "pool_ratio": (0.1, 0.25, 0.5, 0.75),
}
REDUCED = {"batch_size": 128, "max_steps": 200}


def scores(name, seed, changes):
    """Return the accuracy of classification, and that of clustering."""
    graphs = fastdhc.datasets.load("PROTEINS_full" if name == "PROTEINS" else name)
    vectors = fastdhc.GraPHmax.from_preset(name, random_state=seed, **changes).fit_transform(graphs)
    protocol = {"n_repeats": 1, "random_state": seed}
    classified = fastdhc.evaluate.classify(vectors, graphs.targets, "logistic", **protocol)
    return classified.accuracy, fastdhc.evaluate.cluster(
        vectors, graphs.targets, **protocol
    ).accuracy


def over_seeds(name, settings, n_seeds):
    """For each setting, return the classification scores and the clustering scores."""
    jobs = (
        delayed(scores)(name, seed, changes) for changes, seed in product(settings, range(n_seeds))
    )
    found = Parallel(n_jobs=-1)(jobs)
    return [list(zip(*found[i : i + n_seeds], strict=True)) for i in range(0, len(found), n_seeds)]


def print_tables(budget, n_seeds):
    settings = [budget | {"variant": variant} for variant in VARIANTS]
    found = {name: over_seeds(name, settings, n_seeds) for name in GRAPHMAX_ACCURACY}
    for task, (title, paper) in enumerate(
        {"classification": GRAPHMAX_ACCURACY, "clustering": GRAPHMAX_CLUSTERING}.items()
    ):
        print_header(title, *VARIANTS)
        for name, theirs in paper.items():
            cells = zip(found[name], theirs, strict=True)
            print_row(name, *(f"{percent(ours[task])} [{figure:.1f}]" for ours, figure in cells))


def print_sweep(budget, n_seeds):
    print_header("parameter", "value: accuracy on MUTAG")
    for name, values in SWEEP.items():
        found = over_seeds("MUTAG", [budget | {name: value} for value in values], n_seeds)
        print_row(
            f"`{name}`",
            "; ".join(f"{v}: {percent(f[0])}" for v, f in zip(values, found, strict=True)),
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["tables", "sensitivity"])
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--full", action="store_true", help=f"the paper's budget, not {REDUCED}")
    arguments = parser.parse_args()
    show = print_tables if arguments.what == "tables" else print_sweep
    show({} if arguments.full else REDUCED, arguments.seeds)


if __name__ == "__main__":
    main()
