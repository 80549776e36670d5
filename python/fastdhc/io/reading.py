"""read: files and folders in, one batch out, and all bad files reported together."""

import os
import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

import numpy as np

from fastdhc._util.errors import InputError, InputWarning
from fastdhc._util.progress import Progress
from fastdhc._util.types import Graphs, PathLike
from fastdhc.adapters.objects import CHUNK_GRAPHS, iter_batches
from fastdhc.graphs.batch import GraphBatch
from fastdhc.graphs.build import build
from fastdhc.graphs.drafts import Draft
from fastdhc.graphs.options import InputOptions
from fastdhc.io import discovery
from fastdhc.io.source import NotAGraphError, Source

Paths = PathLike | Iterable[PathLike]

_CHUNK_ENTRIES = 1 << 22
_MAX_LISTED = 100


def read(paths: Paths, *, skip_bad: bool = False, **options: Any) -> GraphBatch:
    """Read graphs from a file, a folder, a TU folder or zip, or a list of these.

    A folder gives its graph files in natural name order. Hidden files are passed over, and an
    InputWarning names other files that are not graphs.

    Parameters
    ----------
    paths
        Text matrices and edge lists, .npy, .npz, .mat, .xlsx, .mtx, .graphml, .gml, .net and .g6
        files, any of which may be compressed as .gz, .bz2 or .xz.
    skip_bad : bool
        Warn of files that cannot be read, and go on without them.
    **options
        Those of `as_batch`, such as `density`, and `variable`, which names the matrix in a .mat or
        .npz file, or the sheet in a workbook.

    Raises
    ------
    InputError
        Naming each bad file, the line or cell, and the remedy.

    Examples
    --------
    >>> _ = (tmp_path / "triangle.csv").write_text("from,to\\na,b\\nb,c\\nc,a\\n")
    >>> graphs = fastdhc.read(tmp_path)
    >>> graphs.names, graphs.node_names
    (array(['triangle.csv'], dtype=object), array(['a', 'b', 'c'], dtype=object))
    """
    return GraphBatch.concatenate(list(iter_read(paths, skip_bad=skip_bad, **options)))


def iter_read(paths: Paths, *, skip_bad: bool = False, **options: Any) -> Iterator[GraphBatch]:
    """Yield what `read` gives, in batches of bounded size.

    After a bad file nothing more is yielded, but the rest are still read, to be reported with it.
    """
    rules, findings = InputOptions.from_keywords(options), Findings(skip_bad)
    yield from read_sources(discovery.find_sources(paths), rules, findings)
    findings.conclude()


def iter_any(source: Paths | Graphs, options: dict[str, Any]) -> Iterator[GraphBatch]:
    """Yield batches from paths, or from graphs in memory."""
    first: Any = source
    if isinstance(source, Iterator):
        peeked = [first] if (first := next(source, None)) is not None else []
        source = chain(peeked, source)
    elif isinstance(source, list | tuple) or getattr(source, "ndim", 0) == 1:
        first = next(iter(first), None)
    if isinstance(first, str | os.PathLike):
        return iter_read(source, **options)
    return iter_batches(source, InputOptions.from_keywords(options))


@dataclass
class Findings:
    """What went wrong in reading, and what was passed over."""

    skip_bad: bool
    n_graphs: int = 0
    errors: list[str] = field(default_factory=list)
    passed_over: list[str] = field(default_factory=list)

    @property
    def failed(self) -> bool:
        return bool(self.errors) and not self.skip_bad

    def add(self, other: "Findings") -> None:
        self.n_graphs += other.n_graphs
        self.errors += other.errors
        self.passed_over += other.passed_over

    def conclude(self) -> None:
        """Raise or warn, once for all files."""
        if self.failed or (self.errors and not self.n_graphs):
            if len(self.errors) == 1 and not self.n_graphs:
                raise InputError(self.errors[0])
            advice = "" if self.skip_bad else "; mend them, or pass skip_bad=True to go on without"
            raise InputError(
                f"{len(self.errors)} of the files cannot be read{advice}:{_listed(self.errors)}"
            )
        if not self.n_graphs:
            raise InputError(
                f"found no graph; name graph files, or their folder{_listed(self.passed_over)}"
            )
        for what, items in (
            ("passed over, as not graphs", self.passed_over),
            ("skipped", self.errors),
        ):
            if items:
                warnings.warn(f"{what}:{_listed(items)}", InputWarning, stacklevel=4)


def read_sources(
    sources: Sequence[Source], rules: InputOptions, findings: Findings
) -> Iterator[GraphBatch]:
    """Yield the graphs of sources, gathered into chunks, and note all faults in `findings`."""
    pending: list[GraphBatch] = []
    n_graphs = n_entries = 0
    for batch in _read_each(sources, rules, findings):
        pending.append(batch)
        n_graphs, n_entries = n_graphs + len(batch), n_entries + len(batch.indices)
        if n_graphs >= CHUNK_GRAPHS or n_entries >= _CHUNK_ENTRIES:
            if len(batch.indices) >= _CHUNK_ENTRIES and len(pending) > 1:
                yield GraphBatch.concatenate(pending[:-1])  # joining would copy a huge graph
                del pending[:-1]
            yield GraphBatch.concatenate(pending)
            pending, n_graphs, n_entries = [], 0, 0
    if pending and not findings.failed:
        yield GraphBatch.concatenate(pending)


def _read_each(
    sources: Sequence[Source], rules: InputOptions, findings: Findings
) -> Iterator[GraphBatch]:
    with Progress("reading", len(sources), "file") as progress:
        for done, source in enumerate(sources):
            n_before = findings.n_graphs
            try:
                if discovery.is_archive(source):
                    with discovery.archived_sources(source) as members:
                        yield from _read_each(members, rules, findings)
                    continue
                for batch in _named(source, discovery.read_source(source, rules), rules):
                    findings.n_graphs += len(batch)
                    progress(done, f"{findings.n_graphs:,} graphs")
                    if not findings.failed:
                        yield batch
            except InputError as error:
                if findings.n_graphs > n_before and findings.skip_bad:
                    raise  # too late to leave the file out
                if isinstance(error, NotAGraphError) and source.in_folder:
                    findings.passed_over.append(source.label)
                else:
                    findings.errors.append(str(error))


def _named(source: Source, chunks: Iterator[Draft], rules: InputOptions) -> Iterator[GraphBatch]:
    """Call a file's only graph by its name, and one of several NAME:1, NAME:2, and so on."""
    n_before = 0
    batch = next(chunks, None)
    if batch is None:
        raise InputError(f"{source.label}: holds no graph; leave it out")
    while batch is not None:
        following, n_graphs = next(chunks, None), batch.n_graphs
        if n_before == 0 and n_graphs == 1 and following is None:
            names = [source.name]
        else:
            names = [f"{source.name}:{g}" for g in range(n_before + 1, n_before + n_graphs + 1)]
        yield build(batch, rules, names=np.array(names, object))
        batch, n_before = following, n_before + n_graphs


def _listed(items: list[str]) -> str:
    more = [f"and {len(items) - _MAX_LISTED:,} more"] if len(items) > _MAX_LISTED else []
    return "".join(f"\n  {item}" for item in items[:_MAX_LISTED] + more)
