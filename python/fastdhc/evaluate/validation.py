"""Repeated cross-validation with a permutation test. Test folds choose nothing."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np

from fastdhc._util.errors import require_integer
from fastdhc._util.progress import Progress
from fastdhc._util.types import Array
from fastdhc.evaluate.design import Design
from fastdhc.evaluate.features import Features
from fastdhc.evaluate.metrics import goodness, reported_with
from fastdhc.evaluate.models import Model, find_model
from fastdhc.evaluate.neighbours import Neighbours
from fastdhc.evaluate.score import Score
from fastdhc.evaluate.study import Study


@dataclass(frozen=True)
class Validation:
    """How every row of a report is scored."""

    study: Study
    design: Design
    n_repeats: int | None
    n_neighbors: int
    n_permutations: int
    random_state: int | None
    n_threads: int | None = None

    def __post_init__(self) -> None:
        if self.n_repeats is not None:
            require_integer("n_repeats", self.n_repeats, 1)
        require_integer("n_neighbors", self.n_neighbors, 1)
        require_integer("n_permutations", self.n_permutations, 0)

    def score(self, candidates: Sequence[Features], name: str) -> Score:
        """Score a model on the features of one density, or on the best of several."""
        rng = np.random.default_rng(self.random_state)
        model = find_model(name, self.design, self.n_neighbors, self.n_threads)
        one_matrix = len(candidates) == 1 and candidates[0].estimator is None
        ranking = None
        if name == "knn" and one_matrix and self.design.is_plain:
            ranking = Neighbours(candidates[0].source, self.n_neighbors, rng)
        metric, n_repeats = self.design.metric, self._n_repeats(is_quick=ranking is not None)
        chosen: Counter[int] = Counter()
        repeats_done = count(1)

        def repeat(design: Design, metrics: Sequence[str]) -> dict[str, list[float]]:
            values = defaultdict(list)
            for _ in range(n_repeats):
                folds = design.folds(rng)
                if ranking is None:
                    predictions = _predict(candidates, model, design, folds, rng, chosen)
                else:
                    predictions = ranking.predict(design, folds)
                for each in metrics:
                    values[each].append(design.measure(each, predictions, folds))
                progress(next(repeats_done))
            return values

        with Progress(name, (1 + self.n_permutations) * n_repeats, "repeat") as progress:
            observed = repeat(self.design, reported_with(metric))
            densities = {d: chosen[i] for i, d in enumerate(self.study.densities)}
            by_chance = [
                goodness(
                    metric, float(np.mean(repeat(self.design.shuffled(rng), [metric])[metric]))
                )
                for _ in range(self.n_permutations)
            ]
        bar = goodness(metric, float(np.mean(observed[metric])))
        as_good = sum(value >= bar - 1e-12 * abs(bar) for value in by_chance)
        return Score.of(
            observed,
            p_value=(1 + as_good) / (1 + len(by_chance)) if by_chance else None,
            densities=densities if len(candidates) > 1 else None,
            n_missing=self.study.n_missing,
        )

    def _n_repeats(self, *, is_quick: bool) -> int:
        if self.n_repeats is not None:
            return self.n_repeats
        if self.design.has_fixed_folds:
            return 1
        return 100 if is_quick and self.design.metric in ("accuracy", "f1") else 3


def _predict(
    candidates: Sequence[Features],
    model: Model,
    design: Design,
    folds: Array,
    rng: np.random.Generator,
    chosen: Counter[int],
) -> Array:
    """Predict each tested graph from the others, and count how often each candidate is chosen."""
    predictions = design.no_predictions()
    for fold in range(design.n_folds):
        test = folds == fold
        train, inner = np.flatnonzero(~test), design.inside(~test)
        best = 0
        if len(candidates) > 1 and inner.n_folds > 1:
            # A generator of its own leaves the outer folds the same for all rows of a report.
            best = _choose([each.take(train) for each in candidates], model, inner, rng.spawn(1)[0])
        chosen[best] += 1
        rows = candidates[best].rows(train)
        predictions[test] = model(rows[train], inner, rows[test], rng)
    return predictions


def _choose(
    candidates: Sequence[Features], model: Model, design: Design, rng: np.random.Generator
) -> int:
    folds = design.folds(rng)
    predictions = [_predict([each], model, design, folds, rng, Counter()) for each in candidates]
    return int(np.argmax([design.goodness(each, folds) for each in predictions]))
