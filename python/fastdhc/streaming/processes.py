"""Reads thousands of small files in worker processes, since each is mostly Python's work.

Only the commands do this. A library call must not start processes in its caller's program.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from fastdhc.graphs.batch import GraphBatch
from fastdhc.graphs.options import InputOptions
from fastdhc.io.discovery import find_sources
from fastdhc.io.findings import Findings
from fastdhc.io.pipeline import read_sources
from fastdhc.io.reading import Paths
from fastdhc.streaming.tasks import LARGE_BYTES, Task, gathered, plan_tasks, size_of

_FILES_A_PROCESS = 2000  # fewer would not repay its start
_TASKS_AT_ONCE_A_PROCESS = 16  # bounds the graphs that wait to be taken


def read_on_all_cores(paths: Paths, options: InputOptions) -> Iterator[GraphBatch]:
    """Yield the graphs that `iter_read` would."""
    sources = find_sources(paths, options)
    n_processes = min(options.thread_count, len(sources) // _FILES_A_PROCESS)
    if n_processes > 1 and max(map(size_of, sources)) < LARGE_BYTES:
        tasks = plan_tasks(sources, options, n_processes)
        results = _results(tasks, replace(options, n_threads=1), n_processes)
        yield from gathered(results, len(sources), options)
    else:
        findings = Findings(options)
        yield from read_sources(sources, options, findings)
        findings.conclude()


def _results(
    tasks: Iterator[Task], options: InputOptions, n_processes: int
) -> Iterator[tuple[Task, list[GraphBatch], Findings]]:
    from joblib import Parallel, delayed

    with Parallel(n_processes, batch_size=1, max_nbytes=None) as parallel:
        while some := list(islice(tasks, _TASKS_AT_ONCE_A_PROCESS * n_processes)):
            results = parallel(delayed(_read)(task, options) for task in some)
            for task, (batches, findings) in zip(some, results, strict=True):
                yield task, batches, findings


def _read(task: Task, options: InputOptions) -> tuple[list[GraphBatch], Findings]:
    findings = Findings(options)
    return list(read_sources(task.sources, options, findings)), findings
