"""Numbers node labels with a vocabulary that a model learns, and refuses labels that misfit it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, repeat
from typing import Any, NamedTuple

import numpy as np

from fastdhc._util.arrays import by_first_mention, group_equal, offsets_of, renumber
from fastdhc._util.errors import InputError
from fastdhc._util.types import Array
from fastdhc.graphs.batch import GraphBatch

UNKNOWN = -1
MAX_LABELS = 1024

_ATOM = re.compile(r"(?P<element>[A-Z][a-z]?|\*)(?P<hydrogens>H\d*)?([+-]\d*)?")
_NUMBER = re.compile(r"-?\d[\d./-]*")  # also a joined row of numbers
_FEW_NODES = 4  # so many unseen labels are no sign of another vocabulary
_MAX_ATOMS_WITHOUT_HYDROGEN = 500
_REMEDY = "label the nodes as they were for `fit`, or fit a model on these graphs"


class Labels(NamedTuple):
    """A column of labels, as text, so that 6, 6.0 and "6" are one. A missing label is ""."""

    texts: list[str]  # some may be repeated, or belong to no node
    positions: Array  # of each node's text

    def counts(self) -> Counter[str]:
        """Return the number of nodes that have each label."""
        counts: Counter[str] = Counter()
        for text, count in zip(self.texts, np.bincount(self.positions).tolist(), strict=False):
            counts[text] += count
        del counts[""]
        return +counts

    def graphs_of(self, marked: Sequence[bool], batch: GraphBatch) -> Array:
        """Return the graphs that have nodes, and no other labels than the marked texts."""
        if not any(marked):
            return np.empty(0, np.intp)
        others_before = offsets_of(~np.array(marked)[self.positions])[batch.graph_offsets]
        return np.flatnonzero((np.diff(others_before) == 0) & (batch.n_nodes > 0))


@dataclass(frozen=True)
class Vocabulary:
    """The commonest labels of each label column, and whether every graph had labels there."""

    columns: list[list[str]]
    required: list[bool]

    @staticmethod
    def empty(n_columns: int) -> "Vocabulary":
        return Vocabulary([[]] * n_columns, [True] * n_columns)

    @staticmethod
    def learn(batch: GraphBatch) -> "Vocabulary":
        given = list(label_columns(batch))
        return Vocabulary.empty(len(given)).extended(given, batch)

    def extended(self, given: Sequence[Labels], batch: GraphBatch) -> "Vocabulary":
        """Add a batch's commonest labels, while there is room. Old labels keep their order."""
        columns, required = [], []
        for known, was_required, labels in zip(self.columns, self.required, given, strict=True):
            counts = labels.counts()
            new = sorted(counts.keys() - known, key=lambda text: (-counts[text], text))
            columns.append(sorted([*known, *new][:MAX_LABELS], key=lambda text: (len(text), text)))
            required.append(was_required and not len(_unlabelled(labels, batch)))
        return Vocabulary(columns, required)

    def encode(self, batch: GraphBatch) -> Array:
        """Return a row of codes for each column. Missing and unseen labels are UNKNOWN.

        Raises InputError for graphs that lack the labels, or have those of another vocabulary.
        """
        codes = np.empty((len(self.columns), len(batch.indptr) - 1), np.int32)
        given = chain(label_columns(batch), map(no_labels, repeat(batch)))
        for column, labels in zip(range(len(codes)), given, strict=False):
            self.check(labels, batch, column)
            codes[column] = self.codes_of(labels.texts, column)[labels.positions]
        return codes

    def codes_of(self, texts: Sequence[str], column: int = 0) -> Array:
        """Return the code of each text."""
        code_of = {text: code for code, text in enumerate(self.columns[column])}
        return np.array([code_of.get(text, UNKNOWN) for text in texts], np.int32)

    def check(self, labels: Labels, batch: GraphBatch, column: int = 0) -> None:
        """Refuse labels that would give wrong rows.

        What one graph can show is judged graph by graph, so that it is refused in any company.
        """
        known = self.columns[column]
        if known and self.required[column] and len(bare := _unlabelled(labels, batch)):
            where = f" in column {column}" if column else ""
            raise InputError(
                f"graph {batch.names[bare[0]]!r} has no node labels{where}, but the model was "
                f"fitted on labels such as {_some(known)}; {_REMEDY}"
            )
        if 0 < len(known) < MAX_LABELS:  # a full vocabulary lacks labels of its own graphs too
            _refuse_foreign_graph(known, labels, batch)
            _refuse_mostly_foreign(known, labels)
            _refuse_bare_elements(known, labels)

    def state(self) -> dict[str, Any]:
        """Return the entries that a saved model holds."""
        return {"labels": self.columns, "labels_required": self.required}

    @staticmethod
    def from_state(state: dict[str, Any]) -> "Vocabulary":
        """Take back what `state` gave. Format 1 does not say which columns every graph had."""
        columns = state["labels"]
        only_the_first = [column == 0 for column in range(len(columns))]
        return Vocabulary(columns, state.get("labels_required", only_the_first))


