"""A set of types, with what it takes to name them once the graphs are gone."""

from dataclasses import dataclass

import numpy as np

from fastdhc._backends.type_keys import colour_keys
from fastdhc._util.arrays import offsets_of, ranges
from fastdhc._util.types import Array
from fastdhc.profile.neighbourhoods import FAMILIES, row_of
from fastdhc.profile.typed_graphs import TypedGraphs


@dataclass(frozen=True)
class Types:
    """The key of a view says all about its type, but that of a colour is a hash.

    So a colour of radius 0 has its text in `seeds`. A wider one has parts: the keys of its centre,
    and then of each neighbour, at the radius before. A part occurs wherever the whole does, and has
    a lower key, so the commonest types always hold their own parts.
    """

    keys: Array
    n_parts: Array
    parts: Array
    seeds: dict[int, str]

    @staticmethod
    def of_views(keys: Array) -> "Types":
        return Types(keys, np.zeros(len(keys), np.int64), np.empty(0, np.int64), {})

    @staticmethod
    def found_in(graphs: TypedGraphs, keys: Array, witnesses: Array) -> "Types":
        """Take down the types of a census, each from a node that has it."""
        rows = row_of(keys)
        seeds = {
            int(keys[at]): graphs.describe_seed(rows[at], witnesses[at])
            for at in np.flatnonzero((rows >= 0) & (rows < len(FAMILIES)))
        }
        is_wide = rows >= len(FAMILIES)
        indptr, indices, _ = graphs.batch.csr
        centres = witnesses[is_wide]
        degrees = indptr[centres + 1] - indptr[centres]
        neighbours = indices[ranges(indptr[centres], degrees)]
        nodes = np.insert(neighbours, offsets_of(degrees)[:-1], centres)
        rows_before = np.repeat(rows[is_wide] - len(FAMILIES), degrees + 1)
        n_parts = np.zeros(len(keys), np.int64)
        n_parts[is_wide] = degrees + 1
        return Types(keys, n_parts, colour_keys(graphs.typing, rows_before, nodes), seeds)

    def __len__(self) -> int:
        return len(self.keys)

    def __add__(self, other: "Types") -> "Types":
        return Types(
            np.concatenate([self.keys, other.keys]),
            np.concatenate([self.n_parts, other.n_parts]),
            np.concatenate([self.parts, other.parts]),
            self.seeds | other.seeds,
        )

    def __getitem__(self, positions: Array) -> "Types":
        keys, n_parts = self.keys[positions], self.n_parts[positions]
        parts = self.parts[ranges(offsets_of(self.n_parts)[positions], n_parts)]
        of_seeds = keys[(row_of(keys) >= 0) & (n_parts == 0)].tolist()
        return Types(keys, n_parts, parts, {key: self.seeds[key] for key in of_seeds})

    def find(self, keys: Array) -> tuple[Array, Array]:
        """Mark the keys that are among these ascending ones, and return the positions of those."""
        positions = np.searchsorted(self.keys, keys)
        known = np.append(self.keys, -1)[positions] == keys
        return known, positions[known]
