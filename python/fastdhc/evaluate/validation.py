"""Repeated cross-validation with a permutation test. Test folds choose nothing."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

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

    def __post_init__(self) -> None:
        if self.n_repeats is not None:
            require_integer("n_repeats", self.n_repeats, 1)
        require_integer("n_neighbors", self.n_neighbors, 1)
        require_integer("n_permutations", self.n_permutations, 0)

    def score(self, candidates: Sequence[Features], name: str) -> Score:
        """Score a model on the features of one density, or on the best of several."""
        rng = np.random.default_rng(self.random_state)
        predictor = _Predictor(candidates, name, self.design, self.n_neighbors, rng)
        metric, n_repeats = self.design.metric, self._n_repeats(predictor)

        def repeat(design: Design, metrics: Sequence[str]) -> dict[str, list[float]]:
            values = defaultdict(list)
            for _ in range(n_repeats):
                folds = design.folds(rng)
                predictions = predictor.predict(design, folds)
                for each in metrics:
                    values[each].append(design.measure(each, predictions, folds))
                progress(predictor.n_calls)
            return values

        with Progress(name, (1 + self.n_permutations) * n_repeats, "repeat") as progress:
            observed = repeat(self.design, reported_with(metric))
            chosen = {d: predictor.chosen[i] for i, d in enumerate(self.study.densities)}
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
            densities=chosen if len(candidates) > 1 else None,
            n_missing=self.study.n_missing,
        )

    def _n_repeats(self, predictor: "_Predictor") -> int:
        if self.n_repeats is not None:
            return self.n_repeats
        if self.design.has_fixed_folds:
            return 1
        return 100 if predictor.ranking and self.design.metric in ("accuracy", "f1") else 3


class _Predictor:
    """Predicts each tested graph from the graphs outside its fold."""

    def __init__(
        self,
        candidates: Sequence[Features],
        name: str,
        design: Design,
        n_neighbors: int,
        rng: np.random.Generator,
    ) -> None:
        self._candidates, self._rng = candidates, rng
        self._model = find_model(name, design, n_neighbors)
        self.chosen: Counter[int] = Counter()
        self.n_calls = 0
        self.ranking = None
        one_matrix = len(candidates) == 1 and candidates[0].estimator is None
        if name == "knn" and one_matrix and design.is_plain:
            self.ranking = Neighbours(candidates[0].source, n_neighbors, rng)

    def predict(self, design: Design, folds: Array) -> Array:
        self.n_calls += 1
        if self.ranking:
            return self.ranking.predict(design, folds)
        return _predict(self._candidates, self._model, design, folds, self._rng, self.chosen)


def _predict(
    candidates: Sequence[Features],
    model: Model,
    design: Design,
    folds: Array,
    rng: np.random.Generator,
    chosen: Counter[int],
) -> Array:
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
