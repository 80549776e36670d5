"""The functions on prepared batches, beside the plain sweep."""

import fastdhc

from . import inputs, peers


class Sweep:
    """One thread against one thread."""

    params = (
        ["brain networks", "NCI1", "PROTEINS", "R-MAT 2^20 x 16", "uniform 1M x 8"],
        ["cpp", "numba", "plain sweep"],
    )
    param_names = ("input", "kernel")
    timeout = 300
    rounds = 1

    def setup(self, name, kernel):
        batch = inputs.ALL[name]()
        ours = lambda: fastdhc.dhce(batch, n_threads=1, backend=kernel)  # noqa: E731
        self.call = peers.plain_sweep(batch) if kernel == "plain sweep" else ours
        fastdhc.dhce(inputs.path(3), backend="numba")  # compiles
        peers.plain_sweep(inputs.path(3))()

    def time_dhce(self, name, kernel):
        self.call()


class Functions:
    params = (
        ["dhce", "h_index", "h_index_sequence", "coreness", "from_csr"],
        ["molecules", "R-MAT"],
    )
    param_names = ("function", "input")

    def setup(self, function, name):
        batch = inputs.molecules(20_000) if name == "molecules" else inputs.rmat(16)
        if function == "from_csr":
            self.function, self.arguments = fastdhc.GraphBatch.from_csr, batch.csr
        else:
            self.function, self.arguments = getattr(fastdhc, function), [batch]

    def time_call(self, *_):
        self.function(*self.arguments)

    def peakmem_call(self, *_):
        self.function(*self.arguments)


def timeraw_import():
    return "import fastdhc; fastdhc.dhce([[0]])"
