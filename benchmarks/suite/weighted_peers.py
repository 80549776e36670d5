"""What the weighted and directed kernels are measured against. Preparation is never timed."""

import ctypes
import functools
import os
import subprocess
import tempfile
from pathlib import Path

import numpy as np


@functools.cache
def _library():
    source = Path(__file__).with_suffix(".cpp")
    flags = ["-std=c++20", "-O3", "-march=native", "-shared", "-fPIC"]
    with tempfile.TemporaryDirectory() as folder:
        built = Path(folder, "peers.so")
        subprocess.run([os.environ.get("CXX", "c++"), *flags, source, "-o", built], check=True)
        return ctypes.CDLL(built)


def _prepared(function, batch, weights):
    def call():
        out = np.empty(len(batch.indptr) - 1, weights.dtype)
        function(ctypes.c_int64(len(batch)), *(a.ctypes for a in (*batch.csr, weights, out)))
        return out

    return call


def sorting_sweep(batch):
    """All weighted rounds, by sorting each node's neighbours in each round."""
    whole = (batch.weights / batch.weights.max() * 2**40).astype(np.int64)
    return _prepared(_library().sorting_sweep, batch, whole)


def heap_peeling(batch):
    """The s-coreness, by peeling with an indexed binary heap."""
    return _prepared(_library().heap_peeling, batch, batch.weights)


def igraph_coreness(batch):
    """Return a function of the mode."""
    import igraph

    tails, heads = batch.to_scipy().nonzero()
    arcs = zip(tails.tolist(), heads.tolist(), strict=True)
    return igraph.Graph(len(batch.indptr) - 1, arcs, directed=True).coreness
