"""Sorts an edge list on disk, in three passes.

The first saves the parsed blocks, and learns the nodes. The second deals each line out to the
ranges of nodes that its ends lie in. A range then has all lines of its nodes, in the file's order,
so the third hands it to the ordinary builder, and keeps the rows of those nodes.
"""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from fastdhc._util.arrays import offsets_of, renumber, sort_distinct
from fastdhc._util.limits import check_node_count
from fastdhc._util.progress import Progress
from fastdhc._util.types import Array
from fastdhc.graphs import csr, refusals
from fastdhc.graphs.drafts import Entries, Meaning
from fastdhc.graphs.intake import find_edges
from fastdhc.graphs.options import InputOptions
from fastdhc.io.convert.streams import EdgeStream, Nodes
from fastdhc.io.formats.numbered import draft_graph

_ENDS_A_RANGE = 1 << 22
_MAX_RANGES = 1 << 15
_SAMPLE_STEP = 251  # a prime, which no pattern in the lines is likely to share


class Rows(NamedTuple):
    """The rows of some nodes, in ascending order. Any other node among them has none."""

    nodes: Array
    lengths: Array
    indices: Array
    weights: Array | None


class _Saved(NamedTuple):
    blocks: list[Path]
    ids: Array  # ascending
    sample: Array  # of the ids at the ends of lines
    has_values: bool


def sort_on_disk(
    stream: EdgeStream, work: Path, options: InputOptions
) -> tuple[int, dict[str, Array], Iterator[Rows]]:
    """Return the number of nodes, their columns, and their rows, which are made on demand."""
    saved = _save_blocks(stream, work)
    nodes = stream.nodes(saved.ids)
    names = nodes.columns["names"]
    # Each range costs some passes over all nodes, so more nodes call for larger ranges.
    step = max(
        max(_ENDS_A_RANGE, len(names) // 4) // _SAMPLE_STEP, len(saved.sample) // _MAX_RANGES
    )
    ordered = np.sort(saved.sample)
    firsts = nodes.of_ids[np.searchsorted(saved.ids, ordered[step::step])]
    cuts = np.union1d(firsts, [0, len(names)])

    paths = [work / f"range {number}" for number in range(len(cuts) - 1)]
    by_both_ends = not options.directed or stream.meaning is Meaning.EDGES
    _deal_out(saved, nodes, cuts, paths, by_both_ends)
    return len(names), nodes.columns, _build(stream, names, cuts, paths, saved.has_values, options)


def _save_blocks(stream: EdgeStream, work: Path) -> _Saved:
    paths: list[Path] = []
    found, samples = [np.empty(0, np.int64)], [np.empty(0, np.int64)]
    n_lines, has_values = 0, False
    with Progress("reading", None, "line") as progress:
        for ids, ends, values in stream.blocks():
            paths.append(work / f"block {len(paths)}")
            has_values = values is not None
            with paths[-1].open("wb") as file:
                np.save(file, ids)
                np.save(file, ends.astype(np.int32, copy=False))
                np.save(file, np.empty(0) if values is None else values)
            samples.append(ids[ends.ravel()[::_SAMPLE_STEP]])
            found.append(ids)
            if sum(map(len, found)) > 2 * len(found[0]):  # merging at doublings keeps it linear
                found = [sort_distinct(np.concatenate(found))]
            progress(n_lines := n_lines + len(ends))
    ids = sort_distinct(np.concatenate(found))
    check_node_count(stream.where, len(ids), len(ids))
    return _Saved(paths, ids, np.concatenate(samples), has_values)


def _deal_out(
    saved: _Saved, nodes: Nodes, cuts: Array, paths: list[Path], by_both_ends: bool
) -> None:
    """Append each line's ends, and its value, to the files of its ranges."""
    nowhere = len(paths)
    small_integer = np.min_scalar_type(nowhere)  # which NumPy sorts by radix
    for path in paths:
        path.touch()
        _values_of(path).touch()
    with Progress("sorting", len(saved.blocks), "block") as progress:
        for done, block in enumerate(saved.blocks):
            with block.open("rb") as file:
                ids, positions, values = (np.load(file) for _ in range(3))
            block.unlink()
            own_nodes = nodes.of_ids[np.searchsorted(saved.ids, ids)].astype(np.int32)
            own_ranges = np.searchsorted(cuts[1:], own_nodes, "right").astype(small_integer)
            homes = own_ranges.take(positions)
            homes[(homes[:, 0] == homes[:, 1]) | (not by_both_ends), 1] = nowhere
            order = np.argsort(homes, axis=None, kind="stable")
            bounds = offsets_of(np.bincount(homes.ravel(), minlength=nowhere)[:nowhere])
            ends = own_nodes.take(positions)
            for path, (begin, end) in zip(paths, pairwise(bounds), strict=True):
                lines = order[begin:end] >> 1
                if len(lines):
                    _append(path, ends.take(lines, axis=0))
                if len(lines) and saved.has_values:
                    _append(_values_of(path), values.take(lines))
            progress(done)


def _build(
    stream: EdgeStream,
    names: Array,
    cuts: Array,
    paths: list[Path],
    has_values: bool,
    options: InputOptions,
) -> Iterator[Rows]:
    n_entries = n_with_edges = 0
    with Progress("merging", len(names), "node") as progress:
        for path, (begin, end) in zip(paths, pairwise(cuts.tolist()), strict=True):
            ends = np.fromfile(path, np.int32).reshape(-1, 2).T
            values = np.fromfile(_values_of(path)) if has_values else None
            path.unlink()
            _values_of(path).unlink()
            rows = _build_range(stream, names, ends, values, range(begin, end), options)
            n_entries += len(rows.indices)
            n_with_edges += int(np.count_nonzero(rows.lengths))
            yield rows
            progress(end)
    # The builder has seen no more than a range, which is no complete graph.
    is_complete = n_with_edges >= csr.MIN_COMPLETE and n_entries == n_with_edges * (
        n_with_edges - 1
    )
    if is_complete and stream.has_unequal_values and not options.uses_weights:
        raise refusals.all_pairs_weighted(_draft(stream, names, np.empty((2, 0), np.int32)), 0)


def _build_range(
    stream: EdgeStream,
    names: Array,
    ends: Array,
    values: Array | None,
    own: range,
    options: InputOptions,
) -> Rows:
    nodes = None
    if len(names) > ends.size:  # most would be isolated
        nodes, ends = renumber(ends)
        names, own = names[nodes], range(*np.searchsorted(nodes, [own.start, own.stop]))
    edges = find_edges(stream.add_values(_draft(stream, names, ends), values), options)
    bounds = edges.csr.indptr[own.start : own.stop + 1]
    entries = slice(bounds[0], bounds[-1])
    own_nodes, indices = np.arange(own.start, own.stop), edges.csr.indices[entries]
    if nodes is not None:
        own_nodes, indices = nodes[own_nodes], nodes[indices]
    weights = None if edges.weights is None else edges.weights[entries]
    return Rows(own_nodes, np.diff(bounds), indices, weights)


def _draft(stream: EdgeStream, names: Array, ends: Array) -> Entries:
    return draft_graph(stream.where, stream.meaning, names, ends[0], ends[1])


def _values_of(path: Path) -> Path:
    return path.with_suffix(".values")


def _append(path: Path, array: Array) -> None:
    with path.open("ab") as file:
        file.write(array.data)
