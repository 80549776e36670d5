"""from_smiles: SMILES strings in memory to a batch."""

from collections.abc import Iterable, Mapping, Set
from typing import Any

from fastdhc._util.errors import InputError
from fastdhc.graphs.batch import GraphBatch
from fastdhc.graphs.build import build
from fastdhc.graphs.molecules import MoleculeRecords, SmilesPart, pack_smiles
from fastdhc.graphs.notices import Notices
from fastdhc.graphs.options import InputOptions


def from_smiles(
    smiles: str | Iterable[str],
    *,
    skip_bad: bool = False,
    n_threads: int | None = None,
    backend: str | None = None,
) -> GraphBatch:
    """Return a graph for each SMILES: its heavy atoms, in the order written, and its bonds.

    An atom's label is its element, hydrogens and charge, such as `CH3`, `OH`, `NH3+` or `O-`. The
    graph is the same for aromatic and Kekulé forms, explicit hydrogens, and both spellings of nitro
    and like groups. Isotopes and stereochemistry are ignored.

    Parameters
    ----------
    smiles : str, or a list, array or Series of them
        Whatever follows a blank, such as a name or the fields of CXSMILES, is ignored.
    skip_bad : bool
        Warn of bad or missing SMILES, and go on without them. The batch's `names` are the positions
        of those that are left, from 0.
    n_threads, backend
        As for `dhce`. The numba backend needs RDKit.

    Raises
    ------
    InputError
        Naming the first bad SMILES, the position in it, and the cause.

    Examples
    --------
    >>> molecules = fastdhc.from_smiles(["CC(=O)[O-]", "c1ccccc1"])
    >>> molecules.n_nodes, molecules[0].node_labels
    (array([4, 6]), array(['CH3', 'C', 'O', 'O-'], dtype=object))
    """
    options = InputOptions(skip_bad=skip_bad, n_threads=n_threads, backend=backend)
    records = MoleculeRecords(where="smiles")
    draft = SmilesPart(records, *pack_smiles(records, _listed(smiles)), {}).parse(options)
    if draft.skipped and not draft.n_graphs:
        raise InputError(
            f"none of the {len(draft.skipped):,} SMILES can be read; check that they are SMILES, "
            f"and no names or paths ({draft.skipped[0]})"
        )
    notices = Notices()
    batch = build(draft, options, notices)
    notices.warn(stacklevel=2)
    return batch


def _listed(smiles: Any) -> list[Any]:
    if isinstance(smiles, str | bytes):
        return [smiles]
    if isinstance(smiles, Mapping | Set) or len(getattr(smiles, "shape", ())) > 1:
        raise InputError(
            f"from_smiles takes one column of SMILES, in order, not a {type(smiles).__name__}; "
            "pass a list, or give a DataFrame to as_batch"
        )
    # NumPy and pandas, Arrow, and polars: iterating over them is slow, or gives no str.
    for method in ("tolist", "to_pylist", "to_list"):
        if hasattr(smiles, method):
            return list(getattr(smiles, method)())
    return list(smiles)
