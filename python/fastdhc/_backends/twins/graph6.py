"""Decodes graph6, sparse6 and digraph6 with NumPy, one graph at a time."""

import re
from collections.abc import Callable

import numpy as np

from fastdhc._backends.interface.common import Csr
from fastdhc._backends.interface.parse import DecodedGraphs, Text
from fastdhc._util.arrays import offsets_of, pack, sort_distinct, unpack
from fastdhc._util.limits import MAX_NODES
from fastdhc._util.types import Array

_WORD = re.compile(rb"(?:>>(?:graph|sparse|digraph)6<<|\s)*+(\S*)")
_GRAPH = re.compile(rb"([:&]?)(?:([?-}])|~([?-}][?-~]{2})|~~([?-~]{6}))([?-~]*)")


class Graph6Twin:
    """Implements `decode_graph6` of ParseKernels."""

    def decode_graph6(
        self, text: Text, directed: bool, admit: Callable[[int, int], None], n_threads: int
    ) -> DecodedGraphs:
        offsets, pairs = [0], [np.empty((2, 0), np.int64)]
        for word in _WORD.finditer(bytes(text)):
            if not word[1]:
                continue
            graph = _decode(word[1], directed)
            if graph is None:
                nothing = Csr(np.zeros(1, np.int64), np.empty(0, np.int32), np.zeros(1, np.int64))
                return DecodedGraphs(nothing, 0, 0, (len(offsets) - 1, word.start(1)))
            pairs.append(graph[1] + offsets[-1])
            offsets.append(offsets[-1] + graph[0])

        listed = np.hstack(pairs)
        rows, columns = listed[:, listed[0] != listed[1]]
        keys = sort_distinct(pack(rows, columns))
        n_loops, n_repeats = listed.shape[1] - len(rows), len(rows) - len(keys)
        admit(offsets[-1], len(keys))
        if not directed:
            keys = sort_distinct(np.concatenate([keys, pack(columns, rows)]))
        rows, columns = unpack(keys)
        indptr = offsets_of(np.bincount(rows, minlength=offsets[-1]))
        csr = Csr(indptr, columns.astype(np.int32), np.array(offsets, np.int64))
        return DecodedGraphs(csr, n_loops, n_repeats, None)


def _decode(word: bytes, directed: bool) -> tuple[int, Array] | None:
    """Return the number of nodes and a (2, n) array of pairs, or None for a damaged graph."""
    found = _GRAPH.fullmatch(word)
    if not found or (found[1] == b"&") != directed:
        return None
    digits = found[2] or found[3] or found[4]
    n = sum((digit - 63) << 6 * place for place, digit in enumerate(reversed(digits)))
    if n > MAX_NODES:
        return None
    bits = np.unpackbits(np.frombuffer(found[5], np.uint8) - 63).reshape(-1, 8)[:, 2:].ravel()
    if found[1] == b":":
        return n, _follow_steps(bits, n)
    n_bits = n * n if directed else n * (n - 1) // 2
    if len(found[5]) != (n_bits + 5) // 6:
        return None
    positions = np.flatnonzero(bits[:n_bits])
    if directed:
        return n, np.array(np.divmod(positions, max(n, 1)))
    rows = (0.5 + np.sqrt(0.25 + 2 * positions)).astype(np.int64)
    return n, np.array([rows, positions - rows * (rows - 1) // 2])


def _follow_steps(bits: Array, n: int) -> Array:
    width = max(n - 1, 0).bit_length()
    steps = bits[: len(bits) - len(bits) % (width + 1)].reshape(-1, width + 1)
    nodes = steps[:, 1:] @ (1 << np.arange(width)[::-1])
    row, pairs = 0, []
    for moves_on, node in zip(steps[:, 0].tolist(), nodes.tolist(), strict=True):
        row += moves_on
        if node > row:
            row = node
        elif row < n:
            pairs.append((row, node))
    return np.array(pairs, np.int64).reshape(-1, 2).T
