"""Lists the sources that paths stand for, and finds the reader of each."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from fastdhc._util.errors import InputError
from fastdhc._util.types import PathLike
from fastdhc.graphs.drafts import Draft
from fastdhc.graphs.options import InputOptions
from fastdhc.io import archives
from fastdhc.io.formats import registry
from fastdhc.io.source import NotAGraphError, Source

_HIDDEN = (".", "~$", "__MACOSX")  # the second is Excel's lock file


def find_sources(paths: PathLike | Iterable[PathLike]) -> list[Source]:
    """List files as they are given, and the content of folders in natural order."""
    sources = []
    for given in [paths] if isinstance(paths, str | os.PathLike) else paths:
        if not isinstance(given, str | os.PathLike):
            raise InputError(f"a {type(given).__name__} is not a path; for graphs, use as_batch")
        path = Path(given).expanduser()
        source = Source(path.absolute(), str(path), Path(os.path.abspath(path)).name)  # noqa: PTH100 (keeps a link's name)
        sources += _list_folder(source) if path.is_dir() else [source]
    uses = Counter(source.name for source in sources)
    return [replace(s, name=s.label) if uses[s.name] > 1 else s for s in sources]


def is_archive(source: Source) -> bool:
    """Whether it is a zip file that was asked for by name, and so stands for a folder."""
    return not source.in_folder and source.path.suffix.lower() == ".zip"


@contextmanager
def archived_sources(archive: Source) -> Iterator[list[Source]]:
    """List what a zip file holds, for as long as it is unpacked."""
    with archives.extracted(archive) as folder:
        yield _list_folder(replace(archive, path=folder, name=archive.name[: -len(".zip")]))


def read_source(source: Source, rules: InputOptions) -> Iterator[Draft]:
    """Yield the graphs of a file, or of a folder that is one data set, in chunks."""
    if not source.path.is_dir():
        return registry.recognise(source).read(source, rules)
    if source.in_folder:
        raise NotAGraphError(f"{source.label}: is a folder")
    if found := registry.recognise_folder(source, _visible_names(source)):
        return found.read(source, rules)
    raise InputError(f"{source.label}: is an empty folder; check the path")


def _list_folder(folder: Source) -> list[Source]:
    names = _visible_names(folder)
    if not names or registry.recognise_folder(folder, names):
        return [folder]
    return [
        Source(folder.path / name, str(Path(folder.label, name)), name, in_folder=True)
        for name in sorted(names, key=_natural_key)
    ]


def _visible_names(folder: Source) -> list[str]:
    return [path.name for path in folder.path.iterdir() if not path.name.startswith(_HIDDEN)]


def _natural_key(name: str) -> tuple[list[str | int], str]:
    parts = re.split(r"(\d+)", name.casefold())
    return [int(part) if position % 2 else part for position, part in enumerate(parts)], name
