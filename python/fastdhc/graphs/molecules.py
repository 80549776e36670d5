"""Molecules as drafts: heavy atoms, each labelled with its element, hydrogens and charge."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from fastdhc import _backends
from fastdhc._backends.interface.smiles import AtomKind, Molecules, SmilesFault
from fastdhc._util.errors import InputError
from fastdhc._util.types import Array
from fastdhc.graphs.columns import CodedLabels
from fastdhc.graphs.drafts import Adjacency, Columns, Lines
from fastdhc.graphs.options import InputOptions

_MAX_SHOWN = 60


@dataclass(frozen=True, kw_only=True)
class MoleculeRecords:
    """Consecutive records of one source, each of which should hold a molecule."""

    where: str  # what messages call the source
    first_row: int = 0  # records of the source before these
    file_name: str | None = None  # None for data in memory, whose rows count from 0
    lines: Lines | None = None

    def name_row(self, row: int) -> str:
        """Return what messages call a record."""
        if self.lines is not None:
            return f"{self.where}: line {self.lines.line_of(row)}"
        if self.file_name is not None:
            return f"{self.where}: row {self.first_row + row + 1}"
        return f"{self.where}: index {self.first_row + row}"

    def fill_names(self, ids: Array | None, n_rows: int) -> Array:
        """Call a record that has no id FILE:1, FILE:2 and so on, or in memory by its position."""
        if self.file_name is None:
            prefix, first = "", self.first_row
        else:
            prefix, first = f"{self.file_name}:", self.first_row + 1
        if ids is None and not prefix:
            return np.arange(first, first + n_rows)
        if ids is None:
            names = [f"{prefix}{row}" for row in range(first, first + n_rows)]
            return np.fromiter(names, object, n_rows)
        if ids.dtype == object and not all(ids):
            ids, unnamed = ids.copy(), np.flatnonzero(ids == "")
            ids[unnamed] = [f"{prefix}{first + row}" for row in unnamed.tolist()]
        return ids


def draft_molecules(
    molecules: Molecules,
    records: MoleculeRecords,
    columns: Mapping[str, Array],
    faults: Mapping[int, str],
    options: InputOptions,
) -> Adjacency:
    """`columns` has a row for each record, and `faults` says why some gave no molecule."""
    skipped = [f"{records.name_row(row)}: {fault}" for row, fault in faults.items()]
    if skipped and not options.skip_bad:
        raise InputError(f"{skipped[0]}; mend it, or pass skip_bad=True to leave it out")
    n_rows = len(molecules.csr.graph_offsets) - 1 + len(faults)
    of_graphs = {**columns, "names": records.fill_names(columns.get("names"), n_rows)}
    if faults:
        of_graphs = {key: np.delete(rows, list(faults)) for key, rows in of_graphs.items()}
    labels = np.array([_label(kind) for kind in molecules.kinds], object)
    return Adjacency(
        molecules.csr,
        where=records.where,
        first_graph=records.first_row,
        columns=Columns(of_graphs, {"labels": CodedLabels(molecules.codes, labels)}),
        skipped=skipped,
        names_are_ids=True,
    )


@dataclass(frozen=True)
class SmilesPart:
    """SMILES that are not yet parsed, as plain data that can travel to a worker."""

    records: MoleculeRecords
    text: bytes
    spans: Array  # int64, each record's first and past-last byte
    columns: Mapping[str, Array]  # of graphs, with a row for each record

    def parse(self, options: InputOptions) -> Adjacency:
        backend = _backends.select(options.backend)
        n_threads = options.thread_count
        found = backend.parse_smiles(self.text, self.spans, n_threads)
        told = found.faults if options.skip_bad else found.faults[:1]
        faults = {fault.row: self._describe(fault) for fault in told}
        return draft_molecules(found, self.records, self.columns, faults, options)

    def _describe(self, fault: SmilesFault) -> str:
        first, end = self.spans[fault.row]
        written = self.text[first:end]
        if not written.strip():
            return "has no SMILES"
        shown = written[:_MAX_SHOWN].decode(errors="replace") + "..." * (len(written) > _MAX_SHOWN)
        if fault.position is None:
            return f"{shown!r} is not a valid SMILES: {fault.reason}"
        character = written[fault.position :][:4].decode(errors="replace")[:1].strip(" \t\r\n")
        subject = repr(character) if character else "the end"
        return (
            f"{shown!r} is not a valid SMILES: at position {fault.position + 1}, {subject} "
            f"{fault.reason}"
        )


def pack_smiles(records: MoleculeRecords, cells: Sequence[Any]) -> tuple[bytes, Array]:
    """Return SMILES end to end in UTF-8, and the span of each. A missing one is empty."""
    try:
        packed = "".join(cells).encode("ascii")
    except (TypeError, UnicodeEncodeError):
        cells = [_encoded(records, row, cell) for row, cell in enumerate(cells)]
        packed = b"".join(cells)
    spans = np.zeros((len(cells), 2), np.int64)
    spans[:, 1] = np.cumsum(np.fromiter(map(len, cells), np.int64, len(cells)))
    spans[1:, 0] = spans[:-1, 1]
    return packed, spans


def _encoded(records: MoleculeRecords, row: int, cell: object) -> bytes:
    if isinstance(cell, str):
        return cell.strip().encode(errors="replace")
    if isinstance(cell, bytes):
        return cell
    if cell is None or str(cell) in ("nan", "<NA>"):
        return b""
    raise InputError(
        f"{records.name_row(row)}: a {type(cell).__name__} is not a SMILES; give text, or pass "
        "RDKit's molecules to as_batch"
    )


def _label(kind: AtomKind) -> str:
    """Write an atom as it would stand between the brackets of a SMILES."""
    sign = "+" if kind.charge > 0 else "-"
    return kind.symbol + _counted("H", kind.hydrogens) + _counted(sign, abs(kind.charge))


def _counted(mark: str, count: int) -> str:
    return f"{mark}{count}" if count > 1 else mark * count
