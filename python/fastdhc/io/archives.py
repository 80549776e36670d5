"""Unpacks compressed files into temporary ones, within the limit on expansion."""

import bz2
import gzip
import lzma
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from fastdhc._util.limits import check_expansion
from fastdhc.io.source import Source, parsed_as

COMPRESSIONS: dict[str, Callable[[Path], Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
}
_BLOCK = 1 << 22


def format_suffix(path: Path) -> str:
    """Return the extension in lower case, looking past that of a compression."""
    if path.suffix.lower() in COMPRESSIONS:
        path = Path(path.stem)
    return path.suffix.lower()


@contextmanager
def decompressed(source: Source) -> Iterator[Source]:
    """Give a plain file for a compressed one. Readers can then seek, map and read twice."""
    opener = COMPRESSIONS.get(source.path.suffix.lower())
    if opener is None:
        yield source
        return
    packed_bytes = source.path.stat().st_size
    with TemporaryDirectory(prefix="fastdhc-") as folder:
        plain = Path(folder, f"plain{format_suffix(source.path)}")
        with opener(source.path) as packed, plain.open("wb") as out:
            while True:
                with parsed_as(source, "compressed"):
                    block = packed.read(_BLOCK)
                if not block:
                    break
                out.write(block)
                check_expansion(source.label, packed_bytes, out.tell())
        yield replace(source, path=plain)


def check_zip(source: Source, kind: str) -> None:
    """Refuse a zip-based file by its declared sizes, past which zipfile never unpacks."""
    with parsed_as(source, kind), zipfile.ZipFile(source.path) as archive:
        unpacked_bytes = sum(member.file_size for member in archive.infolist())
    check_expansion(source.label, source.path.stat().st_size, unpacked_bytes)


@contextmanager
def extracted(source: Source) -> Iterator[Path]:
    """Give the folder that a zip file holds."""
    check_zip(source, "zip")
    with TemporaryDirectory(prefix="fastdhc-") as temporary:
        with parsed_as(source, "zip"), zipfile.ZipFile(source.path) as archive:
            archive.extractall(temporary)
        folder = Path(temporary)
        while True:
            inside = [p for p in folder.iterdir() if not p.name.startswith((".", "__MACOSX"))]
            if len(inside) != 1 or not inside[0].is_dir():
                break
            folder = inside[0]
        yield folder
