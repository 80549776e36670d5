"""Turns RDKit's molecules into the arrays that the SMILES kernel gives.

The kernel's twin stands on it, and so do SDF files and Mol objects.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np

from fastdhc._backends.interface.common import Csr
from fastdhc._backends.interface.smiles import AtomKind, Molecules
from fastdhc._util.arrays import offsets_of
from fastdhc._util.extras import require

_Atom = tuple[int, int, int]  # atomic number, hydrogens and charge


def chem() -> Any:
    return require("rdkit.Chem", "rdkit")


def blocked_logs() -> Any:
    """Return a context in which RDKit prints nothing."""
    return require("rdkit.rdBase", "rdkit").BlockLogs()


def settle(molecule: Any) -> str | None:
    """Normalise an unsanitized molecule in place, and return what is wrong with it, if anything.

    An atom whose hydrogens are stated is believed, whatever its valence, as the kernel believes it.
    """
    flags = chem().SanitizeFlags
    steps = flags.SANITIZE_CLEANUP | flags.SANITIZE_CLEANUP_ORGANOMETALLICS
    chem().SanitizeMol(molecule, steps, catchErrors=True)
    for problem in chem().DetectChemistryProblems(molecule):
        is_valence = problem.GetType() == "AtomValenceException"
        if not (is_valence and molecule.GetAtomWithIdx(problem.GetAtomIdx()).GetNoImplicit()):
            return str(problem.Message()).strip()
    return None


def to_arrays(molecules: Iterable[Any]) -> Molecules:
    """Return the heavy atoms and the bonds of molecules whose hydrogens are known."""
    atoms: list[_Atom] = []
    rows: list[list[int]] = []
    graph_offsets = [0]
    for molecule in molecules:
        own_atoms, own_rows = _without_hydrogens(*_walk(molecule))
        atoms += own_atoms
        rows += [[graph_offsets[-1] + v for v in sorted(row)] for row in own_rows]
        graph_offsets.append(len(atoms))

    code_of = {atom: code for code, atom in enumerate(sorted(set(atoms)))}
    symbol_of = chem().GetPeriodicTable().GetElementSymbol
    csr = Csr(
        offsets_of(np.array([len(row) for row in rows], np.int64)),
        np.array([v for row in rows for v in row], np.int32),
        np.array(graph_offsets, np.int64),
    )
    codes = np.array([code_of[atom] for atom in atoms], np.uint16)
    kinds = [AtomKind(symbol_of(number), *rest) for number, *rest in code_of]
    return Molecules(csr, codes, kinds, [])


def _walk(molecule: Any) -> tuple[list[_Atom], list[list[int]]]:
    # Indexing is several times faster than RDKit's iterators.
    atoms = [
        (atom.GetAtomicNum(), atom.GetTotalNumHs(), atom.GetFormalCharge())
        for atom in map(molecule.GetAtomWithIdx, range(molecule.GetNumAtoms()))
    ]
    rows: list[list[int]] = [[] for _ in atoms]
    for bond in map(molecule.GetBondWithIdx, range(molecule.GetNumBonds())):
        u, v = bond.GetBeginAtomIdx(), bond.GetEndAtomIdx()
        rows[u].append(v)
        rows[v].append(u)
    return atoms, rows


def _without_hydrogens(
    atoms: list[_Atom], rows: list[list[int]]
) -> tuple[list[_Atom], list[list[int]]]:
    """A hydrogen stays an atom only if it is charged, alone, or bridges two atoms."""
    loose = {v for v, atom in enumerate(atoms) if atom == (1, 0, 0) and len(rows[v]) == 1}
    folded = {v for v in loose if rows[v][0] not in loose or rows[v][0] < v}
    if not folded:
        return atoms, rows
    kept = [v for v in range(len(atoms)) if v not in folded]
    index_of = {v: index for index, v in enumerate(kept)}
    kept_atoms, kept_rows = [], []
    for v in kept:
        number, hydrogens, charge = atoms[v]
        row = [index_of[u] for u in rows[v] if u not in folded]
        kept_atoms.append((number, hydrogens + len(rows[v]) - len(row), charge))
        kept_rows.append(row)
    return kept_atoms, kept_rows
