"""The same path on a Dask cluster. Workers read the files, and send back rows."""

from collections import deque
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from copy import copy
from dataclasses import replace
from typing import Any

from fastdhc._util.errors import InputError
from fastdhc._util.extras import require
from fastdhc.graphs.options import InputOptions
from fastdhc.io.discovery import find_sources
from fastdhc.io.findings import Findings
from fastdhc.io.pipeline import read_sources
from fastdhc.io.reading import Paths
from fastdhc.io.results import Rows
from fastdhc.streaming.flow import rows_of
from fastdhc.streaming.methods import RowMethod
from fastdhc.streaming.tasks import Task, gathered, plan_tasks

_CONNECT_SECONDS = 10
_IN_FLIGHT_A_THREAD = 4
_MIN_TASKS_IN_FLIGHT, _MIN_PARTS_IN_FLIGHT = 256, 16


@contextmanager
def connected(client: Any) -> Iterator[Any]:
    """Give a client. One that is opened here, for an address, is also closed."""
    dask = require("distributed", "distributed")
    if not isinstance(client, str):
        try:
            client = client or dask.get_client()
        except ValueError as error:
            raise InputError("no Dask client is open; pass client=, or an address") from error
        yield client
        return
    try:
        own = dask.Client(client, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ConnectionError(
            f"no Dask scheduler answers at {client} ({error}); start one with `dask scheduler`, "
            "and give the address that it prints, such as tcp://HOST:8786"
        ) from error
    with own:
        yield own


def iter_cluster_rows(
    paths: Paths, method: RowMethod, options: InputOptions, client: Any
) -> Iterator[Rows]:
    """Yield the rows that one process would, with a bounded number of tasks in flight."""
    options = replace(options, n_threads=options.n_threads or 1)  # Dask runs a task on each core
    sources = find_sources(paths, options)
    n_threads = max(sum(client.nthreads().values()), 1)
    tasks = plan_tasks(sources, options, n_threads)
    with closing(_results(tasks, _Job(method, options), client, n_threads)) as results:
        yield from gathered(results, len(sources), options)


class _Job:
    """What all tasks share. Like a Task, it is no dataclass, which Dask would take apart."""

    def __init__(self, method: RowMethod, options: InputOptions) -> None:
        self.method, self.options = method, options

    def run(self, task: Task) -> tuple[list[Rows], Findings]:
        findings = Findings(self.options)
        batches = read_sources(task.sources, self.options, findings)
        return list(rows_of(batches, self.method, self.options)), findings


def _results(
    tasks: Iterable[Task], job: _Job, client: Any, n_threads: int
) -> Generator[tuple[Task, list[Rows], Findings], None, None]:
    """Run tasks, and yield their results in order."""
    # The result of a task, unlike scattered data, outlives the workers that hold it.
    shared = client.submit(copy, job, pure=False)
    in_flight: deque[tuple[Task, Any]] = deque()

    def oldest() -> tuple[Task, list[Rows], Findings]:
        chunks, findings = in_flight[0][1].result()
        return in_flight.popleft()[0], chunks, findings

    try:
        for task in tasks:
            # Files cost nothing while they wait, perhaps for workers yet to start. Parts hold text.
            least = _MIN_PARTS_IN_FLIGHT if task.is_part else _MIN_TASKS_IN_FLIGHT
            while len(in_flight) >= max(_IN_FLIGHT_A_THREAD * n_threads, least):
                yield oldest()
            in_flight.append((task, client.submit(_Job.run, shared, task, pure=False)))
        while in_flight:
            yield oldest()
    finally:
        client.cancel([future for _, future in in_flight])
