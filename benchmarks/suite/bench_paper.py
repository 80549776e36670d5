"""Table 4 of the DHC-E paper. The baselines, which need caps, are timed by dhce_paper.py."""

import fastdhc

from . import baselines, paper_sets


class TimingTable:
    params = (paper_sets.NAMES, ["cpp", "numba", "prepared", "plain Python"])
    param_names = ("set", "how")
    timeout = 180
    rounds = 1

    def setup(self, name, how):
        self.graphs, _ = paper_sets.load(name)
        if how == "prepared":
            self.graphs = fastdhc.as_batch(self.graphs)
        self.backend = "numba" if how == "numba" else "cpp"
        fastdhc.dhce(self.graphs[:1], backend=self.backend)

    def time_embed(self, name, how):
        if how == "plain Python":
            baselines.plain_python_dhce(self.graphs)
        else:
            fastdhc.dhce(self.graphs, backend=self.backend)
