"""A table of scores, under the design that they were taken in."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from fastdhc._util.text import printable
from fastdhc.evaluate.design import Design
from fastdhc.evaluate.metrics import TITLES
from fastdhc.evaluate.score import Score
from fastdhc.evaluate.study import Study


class Report(dict[tuple[str, str], Score]):
    """Scores by (features, classifier), which print as a table.

    Attributes
    ----------
    metrics : list of str
        Those that the scores have, with the chosen one first.
    notes : list of str
        The design, and what was left out, in the sentences that follow the table.
    """

    def __init__(
        self, *scores: Any, metrics: Sequence[str] = ("accuracy", "f1"), notes: Sequence[str] = ()
    ) -> None:
        super().__init__(*scores)
        self.metrics, self.notes = list(metrics), list(notes)

    def __repr__(self) -> str:
        scores = list(self.values())
        columns = {
            "features": [features for features, _ in self],
            "classifier" if "accuracy" in self.metrics else "model": [model for _, model in self],
            **{TITLES[metric]: _with_spread(scores, metric) for metric in self.metrics},
            "p-value": ["" if s.p_value is None else f"{s.p_value:.3g}" for s in scores],
            "density chosen": list(map(_most_chosen, scores)),
        }
        table = as_table([title, *cells] for title, cells in columns.items() if any(cells))
        return "\n".join([table, "", *map(printable, self.notes)]).rstrip()


def as_table(columns: Iterable[Sequence[str]]) -> str:
    """Set columns of text side by side."""
    padded = [[cell.ljust(max(map(len, cells))) for cell in cells] for cells in columns]
    return "\n".join("  ".join(row).rstrip() for row in zip(*padded, strict=True))


def describe(study: Study, design: Design) -> list[str]:
    """Say what was predicted and how, so that a wrong reading of a column shows."""
    what = f"in {design.n_classes} classes" if design.n_classes else "with a measurement"
    if design.is_test is not None:
        how = f"{(~design.is_test).sum():,} to train on and {design.is_test.sum():,} to test"
    elif design.groups is None:
        how = f"{design.n_folds} folds"
    elif design.has_fixed_folds:
        how = f"each of {design.n_folds} groups left out in turn"
    else:
        how = f"{design.n_folds} folds that keep {np.max(design.groups) + 1:,} groups apart"
    return [f"{len(study):,} graphs {what}; {how}.", *study.notes()]


def _with_spread(scores: Sequence[Score], metric: str) -> list[str]:
    pairs = [(getattr(score, metric), getattr(score, f"{metric}_std")) for score in scores]
    in_tiny_units = metric in ("rmse", "mae") and max(pairs)[0] < 0.1
    style = ".3g" if in_tiny_units else ".3f"
    if not any(spread for _, spread in pairs):
        return [f"{mean:{style}}" for mean, _ in pairs]
    return [f"{mean:{style}} ({spread:{style}})" for mean, spread in pairs]


def _most_chosen(score: Score) -> str:
    if not score.densities:
        return ""
    density, times = max(score.densities.items(), key=lambda item: item[1])
    return f"{density:g} in {times} of {sum(score.densities.values())}"
