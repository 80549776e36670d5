"""Holds results until all are in, and their width is known."""

import math
import pickle
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from itertools import chain
from typing import IO, Any

import numpy as np

from fastdhc._util.limits import check_automatic_width
from fastdhc.graphs.recipe import Recipe, merge_recipes
from fastdhc.io.results import Rows

_KEPT_IN_MEMORY = 1 << 25
_CELLS_AT_ONCE = 1 << 19


class Spool:
    """All rows of a run. It gives them back at one width, as often as it is gone through.

    Older chunks move to disk. The newest stays, so one huge graph's result is never copied.
    """

    def __init__(self, on_disk: bool) -> None:
        self.n_rows = self.width = 0
        self.recipe: Recipe = {}
        self._memory_limit = _KEPT_IN_MEMORY if on_disk else math.inf
        self._key_types: dict[str, np.dtype[Any]] = {}
        self._in_memory: list[Rows] = []
        self._bytes_in_memory = self._n_on_disk = 0
        self._file: IO[bytes] | None = None  # nameless: only we write what we unpickle

    def add(self, rows: Rows) -> None:
        self.n_rows, self.width = self.n_rows + len(rows), max(self.width, rows.width)
        self.recipe = merge_recipes([self.recipe, rows.recipe])
        for name, key in rows.keys.items():  # one file's nodes may be numbers, and another's text
            if self._key_types.setdefault(name, key.dtype) != key.dtype:
                both_whole = key.dtype.kind == self._key_types[name].kind == "i"
                self._key_types[name] = np.dtype(np.int64 if both_whole else object)
        if self._in_memory and self._bytes_in_memory + rows.nbytes > self._memory_limit:
            self._move_to_disk()
        self._in_memory.append(rows)
        self._bytes_in_memory += rows.nbytes

    def __iter__(self) -> Iterator[Rows]:
        for chunk in chain(self._from_disk(), self._in_memory):
            keys = {
                name: np.asarray(key, self._key_types[name]) for name, key in chunk.keys.items()
            }
            if chunk.width == self.width:
                yield replace(chunk, keys=keys)
                continue
            padding = (0, 0), (0, self.width - chunk.width)
            for rows in replace(chunk, keys=keys).pieces(_CELLS_AT_ONCE // self.width):
                yield replace(rows, values=np.pad(rows.values, padding, "edge"))

    def close(self) -> None:
        if self._file is not None:
            with suppress(OSError):  # what a full disk left unwritten is of no use
                self._file.close()

    def _move_to_disk(self) -> None:
        try:
            self._file = self._file or tempfile.TemporaryFile()  # noqa: SIM115 (see close)
            for rows in self._in_memory:
                pickler = pickle.Pickler(self._file, pickle.HIGHEST_PROTOCOL)
                pickler.fast = True  # or it would note each name, in case it came again
                pickler.dump(rows)
            self._file.flush()
        except OSError as error:
            raise OSError(
                error.errno,
                f"{error.strerror}: results wait in {tempfile.gettempdir()}; make room there, or "
                "set TMPDIR to a larger folder",
            ) from error
        self._n_on_disk += len(self._in_memory)
        self._in_memory, self._bytes_in_memory = [], 0

    def _from_disk(self) -> Iterator[Rows]:
        if self._file is not None:
            self._file.seek(0)
            for _ in range(self._n_on_disk):
                yield pickle.load(self._file)


@contextmanager
def spooled(chunks: Iterable[Rows], *, check_width: bool, on_disk: bool = True) -> Iterator[Spool]:
    """Take all chunks. With `check_width`, stop as soon as padding would blow the result up."""
    with closing(Spool(on_disk)) as spool:
        for rows in chunks:
            spool.add(rows)
            if check_width:
                check_automatic_width(spool.n_rows, spool.width)
        yield spool
