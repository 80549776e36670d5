"""The result of one evaluation."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np


@dataclass(frozen=True, repr=False)
class Score:
    """Means and standard deviations over repeats. A metric that was not taken is None.

    Attributes
    ----------
    accuracy, f1, auc : float
        For classes. F1 is the mean over classes. The AUC is taken if it is the chosen metric.
    rmse, mae, r2 : float
        For a measurement.
    p_value : float
        Of the chosen metric, if permutations were asked for.
    densities : dict
        With several densities, in how many training sets each was chosen.
    n_missing : int
        The graphs that were left out for a missing value.
    """

    accuracy: float | None = None
    accuracy_std: float | None = None
    f1: float | None = None
    f1_std: float | None = None
    p_value: float | None = None
    auc: float | None = None
    auc_std: float | None = None
    rmse: float | None = None
    rmse_std: float | None = None
    mae: float | None = None
    mae_std: float | None = None
    r2: float | None = None
    r2_std: float | None = None
    densities: Mapping[float, int] | None = None
    n_missing: int = 0

    @staticmethod
    def of(repeats: Mapping[str, Sequence[float]], **others: Any) -> "Score":
        """Sum up the values that each metric took."""
        summary: dict[str, Any] = {}
        for metric, values in repeats.items():
            summary |= {metric: float(np.mean(values)), f"{metric}_std": float(np.std(values))}
        return Score(**summary, **others)

    def __repr__(self) -> str:
        taken = [f.name for f in fields(self) if getattr(self, f.name) != f.default]
        return f"Score({', '.join(f'{name}={getattr(self, name)!r}' for name in taken)})"
