"""Finds the commonest types of any number of graphs, in one pass and in bounded memory.

Graphs are taken a piece at a time. Between pieces, only the types that have occurred in most graphs
stay as candidates. There is room for many times more of them than there will be columns, so a type
that is dropped, and counted anew if it comes again, is far from common enough to be a column.
"""

import warnings
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from fastdhc._util.errors import InputError, InputWarning
from fastdhc._util.types import Array
from fastdhc.graphs.batch import GraphBatch, require_plain
from fastdhc.graphs.labels import UNKNOWN, Labels, Vocabulary, joint_labels
from fastdhc.profile import pieces, views
from fastdhc.profile.typed_graphs import TypedGraphs
from fastdhc.profile.types import Types

_MIN_GRAPHS = 5
_PIECE_SIZE = 1 << 21  # some 25,000 molecules
_CANDIDATES_A_COLUMN, _MIN_CANDIDATES = 16, 1 << 18


class Census:
    """Takes the census of the batches. `last_piece` can then be counted without typing it again."""

    def __init__(
        self,
        batches: Iterable[GraphBatch],
        radius: int,
        max_columns: int,
        n_threads: int | None,
        backend: str | None,
    ) -> None:
        self.vocabulary = Vocabulary.empty(1)
        self._max_columns = max_columns
        self._room = max(_CANDIDATES_A_COLUMN * max_columns, _MIN_CANDIDATES)
        self._candidates = Types.of_views(np.empty(0, np.int64))
        self._n_graphs = np.empty(0, np.int64)  # of each candidate
        self._n_graphs_with_nodes = 0
        plain = (require_plain(batch, "DHCProfile") for batch in batches)
        for piece, is_last in pieces.regrouped(plain, _PIECE_SIZE):
            self._learn_labels(labels := joint_labels(piece), piece)
            graphs = TypedGraphs(
                piece,
                labels,
                self.vocabulary,
                labelled=any(self.vocabulary.columns) or not is_last,  # labels may yet come
                radius=radius,
                n_threads=n_threads,
                backend=backend,
            )
            self._add(graphs, is_only=is_last and not self._candidates)
            if is_last:
                self.last_piece = graphs
            del graphs  # before the next piece is read

    def commonest(self) -> Types:
        """Return the types that are to be the columns."""
        if not self._candidates:
            raise InputError("DHCProfile found no node to learn its columns from; give more graphs")
        is_common = self._n_graphs >= self._min_graphs
        if not any(self.vocabulary.columns):
            is_common &= ~views.uses_label(self._candidates.keys)
        common = np.flatnonzero(is_common)
        kept = common[_largest(self._n_graphs[common], self._max_columns)]
        if len(kept) < len(common):
            warnings.warn(
                f"DHCProfile has reached its cap of {len(kept):,} columns, and keeps the commonest "
                f"features: the rarest of those occurs in {self._n_graphs[kept].min():,} "
                f"of {self._n_graphs_with_nodes:,} graphs. To keep more, raise max_columns=.",
                InputWarning,
                stacklevel=4,
            )
        return self._candidates[kept]

    @property
    def _min_graphs(self) -> int:
        return min(_MIN_GRAPHS, self._n_graphs_with_nodes // 10)

    def _learn_labels(self, labels: Labels, piece: GraphBatch) -> None:
        known = self.vocabulary.columns[0]
        self.vocabulary = self.vocabulary.extended([labels], piece)
        if self._candidates and self.vocabulary.columns[0] != known:
            new_labels = np.r_[0, self.vocabulary.codes_of(known) - UNKNOWN]
            keys = views.with_other_labels(self._candidates.keys, new_labels)
            self._candidates = replace(self._candidates, keys=keys)

    def _add(self, graphs: TypedGraphs, is_only: bool) -> None:
        self._n_graphs_with_nodes += int(np.count_nonzero(graphs.batch.n_nodes))
        keys, n_graphs, witnesses = graphs.census(self._min_graphs if is_only else 1)
        known, positions = self._candidates.find(keys)
        self._n_graphs[positions] += n_graphs[known]

        new = np.flatnonzero(~known)
        all_keys = np.concatenate([self._candidates.keys, keys[new]])
        n_graphs = np.concatenate([self._n_graphs, n_graphs[new]])
        order = np.argsort(all_keys, kind="stable")  # merges the two sorted runs
        kept = order[_largest(n_graphs[order], self._room)]

        # Only the new types that stay are taken down.
        is_new = kept >= len(self._candidates)
        new = new[kept[is_new] - len(self._candidates)]
        self._n_graphs = n_graphs[kept]
        kept[is_new] = len(self._candidates) + np.arange(len(new))
        found = Types.found_in(graphs, keys[new], witnesses[new])
        self._candidates = (self._candidates + found)[kept]


def _largest(values: Array, count: int) -> Array:
    """Return the ascending positions of the largest values. Of equal ones, the first are taken."""
    if len(values) <= count:
        return np.arange(len(values))
    least = np.partition(values, -count)[-count]
    chosen = values > least
    chosen[np.flatnonzero(values == least)[: count - np.count_nonzero(chosen)]] = True
    return np.flatnonzero(chosen)
