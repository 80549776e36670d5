"""Takes each source through recognising, parsing and building, with threads across files."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice

import numpy as np

from fastdhc._util.errors import InputError
from fastdhc._util.progress import Progress
from fastdhc._util.types import Array
from fastdhc.adapters.objects import CHUNK_GRAPHS
from fastdhc.graphs.batch import GraphBatch
from fastdhc.graphs.build import build
from fastdhc.graphs.drafts import Draft
from fastdhc.graphs.options import InputOptions
from fastdhc.io import discovery
from fastdhc.io.findings import Findings
from fastdhc.io.formats.registry import THREADED_EXTENSIONS
from fastdhc.io.source import Source

_CHUNK_ENTRIES = 1 << 22
# Smaller files are mostly Python's work, and larger ones keep all threads busy by themselves.
_SHARED_SIZES = range(1 << 15, 1 << 24)
_SHARED_BYTES_A_THREAD = 1 << 26


def read_sources(
    sources: Sequence[Source], options: InputOptions, findings: Findings
) -> Iterator[GraphBatch]:
    """Yield the graphs of sources, gathered into chunks, and note all faults in `findings`."""
    pending: list[GraphBatch] = []
    n_graphs = n_entries = 0
    for batch in _read_each(sources, options, findings):
        if findings.failed:
            continue  # the rest are still read, to be reported together
        if len(batch.indices) >= _CHUNK_ENTRIES and pending:
            yield GraphBatch.concatenate(pending)  # joining would copy a huge graph
            pending, n_graphs, n_entries = [], 0, 0
        pending.append(batch)
        n_graphs, n_entries = n_graphs + len(batch), n_entries + len(batch.indices)
        if n_graphs >= CHUNK_GRAPHS or n_entries >= _CHUNK_ENTRIES:
            yield GraphBatch.concatenate(pending)
            pending, n_graphs, n_entries = [], 0, 0
    if pending and not findings.failed:
        yield GraphBatch.concatenate(pending)


def _read_each(
    sources: Sequence[Source], options: InputOptions, findings: Findings
) -> Iterator[GraphBatch]:
    n_threads, done = options.thread_count, 0
    with Progress("reading", len(sources), "file") as progress:
        while done < len(sources):
            shared = _to_share(sources, done, n_threads)
            if len(shared) > 1:
                batches = _read_together(shared, options, findings, n_threads)
            else:
                batches = _read_one(sources[done], options, findings)
            for batch in batches:
                progress(done, f"{findings.n_graphs:,} graphs")
                yield batch
            done += max(len(shared), 1)


def _to_share(sources: Sequence[Source], first: int, n_threads: int) -> Sequence[Source]:
    """Return the next files, as far as each is best read by a thread of its own."""
    end, room = first, n_threads * _SHARED_BYTES_A_THREAD * (n_threads > 1)
    while end < len(sources) and room > 0 and sources[end].extension in THREADED_EXTENSIONS:
        size = 0
        with suppress(OSError):  # its reader will say what is wrong
            size = sources[end].path.stat().st_size
        if size not in _SHARED_SIZES:
            break
        end, room = end + 1, room - size
    return sources[first:end]


def _read_together(
    sources: Sequence[Source], options: InputOptions, findings: Findings, n_threads: int
) -> Iterator[GraphBatch]:
    """Start each file on a thread. All threads have ended before anything is yielded."""
    alone = replace(options, n_threads=max(n_threads // len(sources), 1))

    def start(source: Source) -> tuple[Iterator[GraphBatch], Findings]:
        own = Findings(options)
        batches = _read_one(source, alone, own)
        return chain(list(islice(batches, 2)), batches), own  # a longer stream waits its turn

    pool = ThreadPoolExecutor(n_threads)
    try:
        started = list(pool.map(start, sources))
    finally:
        pool.shutdown(cancel_futures=True)
    for batches, own in started:
        yield from batches
        findings.add(own)


def _read_one(source: Source, options: InputOptions, findings: Findings) -> Iterator[GraphBatch]:
    n_before = findings.n_graphs
    try:
        if discovery.is_archive(source):
            with discovery.archived_sources(source, options) as members:
                yield from _read_each(members, options, findings)
            return
        found, start = discovery.recognise(source, options)
        if source.part is None:
            drafts = found.read(replace(source, start=start), options)
        else:
            drafts = iter([source.part.parse(options)])
        for draft, names in _named(source, drafts):
            batch = build(draft, options, findings.notices, names)
            del draft  # it may be larger than the batch
            findings.n_graphs += len(batch)
            if len(batch):
                yield batch
        findings.note_success(source, found)
    except InputError as error:
        if findings.n_graphs > n_before and options.skip_bad:
            raise  # too late to leave the file out
        findings.note_error(source, error)


def _named(source: Source, drafts: Iterator[Draft]) -> Iterator[tuple[Draft, Array]]:
    """Yield each draft with the names of its graphs.

    A file's only graph is called as the file is, and one of several NAME:1, NAME:2, and so on.
    Names that the file gives are kept, behind NAME: if other files could give the same.
    """
    ahead = list(islice(drafts, 1))
    if not ahead:
        raise InputError(f"{source.label}: holds no graph; leave it out")
    if source.part is None and ahead[0].n_graphs == 1 and "names" not in ahead[0].columns.graphs:
        ahead += islice(drafts, 1)
        if len(ahead) == 1:
            yield ahead.pop(), np.array([source.name], object)
            return
    first = ahead[0].first_graph
    for draft in chain((ahead.pop(0) for _ in range(len(ahead))), drafts):
        own = draft.columns.graphs.get("names")
        if own is None:
            own = np.arange(first + 1, first + draft.n_graphs + 1)
        elif draft.names_are_ids or not source.among_others:
            yield draft, own
            continue
        prefix = f"{source.name}:"
        yield draft, np.array([f"{prefix}{name}" for name in own.tolist()], object)
        first += draft.n_graphs
