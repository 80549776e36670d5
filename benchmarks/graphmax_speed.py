"""An epoch of GraPHmax, with each aggregation and beside the same model in PyG; and whole fits."""

import argparse
import subprocess
import sys
from functools import partial

import numpy as np
import torch

import fastdhc
from benchmarks import pyg_model
from benchmarks.report import best_seconds, duration, print_header, print_row, ratio
from benchmarks.suite import inputs
from fastdhc.graphmax import GraPHmaxNetwork, MiniBatch, NodeFeatures

BATCH_SIZE = fastdhc.GraPHmax().batch_size


def epoch_seconds(encoded, load, device, hierarchy=None):
    network = GraPHmaxNetwork(encoded.width)
    network.hierarchy = hierarchy or network.hierarchy
    optimizer = torch.optim.Adam(network.to(device).parameters(), fused=True)
    rng = np.random.default_rng(0)
    summaries = torch.rand(len(encoded), encoded.width, device=device)
    batches = np.array_split(rng.permutation(len(encoded)), -(-len(encoded) // BATCH_SIZE))

    def epoch():
        for positions in batches:
            optimizer.zero_grad()
            loss = network.loss(load(positions), summaries[positions], rng)
            loss.backward()
            optimizer.step()
        loss.item()  # waits for the device

    return best_seconds(epoch, budget=1.5)


def compare(name, device):
    graphs = inputs.COLLECTIONS[name]()
    encoded = NodeFeatures.learn(graphs).encode(graphs)

    def load(aggregation, positions):
        return MiniBatch(encoded[positions], device, aggregation, share_rows=True)

    fused, scatter = (
        epoch_seconds(encoded, partial(load, way), device) for way in ("fused", "torch_scatter")
    )
    collate = pyg_model.loader(encoded)
    peers = [
        epoch_seconds(
            encoded,
            lambda p: collate(p).to(device),
            device,
            pyg_model.PygHierarchy(encoded.width, way),
        )
        for way in pyg_model.WAYS
    ]
    print_row(name, *map(duration, (fused, scatter, *peers)), ratio(min(peers) / fused))


_FIT = """
import time, fastdhc
model, graphs = fastdhc.GraPHmax(random_state=0, {changes}), fastdhc.datasets.load("{name}")
start = time.perf_counter()
model.fit(graphs)
print(time.perf_counter() - start, len(model.loss_history_))
print(next(line.split()[1] for line in open("/proc/self/status") if "VmHWM" in line))
"""


def fit(name, changes):
    """In a process of its own, for the sake of its peak memory."""
    command = [sys.executable, "-c", _FIT.format(name=name, changes=changes)]
    seconds, epochs, kilobytes = subprocess.check_output(command, text=True).split()
    print_row(name, epochs, duration(float(seconds)), f"{int(kilobytes) * 1024 / 1e9:.2f} GB")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="cpu")
    parser.add_argument("sets", nargs="*", default=["NCI1", "IMDB-BINARY", "PROTEINS"])
    arguments = parser.parse_args()
    peers = "PyG, `edge_index`", "PyG, sparse CSR", "PyG, dense"
    print_header("epoch", "fused", "torch-scatter", *peers, "gain over the fastest PyG")
    for name in arguments.sets:
        compare(name, arguments.device)
    print_header("default fit", "epochs", "time", "peak memory of the process")
    fit("NCI1", f"device={arguments.device!r}")
    fit("REDDIT-BINARY", f"device={arguments.device!r}, max_epochs=3, encoder_epochs=3")


if __name__ == "__main__":
    main()
