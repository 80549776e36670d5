"""Embeds files on a Dask cluster. The workers read the files, and send back rows."""

import copy
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Any

import numpy as np
from scipy import sparse

from fastdhc._util.errors import InputError, require_integer
from fastdhc._util.extras import require
from fastdhc._util.progress import Progress
from fastdhc.graphs.options import InputOptions
from fastdhc.io.discovery import find_sources
from fastdhc.io.reading import Findings, Paths, read_sources
from fastdhc.io.source import Source
from fastdhc.io.writing import Rows
from fastdhc.streaming.dhce import embed_chunks
from fastdhc.streaming.spool import spooled, transform_chunks

__all__ = ["embed"]

_CONNECT_SECONDS = 10
_MAX_FILES_A_TASK = 256
_TASKS_A_THREAD = 16  # so that the last task to finish holds the others up little
_MIN_TASKS_IN_FLIGHT = 256


def embed(
    paths: Paths,
    client: Any = None,
    *,
    estimator: Any = None,
    width: int | None = None,
    return_names: bool = False,
    skip_bad: bool = False,
    **options: Any,
) -> Any:
    """Return what `dhce(read(paths))` or `estimator.transform(read(paths))` would, from a cluster.

    Parameters
    ----------
    paths
        As for `read`. The workers must see the files under the same absolute paths. A file is
        the smallest unit of work.
    client : dask.distributed.Client or str, optional
        Or a scheduler's address. By default, the current client.
    estimator : fitted transformer, optional
        It is sent to the cluster once. By default, DHC-E runs.
    width : int, optional
        As for `dhce`.
    return_names : bool
        Return (names, rows), and not the rows alone.
    skip_bad, **options
        As for `read`.
    """
    with connected(client) as live:
        chunks = iter_rows(paths, live, estimator, width, skip_bad, options)
        with spooled(chunks, check_width=estimator is None and width is None) as settled:
            keys, blocks = zip(*settled.chunks, strict=True)
    rows = sparse.vstack(blocks, "csr") if sparse.issparse(blocks[0]) else np.concatenate(blocks)
    return (np.concatenate([key["name"] for key in keys]), rows) if return_names else rows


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


def iter_rows(
    paths: Paths,
    client: Any,
    estimator: Any,
    width: int | None,
    skip_bad: bool,
    options: dict[str, Any],
) -> Iterator[Rows]:
    """Yield chunks of rows in the order of the files, with a bounded number of tasks in flight."""
    if width is not None:
        require_integer("width", width, 1)
        if estimator is not None:
            raise InputError("a fitted estimator has its own width; leave width= out")
    rules, sources, findings = (
        InputOptions.from_keywords(options),
        find_sources(paths),
        Findings(skip_bad),
    )
    n_threads = max(sum(client.nthreads().values()), 1)
    step = min(len(sources) // (_TASKS_A_THREAD * n_threads) + 1, _MAX_FILES_A_TASK)
    # A task, unlike scattered data, outlives the workers that hold its result.
    model = client.submit(_on_one_thread, estimator, pure=False)
    tasks = (
        client.submit(
            _embed, _Files(sources[i : i + step]), rules, model, width, skip_bad, pure=False
        )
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


class _Files:
    """One task's sources. Dask would search a bare list for tasks, item by item."""

    def __init__(self, sources: Sequence[Source]) -> None:
        self.sources = sources


def _on_one_thread(estimator: Any) -> Any:
    """Dask runs a task on each core already."""
    if not hasattr(estimator, "get_params"):
        return estimator
    own = [name for name in estimator.get_params() if name.rpartition("__")[2] == "n_threads"]
    return copy.deepcopy(estimator).set_params(**dict.fromkeys(own, 1))


def _embed(
    files: _Files, rules: InputOptions, estimator: Any, width: int | None, skip_bad: bool
) -> tuple[list[Rows], Findings]:
    findings = Findings(skip_bad)
    batches = read_sources(files.sources, rules, findings)
    if estimator is None:
        return list(embed_chunks(batches, width, n_threads=1, backend=None)), findings
    return list(transform_chunks(batches, estimator)), findings
