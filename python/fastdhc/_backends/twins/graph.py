"""Twins of the kernels that check and build graphs."""

import numpy as np

from fastdhc._backends.interface.common import Csr
from fastdhc._backends.interface.graph import Flaw, Merge, Selection, Trait
from fastdhc._backends.twins.jit import kernel, row
from fastdhc._backends.twins.slices import STOP, map_slices
from fastdhc._util.arrays import bars_at, offsets_of, pack, starts_of_runs
from fastdhc._util.types import Array


class GraphTwin:
    def check(self, csr: Csr, n_threads: int, weights: Array | None = None) -> int:
        indptr = csr.indptr
        if indptr[0] != 0 or indptr[-1] != len(csr.indices) or (indptr[1:] < indptr[:-1]).any():
            return Flaw.STRAY_OFFSET
        flaw: int = max(map_slices(_find_flaw, csr, n_threads, lambda *_: None), default=0)
        if flaw or weights is None:
            return flaw
        transposed = weights[np.argsort(csr.indices, kind="stable")]
        return Flaw.NONE if np.array_equal(weights, transposed) else Flaw.ASYMMETRIC

    def compress(
        self,
        n_nodes: int,
        rows: Array,
        cols: Array,
        weights: Array | None,
        mirror: bool,
        repeats: Merge,
        n_threads: int,
    ) -> tuple[Array, Array, Array | None, int]:
        kept = rows != cols
        keys = pack(rows[kept], cols[kept])
        if mirror:
            keys = np.column_stack([keys, pack(cols[kept], rows[kept])]).ravel()
        if weights is None:
            keys.sort()
        else:
            order = np.argsort(keys, kind="stable")
            keys, weights = keys[order], np.repeat(weights[kept], 1 + mirror)[order]
        is_new = starts_of_runs(keys)
        if weights is not None:
            weights = _merge_runs(weights, is_new, repeats)
        indptr = offsets_of(np.bincount(keys[is_new] >> 32, minlength=n_nodes))
        return indptr, keys[is_new].astype(np.int32), weights, len(kept) - int(kept.sum())

    def select_edges(
        self, stack: Array, selection: Selection, n_threads: int
    ) -> tuple[Array, Array, Array | None, Array]:
        n = stack.shape[1]
        off_diagonal = ~np.eye(n, dtype=bool)
        pairs = off_diagonal if selection.directed else np.triu(off_diagonal)
        traits = np.zeros(len(stack), np.uint8)
        degrees, indices, weights = [np.empty(0, np.int64)], [np.empty(0, np.int32)], [np.empty(0)]
        for graph, matrix in enumerate(stack):
            cells = matrix.astype(np.result_type(matrix, np.float32))
            cells = np.abs(cells) if selection.absolute else cells
            mirrored = cells if selection.directed else cells.T
            traits[graph] = _traits(cells[pairs], mirrored[pairs], selection.tolerance)
            values = cells if selection.directed else selection.merge.apply(cells, mirrored)
            for bar in bars_at(values[pairs], selection.ranks) or [selection.bar]:
                chosen = (values > bar) & off_diagonal
                indices.append((chosen.nonzero()[1] + (len(degrees) - 1) * n).astype(np.int32))
                degrees.append(chosen.sum(axis=1))
                weights += [values[chosen]] if selection.weighted else []
        kept = np.concatenate(weights) if selection.weighted else None
        return offsets_of(np.concatenate(degrees)), np.concatenate(indices), kept, traits


def _merge_runs(weights: Array, is_new: Array, repeats: Merge) -> Array:
    largest: Array = np.fmax.reduceat(weights, np.flatnonzero(is_new))
    if repeats is Merge.LARGEST:
        return largest
    sums = np.bincount(np.cumsum(is_new) - 1, np.where(np.isnan(weights), 0, weights))
    return np.where(np.isnan(largest), largest, sums)


def _traits(upper: Array, lower: Array, tolerance: float) -> int:
    cells = np.concatenate([upper, lower])
    with np.errstate(invalid="ignore", over="ignore"):
        unequal = np.abs(upper - lower) > tolerance * np.minimum(np.abs(upper), np.abs(lower))
    found = {
        Trait.MISSING: np.isnan(cells),
        Trait.NEGATIVE: cells < 0,
        Trait.NOT_BINARY: (cells != 0) & (cells != 1) & ~np.isnan(cells),
        Trait.UPPER: upper != 0,
        Trait.LOWER: lower != 0,
        Trait.UNEQUAL: unequal,
    }
    return sum(trait for trait, holds in found.items() if holds.any())


@kernel
def _find_flaw(indptr: Array, indices: Array, offsets: Array, signals: Array) -> int:
    """Return the gravest Flaw of the rows, testing symmetry as cpp/graph/check.hpp describes."""
    untidy, fingerprint, half = False, np.uint64(0), np.uint64(32)
    for g in range(len(offsets) - 1):
        for v in range(offsets[g], offsets[g + 1]):
            previous = -1
            for e in row(indptr, v):
                u = indices[e]
                if not offsets[g] <= u < offsets[g + 1] or signals[STOP]:
                    return Flaw.STRAY_INDEX.value
                untidy |= (u <= previous) | (u == v)
                previous = u
                x = np.uint64(min(u, v) << 32 | max(u, v)) * np.uint64(0x9E3779B97F4A7C15)
                fingerprint ^= (x ^ x >> half) * np.uint64(0xD6E8FEB86659FD93)
    return Flaw.UNTIDY.value if untidy else Flaw.ASYMMETRIC.value if fingerprint else 0
