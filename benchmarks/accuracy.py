"""Accuracy with the defaults: GraPHmax beside its controls, and DHCProfile beside other methods.

Each seed draws its own folds and its own networks. Jobs run side by side, on one core each.
"""

import argparse
from collections import defaultdict
from functools import cache

import numpy as np
from joblib import Parallel, delayed

import fastdhc
from benchmarks.paper_figures import GRAPHMAX_ACCURACY
from benchmarks.report import percent, print_header, print_row
from benchmarks.subtree_counts import SubtreeCounts
from benchmarks.suite import baselines, inputs
from fastdhc.graphmax import MiniBatch, NodeFeatures

SETS = [*GRAPHMAX_ACCURACY, "MSRC_9"]
TABLES = {
    "logistic": ["GraPHmax", "untrained", "feature sum"],
    "trees": ["DHCProfile", "WL subtrees", "LDP", "Graph2Vec", "GraPHmax"],
}
FITTED_IN_FOLDS = {"DHCProfile": fastdhc.DHCProfile(), "WL subtrees": SubtreeCounts()}


def embed(method, graphs, seed):
    if method in ("GraPHmax", "untrained"):
        changes = {} if method == "GraPHmax" else {"max_epochs": 0, "encoder_epochs": 0}
        return fastdhc.GraPHmax(random_state=seed, **changes).fit_transform(graphs)
    if method == "feature sum":
        batch = MiniBatch(NodeFeatures.learn(graphs).encode(graphs))
        return batch.graph_sum(batch.x).numpy()
    options = (
        {"attributed": graphs.node_labels is not None, "seed": seed}
        if method == "Graph2Vec"
        else {}
    )
    return baselines.karateclub(method, **options)(inputs.to_networkx(graphs, labelled=True))


def scores(name, seed, tables):
    graphs = fastdhc.datasets.load(name)
    vectors_of = cache(lambda method: embed(method, graphs, seed))
    found = {}
    for classifier in tables:
        for method in TABLES[classifier]:
            estimator = FITTED_IN_FOLDS.get(method)
            found[classifier, name, method] = fastdhc.evaluate.classify(
                graphs if estimator else vectors_of(method),
                graphs.targets,
                classifier,
                estimator=estimator,
                n_repeats=1,
                random_state=seed,
            ).accuracy
    return found


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="+", choices=list(TABLES))
    parser.add_argument("--sets", nargs="+", default=SETS)
    parser.add_argument("--seeds", type=int, default=5)
    arguments = parser.parse_args()
    jobs = [
        delayed(scores)(name, seed, arguments.tables)
        for name in arguments.sets
        for seed in range(arguments.seeds)
    ]
    found = defaultdict(list)
    for result in Parallel(n_jobs=-1)(jobs):
        for key, accuracy in result.items():
            found[key].append(accuracy)
    for classifier in arguments.tables:
        print_header(classifier, *TABLES[classifier], "GraPHmax paper")
        for name in arguments.sets:
            cells = (percent(found[classifier, name, method]) for method in TABLES[classifier])
            print_row(
                name,
                *cells,
                np.round(GRAPHMAX_ACCURACY[name][0], 1) if name in GRAPHMAX_ACCURACY else "",
            )


if __name__ == "__main__":
    main()
