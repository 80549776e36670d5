"""Lists the files, and the folders that are one data set, that paths stand for."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path, PurePath

from fastdhc._util.errors import InputError
from fastdhc._util.types import PathLike
from fastdhc.graphs.options import InputOptions
from fastdhc.io import archives
from fastdhc.io.formats import registry
from fastdhc.io.source import NotAGraphError, Source, reached

_HIDDEN = (".", "~$", "__MACOSX")  # the second is Excel's lock file
_DIGITS = re.compile(r"(\d+)")


def find_sources(paths: PathLike | Iterable[PathLike], options: InputOptions) -> list[Source]:
    """List files as they are given, and the content of folders in natural order."""
    given = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
    sources, takes_pattern = [], False
    for item in given:
        if not isinstance(item, str | os.PathLike):
            raise InputError(f"a {type(item).__name__} is not a path; for graphs, use as_batch")
        path = Path(item).expanduser()
        name = Path(os.path.abspath(path)).name  # noqa: PTH100 (keeps a link's name)
        source = Source(path.absolute(), str(path), name, among_others=len(given) > 1)
        is_folder = path.is_dir()
        takes_pattern |= is_folder or is_archive(source)
        sources += _list_folder(source, options.pattern) if is_folder else [source]
    if options.pattern is not None and not takes_pattern:
        raise InputError(
            "pattern= chooses among a folder's files; give the folder, or drop pattern="
        )
    uses = Counter(source.name for source in sources)
    return [replace(s, name=s.label) if uses[s.name] > 1 else s for s in sources]


def is_archive(source: Source) -> bool:
    """Whether it is a zip file that was asked for by name, and so stands for a folder."""
    return not source.in_folder and source.path.suffix.lower() == ".zip"


@contextmanager
def archived_sources(archive: Source, options: InputOptions) -> Iterator[list[Source]]:
    """List what a zip file holds, for as long as it is unpacked."""
    with archives.extracted(archive) as folder:
        unpacked = replace(archive, path=folder, name=archive.name[: -len(".zip")])
        members = _list_folder(unpacked, options.pattern)
        if archive.among_others:  # another zip may hold the same names
            members = [replace(m, name=m.label) if m.in_folder else m for m in members]
        yield members


def format_of(source: Source, options: InputOptions) -> registry.Format:
    """Recognise a file, or a folder that is one data set."""
    return recognise(source, options)[0]


def recognise(source: Source, options: InputOptions) -> tuple[registry.Format, bytes]:
    """As `format_of`, with the first bytes of a file, so that its reader can go on from them."""
    was_chosen = not source.in_folder or options.pattern is not None
    if not source.path.is_dir():
        return registry.recognise(replace(source, in_folder=False) if was_chosen else source)
    if was_chosen and (found := registry.recognise_folder(source, _visible_names(source))):
        return found, b""
    if source.in_folder:
        raise NotAGraphError(
            f'{source.label}: is a folder; pattern="**/*" would read what it holds'
        )
    raise InputError(f"{source.label}: is an empty folder; check the path")


def _list_folder(folder: Source, pattern: str | None) -> list[Source]:
    if pattern is not None:
        names = _matching_names(folder, pattern)
    else:
        names = _visible_names(folder)
        if not names or registry.recognise_folder(folder, names):
            return [folder]
    among_others = folder.among_others or len(names) > 1
    label = Path(folder.label)
    return [
        Source(folder.path / name, str(label / name), name, True, among_others)
        for name in sorted(names, key=_natural_key)
    ]


def _visible_names(folder: Source) -> list[str]:
    with reached(folder):
        names = os.listdir(folder.path)  # noqa: PTH208 (much faster, for many thousand files)
    return [name for name in names if not name.startswith(_HIDDEN)]


def _matching_names(folder: Source, pattern: str) -> list[str]:
    """Return relative paths. Of folders, only data sets count, and those count whole."""
    parts = PurePath(pattern).parts
    if (
        not parts
        or PurePath(pattern).anchor
        or ".." in parts
        or any("**" in p != "**" for p in parts)
    ):
        raise InputError(
            f"pattern={pattern!r} is not usable: give a glob within the folder, such as "
            '"*.csv", or "**/*.csv" to descend'
        )
    names: list[str] = []
    data_sets: set[Path] = set()
    for path in sorted(set(folder.path.glob(f"{pattern}/*" if parts[-1] == "**" else pattern))):
        relative = path.relative_to(folder.path)
        if any(part.startswith(_HIDDEN) for part in relative.parts):
            continue
        if not data_sets.isdisjoint(relative.parents):
            continue
        if path.is_dir():
            inner = replace(folder, path=path, label=str(Path(folder.label, relative)))
            if not registry.recognise_folder(inner, _visible_names(inner)):
                continue
            data_sets.add(relative)
        names.append(relative.as_posix())
    if not names:
        raise InputError(
            f'{folder.label}: no file matches pattern="{pattern}"; "*.csv" matches in the folder '
            'itself, and "**/*.csv" in those below it too'
        )
    return names


def _natural_key(name: str) -> tuple[list[str | int], str]:
    parts = _DIGITS.split(name.casefold())
    return [int(part) if position % 2 else part for position, part in enumerate(parts)], name
