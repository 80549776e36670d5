"""DHCProfile from SMILES text beside Morgan counts, on a long stream, and its explanations."""

import warnings
from itertools import repeat

import numpy as np

import fastdhc

from . import inputs, profiles


def fitted(graphs, **parameters):
    with warnings.catch_warnings(action="ignore", category=fastdhc.InputWarning):  # the cap
        return fastdhc.DHCProfile(**parameters).fit(graphs)


class FromSmiles:
    """One thread against one thread."""

    def setup(self):
        self.smiles = profiles.smiles("ChEMBL")[::8]
        self.model = fitted(fastdhc.from_smiles(self.smiles), n_threads=1)

    def time_profile(self):
        self.model.transform(fastdhc.from_smiles(self.smiles, n_threads=1))

    def time_morgan_counts(self):
        profiles.morgan_counts(self.smiles)


class Prepared:
    params = (["NCI1", "PROTEINS", "brain networks"], [0, 2, 4])
    param_names = ("input", "radius")

    def setup(self, name, radius):
        self.batch = inputs.COLLECTIONS[name]()
        self.model = fitted(self.batch, radius=radius)
        self.weights = np.ones(len(self.model.get_feature_names_out()))

    def time_fit(self, _, radius):
        fitted(self.batch, radius=radius)

    def time_transform(self, *_):
        self.model.transform(self.batch)

    def time_attribute(self, *_):
        self.model.attribute(self.batch, self.weights)


class Stream:
    """The same 78,000 molecules again and again: the memory must not grow with the repeats."""

    params = (2, 16)
    param_names = ("repeats",)

    def setup(self, _):
        self.batch = fastdhc.from_smiles(profiles.smiles("ChEMBL"))

    def time_fit(self, n_repeats):
        fitted(repeat(self.batch, n_repeats))

    def peakmem_fit(self, n_repeats):
        fitted(repeat(self.batch, n_repeats))
