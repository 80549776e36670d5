"""Lists the sources that paths stand for, and finds the reader of each."""

import os
import re
import stat
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from fastdhc._util.errors import InputError
from fastdhc._util.types import PathLike
from fastdhc.graphs.batch import GraphBatch
from fastdhc.graphs.options import InputOptions
from fastdhc.io import archives
from fastdhc.io.formats import arrays, graph6, mapped, markup, tabular, tu
from fastdhc.io.source import NotAGraphError, Source

Reader = Callable[[Source, InputOptions], Iterator[GraphBatch]]

READERS: dict[str, Reader] = {
    **dict.fromkeys((".csv", ".tsv", ".txt", ".dat", ".tab", ".adj", ".edge"), tabular.read_text),
    **dict.fromkeys((".edges", ".edgelist", ".el", ".ncol"), tabular.read_edge_list),
    **dict.fromkeys((".g6", ".graph6"), graph6.read_graph6),
    **dict.fromkeys((".net", ".pajek"), markup.read_pajek),
    ".gml": markup.read_gml,
    ".graphml": markup.read_graphml,
    ".mat": arrays.read_mat,
    ".mtx": arrays.read_mtx,
    ".npy": arrays.read_npy,
    ".npz": arrays.read_npz,
    ".xlsx": tabular.read_xlsx,
}
_NOTES = re.compile(
    r"(read_?me|licen[sc]e|notes?|changes|changelog|citation)(\.\w+)?", re.IGNORECASE
)
_HIDDEN = (".", "~$", "__MACOSX")  # the second is Excel's lock file
_FOREIGN = {".json", ".md", ".parquet", ".pdf", ".pickle", ".pkl", ".png", ".pt", ".py", ".xls"}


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


def read_source(source: Source, rules: InputOptions) -> Iterator[GraphBatch]:
    """Yield the graphs of a file, or of a folder that is one data set, in chunks."""
    try:
        if source.path.is_dir():
            if source.in_folder:
                raise NotAGraphError(f"{source.label}: is a folder")
            yield from (_folder_reader(source, _visible_names(source)) or _no_reader)(source, rules)
            return
        reader = _file_reader(source)
        with archives.decompressed(source) as plain:
            yield from reader(plain, rules)
    except (FileNotFoundError, NotADirectoryError, PermissionError) as error:
        raise InputError(
            f"{source.label}: {error.strerror}; check the path and its rights"
        ) from error


def _file_reader(source: Source) -> Reader:
    suffix = archives.format_suffix(source.path)
    is_doubtful = suffix not in READERS or _NOTES.fullmatch(source.path.name)
    if suffix in _FOREIGN or (source.in_folder and is_doubtful):
        raise NotAGraphError(
            f"{source.label}: is not a graph file; save it as one of {' '.join(READERS)}"
        )
    if not stat.S_ISREG(source.path.stat().st_mode):
        raise NotAGraphError(f"{source.label}: is not a regular file; save its content to one")
    return READERS.get(suffix, tabular.read_text)


def _folder_reader(source: Source, names: list[str]) -> Reader | None:
    if name := tu.find_name(source.path, names):
        return lambda source, rules: tu.read_tu(source, name, rules)
    return mapped.read_mapped if mapped.FILES.issubset(names) else None


def _no_reader(source: Source, _: InputOptions) -> Iterator[GraphBatch]:
    raise InputError(f"{source.label}: is an empty folder; check the path")


def _list_folder(folder: Source) -> list[Source]:
    names = _visible_names(folder)
    if not names or _folder_reader(folder, names):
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
