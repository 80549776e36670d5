"""What is predicted, how it is scored, and which graphs are held out together."""

from dataclasses import dataclass, replace

import numpy as np
from sklearn.model_selection import GroupKFold, KFold

from fastdhc._util.errors import InputError, require_integer
from fastdhc._util.types import Array
from fastdhc.evaluate.metrics import OF_CLASSES, OF_MEASUREMENTS, goodness, measure
from fastdhc.evaluate.shuffling import shuffles_within, value_of_each_group
from fastdhc.evaluate.study import TEST, TRAIN, VALIDATION, Study, renumbered
from fastdhc.evaluate.values import Kind, Values

_NEVER_TESTED = -1
_DEFAULT_FOLDS = 10
_INNER_FOLDS = 3
_MAX_GROUPS_LEFT_OUT_IN_TURN = 25
_MAX_CLASSES = 1000


@dataclass(frozen=True)
class Design:
    truth: Array  # class numbers, or measurements
    n_classes: int  # 0 for measurements
    metric: str
    n_folds: int
    groups: Array | None = None
    is_test: Array | None = None  # of a given split

    @staticmethod
    def of(study: Study, metric: str, n_folds: int | None) -> "Design":
        """Check a study, which has no validation graphs, against what is asked of it."""
        if metric in OF_CLASSES:
            truth, n_classes = _classes(study.target), len(study.target.levels)
        else:
            truth, n_classes = _measurements(study.target, metric), 0
        groups = study.groups
        if groups is not None and groups.max() == 0:
            raise InputError("all graphs are in one group; give two or more, or no groups=")
        if study.parts is not None:
            _check_split(study, study.parts, metric, n_folds)
            return Design(truth, n_classes, metric, 1, groups, study.parts == TEST)

        n_units = len(truth) if groups is None else int(groups.max()) + 1
        if n_folds is None:
            like_sites = groups is not None and value_of_each_group(truth, groups) is None
            in_turn = like_sites and n_units <= _MAX_GROUPS_LEFT_OUT_IN_TURN
            n_folds = n_units if in_turn else _DEFAULT_FOLDS
        n_folds = min(require_integer("n_folds", n_folds, 2), n_units)
        return Design(truth, n_classes, metric, n_folds, groups)

    @property
    def is_plain(self) -> bool:
        """Whether any graph may be tested on any other."""
        return self.groups is None and self.is_test is None

    @property
    def has_fixed_folds(self) -> bool:
        if self.is_test is not None:
            return True
        return self.groups is not None and self.n_folds == self.groups.max() + 1

    def inside(self, train: Array) -> "Design":
        """Return the design by which a setting is chosen among some training graphs."""
        groups = None if self.groups is None else renumbered(self.groups[train])
        if groups is not None and groups.max() == 0:
            groups = None
        truth = self.truth[train]
        n_units = len(truth) if groups is None else int(groups.max()) + 1
        return Design(truth, self.n_classes, self.metric, min(_INNER_FOLDS, n_units), groups)

    def folds(self, rng: np.random.Generator) -> Array:
        """Return the fold in which each graph is tested, or -1 if it only trains."""
        if self.is_test is not None:
            return np.where(self.is_test, 0, _NEVER_TESTED)
        if self.n_classes:
            if self.groups is None:
                return stratified_folds(self.truth, self.n_folds, rng)
            if (classes := value_of_each_group(self.truth, self.groups)) is not None:
                return np.asarray(stratified_folds(classes, self.n_folds, rng)[self.groups])
        splitter = KFold if self.groups is None else GroupKFold
        shuffled = splitter(self.n_folds, shuffle=True, random_state=int(rng.integers(2**31)))
        folds = np.empty(len(self.truth), np.intp)
        for fold, (_, test) in enumerate(shuffled.split(self.truth, groups=self.groups)):
            folds[test] = fold
        return folds

    def shuffled(self, rng: np.random.Generator) -> "Design":
        """Return the design with its targets shuffled, as if the graphs told nothing of them.

        Groups that have one target each trade them whole. Otherwise targets move only inside their
        group. Neither crosses a given split.
        """
        if self.is_plain:
            return replace(self, truth=rng.permutation(self.truth))
        parts = np.zeros(len(self.truth), int) if self.is_test is None else self.is_test.astype(int)
        if self.groups is None:
            return replace(self, truth=self.truth[shuffles_within(parts, 1, rng)[0]])
        of_group = value_of_each_group(self.truth, self.groups)
        if of_group is None:
            return replace(self, truth=self.truth[shuffles_within(self.groups, 1, rng)[0]])
        _, members = np.unique(self.groups, return_index=True)
        traded = of_group[shuffles_within(parts[members], 1, rng)[0]]
        return replace(self, truth=traded[self.groups])

    def no_predictions(self) -> Array:
        """Return a row for each graph, to take its classes' probabilities or its measurement."""
        return np.zeros((len(self.truth), max(self.n_classes, 1)))

    def measure(self, metric: str, predictions: Array, folds: Array) -> float:
        if self.is_test is None:
            return measure(metric, self.truth, predictions, folds)
        tested = self.is_test
        return measure(metric, self.truth[tested], predictions[tested], folds[tested])

    def goodness(self, predictions: Array, folds: Array) -> float:
        """Return the design's metric, signed so that more is better."""
        return goodness(self.metric, self.measure(self.metric, predictions, folds))


