"""Accuracy with the defaults: GraPHmax beside its controls, and DHCProfile beside other methods.

Each seed draws its own folds and its own networks. Jobs run side by side, on one core each.
"""

import argparse

import numpy as np
from joblib import Parallel, delayed

import fastdhc
from benchmarks import graphmax_runs as runs
from benchmarks.paper_figures import GRAPHMAX_ACCURACY
from benchmarks.report import percent, print_header, print_row
from benchmarks.subtree_counts import SubtreeCounts
from benchmarks.suite import baselines, inputs

SETS = [*GRAPHMAX_ACCURACY, "MSRC_9"]
TABLES = {
    "logistic": runs.METHODS,
    "trees": ["DHCProfile", "WL subtrees", "LDP", "Graph2Vec", "GraPHmax"],
}
FITTED_IN_FOLDS = {"DHCProfile": fastdhc.DHCProfile(), "WL subtrees": SubtreeCounts()}


def embed(method, name, seed):
    if method in runs.METHODS:
        return runs.embed(method, name, seed)
    graphs = runs.load(name)
    options = (
        {"attributed": graphs.node_labels is not None, "seed": seed}
        if method == "Graph2Vec"
        else {}
    )
    return baselines.karateclub(method, **options)(inputs.to_networkx(graphs, labelled=True))


@runs.kept
def score(classifier, name, method, seed):
    graphs, estimator = runs.load(name), FITTED_IN_FOLDS.get(method)
    return fastdhc.evaluate.classify(
        graphs if estimator else embed(method, name, seed),
        graphs.targets,
        classifier,
        estimator=estimator,
        n_repeats=1,
        random_state=seed,
    ).accuracy


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="+", choices=list(TABLES))
    parser.add_argument("--sets", nargs="+", default=SETS)
    parser.add_argument("--seeds", type=int, default=5)
    arguments = parser.parse_args()
    cells = [
        (classifier, name, method)
        for classifier in arguments.tables
        for name in arguments.sets
        for method in TABLES[classifier]
    ]
    jobs = (delayed(score)(*cell, seed) for cell in cells for seed in range(arguments.seeds))
    accuracies = np.reshape(Parallel(n_jobs=-1)(jobs), (len(cells), arguments.seeds))
    found = dict(zip(cells, accuracies.tolist(), strict=True))
    for classifier in arguments.tables:
        print_header(classifier, *TABLES[classifier], "GraPHmax paper")
        for name in arguments.sets:
            figures = (percent(found[classifier, name, method]) for method in TABLES[classifier])
            print_row(
                name,
                *figures,
                np.round(GRAPHMAX_ACCURACY[name][0], 1) if name in GRAPHMAX_ACCURACY else "",
            )


if __name__ == "__main__":
    main()
