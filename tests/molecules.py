"""Plain forms of molecules, from a batch and from RDKit, to compare with each other."""

import numpy as np


def plain(batch):
    """Return each graph's labels, and its edges as ascending pairs."""
    labels = batch.node_labels.tolist() if len(batch) else []
    rows = np.repeat(np.arange(len(labels)), np.diff(batch.indptr))
    molecules = []
    for first, end in zip(batch.graph_offsets[:-1], batch.graph_offsets[1:], strict=True):
        entries = slice(batch.indptr[first], batch.indptr[end])
        u, v = rows[entries] - first, batch.indices[entries] - first
        edges = list(zip(u[u < v].tolist(), v[u < v].tolist(), strict=True))
        molecules.append((labels[first:end], edges))
    return molecules


def plain_rdkit(molecule):
    labels = []
    for atom in molecule.GetAtoms():
        hydrogens, charge = atom.GetTotalNumHs(), atom.GetFormalCharge()
        labels.append(
            atom.GetSymbol()
            + {0: "", 1: "H"}.get(hydrogens, f"H{hydrogens}")
            + {0: "", 1: "+", -1: "-"}.get(charge, f"{charge:+}")
        )
    ends = ((bond.GetBeginAtomIdx(), bond.GetEndAtomIdx()) for bond in molecule.GetBonds())
    return labels, sorted((min(pair), max(pair)) for pair in ends)
