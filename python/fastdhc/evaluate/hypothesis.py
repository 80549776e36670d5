"""What a test at each node asks: the regressor, what is held fixed, and who may trade places."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from fastdhc._util.errors import InputError
from fastdhc._util.types import Array
from fastdhc.evaluate.covariates import Covariate
from fastdhc.evaluate.linear_model import basis_of, degrees_of_freedom, explains
from fastdhc.evaluate.shuffling import value_of_each_group
from fastdhc.evaluate.study import Study
from fastdhc.evaluate.values import Kind, Values, some_of


@dataclass(frozen=True)
class Hypothesis:
    """Its rows are independent: each is a graph, or the mean of a subject's graphs."""

    study: Study
    averaging: Any  # sparse, from graphs to rows
    target: Array
    basis: Array  # of the covariates
    blocks: Array
    meaning: str
    notes: list[str]

    @staticmethod
    def of(study: Study, contrast: Sequence[Any] | None, trend: bool) -> "Hypothesis":
        study, target, meaning = _regressor(study, contrast, trend)
        covariates, groups = list(study.covariates), study.groups
        row_of, notes = np.arange(len(study)), []
        factors = [covariate for covariate in covariates if not covariate.is_numeric]
        if groups is not None and value_of_each_group(target, groups) is not None:
            row_of = groups
            notes.append(f"The graphs of each of {groups.max() + 1:,} groups are averaged.")
        elif groups is not None:
            as_values = Values(np.unique(groups), None, groups, Kind.NAMES)
            factors = [Covariate("group", as_values, is_numeric=False)]
            covariates += factors
            notes.append(f"The {groups.max() + 1:,} groups are a covariate.")
        blocks, name = _blocks(factors, row_of)
        if name is not None:
            notes.append(f"Only graphs of the same {name} trade places in a permutation.")
        shares = 1 / np.bincount(row_of)[row_of]
        averaging = sparse.csr_array((shares, (row_of, np.arange(len(study)))))
        columns = [(covariate.name, averaging @ covariate.columns()) for covariate in covariates]
        target = averaging @ target
        basis = _checked_basis(columns, target)
        return Hypothesis(study, averaging, target, basis, blocks, meaning, notes)


def _regressor(
    study: Study, contrast: Sequence[Any] | None, trend: bool
) -> tuple[Study, Array, str]:
    """Return the subjects that count, the number that stands for each, and an effect's meaning."""
    target = study.target
    classes = list(map(str, target.levels.tolist()))
    if len(classes) < 2:
        raise InputError(
            f"all graphs have the target {classes[0]!r}; give graphs that differ in it"
        )
    if trend and contrast is not None:
        raise InputError("contrast= compares two classes, and trend=True fits a line: give one")
    if contrast is None and (trend or target.is_measurement):
        meaning = f"for each unit of the target (n = {len(study):,})"
        return study, target.as_floats("for trend=True, the targets"), meaning

    if contrast is None and len(classes) > 2:
        line = "" if target.numbers is None else ", or fit a line through them with trend=True"
        raise InputError(
            f"the targets name {len(classes):,} classes ({some_of(classes)}); choose two, as in "
            f'contrast=("{classes[1]}", "{classes[0]}"){line}'
        )
    first, second = (1, 0) if contrast is None else _positions(contrast, target, classes)
    in_first, in_second = target.codes == first, target.codes == second
    meaning = (
        f"{classes[first]} (n = {in_first.sum():,}) minus {classes[second]} "
        f"(n = {in_second.sum():,})"
    )
    compared = np.flatnonzero(in_first | in_second)
    return study.take(compared), in_first[compared].astype(float), meaning


def _positions(contrast: Sequence[Any], target: Values, classes: list[str]) -> list[int]:
    position: dict[Any, int] = {name: number for number, name in enumerate(classes)}
    if target.numbers is not None:
        position |= {value: number for number, value in enumerate(target.numbers.tolist())}
    found = [] if isinstance(contrast, str) else [position.get(name, -1) for name in contrast]
    if len(found) != 2 or -1 in found or found[0] == found[1]:
        raise InputError(f"contrast={contrast!r} is not usable: give two of {some_of(classes)}")
    return found


def _blocks(factors: list[Covariate], row_of: Array) -> tuple[Array, str | None]:
    """Keep shuffles within the finest categories, since sites differ in spread as well as mean."""
    for factor in sorted(factors, key=lambda factor: -len(factor.values.levels)):
        if (blocks := value_of_each_group(factor.values.codes, row_of)) is not None:
            return blocks, factor.name
    return np.zeros(row_of.max() + 1, int), None


def _checked_basis(covariates: list[tuple[str, Array]], target: Array) -> Array:
    basis = basis_of(np.hstack([np.empty((len(target), 0)), *(each for _, each in covariates)]))
    if degrees_of_freedom(basis) < 1:
        raise InputError(
            f"{len(target):,} graphs or groups are too few for a target and {basis.shape[1]:,} "
            "columns of covariates, with one for each category; give more graphs or fewer "
            "covariates"
        )
    if explains(basis, target):
        alone = [name for name, each in covariates if explains(basis_of(each), target)]
        cause = (
            f"the covariate {alone[0]!r} explains" if alone else "together, the covariates explain"
        )
        raise InputError(
            f"{cause} the target wholly, so no test can tell their effects apart; the study "
            "needs graphs that are alike in the covariates and differ in the target"
        )
    return basis
