"""Shares a call's files out as tasks: small ones in groups, and large ones in parts.

The client cuts a large file and sends the text, which is smaller than the rows that come back.
That serves compressed files too, in which no worker could start halfway.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice
from typing import NamedTuple, NoReturn, TypeVar

from fastdhc._util.errors import InputError
from fastdhc._util.progress import Progress
from fastdhc.graphs.options import InputOptions
from fastdhc.io.discovery import format_of
from fastdhc.io.findings import Findings
from fastdhc.io.source import Part, Source

Chunk = TypeVar("Chunk")

_MAX_FILES_A_TASK = 256
_TASKS_A_THREAD = 16  # so that the last task to finish holds the others up little
LARGE_BYTES = 1 << 22


class Task:
    """Whole files, or one part of a file."""

    def __init__(self, sources: list[Source], n_files_before: int, continues_file: bool) -> None:
        self.sources = sources
        self.n_files_before = n_files_before
        self.continues_file = continues_file
        self.is_part = sources[0].part is not None


def plan_tasks(sources: Sequence[Source], options: InputOptions, n_threads: int) -> Iterator[Task]:
    """Yield tasks in the order of the graphs. A large file is read as its tasks are taken."""
    group_size = min(len(sources) // (_TASKS_A_THREAD * n_threads) + 1, _MAX_FILES_A_TASK)
    sizes = list(map(size_of, sources))
    large = min(LARGE_BYTES, sum(sizes) // n_threads)
    group: list[Source] = []
    for position, (source, size) in enumerate(zip(sources, sizes, strict=True)):
        parts = _parts_of(source, options) if size >= large else None
        if group and (parts is not None or len(group) == group_size):
            yield Task(group, position - len(group), False)
            group = []
        if parts is None:
            group.append(source)
        else:
            for number, part in enumerate(parts):
                yield Task([replace(source, part=part)], position, number > 0)
    if group:
        yield Task(group, len(sources) - len(group), False)


def gathered(
    results: Iterable[tuple[Task, list[Chunk], Findings]], n_files: int, options: InputOptions
) -> Iterator[Chunk]:
    """Yield the tasks' chunks, and raise and warn as if one process had read all files."""
    findings = Findings(options)
    n_before, is_given_up = 0, False
    with Progress("reading", n_files, "file") as progress:
        for task, chunks, found in results:
            if not task.continues_file:
                n_before, is_given_up = findings.n_graphs, False
            elif is_given_up:  # a file is read up to its first fault
                continue
            if task.is_part and found.first_error:
                if options.skip_bad and findings.n_graphs > n_before:
                    raise found.first_error  # too late to leave the file out
                is_given_up = True
            findings.add(found)
            progress(task.n_files_before, f"{findings.n_graphs:,} graphs")
            if not findings.failed:
                yield from chunks
    findings.conclude()


def size_of(source: Source) -> int:
    with suppress(OSError):  # its reader will say what is wrong
        return source.path.stat().st_size
    return 0


def _parts_of(source: Source, options: InputOptions) -> Iterator[Part] | None:
    """Return a file's parts, or None if it has fewer than two, or no good start."""
    try:
        split = format_of(source, options).split
        parts = split(source, options) if split else None
    except InputError:
        return None
    if parts is None:
        return None
    parts = _up_to_a_fault(parts)
    first = list(islice(parts, 2))
    return chain(first, parts) if len(first) == 2 else None


class _Fault(NamedTuple):
    """Stands for the part that could not be cut, so that it is reported like any other."""

    error: InputError

    def parse(self, options: InputOptions) -> NoReturn:
        raise self.error


def _up_to_a_fault(parts: Iterator[Part]) -> Iterator[Part]:
    try:
        yield from parts
    except InputError as error:
        yield _Fault(error)
