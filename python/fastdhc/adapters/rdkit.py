"""Drafts RDKit's molecules."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from fastdhc._backends import rdkit_molecules
from fastdhc._util.arrays import from_objects
from fastdhc._util.errors import InputError
from fastdhc._util.types import Array
from fastdhc.graphs.drafts import Adjacency, Origin
from fastdhc.graphs.molecules import MoleculeRecords, draft_molecules
from fastdhc.graphs.options import InputOptions
from fastdhc.tables.molecules import Annotator


@dataclass(frozen=True, kw_only=True)
class _Objects(MoleculeRecords):
    origin: Origin

    def name_row(self, row: int) -> str:
        return self.origin.name_graph(row)

    def fill_names(self, ids: Array | None, n_rows: int) -> Array:
        assert self.origin.names is not None
        if ids is None:
            return self.origin.names
        pairs = zip(ids.tolist(), self.origin.names.tolist(), strict=True)
        return from_objects([own or given for own, given in pairs])


def draft_rdkit(molecules: Sequence[Any], options: InputOptions, origin: Origin) -> Adjacency:
    """Draft Mol objects, among which None stands for one that RDKit could not read."""

    def find(name: str | int, option: str) -> str:
        present = [molecule for molecule in molecules if molecule is not None]
        if present and not any(molecule.HasProp(str(name)) for molecule in present):
            raise InputError(
                f"{origin.name_graph(0)} and those after it have no property {name!r}; for "
                f"{option}=, give one of {list(present[0].GetPropNames())}"
            )
        return str(name)

    records, annotator = _Objects(where=origin.where, origin=origin), Annotator(options, find)
    cells = {
        name: from_objects([_property(molecule, name) for molecule in molecules])
        for name in annotator.fields.values()
    }
    # Settling changes a molecule, so one that was never sanitized is copied.
    own = (
        type(molecule)(molecule) if molecule and molecule.NeedsUpdatePropertyCache() else molecule
        for molecule in molecules
    )
    return draft_each(own, records, annotator.columns(records, cells), options)


def draft_each(
    molecules: Iterable[Any],
    records: MoleculeRecords,
    columns: Mapping[str, Array],
    options: InputOptions,
) -> Adjacency:
    """Draft a Mol, or None, for each record. Those that are not sanitized are changed."""
    faults: dict[int, str] = {}

    def sound() -> Iterator[Any]:
        for row, molecule in enumerate(molecules):
            if molecule is None:
                faults[row] = "is no molecule that RDKit could read"
            elif molecule.GetNumAtoms() == 0:
                faults[row] = "has no atoms"
            elif molecule.NeedsUpdatePropertyCache() and (why := rdkit_molecules.settle(molecule)):
                faults[row] = f"is refused by RDKit: {why}"
            else:
                yield molecule

    with rdkit_molecules.blocked_logs():
        found = rdkit_molecules.to_arrays(sound())
    return draft_molecules(found, records, columns, faults, options)


def _property(molecule: Any, name: str) -> str:
    return molecule.GetProp(name).strip() if molecule and molecule.HasProp(name) else ""
