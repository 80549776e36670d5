"""Reads graph6, McKay's format of one graph a line, in chunks.

A line gives the number of nodes, then the upper triangle column by column, six bits to a character.
Such files hold millions of graphs, which NetworkX decodes a hundred times more slowly.
"""

import codecs
from collections.abc import Iterator

import numpy as np

from fastdhc._util.arrays import offsets_of, ranges
from fastdhc._util.errors import InputError
from fastdhc._util.types import Array
from fastdhc.graphs import csr
from fastdhc.graphs.drafts import Draft, Entries, Meaning
from fastdhc.graphs.options import InputOptions
from fastdhc.io.source import Source

_CHUNK_BYTES = 1 << 18
_BIAS = 63  # of each character, and the value that announces a longer count


def read_graph6(source: Source, rules: InputOptions) -> Iterator[Draft]:
    n_before = 0
    with source.path.open("rb") as file:
        while block := file.read(_CHUNK_BYTES) + file.readline():
            lines = block.removeprefix(codecs.BOM_UTF8).replace(b">>graph6<<", b"").split()
            if lines:
                yield _decode(lines, source, n_before)
                n_before += len(lines)


def _decode(lines: list[bytes], source: Source, n_before: int) -> Entries:
    starts = offsets_of(np.fromiter(map(len, lines), np.int64, len(lines)))
    values: Array = np.frombuffer(b"".join([*lines, b"???"]), np.uint8) - np.uint8(_BIAS)
    count = [values[starts[:-1] + i].astype(np.int64) for i in range(4)]
    is_long = count[0] == _BIAS
    n_nodes = np.where(is_long, count[1] << 12 | count[2] << 6 | count[3], count[0])
    n_pairs, first_bits = n_nodes * (n_nodes - 1) // 2, starts[:-1] + 1 + 3 * is_long
    damaged = starts[1:] - first_bits != (n_pairs + 5) // 6
    damaged |= np.maximum.reduceat(values, starts[:-1]) > _BIAS
    if damaged.any():
        at = int(damaged.argmax())
        raise InputError(
            f"{source.name_graph(at, n_before)}: {lines[at][:20]!r} is not graph6, or is cut short; mend or remove "
            "the line (convert sparse6 with nauty's copyg -g)"
        )
    values[ranges(starts[:-1], first_bits - starts[:-1])] = 0
    bits = np.flatnonzero(np.unpackbits(values << np.uint8(2)).view(bool))
    bits -= bits >> 3 << 1  # eight bits a byte were six
    per_graph = np.diff(np.searchsorted(bits, 6 * starts))
    pairs = bits - np.repeat(6 * first_bits, per_graph)
    offsets = offsets_of(n_nodes)
    real = pairs < np.repeat(n_pairs, per_graph)  # not padding
    pairs, first_node = pairs[real], np.repeat(offsets[:-1], per_graph)[real]
    low, high = csr.nth_pair(pairs)
    return Entries(
        Meaning.EDGES,
        offsets,
        first_node + low,
        first_node + high,
        where=source.label,
        first_graph=n_before,
    )
