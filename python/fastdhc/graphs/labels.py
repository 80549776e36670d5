"""Numbers node labels, with a vocabulary that is learned once and then fixed."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from fastdhc._util.arrays import by_first_mention, group_equal, renumber
from fastdhc._util.types import Array
from fastdhc.graphs.batch import GraphBatch

UNKNOWN = -1
MAX_LABELS = 1024


@dataclass(frozen=True)
class Vocabulary:
    """The commonest labels of each label column, as text, so that 6, 6.0 and "6" are one."""

    columns: list[list[str]]

    @staticmethod
    def learn(batch: GraphBatch) -> "Vocabulary":
        columns = []
        for texts, positions in _label_columns(batch):
            counts: Counter[str] = Counter()
            for text, count in zip(texts, np.bincount(positions).tolist(), strict=True):
                counts[text] += count
            del counts[""]
            commonest = sorted(counts, key=lambda text: (-counts[text], text))[:MAX_LABELS]
            columns.append(sorted(commonest, key=lambda text: (len(text), text)))
        return Vocabulary(columns)

    def encode(self, batch: GraphBatch) -> Array:
        """Return a row of codes for each column. Missing and unseen labels are UNKNOWN."""
        codes = np.full((len(self.columns), len(batch.indptr) - 1), UNKNOWN, np.int32)
        given = _label_columns(batch)
        for row, known, (texts, positions) in zip(codes, self.columns, given, strict=False):
            code_of = {text: code for code, text in enumerate(known)}
            row[:] = np.array([code_of.get(text, UNKNOWN) for text in texts])[positions]
        return codes


def with_joint_labels(batch: GraphBatch) -> GraphBatch:
    """Return the batch with each node's row of labels joined into one, such as "2/0"."""
    if batch.node_labels is None or batch.node_labels.ndim == 1:
        return batch
    if not (columns := list(_label_columns(batch))):
        return batch
    members, groups = group_equal([positions for _, positions in columns])
    joint = ["/".join(texts[at[node]] for texts, at in columns).rstrip("/") for node in members]
    return batch.annotate(node_labels=np.array(joint, object)[groups])


def _label_columns(batch: GraphBatch) -> Iterator[tuple[list[str], Array]]:
    """Yield each column's distinct labels, and the position of each node's among them."""
    labels = batch.node_labels
    if labels is None or labels.size == 0:
        return
    for column in labels.reshape(len(labels), -1).T:
        distinct, positions = _number(column)
        yield list(map(_as_text, distinct)), positions


def _number(column: Array) -> tuple[list[object], Array]:
    if column.dtype != object:
        distinct, positions = renumber(column)
        return distinct.tolist(), positions
    try:
        return by_first_mention(column.tolist())
    except TypeError:  # lists or arrays
        return by_first_mention(list(map(str, column.tolist())))


def _as_text(label: object) -> str:
    if isinstance(label, float | np.floating):
        return "" if np.isnan(label) else str(int(label) if label.is_integer() else label)
    return "" if label is None else str(label)
