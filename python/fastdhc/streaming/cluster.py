"""The same path on a Dask cluster. Workers read the files, and send back rows."""

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from typing import Any

from fastdhc._util.errors import InputError
from fastdhc._util.extras import require
from fastdhc._util.progress import Progress
from fastdhc.graphs.options import InputOptions
from fastdhc.io.discovery import find_sources
from fastdhc.io.findings import Findings
from fastdhc.io.pipeline import read_sources
from fastdhc.io.reading import Paths
from fastdhc.io.results import Rows
from fastdhc.streaming.flow import rows_of
from fastdhc.streaming.methods import RowMethod

_CONNECT_SECONDS = 10
_MAX_FILES_A_TASK = 256
_TASKS_A_THREAD = 16  # so that the last task to finish holds the others up little
_MIN_TASKS_IN_FLIGHT = 256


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
    """Yield what `iter_rows` would, with a bounded number of tasks in flight."""
    options = replace(options, n_threads=options.n_threads or 1)  # Dask runs a task on each core
    sources, findings = find_sources(paths, options), Findings(options)
    n_threads = max(sum(client.nthreads().values()), 1)
    step = min(len(sources) // (_TASKS_A_THREAD * n_threads) + 1, _MAX_FILES_A_TASK)
    # A task, unlike scattered data, outlives the workers that hold its result.
    job = client.submit(_Job, _Opaque(method), _Opaque(options), pure=False)
    tasks = (
        client.submit(_run, job, _Opaque(sources[i : i + step]), pure=False)
        for i in range(0, len(sources), step)
    )
    in_flight = deque(islice(tasks, max(4 * n_threads, _MIN_TASKS_IN_FLIGHT)))
    try:
        with Progress("embedding", len(sources), "file") as progress:
            for done in range(0, len(sources), step):
                progress(done)
                chunks, found = in_flight[0].result()
                in_flight.popleft()
                in_flight.extend(islice(tasks, 1))
                findings.add(found)
                if not findings.failed:
                    yield from chunks
    finally:
        client.cancel(list(in_flight))
    findings.conclude()


class _Opaque:
    """Dask would search a bare list or dataclass for tasks, item by item."""

    def __init__(self, content: Any) -> None:
        self.content = content


class _Job:
    def __init__(self, method: _Opaque, options: _Opaque) -> None:
        self.method, self.options = method.content, options.content


def _run(job: _Job, sources: _Opaque) -> tuple[list[Rows], Findings]:
    findings = Findings(job.options)
    batches = read_sources(sources.content, job.options, findings)
    return list(rows_of(batches, job.method, job.options)), findings