def _foreign(known: list[str], labels: Labels) -> set[str]:
    """Return the unseen labels. To a vocabulary of atoms any atom belongs, however rare."""
    unseen = set(labels.texts).difference(known, [""])
    if unseen and _are_atoms(known):
        return {text for text in unseen if not _ATOM.fullmatch(text)}
    return unseen


def _refuse_foreign_graph(known: list[str], labels: Labels, batch: GraphBatch) -> None:
    """Refuse a graph of foreign labels alone. If it is tiny, they must be of another kind too."""
    foreign = _foreign(known, labels)
    for graph in labels.graphs_of([text in foreign for text in labels.texts], batch):
        nodes = slice(*batch.graph_offsets[graph : graph + 2])
        found = Labels(labels.texts, labels.positions[nodes]).counts()
        same_kind = set(map(_is_number, found)) & set(map(_is_number, known))
        if found.total() > _FEW_NODES or not same_kind:
            raise InputError(
                f"graph {batch.names[graph]!r} has node labels such as {_some(list(found))}, but "
                f"the model was fitted on labels such as {_some(known)}; {_REMEDY}"
            )


def _refuse_mostly_foreign(known: list[str], labels: Labels) -> None:
    """Refuse graphs in which, taken together, most nodes have a foreign label."""
    if not (foreign := _foreign(known, labels)):
        return
    counts = labels.counts()
    n_foreign = sum(counts[text] for text in foreign)
    if n_foreign > max(_FEW_NODES, counts.total() / 2):
        commonest = [text for text, _ in counts.most_common() if text in foreign]
        raise InputError(
            f"{n_foreign:,} of {counts.total():,} node labels are new to the model, such as "
            f"{_some(commonest)}, and it was fitted on labels such as {_some(known)}; {_REMEDY}"
        )


def _refuse_bare_elements(known: list[str], labels: Labels) -> None:
    """Refuse elements for atoms: "C" is in both vocabularies, but as an atom it has no hydrogen."""
    atoms = filter(None, map(_ATOM.fullmatch, labels.texts))
    if not _are_atoms(known) or any(atom["hydrogens"] for atom in atoms):
        return
    if (counts := labels.counts()).total() > _MAX_ATOMS_WITHOUT_HYDROGEN:
        raise InputError(
            f"the node labels are bare elements, such as {_some(list(counts))}, but the model was "
            "fitted on atoms with their hydrogens, such as 'CH3'; read the molecules from SMILES "
            "or SDF, or fit a model on these graphs"
        )


def element_of(label: str) -> str:
    """Return the element of an atom's label, such as "N" for "NH3+", and any other label whole."""
    atom = _ATOM.fullmatch(label)
    return atom["element"] if atom else label


def joint_labels(batch: GraphBatch) -> Labels:
    """Return each node's one label, or its row of labels joined into one, such as "2/0"."""
    columns = list(label_columns(batch))
    if len(columns) < 2:
        return columns[0] if columns else no_labels(batch)
    members, groups = group_equal([positions for _, positions in columns])
    joint = ["/".join(texts[at[node]] for texts, at in columns).rstrip("/") for node in members]
    return Labels(joint, groups)


def label_columns(batch: GraphBatch) -> Iterator[Labels]:
    """Yield each column of the batch's node labels."""
    if (coded := batch.coded_node_labels) is not None:
        yield Labels(list(map(_as_text, coded.values.tolist())), coded.codes)
        return
    labels = batch.node_labels
    if labels is None or labels.size == 0:
        return
    for column in labels.reshape(len(labels), -1).T:
        distinct, positions = _number(column)
        yield Labels(list(map(_as_text, distinct)), positions)


def no_labels(batch: GraphBatch) -> Labels:
    return Labels([""], np.zeros(len(batch.indptr) - 1, np.int8))


def _unlabelled(labels: Labels, batch: GraphBatch) -> Array:
    return labels.graphs_of([text == "" for text in labels.texts], batch)


def _is_number(text: str) -> bool:
    return _NUMBER.fullmatch(text) is not None


def _are_atoms(texts: list[str]) -> bool:
    """Whether these are a molecule's labels, which count hydrogens, and not bare elements."""
    return not {"CH", "CH2", "CH3"}.isdisjoint(texts) and all(map(_ATOM.fullmatch, texts))


def _some(texts: list[str]) -> str:
    return ", ".join(map(repr, texts[:4]))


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
