"""Molecules as drafts: heavy atoms, each labelled with its element, hydrogens and charge."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from fastdhc import _backends
from fastdhc._backends.interface.smiles import AtomKind, Molecules, SmilesFault
from fastdhc._util.errors import InputError
from fastdhc._util.types import Array
from fastdhc.graphs.drafts import Adjacency, Columns, Lines
from fastdhc.graphs.options import InputOptions

_MAX_SHOWN = 60


@dataclass(frozen=True, kw_only=True)
class Records:
    """Consecutive records of one source, each of which should hold a molecule."""

    where: str  # what messages call the source
    first_row: int = 0  # records of the source before these
    file_name: str | None = None  # a record without an id is FILE:1, ..., and else its position
    lines: Lines | None = None

    def _draft(
        self,
        molecules: Molecules,
        columns: Mapping[str, Array],
        faults: Mapping[int, str],
        options: InputOptions,
    ) -> Adjacency:
        """`columns` has a row for each record, and `faults` says why some gave no molecule."""
        messages = [f"{self._place(row)}: {fault}" for row, fault in faults.items()]
        if messages and not options.skip_bad:
            raise InputError(f"{messages[0]}; mend it, or pass skip_bad=True to leave it out")
        n_rows = len(molecules.csr.graph_offsets) - 1 + len(faults)
        of_graphs = {**columns, "names": self._names(columns.get("names"), n_rows)}
        if faults:
            of_graphs = {key: np.delete(rows, list(faults)) for key, rows in of_graphs.items()}
        labels = np.array([_label(kind) for kind in molecules.kinds], object)
        return Adjacency(
            molecules.csr,
            where=self.where,
            first_graph=self.first_row,
            columns=Columns(of_graphs, {"labels": labels[molecules.codes]}),
        )

    def _names(self, ids: Array | None, n_rows: int) -> Array:
        if self.file_name is None and ids is None:
            return np.arange(self.first_row, self.first_row + n_rows)
        names = np.empty(n_rows, object) if ids is None else ids.copy()
        unnamed = np.arange(n_rows) if ids is None else np.flatnonzero(ids == "")
        prefix, first = (f"{self.file_name}:", 1) if self.file_name is not None else ("", 0)
        names[unnamed] = [f"{prefix}{row}" for row in (unnamed + self.first_row + first).tolist()]
        return names

    def _place(self, row: int) -> str:
        if self.lines is not None:
            return f"{self.where}, line {self.lines.line_of(row)}"
        if self.file_name is not None:
            return f"{self.where}, row {self.first_row + row + 1}"
        return f"{self.where}, index {self.first_row + row}"


@dataclass(frozen=True, kw_only=True)
class SmilesRecords(Records):
    """SMILES that are not yet parsed, as plain data that can travel to a worker."""

    text: bytes
    spans: Array  # int64, each record's first and past-last byte
    columns: Mapping[str, Array]  # of graphs, with a row for each record

    def parse(self, options: InputOptions) -> Adjacency:
        backend = _backends.select(options.backend)
        found = backend.parse_smiles(
            self.text, self.spans, _backends.thread_count(options.n_threads)
        )
        told = found.faults if options.skip_bad else found.faults[:1]
        return self._draft(found, self.columns, {f.row: self._describe(f) for f in told}, options)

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


def pack_texts(texts: Sequence[str]) -> tuple[bytes, Array]:
    """Return texts end to end in UTF-8, and the span of each."""
    joined = "".join(texts)
    if joined.isascii():
        packed, lengths = joined.encode(), map(len, texts)
    else:
        encoded = [text.encode(errors="replace") for text in texts]
        packed, lengths = b"".join(encoded), map(len, encoded)
    spans = np.zeros((len(texts), 2), np.int64)
    spans[:, 1] = np.cumsum(np.fromiter(lengths, np.int64, len(texts)))
    spans[1:, 0] = spans[:-1, 1]
    return packed, spans


def _label(kind: AtomKind) -> str:
    """Write an atom as it would stand between the brackets of a SMILES."""
    sign = "+" if kind.charge > 0 else "-"
    return kind.symbol + _counted("H", kind.hydrogens) + _counted(sign, abs(kind.charge))


def _counted(mark: str, count: int) -> str:
    return f"{mark}{count}" if count > 1 else mark * count
