"""SMILES beside RDKit: `speed`, `agreement`, and `stream FOLDER` for ten million molecules."""

import argparse
import os
import sys
import time
from functools import partial
from pathlib import Path

import numpy as np
from rdkit import Chem, RDLogger
from rdkit.Chem import rdFingerprintGenerator

import fastdhc
from benchmarks.isolation import capped
from benchmarks.report import best_of_each, duration, print_header, print_row, ratio
from benchmarks.suite import inputs, molecule_files
from tests.molecules import plain, plain_rdkit

_PEER_SAMPLE = 2000
_STREAMS = ["molecules.smi", "molecules.csv.gz", "molecules.parquet"]


def morgan_counts(strings):
    """Sparse counts are RDKit's fastest, and they are not even gathered into a matrix."""
    generator = rdFingerprintGenerator.GetMorganGenerator(radius=2)
    molecules = filter(None, map(Chem.MolFromSmiles, strings))
    return [generator.GetSparseCountFingerprint(molecule) for molecule in molecules]


def dhce_of(load, source):
    return fastdhc.dhce(load(source, n_threads=1), n_threads=1)


def speed():
    """Time a molecule on one core. RDKit starts from a list, of evenly spaced molecules."""
    print_header(
        "input", "RDKit and Morgan", "parse", "list to DHC-E", "gain", "file to DHC-E", "gain"
    )
    for name in molecule_files.SETS:
        strings = molecule_files.public_smiles(name)
        sample = strings[:: len(strings) // _PEER_SAMPLE or 1]
        calls = (
            partial(morgan_counts, sample),
            partial(fastdhc.from_smiles, strings, n_threads=1),
            partial(dhce_of, fastdhc.from_smiles, strings),
            partial(dhce_of, fastdhc.read, inputs.data_path(f"molecules/{name}")),
        )
        sizes = np.array([len(sample), *[len(strings)] * 3])
        peer, parse, from_list, from_file = best_of_each(calls) / sizes
        print_row(
            name,
            *map(duration, (peer, parse, from_list)),
            ratio(peer / from_list),
            duration(from_file),
            ratio(peer / from_file),
        )


def agreement():
    print_header("input", "molecules", "RDKit refuses", "others that differ")
    for name in molecule_files.SETS:
        strings = molecule_files.public_smiles(name)
        n_refused, differing = 0, []
        for smiles, ours in zip(strings, plain(fastdhc.from_smiles(strings)), strict=True):
            theirs = Chem.MolFromSmiles(smiles)
            if theirs is None:
                n_refused += 1
            elif ours != plain_rdkit(theirs):
                differing.append(f"`{smiles}`")
        print_row(name, f"{len(strings):,}", n_refused, ", ".join(differing) or "none")


def stream(folder, n_molecules):
    """Time the whole command in a new process. Files that the folder has are used again."""
    print_header("input", "molecules", "`fastdhc embed`", "peak memory")
    for name in _STREAMS:
        path = folder / f"{n_molecules}-{name}"
        if not path.exists():  # in a process of its own, since a child inherits the peak memory
            capped(partial(molecule_files.write_repeated, path, n_molecules))
        command = [sys.executable, "-m", "fastdhc", "embed", path, "-o", folder / "rows.parquet"]
        start = time.perf_counter()
        _, status, usage = os.wait4(os.posix_spawn(sys.executable, command, os.environ), 0)
        seconds = time.perf_counter() - start
        if status != 0:
            raise SystemExit(f"embedding {path} failed")
        (folder / "rows.parquet").unlink()
        print_row(name, f"{n_molecules:,}", duration(seconds), f"{usage.ru_maxrss >> 10} MB")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["speed", "agreement", "stream"])
    parser.add_argument("folder", type=Path, nargs="?", default=Path())
    parser.add_argument("--molecules", type=int, default=10_000_000)
    arguments = parser.parse_args()
    RDLogger.DisableLog("rdApp.*")
    if arguments.what == "speed":
        speed()
    elif arguments.what == "agreement":
        agreement()
    else:
        stream(arguments.folder, arguments.molecules)


if __name__ == "__main__":
    main()
