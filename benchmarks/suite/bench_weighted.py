"""Weighted and directed rounds on prepared batches, beside compiled baselines."""

from functools import partial

import fastdhc

from . import weighted_inputs, weighted_peers


class Weighted:
    """One thread against one thread."""

    params = (list(weighted_inputs.WEIGHTED), ["dhce", "sorting_sweep", "coreness", "heap_peeling"])
    param_names = ("input", "method")
    timeout = 300
    rounds = 1

    def setup(self, name, method):
        batch = weighted_inputs.WEIGHTED[name]()
        if method in ("dhce", "coreness"):
            self.call = partial(getattr(fastdhc, method), batch, n_threads=1)
        else:
            self.call = getattr(weighted_peers, method)(batch)

    def time_call(self, *_):
        self.call()


class Directed:
    params = (list(weighted_inputs.DIRECTED), ["in", "out", "all"], ["dhce", "coreness", "igraph"])
    param_names = ("input", "mode", "method")
    timeout = 300
    rounds = 1

    def setup(self, name, mode, method):
        batch = weighted_inputs.DIRECTED[name]()
        if method == "igraph":
            self.call = partial(weighted_peers.igraph_coreness(batch), mode)
        else:
            self.call = partial(getattr(fastdhc, method), batch, mode=mode)

    def time_call(self, *_):
        self.call()
