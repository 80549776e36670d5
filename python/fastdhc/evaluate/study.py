"""Who is in a study: its subjects' graphs, and what is known of each subject."""

import warnings
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from fastdhc._util.errors import InputError, InputWarning
from fastdhc._util.types import Array
from fastdhc.evaluate.alignment import aligned, row_names
from fastdhc.evaluate.covariates import Covariate, read_covariates
from fastdhc.evaluate.matching import is_of_a_file
from fastdhc.evaluate.values import Values, read_values, some_of
from fastdhc.graphs.batch import GraphBatch

TRAIN, VALIDATION, TEST = range(3)
_PARTS = (
    dict.fromkeys(("train", "training"), TRAIN)
    | dict.fromkeys(("val", "valid", "validation", "dev"), VALIDATION)
    | dict.fromkeys(("test", "testing"), TEST)
)


@dataclass(frozen=True)
class Study:
    """The subjects of whom nothing is missing. A subject has one graph at each density."""

    graphs: Array  # positions in the input, as (n_densities, n_subjects)
    all_graphs: Array  # those of the first density, with none left out
    densities: tuple[float, ...]  # empty, unless there are several
    target: Values
    groups: Array | None  # numbered from 0
    parts: Array | None  # of a given split: TRAIN, VALIDATION or TEST
    covariates: list[Covariate]
    n_missing: int

    def __len__(self) -> int:
        return len(self.target.codes)

    def notes(self) -> list[str]:
        """Say how the covariates were read, and how many graphs are missing."""
        notes = []
        if self.covariates:
            notes.append(f"Covariates: {', '.join(map(str, self.covariates))}.")
        if self.n_missing:
            notes.append(f"Left out for a missing value: {self.n_missing:,}.")
        return notes

    def take(self, subjects: Array) -> "Study":
        return replace(
            self,
            graphs=self.graphs[:, subjects],
            target=self.target.take(subjects),
            groups=None if self.groups is None else renumbered(self.groups[subjects]),
            parts=None if self.parts is None else self.parts[subjects],
            covariates=[c._replace(values=c.values.take(subjects)) for c in self.covariates],
        )


def read_study(
    source: Any,
    targets: Any,
    *,
    groups: Any = None,
    split: Any = None,
    covariates: Any = None,
    categorical: Collection[str] = (),
    names: Array | None = None,
) -> Study:
    """Join what a caller gave for the graphs of a batch, or for a matrix's rows and `names`."""
    if isinstance(source, GraphBatch):
        names = row_names(source)
    if targets is None and isinstance(source, GraphBatch):
        targets = source.targets
    if targets is None:
        raise InputError(
            "the graphs have no targets; give them with targets=, or name them in a file of "
            "molecules with column="
        )
    densities, graphs = _by_density(source)
    if isinstance(source, GraphBatch):
        _refuse_repeated_files(source, graphs[0])
    targets = aligned(targets, names, "the targets")
    groups, split = aligned(groups, names, "the groups"), aligned(split, names, "the split")
    gaps: dict[str, Array] = {}

    def of_subjects(values: Values, what: str) -> Values:
        values = _one_for_each_subject(values, graphs, what)
        gaps[what] = values.missing
        _warn_of_case(values, what)
        return values

    target = of_subjects(read_values(targets, "the targets"), "target")
    if groups is not None:
        groups = of_subjects(read_values(groups, "the groups", categorical=True), "group").codes
    if split is not None:
        words = read_values(split, "the split's words")
        split = _parts(of_subjects(words, "part of the split"))
    known = [
        covariate._replace(values=of_subjects(covariate.values, f"value of {covariate.name!r}"))
        for covariate in read_covariates(covariates, categorical, names)
    ]

    missing = np.any(list(gaps.values()), axis=0)
    lacking = ", ".join(f"{gap.sum():,} with no {what}" for what, gap in gaps.items() if gap.any())
    if missing.all():
        raise InputError(f"no graph is left ({lacking or 'none was given'}); check the columns")
    if lacking:
        warnings.warn(
            f"left out {missing.sum():,} of {len(missing):,} graphs: {lacking}. An empty cell, "
            "NA, N/A, NaN and null count as missing",
            InputWarning,
            stacklevel=3,
        )
    study = Study(graphs, graphs[0], densities, target, groups, split, known, int(missing.sum()))
    return study.take(np.flatnonzero(~missing))


def renumbered(codes: Array) -> Array:
    """Number the distinct values from 0, without gaps."""
    return np.unique(codes, return_inverse=True)[1]


def _by_density(source: Any) -> tuple[tuple[float, ...], Array]:
    """Find the copies of each graph, which must never count as subjects of their own."""
    requested = source.requested_density if isinstance(source, GraphBatch) else None
    if requested is None or len(densities := np.unique(requested)) < 2:
        return (), np.arange(source.shape[0])[None]
    copies = [np.flatnonzero(requested == density) for density in densities]
    if not all(np.array_equal(source.names[c], source.names[copies[0]]) for c in copies):
        raise InputError(
            "the graphs were made at different densities, and not each at all of them; read all "
            "in one call, with one list for density="
        )
    return tuple(densities.tolist()), np.array(copies)


def _refuse_repeated_files(batch: GraphBatch, graphs: Array) -> None:
    """Files of two folders may share a name, but not their edges too."""
    names = batch.names[graphs].tolist()
    if len(set(names)) == len(names):
        return
    uses, seen = Counter(names), set()
    for graph, name in zip(graphs.tolist(), names, strict=True):
        if uses[name] > 1 and is_of_a_file(name):
            own = batch[graph]
            arrays = [own.indptr, own.indices] + ([] if own.weights is None else [own.weights])
            content = name, hash(b"".join(array.tobytes() for array in arrays))
            if content in seen:
                raise InputError(
                    f"{name!r} comes twice, and would count as two subjects; give each file once"
                )
            seen.add(content)


def _one_for_each_subject(values: Values, graphs: Array, what: str) -> Values:
    n_given, n_subjects = len(values.codes), graphs.shape[1]
    if n_given == n_subjects:
        return values
    if n_given != graphs.size:
        raise InputError(f"{n_given:,} graphs have a {what}; give {n_subjects:,}, one a graph")
    codes = values.codes[graphs]
    if (codes != codes[0]).any():
        raise InputError(
            f"a graph's {what} differs between its densities; give {n_subjects:,} values, one for "
            "each subject"
        )
    return values._replace(codes=codes[0])


def _warn_of_case(values: Values, what: str) -> None:
    spelling: dict[str, str] = {}
    for level in map(str, values.levels.tolist() if values.numbers is None else ()):
        if (other := spelling.setdefault(level.casefold(), level)) != level:
            warnings.warn(
                f"{other!r} and {level!r} each count as a {what} of their own; if they are one, "
                "spell them alike",
                InputWarning,
                stacklevel=5,
            )
            return


def _parts(split: Values) -> Array:
    words = [str(level).strip().lower() for level in split.levels.tolist()]
    if unknown := [word for word in words if word not in _PARTS]:
        raise InputError(
            f'the split holds {some_of(unknown)}; give "train", "valid" or "test" for each graph. '
            "For numbered folds, use groups="
        )
    return np.array([*(_PARTS[word] for word in words), TRAIN])[split.codes]
