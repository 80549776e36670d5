"""What every reader is given: a file's bytes, unpacked within the limits, and the shared errors."""

import errno
import importlib
import io
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, BinaryIO, Protocol, cast

import numpy as np

from fastdhc._util.errors import InputError
from fastdhc._util.limits import check_expansion
from fastdhc.graphs.drafts import Draft
from fastdhc.graphs.options import InputOptions

# The module that unpacks each. ISA-L takes half of zlib's time.
_COMPRESSIONS = {"gzip": "isal.igzip", "bzip2": "bz2", "xz": "lzma"}
_COMPRESSED = re.compile(
    rb"(?P<gzip>\x1f\x8b)|(?P<bzip2>BZh[1-9](?:1AY&SY|\x17rE8P\x90))|(?P<xz>\xfd7zXZ\0)"
)
_FILE_NAME = re.compile(
    r"(?is)(.*?)(\.p(?:conn|tseries)\.nii|(?!\.(?:gz|bz2|xz)\Z)\.[^./\\]+)?(?:\.(?:gz|bz2|xz))?"
)
_BLOCK = 1 << 20
START_BYTES = 1 << 16  # by which a format is recognised, and most often a table's head too


class NotAGraphError(InputError):
    """A file that is plainly something else. In a folder, it is named and passed over."""


class Part(Protocol):
    """Some of a file's records, not yet parsed: plain data, which can be sent to a worker."""

    def parse(self, options: InputOptions, /) -> Draft: ...


@dataclass(frozen=True)
class Source:
    """One file or folder to read."""

    path: Path  # where the bytes are, perhaps in an unpacked zip file
    label: str  # what messages call it
    name: str  # what its graph is called
    in_folder: bool = False  # found there, and not asked for by name
    among_others: bool = False  # the same call reads other files too
    part: Part | None = None  # all that is to be read of it
    start: bytes = field(default=b"", repr=False)  # what `read_start` gave, if it is kept

    @property
    def extension(self) -> str:
        """The extension in lower case, looking past that of a compression."""
        return split_extension(self.path.name)[1]

    def open(self) -> BinaryIO:
        """Return a stream of the content, unpacked if it starts as gzip, bzip2 or xz does."""
        with reached(self):
            file = self.path.open("rb")
        if packed := _COMPRESSED.match(file.peek()):
            return io.BufferedReader(_Unpacked(self, file, str(packed.lastgroup)))
        return file

    def open_seekable(self) -> BinaryIO:
        """Return a stream for a library that jumps about. A compressed file is held in memory."""
        file = self.open()
        if file.seekable():
            return file
        with file:
            return io.BytesIO(file.read())

    def read_start(self, n_bytes: int) -> bytes:
        """Return the first bytes of the content."""
        with self.open() as file:
            return file.read(n_bytes)

    def read(self) -> memoryview:
        """Return all the content. It is never mapped, so a file that changes cannot crash us."""
        with self.open() as file:
            if not file.seekable():
                unpacked = bytearray()  # grows in place, where joining blocks takes twice the room
                while block := file.read(_BLOCK):
                    unpacked += block
                return memoryview(unpacked)
            content = np.empty(os.fstat(file.fileno()).st_size, np.uint8).data  # on huge pages
            return content[: cast(io.BufferedReader, file).readinto(content)]


def split_extension(file_name: str) -> tuple[str, str]:
    """Return the stem, and the extension in lower case, both without that of a compression."""
    parts = _FILE_NAME.fullmatch(file_name)
    assert parts is not None, "every part is optional"
    return parts[1], (parts[2] or "").lower()


@contextmanager
def reached(source: Source) -> Iterator[None]:
    """Report a path that is missing or forbidden as a fault of the input."""
    try:
        yield
    except (FileNotFoundError, NotADirectoryError, IsADirectoryError, PermissionError) as error:
        raise InputError(
            f"{source.label}: {error.strerror}; check the path and its rights"
        ) from error


@contextmanager
def parsed_as(source: Source, kind: str) -> Iterator[None]:
    """Report what another library's parser raises as a fault of the file.

    Faults of the machine or the install pass through, so that `skip_bad` never drops a good file.
    """
    try:
        yield
    except (InputError, MemoryError, ImportError):
        raise
    except Exception as error:
        # A parser's own OSError has no number, and a damaged offset makes a seek invalid.
        if isinstance(error, OSError) and error.errno not in (None, errno.EINVAL):
            raise
        raise InputError(
            f"{source.label}: is not a readable {kind} file ({type(error).__name__}: "
            f"{str(error)[:200]}); check that it is whole, and that its extension is right"
        ) from error


class _Unpacked(io.RawIOBase):
    """The content of a compressed file, which is refused once it passes the limit on expansion."""

    def __init__(self, source: Source, file: BinaryIO, compression: str) -> None:
        self._source, self._file, self._compression = source, file, compression
        self._content = importlib.import_module(_COMPRESSIONS[compression]).open(file)
        self._n_packed, self._n_unpacked = os.fstat(file.fileno()).st_size, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        with parsed_as(self._source, self._compression):
            n_read: int = self._content.readinto(memoryview(buffer)[:_BLOCK])
        self._n_unpacked += n_read
        check_expansion(self._source.label, self._n_packed, self._n_unpacked)
        return n_read

    def tell(self) -> int:
        return self._n_unpacked

    def close(self) -> None:
        self._content.close()
        self._file.close()
        super().close()
