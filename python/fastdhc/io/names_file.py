"""The table beside a .npy or .npz result that says what its rows are.

The user never names this file, so it replaces only the names of the array that is being replaced.
A user's own array can have just such a table, so results carry a mark that no reader minds.
"""

import csv
import filecmp
import time
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from fastdhc.io.atomic import Staged
from fastdhc.io.results import KEY_HEADERS

ARRAY_SUFFIXES = (".npy", ".npz")
NPY_HEADER_BYTES = 448  # the mark of a .npy result: blanks pad its header far beyond NumPy's 128
NPZ_COMMENT = b"fastdhc result"
_LOCK_SECONDS = 30


def names_file_of(array: Path) -> Path:
    return array.with_name(f"{array.stem}.names.csv")


def count_names(names_file: Path) -> int | None:
    """Return the rows of a names file, or None for a file of another kind."""
    if not names_file.is_file():
        return None
    with names_file.open(encoding="utf-8", errors="replace", newline="") as file:
        try:
            records = csv.reader(file)
            return sum(1 for _ in records) if next(records, None) in KEY_HEADERS else None
        except csv.Error:
            return None


def _shape_of(array: Path) -> tuple[int, ...]:
    """Return the shape of a result, or () for any other file."""
    try:
        if not array.is_file():
            return ()
        if array.suffix.lower() == ".npy":
            values = np.lib.format.open_memmap(array, mode="r")
            return tuple(values.shape) if values.offset == NPY_HEADER_BYTES else ()
        with zipfile.ZipFile(array) as archive, archive.open("shape.npy") as member:
            shape = tuple(np.lib.format.read_array(member).tolist())
            return shape if archive.comment == NPZ_COMMENT else ()
    except (KeyError, TypeError, ValueError, zipfile.BadZipFile):
        return ()


def is_result(array: Path) -> bool:
    """Whether an array file is an earlier result, with its names beside it."""
    return names_file_of(array).exists() and bool(_shape_of(array))


def other_use(array: Path) -> str | None:
    """Say why an existing names file is not this array's alone."""
    names_file = names_file_of(array)
    if not names_file.exists():
        return None
    shape = (count_names(names_file),)
    for suffix in ARRAY_SUFFIXES:
        sibling = array.with_suffix(suffix)
        if suffix != array.suffix.lower() and _shape_of(sibling)[:1] == shape:
            return f"{names_file} names the rows of {sibling}"
    if _shape_of(array)[:1] != shape:
        return f"{names_file} exists, and is not known to belong to an earlier result {array.name}"
    return None


def publish_both(array: Path, values: Staged, names: Staged) -> None:
    """Put a finished array and its names in place, unless other names would be lost."""
    with _locked(names.target):
        reason = other_use(array)
        if reason and names.hidden and not filecmp.cmp(names.hidden, names.target, shallow=False):
            raise FileExistsError(
                f"cannot write {array}, whose names would replace others: {reason}; choose "
                "another name, or move that file away"
            )
        try:
            names.publish()
        finally:  # even Ctrl-C must not part the two
            if not (names.hidden and names.hidden.exists()):
                values.publish()


@contextmanager
def _locked(names_file: Path) -> Iterator[None]:
    """Keep out other runs, whose two renames could fall between ours."""
    lock = names_file.with_name(f".{names_file.name}.lock")
    deadline = time.monotonic() + _LOCK_SECONDS
    while True:
        try:
            lock.touch(exist_ok=False)
            break
        except FileExistsError:
            if time.monotonic() > deadline:
                raise TimeoutError(
                    f"another run is writing {names_file}; if none is, remove {lock}"
                ) from None
            time.sleep(0.01)
    try:
        yield
    finally:
        lock.unlink()
