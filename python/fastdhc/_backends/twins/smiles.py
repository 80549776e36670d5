"""RDKit stands in for the SMILES kernel."""

from collections.abc import Iterator
from typing import Any

from fastdhc._backends import rdkit_molecules
from fastdhc._backends.interface.parse import Text
from fastdhc._backends.interface.smiles import Molecules, SmilesFault
from fastdhc._util.types import Array


class SmilesTwin:
    def parse_smiles(self, text: Text, spans: Array, n_threads: int, /) -> Molecules:
        faults: list[SmilesFault] = []
        with rdkit_molecules.blocked_logs():
            found = rdkit_molecules.to_arrays(_parse_each(bytes(text), spans, faults))
        return found._replace(faults=faults)


def _parse_each(text: bytes, spans: Array, faults: list[SmilesFault]) -> Iterator[Any]:
    for row, (first, end) in enumerate(spans.tolist()):
        words = text[first:end].split(maxsplit=1)
        molecule = None
        if words and words[0].isascii() and words[0].decode().isprintable():
            molecule = rdkit_molecules.chem().MolFromSmiles(words[0], sanitize=False)
        if molecule is None:
            faults.append(SmilesFault(row, None, "RDKit cannot parse it"))
        elif problem := rdkit_molecules.settle(molecule):
            faults.append(SmilesFault(row, None, f"RDKit refuses it: {problem}"))
        else:
            yield molecule
