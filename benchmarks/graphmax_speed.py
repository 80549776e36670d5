"""An epoch of GraPHmax beside the same model in PyG, and the two aggregations beside each other."""

import argparse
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
        return MiniBatch(encoded[positions], device, aggregation)

    fused, scatter = (
        epoch_seconds(encoded, partial(load, way), device) for way in ("fused", "torch_scatter")
    )
    collate = pyg_model.loader(encoded)
    sparse, dense = (
        epoch_seconds(
            encoded,
            lambda p: collate(p).to(device),
            device,
            pyg_model.PygHierarchy(encoded.width, way),
        )
        for way in (False, True)
    )
    times = map(duration, (fused, scatter, sparse, dense))
    print_row(name, *times, ratio(min(sparse, dense) / fused), ratio(dense / fused))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="cpu")
    parser.add_argument("sets", nargs="*", default=["NCI1", "IMDB-BINARY", "PROTEINS"])
    arguments = parser.parse_args()
    print_header(
        "epoch", "fused", "torch-scatter", "PyG `GINConv`", "PyG dense", "vs faster PyG", "vs dense"
    )
    for name in arguments.sets:
        compare(name, arguments.device)


if __name__ == "__main__":
    main()
