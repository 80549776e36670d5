"""Twins of the kernels that check and build graphs."""

import numpy as np

from fastdhc._backends.interface.common import Csr
from fastdhc._backends.interface.graph import Flaw
from fastdhc._backends.twins.jit import kernel, row
from fastdhc._backends.twins.slices import STOP, map_slices
from fastdhc._util.types import Array


class GraphTwin:
    def check(self, csr: Csr, n_threads: int) -> int:
        indptr = csr.indptr
        if indptr[0] != 0 or indptr[-1] != len(csr.indices) or (indptr[1:] < indptr[:-1]).any():
            return Flaw.STRAY_OFFSET
        return max(map_slices(_find_flaw, csr, n_threads, lambda *_: None), default=0)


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
