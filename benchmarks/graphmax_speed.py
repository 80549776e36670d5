"""An epoch of GraPHmax beside the same model in PyG; and whole fits, beside another release's."""

import argparse
import os
import subprocess
import sys
from functools import partial

import numpy as np
import torch

import fastdhc
from benchmarks.report import best_of_each, duration, print_header, print_row, ratio
from fastdhc.graphmax import GraPHmaxNetwork, MiniBatch, NodeFeatures
from fastdhc.graphmax.adam import Adam
from fastdhc.graphmax.normalization import without_running_statistics

BATCH_SIZE = fastdhc.GraPHmax().batch_size
OURS = {
    "default": ("auto", True),
    "default, a row for each node": ("auto", False),
    "fused": ("fused", True),
    "torch-scatter": ("torch_scatter", True),
}


def make_epoch(encoded, load, device, hierarchy=None):
    """Return an epoch as `fit` runs it, with new batches each time."""
    network = GraPHmaxNetwork(encoded.width)
    network.hierarchy = hierarchy or network.hierarchy
    optimizer = Adam(network.to(device).parameters(), fastdhc.GraPHmax().learning_rate)
    rng = np.random.default_rng(0)
    summaries = torch.rand(len(encoded), encoded.width, device=device)
    n_batches = -(-len(encoded) // BATCH_SIZE)

    def epoch():
        with without_running_statistics(network):
            for positions in np.array_split(rng.permutation(len(encoded)), n_batches):
                loss = network.loss(load(positions), summaries[positions], rng)
                optimizer.descend(loss)
        loss.item()  # waits for the device

    return epoch


def print_epochs(sets, device):
    from benchmarks import pyg_model

    peers = "PyG, `edge_index`", "PyG, sparse CSR", "PyG, dense"
    print_header("epoch", *OURS, *peers, "gain over the fastest PyG")
    for name in sets:
        graphs = fastdhc.datasets.load(name)
        encoded = NodeFeatures.learn(graphs).encode(graphs)
        epochs = [
            make_epoch(encoded, partial(load_ours, encoded, device, way, share_rows), device)
            for way, share_rows in OURS.values()
        ]
        load = partial(load_theirs, pyg_model.loader(encoded), device)
        epochs += [
            make_epoch(encoded, load, device, pyg_model.PygHierarchy(encoded.width, way))
            for way in pyg_model.WAYS
        ]
        seconds = best_of_each(epochs)
        print_row(name, *map(duration, seconds), ratio(min(seconds[len(OURS) :]) / seconds[0]))


def load_ours(encoded, device, aggregation, share_rows, positions):
    return MiniBatch(encoded[positions], device, aggregation, share_rows=share_rows)


def load_theirs(collate, device, positions):
    return collate(positions).to(device)


_FIT = """
import time, fastdhc, torch
model, graphs = fastdhc.GraPHmax(random_state=0, **{changes}), fastdhc.datasets.load("{name}")
if {warm}:
    fastdhc.GraPHmax(max_epochs=1, encoder_epochs=1).fit(graphs[:8])  # torch imports lazily
start = time.perf_counter()
model.fit(graphs)
print(time.perf_counter() - start, len(model.loss_history_))
print(next(line.split()[1] for line in open("/proc/self/status") if "VmHWM" in line))
"""


def fit(name, changes, release, warm):
    """Return the seconds, epochs and peak bytes of a fit in a process of its own."""
    command = [sys.executable, "-c", _FIT.format(name=name, changes=changes, warm=warm)]
    environment = os.environ | ({"PYTHONPATH": release} if release else {})
    seconds, epochs, kilobytes = subprocess.check_output(command, env=environment).split()
    return float(seconds), int(epochs), int(kilobytes) * 1024


def print_fits(sets, device, release, n_epochs):
    changes = {"device": device}
    if n_epochs:
        changes |= {"max_epochs": n_epochs, "encoder_epochs": n_epochs}
    titles = "epochs", "time", "peak memory"
    print_header("fit", *titles, *([*(f"before: {t}" for t in titles), "gain"] if release else []))
    for name in sets:
        places = [None, release] if release else [None]
        found = [fit(name, changes, place, warm=bool(n_epochs)) for place in places]
        cells = [c for s, e, size in found for c in (e, duration(s), f"{size / 1e9:.2f} GB")]
        print_row(name, *cells, *([ratio(found[1][0] / found[0][0])] if release else []))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["epochs", "fits"])
    parser.add_argument("sets", nargs="*", default=["NCI1", "IMDB-BINARY", "PROTEINS"])
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--release", metavar="FOLDER", help="holds another release of the package")
    parser.add_argument("--epochs", type=int, help="of each stage, in place of the defaults")
    arguments = parser.parse_args()
    if arguments.what == "epochs":
        print_epochs(arguments.sets, arguments.device)
    else:
        print_fits(arguments.sets, arguments.device, arguments.release, arguments.epochs)


if __name__ == "__main__":
    main()
