"""Zip files: checks their size before a library opens them, and unpacks those that hold folders."""

import errno
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from fastdhc._util.errors import InputError
from fastdhc._util.limits import check_expansion
from fastdhc.io.source import Source, parsed_as

_FAULTS_OF_A_NAME = (errno.ENAMETOOLONG, errno.EEXIST, errno.ENOTDIR, errno.EISDIR)


class TemporaryFolderError(OSError):
    """The temporary folder is full or unusable, which is no fault of the input."""


@contextmanager
def open_zip(source: Source, kind: str) -> Iterator[zipfile.ZipFile]:
    """Open a zip-based file. Its declared sizes are checked, and zipfile never unpacks more."""
    with source.open_seekable() as file:
        with parsed_as(source, kind):
            archive = zipfile.ZipFile(file)
        with archive:
            unpacked_bytes = sum(member.file_size for member in archive.infolist())
            check_expansion(source.label, source.path.stat().st_size, unpacked_bytes)
            yield archive


def check_zip(source: Source, kind: str) -> None:
    """Refuse a zip-based file that is damaged, or unpacks to too much."""
    with open_zip(source, kind):
        pass


@contextmanager
def extracted(source: Source) -> Iterator[Path]:
    """Give the folder that a zip file holds."""
    with _writing_temporary(source):
        temporary = TemporaryDirectory(prefix="fastdhc-")
    with temporary:
        folder = Path(temporary.name)
        with open_zip(source, "zip") as archive, _writing_temporary(source):  # noqa: SIM117
            with parsed_as(source, "zip"):
                archive.extractall(folder)
        while True:
            inside = [p for p in folder.iterdir() if not p.name.startswith((".", "__MACOSX"))]
            if len(inside) != 1 or not inside[0].is_dir():
                break
            folder = inside[0]
        yield folder


@contextmanager
def _writing_temporary(source: Source) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno in _FAULTS_OF_A_NAME:
            raise InputError(
                f"{source.label}: holds a name that no file can have here ({error.strerror}); "
                "rename that member"
            ) from error
        raise TemporaryFolderError(
            error.errno,
            f"could not unpack {source.label} into the temporary folder ({error.strerror}); make "
            "room there, or set TMPDIR to a folder that has some",
        ) from error
