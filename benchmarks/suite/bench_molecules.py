"""From SMILES, in a list or in a file, to graphs and to DHC-E."""

from collections import deque
from pathlib import Path

import fastdhc

from . import molecule_files


class FromSmiles:
    params = (["esol.csv", "chembl.smi.gz"], [1, None])
    param_names = ("molecules", "threads")

    def setup(self, name, n_threads):
        self.smiles = molecule_files.public_smiles(name)

    def time_parse(self, name, n_threads):
        fastdhc.from_smiles(self.smiles, n_threads=n_threads)


class Stream:
    params = (["molecules.smi", "molecules.csv", "molecules.parquet"],)
    param_names = ("file",)
    timeout = 180

    def setup_cache(self):
        for name in self.params[0]:
            molecule_files.write_repeated(Path(name), 1_000_000)

    def time_dhce(self, name):
        deque(fastdhc.iter_dhce(name, width=16), maxlen=0)

    def peakmem_dhce(self, name):
        deque(fastdhc.iter_dhce(name, width=16), maxlen=0)
