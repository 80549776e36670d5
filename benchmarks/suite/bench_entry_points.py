"""Time and peak memory of each public entry point that is more than a kernel."""

import contextlib
import io
import os
import tempfile
from functools import partial
from pathlib import Path

import networkx as nx
import numpy as np

import fastdhc
from fastdhc.cli import main

from . import inputs


def command(line):
    with contextlib.redirect_stdout(io.StringIO()):
        main(line.split(), standalone_mode=False)


def fitted(name, batch):
    return getattr(fastdhc, name)(**({"max_epochs": 2} if name == "GraPHmax" else {})).fit(batch)


def saved(batch):
    fitted("DHCProfile", batch).save("model")
    return "model"


def on_cluster(_):
    from distributed import Client

    client = Client(processes=False, protocol="tcp", host="127.0.0.1", dashboard_address=None)
    return partial(fastdhc.distributed.embed, "matrices", client, density=0.1)


# Each takes a batch with classes, prepares what it needs, and returns the call to measure.
ENTRY_POINTS = {
    "read": lambda _: partial(fastdhc.read, "matrices", density=0.1),
    "iter_read": lambda _: lambda: list(fastdhc.iter_read("graphs.g6")),
    "iter_dhce": lambda _: lambda: list(fastdhc.iter_dhce("graphs.g6")),
    "convert_edge_list": lambda _: (
        lambda: fastdhc.convert_edge_list("edges.txt", Path(tempfile.mkdtemp(dir="."), "out"))
    ),
    "datasets.load": lambda _: partial(fastdhc.datasets.load, inputs.data_path("tu/NCI1").name),
    "as_batch": lambda batch: partial(fastdhc.as_batch, inputs.to_networkx(batch)),
    "Threshold": lambda _: partial(
        fastdhc.Threshold(0.1).transform, np.stack([np.loadtxt("matrices/0.txt")] * 50)
    ),
    **{
        f"{name}.fit": lambda batch, name=name: partial(fitted, name, batch)
        for name in ("DHCE", "DHCProfile", "GraPHmax")
    },
    **{
        f"{name}.transform": lambda batch, name=name: partial(fitted(name, batch).transform, batch)
        for name in ("DHCE", "DHCProfile", "GraPHmax")
    },
    "save": lambda batch: partial(fitted("DHCProfile", batch).save, "model"),
    "load": lambda batch: partial(fastdhc.load, saved(batch)),
    "evaluate.classify": lambda b: partial(
        fastdhc.evaluate.classify, fastdhc.dhce(b), b.targets, n_repeats=500
    ),
    "evaluate.cluster": lambda b: partial(fastdhc.evaluate.cluster, fastdhc.dhce(b), b.targets),
    "evaluate.compare": lambda b: partial(fastdhc.evaluate.compare, b, n_repeats=1),
    "plot.embedding_map": lambda b: partial(fastdhc.plot.embedding_map, fastdhc.dhce(b), b.targets),
    "plot.entropy_curves": lambda b: partial(
        fastdhc.plot.entropy_curves, fastdhc.dhce(b), b.targets
    ),
    "plot.h_index_flow": lambda _: partial(fastdhc.plot.h_index_flow, inputs.rmat(10)),
    "distributed.embed": on_cluster,
    "fastdhc embed": lambda _: partial(command, "embed graphs.g6 -o out.csv"),
    "fastdhc nodes": lambda _: partial(command, "nodes edges.txt -o out.csv"),
    "fastdhc info": lambda _: partial(command, "info edges.txt"),
}


class EntryPoints:
    params = (list(ENTRY_POINTS),)
    param_names = ("entry point",)
    timeout = 180
    rounds = 1

    def setup(self, name):
        self.home, self.folder = Path.cwd(), tempfile.TemporaryDirectory()
        os.chdir(self.folder.name)
        rng, batch = np.random.default_rng(0), inputs.molecules(1000)
        lines = [
            nx.to_graph6_bytes(graph, header=False) for graph in inputs.to_networkx(batch[:100])
        ]
        Path("graphs.g6").write_bytes(b"".join(lines) * 200)
        np.savetxt("edges.txt", rng.integers(20_000, size=(100_000, 2)), "%d")
        Path("matrices").mkdir()
        for number in range(10):
            np.savetxt(f"matrices/{number}.txt", np.corrcoef(rng.random((200, 50))), "%.5f")
        try:
            self.call = ENTRY_POINTS[name](batch.annotate(targets=batch.n_nodes > 25))
            self.call()
        except ImportError as error:
            raise NotImplementedError(error) from error  # asv's "skip"

    def teardown(self, name):
        os.chdir(self.home)
        self.folder.cleanup()

    def time_call(self, name):
        self.call()

    def peakmem_call(self, name):
        self.call()
