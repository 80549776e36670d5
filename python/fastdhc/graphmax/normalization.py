"""Batch normalisation of rows that each stand for several nodes."""

from collections.abc import Iterator
from contextlib import contextmanager

from torch import Tensor, nn

from fastdhc.graphmax.engines.interface import Repeats


class BatchNorm(nn.BatchNorm1d):
    """Gives the results, gradients and running statistics of rows that are really repeated."""

    def activate(self, rows: Tensor, repeats: Repeats | None) -> Tensor:
        """Normalise, and apply ReLU. The rows may have a leading axis of graphs."""
        if repeats is None or not self.training:
            return self.forward(rows.flatten(0, -2)).relu_().view(rows.shape)
        output, moments = repeats.activate(rows, self.weight, self.bias, self.eps)
        if self.track_running_stats:
            self._track(moments[0], moments[1] * (repeats.total / max(repeats.total - 1, 1)))
        return output

    def _track(self, mean: Tensor, variance: Tensor) -> None:
        n_batches = self.get_buffer("num_batches_tracked").add_(1)
        step = 1 / int(n_batches) if self.momentum is None else self.momentum
        self.get_buffer("running_mean").lerp_(mean, step)
        self.get_buffer("running_var").lerp_(variance, step)


@contextmanager
def without_running_statistics(module: nn.Module) -> Iterator[None]:
    """Spare the steps of training the upkeep of statistics that are taken afresh at its end."""
    norms = [part for part in module.modules() if isinstance(part, nn.BatchNorm1d)]
    for norm in norms:
        norm.track_running_stats = False
    try:
        yield
    finally:
        for norm in norms:
            norm.track_running_stats = True
