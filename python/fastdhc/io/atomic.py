"""Writes files that appear whole or not at all."""

import errno
import os
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from fastdhc._util.types import PathLike

_ANY_WRITER = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH
_MAX_LINKS = 40


@dataclass(frozen=True)
class Staged:
    """A file that is being written. A stream, such as a pipe, has no hidden copy."""

    file: BinaryIO
    target: Path
    hidden: Path | None

    def finish(self) -> None:
        """Do all that a full disk could stop."""
        self.file.flush()
        if self.hidden:
            os.fsync(self.file.fileno())
        self.file.close()

    def publish(self) -> None:
        """Let a finished file take the target's place."""
        if self.hidden:
            self.hidden.replace(self.target)


@contextmanager
def replacing(path: PathLike) -> Iterator[BinaryIO]:
    """Open a hidden file, which takes the place of `path` if the block succeeds."""
    with staging(path) as staged:
        yield staged.file
        staged.finish()
        staged.publish()


@contextmanager
def staging(path: PathLike) -> Iterator[Staged]:
    """Open a hidden file beside `path`, and remove it unless the block publishes it."""
    path = Path(path).expanduser()
    if is_stream(path):
        descriptor = _descriptor_of(path)
        # Opening /dev/stdout anew would empty the file that the shell appends to.
        with open(path if descriptor is None else os.dup(descriptor), "wb") as file:  # noqa: PTH123
            yield Staged(file, path, None)
        return
    check_writable(path)
    target = path.resolve()
    hidden = target.with_name(f".fastdhc-{os.urandom(8).hex()}.partial")
    try:
        with hidden.open("xb") as file:
            if target.exists():
                shutil.copymode(target, hidden)
            yield Staged(file, target, hidden)
    except OSError as error:
        if error.errno and error.filename in (None, str(hidden)):
            error.filename = str(path)
        raise
    finally:
        with suppress(OSError):  # it is published, or was never made
            hidden.unlink()


def is_stream(path: Path) -> bool:
    """Whether a path is a device, a pipe or an open descriptor, which cannot be replaced."""
    return _descriptor_of(path) is not None or (path.exists() and not path.is_file())


def check_writable(path: Path) -> None:
    """Refuse a read-only file, which a rename would replace all the same."""
    if path.exists() and not (path.stat().st_mode & _ANY_WRITER and os.access(path, os.W_OK)):
        reason = "The file is read-only; choose another name, or allow writing to it"
        raise PermissionError(errno.EACCES, reason, str(path))


def _descriptor_of(path: Path) -> int | None:
    """Return N if the path is /dev/fd/N, or leads there, as /dev/stdout does."""
    descriptors = Path("/dev/fd").resolve()
    for _ in range(_MAX_LINKS):
        if path.name.isdecimal() and path.parent.resolve() == descriptors:
            return int(path.name)
        if not path.is_symlink():
            break
        path = path.parent / path.readlink()
    return None
