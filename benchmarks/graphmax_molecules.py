"""GraPHmax and its controls on molecules, with a linear model and OGB's scaffold split."""

import argparse

import numpy as np
from joblib import Parallel, delayed

import fastdhc
from benchmarks import graphmax_runs as runs
from benchmarks.report import print_header, print_row


@runs.kept
def molecule_score(name, method, seed):
    """Return the RMSE, or the AUC in percent."""
    molecules, vectors = runs.molecules(name), runs.embed(method, name, seed)
    protocol = {"split": molecules.split, "random_state": seed}
    if molecules.is_regression:
        return fastdhc.evaluate.regress(vectors, molecules.targets, "ridge", **protocol).rmse
    classes = molecules.targets.astype(int)
    return (
        100 * fastdhc.evaluate.classify(vectors, classes, "logistic", metric="auc", **protocol).auc
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sets", nargs="+", choices=runs.MOLECULE_SETS, default=runs.MOLECULE_SETS)
    parser.add_argument("--seeds", type=int, default=3)
    arguments = parser.parse_args()
    print_header("set", *runs.METHODS)
    for name in arguments.sets:
        cells, digits = [], 2 if name == "ESOL" else 1
        for method in runs.METHODS:
            jobs = (delayed(molecule_score)(name, method, seed) for seed in range(arguments.seeds))
            scores = Parallel(n_jobs=-1)(jobs)
            cells.append(f"{np.mean(scores):.{digits}f} ± {np.std(scores):.{digits}f}")
        print_row(name, *cells)


if __name__ == "__main__":
    main()
