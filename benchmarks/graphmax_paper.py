"""The GraPHmax paper's Tables 3 and 4, and its sensitivity sweep, with the paper's settings."""

import argparse
import statistics
from itertools import product

from joblib import Parallel, delayed

import fastdhc
from benchmarks import graphmax_runs as runs
from benchmarks.paper_figures import GRAPHMAX_ACCURACY, GRAPHMAX_CLUSTERING
from benchmarks.report import duration, percent, print_header, print_row
from fastdhc.graphmax.parameters import VARIANTS
from fastdhc.graphmax.presets import PRESETS

SWEEP = {
    "n_levels": (2, 3, 4, 5),
    "dim": (16, 32, 64, 128, 256),
    "n_periphery_negatives": (1, 4, 10),
    "n_hierarchy_negatives": (1, 4, 10),
    "pool_ratio": (0.1, 0.25, 0.5, 0.75),
}
BUDGETS = {"full": {}, "reduced": {"batch_size": 128, "max_steps": 200}, "none": runs.UNTRAINED}
TABLES = {
    "classification": GRAPHMAX_ACCURACY,
    "best epoch on the test folds": GRAPHMAX_ACCURACY,
    "clustering": GRAPHMAX_CLUSTERING,
}


@runs.kept
def scores(name, seed, changes):
    data_set = "PROTEINS_full" if name == "PROTEINS" else name
    fit, targets = runs.fit(data_set, seed, PRESETS[name] | changes), runs.load(data_set).targets
    protocol = {"n_repeats": 1, "random_state": seed}
    classified = fastdhc.evaluate.classify(fit.vectors, targets, "logistic", **protocol)
    return {
        "classification": classified.accuracy,
        "best epoch on the test folds": runs.best_epoch_accuracy(fit.vectors, targets, seed),
        "clustering": fastdhc.evaluate.cluster(fit.vectors, targets, **protocol).accuracy,
        "epochs": fit.epochs,
        "encoder epochs": fit.encoder_epochs,
        "seconds": fit.cpu_seconds,
    }


def over_seeds(name, settings, n_seeds):
    """For each setting, return each of the scores for all seeds."""
    jobs = product(settings, range(n_seeds))
    found = Parallel(n_jobs=-1)(delayed(scores)(name, seed, changes) for changes, seed in jobs)
    groups = (found[i : i + n_seeds] for i in range(0, len(found), n_seeds))
    return [{key: [run[key] for run in group] for key in group[0]} for group in groups]


def print_tables(sets, variants, budget, n_seeds):
    settings = [budget | {"variant": variant} for variant in variants]
    found = {name: over_seeds(name, settings, n_seeds) for name in sets}
    for title, paper in TABLES.items():
        print_header(title, *variants)
        for name in filter(paper.__contains__, sets):
            theirs = (paper[name][VARIANTS.index(variant)] for variant in variants)
            cells = zip(found[name], theirs, strict=True)
            print_row(name, *(f"{percent(ours[title])} [{figure:.1f}]" for ours, figure in cells))
    print_header(variants[0], "encoder epochs", "epochs", "CPU time of a fit")
    for name, (first, *_) in found.items():
        seconds = duration(statistics.fmean(first["seconds"]))
        print_row(name, first["encoder epochs"], first["epochs"], seconds)


def print_sweep(budget, n_seeds):
    print_header("parameter", "value: accuracy on MUTAG")
    for name, values in SWEEP.items():
        found = over_seeds("MUTAG", [budget | {name: value} for value in values], n_seeds)
        cells = (f"{v}: {percent(f['classification'])}" for v, f in zip(values, found, strict=True))
        print_row(f"`{name}`", "; ".join(cells))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["tables", "sensitivity"])
    parser.add_argument("--sets", nargs="+", choices=list(PRESETS), default=list(PRESETS))
    parser.add_argument("--full-model", action="store_true", help="leave out the ablations")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--budget", choices=list(BUDGETS), default="full", help=str(BUDGETS))
    arguments = parser.parse_args()
    budget = BUDGETS[arguments.budget]
    if arguments.what == "tables":
        variants = VARIANTS[:1] if arguments.full_model else VARIANTS
        print_tables(arguments.sets, variants, budget, arguments.seeds)
    else:
        print_sweep(budget, arguments.seeds)


if __name__ == "__main__":
    main()