def without_validation(study: Study) -> Study:
    """Leave out a split's validation graphs, on which published scores neither train nor test."""
    return study if study.parts is None else study.take(np.flatnonzero(study.parts != VALIDATION))


def choose_metric(metric: str | None, target: Values) -> str:
    """Return the metric asked for, or else the usual one for such a target."""
    if metric is not None:
        if metric not in (*OF_CLASSES, *OF_MEASUREMENTS):
            raise InputError(
                f"metric={metric!r} is not usable: give one of {', '.join(OF_CLASSES)} for "
                f"classes, or {', '.join(OF_MEASUREMENTS)} for a measurement"
            )
        return metric
    if target.kind == Kind.COUNTS:
        raise InputError(
            f"the targets are {len(target.levels):,} whole numbers from {target.levels[0]} to "
            f'{target.levels[-1]}; give metric="rmse" if they are a measurement, or '
            'metric="accuracy" if they number classes'
        )
    return "rmse" if target.kind == Kind.REAL else "accuracy"


def stratified_folds(classes: Array, n_folds: int, rng: np.random.Generator) -> Array:
    """Deal the graphs out class by class. Unlike StratifiedKFold, this takes tiny classes."""
    order = rng.permutation(len(classes))
    order = order[np.argsort(classes[order], kind="stable")]
    folds = np.empty(len(classes), np.intp)
    folds[order] = np.arange(len(classes)) % n_folds
    return folds


def _classes(target: Values) -> Array:
    n_graphs, n_classes = len(target.codes), len(target.levels)
    if n_classes < 2:
        raise InputError("the targets name fewer than two classes; give graphs of two or more")
    too_many = n_classes > min(_MAX_CLASSES, n_graphs / 2 + 1) or n_classes == n_graphs
    if target.kind == Kind.REAL or (too_many and target.numbers is not None):
        raise InputError(
            f"{n_graphs:,} graphs have {n_classes:,} different numbers as targets, which is a "
            'measurement; predict it with metric="rmse", or group it into named classes'
        )
    if too_many:
        raise InputError(
            f"{n_graphs:,} graphs have {n_classes:,} different targets; group them into classes of "
            f"two or more, and {_MAX_CLASSES:,} at most"
        )
    return target.codes


def _measurements(target: Values, metric: str) -> Array:
    values = target.as_floats(f'for metric="{metric}", the targets')
    if len(target.levels) < 2:
        raise InputError("all targets are equal, so there is nothing to predict; check the column")
    return values


def _check_split(study: Study, parts: Array, metric: str, n_folds: int | None) -> None:
    if n_folds is not None:
        raise InputError("split= and n_folds= both choose the test graphs: give one of them")
    if min((parts == TRAIN).sum(), (parts == TEST).sum()) < 2:
        raise InputError('the split needs two or more graphs in each of "train" and "test"')
    if study.groups is not None and value_of_each_group(parts, study.groups) is None:
        raise InputError(
            "a group has graphs on both sides of the split; put each group on one side, or give "
            "only one of split= and groups="
        )
    if metric == "auc" and not np.ptp(study.target.codes[parts == TEST]):
        raise InputError("the test graphs are all of one class, so they have no AUC; add others")
