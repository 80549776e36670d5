"""DHCProfile beside Morgan count fingerprints, with the same trees and the same scaffold splits."""

import argparse
import csv
import gzip
import warnings

import numpy as np
from rdkit import Chem, rdBase
from rdkit.Chem import rdFingerprintGenerator
from rdkit.Chem.Scaffolds.MurckoScaffold import MurckoScaffoldSmiles
from scipy import sparse
from sklearn.ensemble import ExtraTreesClassifier, ExtraTreesRegressor
from sklearn.metrics import roc_auc_score, root_mean_squared_error
from sklearn.model_selection import GroupKFold

import fastdhc
from benchmarks.report import print_header, print_row
from benchmarks.suite import inputs

FILES = {"BACE": "bace.csv", "ESOL": "esol.csv", "BBBP": "bbbp.csv", "HIV": "hiv.csv.gz"}
MOLTOP_AUC = {"BACE": 82.9, "BBBP": 68.9, "HIV": 80.8}  # published, on OGB's test sets
N_FOLDS, N_MORGAN_BITS, MAX_DENSE_CELLS = 5, 2048, 1 << 26


class MoleculeSet:
    """The molecules of a file that RDKit accepts, so that both methods have the same ones."""

    def __init__(self, name):
        path = inputs.data_path(f"molecules/{FILES[name]}")
        with (gzip.open if path.suffix == ".gz" else open)(path, "rt") as file:
            rows = list(csv.DictReader(file))
        generator = rdFingerprintGenerator.GetMorganGenerator(radius=2, fpSize=N_MORGAN_BITS)
        kept, counts, scaffolds = [], [], []
        with rdBase.BlockLogs():
            for row in rows:
                if molecule := Chem.MolFromSmiles(row["smiles"]):
                    kept.append(row)
                    counts.append(generator.GetCountFingerprintAsNumPy(molecule).astype(np.uint16))
                    scaffolds.append(MurckoScaffoldSmiles(mol=molecule))
        self.is_regression = name == "ESOL"
        self.morgan, self.scaffolds = sparse.csr_array(np.array(counts)), np.array(scaffolds)
        self.graphs = fastdhc.from_smiles([row["smiles"] for row in kept])
        self.targets = np.array([float(next(iter(row.values()))) for row in kept])
        self.split = np.array([row["split"] for row in kept])

    def splits(self, protocol, seed):
        if protocol == "ogb":
            return [(np.flatnonzero(self.split == "train"), np.flatnonzero(self.split == "test"))]
        folds = GroupKFold(N_FOLDS, shuffle=True, random_state=seed)
        return list(folds.split(self.targets, groups=self.scaffolds))

    def features(self, method, train, test):
        if method == "Morgan counts":
            return self.morgan[train], self.morgan[test]
        profile = fastdhc.DHCProfile()
        with warnings.catch_warnings(action="ignore", category=fastdhc.InputWarning):  # the cap
            return profile.fit_transform(self.graphs[train]), profile.transform(self.graphs[test])

    def score(self, method, protocol, n_trees, seed):
        """Return the RMSE, or the AUC in percent, as the mean over the test folds."""
        scores = []
        for train, test in self.splits(protocol, seed):
            known, new = map(for_trees, self.features(method, train, test))
            kind = ExtraTreesRegressor if self.is_regression else ExtraTreesClassifier
            forest = kind(n_trees, max_features="sqrt", random_state=seed)
            forest.fit(known, self.targets[train])
            if self.is_regression:
                scores.append(root_mean_squared_error(self.targets[test], forest.predict(new)))
            else:
                chances = forest.predict_proba(new)[:, 1]
                scores.append(100 * roc_auc_score(self.targets[test], chances))
        return np.mean(scores)


def for_trees(rows):
    """Trees are faster on dense columns, where those fit in memory."""
    rows = sparse.csr_matrix(rows, dtype=np.float32)
    return rows.toarray(order="F") if np.prod(rows.shape) <= MAX_DENSE_CELLS else rows


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--protocols", nargs="+", choices=["folds", "ogb"], default=["folds", "ogb"]
    )
    parser.add_argument("--sets", nargs="+", choices=list(FILES), default=list(FILES))
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--trees", type=int, default=200)
    arguments = parser.parse_args()
    methods = "DHCProfile", "Morgan counts"
    print_header("set", "split", *methods, "MOLTOP")
    for name in arguments.sets:
        molecules = MoleculeSet(name)
        digits = 2 if molecules.is_regression else 1
        for protocol in arguments.protocols:
            cells = []
            for method in methods:
                scores = [
                    molecules.score(method, protocol, arguments.trees, seed)
                    for seed in range(arguments.seeds)
                ]
                spread = f" ± {np.std(scores):.{digits}f}" if len(scores) > 1 else ""
                cells.append(f"{np.mean(scores):.{digits}f}{spread}")
            print_row(name, protocol, *cells, MOLTOP_AUC.get(name, "") if protocol == "ogb" else "")


if __name__ == "__main__":
    main()
