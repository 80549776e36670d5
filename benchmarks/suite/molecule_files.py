"""Public molecules as strings, and as files of any length that repeat them."""

import csv
import gzip
from itertools import cycle, islice

from . import inputs

SETS = ["esol.csv", "bace.csv", "bbbp.csv", "hiv.csv.gz", "chembl.smi.gz"]


def open_text(path, mode="r"):
    if path.suffix == ".gz":
        return gzip.open(path, mode + "t", compresslevel=1, newline="")
    return path.open(mode, newline="")


def smiles_in(path):
    """Read a file as one would without fastdhc."""
    if path.suffix == ".parquet":
        from pyarrow import parquet

        return parquet.read_table(path, columns=["smiles"])["smiles"].to_pylist()
    with open_text(path) as file:
        if ".smi" in path.suffixes:
            return [line.split()[0] for line in file]
        return [row["smiles"] for row in csv.DictReader(file)]


def public_smiles(name):
    return smiles_in(inputs.data_path(f"molecules/{name}"))


def write_repeated(path, n_molecules):
    """Write ChEMBL's molecules over and over, each with an id of its own."""
    strings = islice(cycle(public_smiles("chembl.smi.gz")), n_molecules)
    if path.suffix == ".parquet":
        import pyarrow
        from pyarrow import parquet

        ids = [f"MOL{row}" for row in range(n_molecules)]
        parquet.write_table(pyarrow.table({"smiles": list(strings), "id": ids}), path)
        return path
    delimiter = " " if ".smi" in path.suffixes else ","
    with open_text(path, "w") as file:
        file.write("smiles,id\n" if delimiter == "," else "")
        file.writelines(f"{smiles}{delimiter}MOL{row}\n" for row, smiles in enumerate(strings))
    return path
