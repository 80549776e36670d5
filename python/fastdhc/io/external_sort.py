"""Sorts an edge list that memory cannot hold into the folder of arrays that `mapped` reads."""

import shutil
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from fastdhc._util.arrays import offsets_of, owner_of, renumber, sort_distinct
from fastdhc._util.errors import InputError
from fastdhc._util.limits import check_node_count
from fastdhc._util.progress import Progress
from fastdhc._util.types import Array, PathLike
from fastdhc.graphs import csr
from fastdhc.io._old import find_end_columns
from fastdhc.io.archives import decompressed
from fastdhc.io.formats.mapped import NAMES_FILE
from fastdhc.io.source import Source
from fastdhc.io.text import ENCODING, load_block, sniff

_BYTES_A_BLOCK = 1 << 25
_KEYS_A_MERGE = 1 << 23


def convert_edge_list(path: PathLike, folder: PathLike) -> None:
    """Sort a text edge list of any size into a new folder that `read` maps into memory.

    The ids must be integers. Memory grows with the nodes only; the edges pass through
    temporary files beside `folder`, of 32 bytes a line.
    """
    path, folder = Path(path), Path(folder)
    if not path.is_file():
        raise InputError(f"{path}: is not a file; check the path")
    if folder.exists():
        raise InputError(f"{folder}: exists already; remove it, or choose another name")
    with (
        decompressed(Source(path, str(path), path.name)) as source,
        TemporaryDirectory(prefix=".fastdhc-", dir=folder.parent) as temporary,
    ):
        work, out = Path(temporary), Path(temporary, "out")
        out.mkdir()
        ids, runs = _spill_blocks(source, work)
        np.save(out / NAMES_FILE, ids)
        degree_bounds = np.zeros(len(ids), np.int64)
        with Progress("sorting", len(runs), "block") as progress:
            for done, run in enumerate(runs):
                _sort_block(run, ids, degree_bounds)
                progress(done)
        _merge_runs(runs, offsets_of(degree_bounds), out)
        shutil.move(out, folder)


def _edge_blocks(source: Source) -> Iterator[Array]:
    layout = sniff(source)
    n_above, header, width = layout.preamble
    if (
        n_above == len(layout.head)
        or not 2 <= width <= 3
        or (header and find_end_columns(header) not in (None, (0, 1)))
    ):
        raise InputError(f"{source.label}: needs lines of two integer ids, and at most a weight")
    line = layout.head[n_above].line
    with (
        source.path.open(encoding=ENCODING, errors="replace") as file,
        Progress("reading", None, "line") as progress,
    ):
        for _ in range(line - 1):
            file.readline()
        while lines := file.readlines(_BYTES_A_BLOCK):
            if any(text.strip() and not text.lstrip().startswith("#") for text in lines):
                cells = load_block(lines, layout)
                if (
                    cells is None
                    or (cells[:, :2] != np.floor(cells[:, :2])).any()
                    or np.isnan(cells).any()
                ):
                    raise InputError(
                        f"{source.label}: between lines {line} and {line + len(lines) - 1} is one "
                        "that is not two integer ids and at most a weight; mend it"
                    )
                ends = cells[:, :2].astype(np.int64)
                if width == 3 and (header is None or header[2].lower() == "weight"):
                    ends = np.concatenate(
                        [ends[cells[:, 2] != 0], _as_loops(ends[cells[:, 2] == 0])]
                    )
                yield ends
            progress(line := line + len(lines))


def _as_loops(ends: Array) -> Array:
    """A weight of zero is no edge, but its nodes exist."""
    return np.repeat(ends.reshape(-1, 1), 2, axis=1)


def _spill_blocks(source: Source, work: Path) -> tuple[Array, list[Path]]:
    """Save the edges block by block, and gather the ids that appear."""
    runs: list[Path] = []
    found = [np.empty(0, np.int64)]
    for ends in _edge_blocks(source):
        runs.append(work / f"{len(runs)}.npy")
        np.save(runs[-1], ends)
        found.append(sort_distinct(ends.flatten()))
        if sum(map(len, found)) > 2 * len(found[0]):  # merging at doublings keeps it linear
            found = [sort_distinct(np.concatenate(found))]
    ids = sort_distinct(np.concatenate(found))
    check_node_count(source.label, len(ids), len(ids))
    return ids, runs


def _sort_block(run: Path, ids: Array, degree_bounds: Array) -> None:
    own_ids, positions = renumber(np.load(run))
    ends = np.searchsorted(ids, own_ids)[positions].reshape(-1, 2)
    keys = csr.both_directions(*ends[ends[:, 0] != ends[:, 1]].T)
    np.add.at(degree_bounds, keys >> 32, 1)
    np.save(run, keys)


def _merge_runs(runs: list[Path], bounds: Array, out: Path) -> None:
    """Merge sorted runs, one range of nodes at a time."""
    n_nodes = len(bounds) - 1
    cuts = np.union1d(owner_of(np.arange(0, bounds[-1], _KEYS_A_MERGE), bounds), [0, n_nodes])
    splits = [np.searchsorted(np.load(run, mmap_mode="r"), cuts << 32) for run in runs]
    indptr = np.zeros(n_nodes + 1, np.int64)

    def write_header(n_entries: int) -> None:
        file.seek(0)  # its length does not depend on the count
        header = {"descr": np.dtype(np.int32).str, "fortran_order": False, "shape": (n_entries,)}
        np.lib.format.write_array_header_1_0(file, header)

    with (out / "indices.npy").open("wb") as file, Progress("merging", n_nodes, "node") as progress:
        write_header(0)
        for part, (begin, end) in enumerate(pairwise(cuts)):
            pieces = [
                np.array(np.load(run, mmap_mode="r")[split[part] : split[part + 1]])
                for run, split in zip(runs, splits, strict=True)
            ]
            keys = sort_distinct(np.concatenate(pieces))
            indptr[begin + 1 : end + 1] = np.bincount((keys >> 32) - begin, minlength=end - begin)
            file.write(keys.astype(np.int32).data)
            progress(int(end))
        write_header(int(np.cumsum(indptr, out=indptr)[-1]))
    np.save(out / "indptr.npy", indptr)
