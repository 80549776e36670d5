"""Fits and scores GraPHmax for the accuracy tables, and keeps each result, since fits are long.

Results go to the folder that FASTDHC_RUNS names, if it is set. Empty it when the code changes.
"""

import os
import time
from functools import cache, wraps
from pathlib import Path
from typing import NamedTuple

import joblib
import numpy as np
import torch
from sklearn.model_selection import StratifiedKFold

import fastdhc
from fastdhc.graphmax import MiniBatch, NodeFeatures

MOLECULE_SETS = "BACE", "BBBP", "ESOL", "HIV"
UNTRAINED = {"max_epochs": 0, "encoder_epochs": 0}
METHODS = "GraPHmax", "untrained", "feature sum"


class Fit(NamedTuple):
    vectors: np.ndarray
    epochs: int
    encoder_epochs: int
    cpu_seconds: float


def kept(function):
    """Let a run that was stopped go on where it was."""

    @wraps(function)
    def keeping(*arguments):
        if not (folder := os.environ.get("FASTDHC_RUNS")):
            return function(*arguments)
        path = Path(folder, f"{function.__name__}-{joblib.hash(repr(arguments))}")
        if not path.exists():
            partial = path.with_suffix(f".{os.getpid()}")
            joblib.dump(function(*arguments), partial)
            partial.replace(path)
        return joblib.load(path)

    return keeping


@cache
def molecules(name):
    from benchmarks.molecule_accuracy import MoleculeSet  # needs RDKit

    return MoleculeSet(name)


@cache
def load(name):
    return molecules(name).graphs if name in MOLECULE_SETS else fastdhc.datasets.load(name)


@kept
def fit(name, seed, parameters):
    model, graphs = fastdhc.GraPHmax(random_state=seed, **parameters), load(name)
    start = time.process_time()
    vectors = model.fit_transform(graphs)
    seconds = time.process_time() - start
    return Fit(vectors, len(model.loss_history_), len(model.encoder_loss_history_), seconds)


def embed(method, name, seed):
    """Return the vectors of the default GraPHmax, or of one of its controls."""
    if method == "feature sum":
        batch = MiniBatch(NodeFeatures.learn(load(name)).encode(load(name)))
        return batch.graph_sum(batch.x).numpy()
    return fit(name, seed, UNTRAINED if method == "untrained" else {}).vectors


def best_epoch_accuracy(vectors, targets, seed, n_epochs=5000, n_folds=10):
    """The authors' protocol, which chooses on the test folds, and so flatters.

    Their code trains a softmax without a bias on the raw vectors, by Adam at 0.05 with a dropout of
    0.3, and reports the epoch whose mean test accuracy is best. Here the folds train side by side,
    and share each epoch's dropout.
    """
    classes = np.unique(targets, return_inverse=True)[1]
    is_test = torch.zeros(n_folds, len(classes))
    folds = StratifiedKFold(n_folds, shuffle=True, random_state=seed).split(classes, classes)
    for fold, (_, test) in enumerate(folds):
        is_test[fold, test] = 1
    test_shares = is_test / is_test.sum(dim=1, keepdim=True)
    train_shares = (1 - is_test) / (1 - is_test).sum(dim=1, keepdim=True)
    x, truth = torch.from_numpy(vectors), torch.from_numpy(classes)
    wanted = torch.nn.functional.one_hot(truth).T

    rng = np.random.default_rng(seed)
    bound = np.sqrt(6 / (x.shape[1] + len(wanted)))  # Glorot's
    weights = torch.tensor(rng.uniform(-bound, bound, (n_folds, len(wanted), x.shape[1]))).float()
    optimizer, best = torch.optim.Adam([weights], 0.05, fused=True), 0.0
    for _ in range(n_epochs):
        is_kept = np.frombuffer(rng.bytes(vectors.size), np.uint8) >= 0.3 * 256
        dropped = torch.from_numpy(vectors * is_kept.reshape(vectors.shape)).div_(0.7)
        errors = ((weights @ dropped.T).softmax(dim=1) - wanted) * train_shares[:, None]
        weights.grad = errors @ dropped
        optimizer.step()
        right = (weights @ x.T).max(dim=1).indices == truth
        best = max(best, float((right * test_shares).sum()) / n_folds)
    return best
