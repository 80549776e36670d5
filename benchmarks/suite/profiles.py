"""Public molecules as SMILES text, and RDKit's way from that text to counts."""

import csv
import gzip

from . import inputs

MOLECULES = {"ChEMBL": "chembl.smi.gz", "HIV": "hiv.csv.gz", "BBBP": "bbbp.csv"}


def smiles(name):
    path = inputs.data_path(f"molecules/{MOLECULES[name]}")
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt") as file:
        if ".smi" in path.suffixes:
            return [line.split()[0] for line in file]
        return [row["smiles"] for row in csv.DictReader(file)]


def morgan_counts(texts):
    """It stops at RDKit's own vectors, and so is not charged for making a matrix of them."""
    from rdkit import Chem, rdBase
    from rdkit.Chem import rdFingerprintGenerator

    generator = rdFingerprintGenerator.GetMorganGenerator(radius=2)
    with rdBase.BlockLogs():
        molecules = filter(None, map(Chem.MolFromSmiles, texts))
        return [generator.GetCountFingerprint(molecule) for molecule in molecules]
