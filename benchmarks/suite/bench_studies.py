"""The test at each node on ABIDE, and how evaluation grows with the number of graphs."""

import fastdhc

from . import inputs, studies


class CompareNodes:
    def setup(self):
        matrices, self.table = studies.abide()
        self.graphs = fastdhc.as_batch(matrices, density=0.1)

    def time_10000_permutations(self):
        covariates = {name: self.table[name] for name in studies.COVARIATES}
        fastdhc.evaluate.compare_nodes(
            self.graphs, self.table["diagnosis"], covariates=covariates, n_permutations=10_000
        )


class Classify:
    params = ([5_000, 50_000], ["knn", "logistic"])
    param_names = ("graphs", "classifier")
    timeout = 180
    rounds = 1

    def setup(self, n_graphs, classifier):
        graphs = inputs.molecules(n_graphs)
        self.rows, self.classes = fastdhc.dhce(graphs), graphs.n_nodes > 25

    def time_one_repeat(self, n_graphs, classifier):
        fastdhc.evaluate.classify(self.rows, self.classes, classifier, n_repeats=1)
