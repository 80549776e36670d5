"""Batch normalisation of rows that each stand for several nodes."""

from collections.abc import Callable
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn


class Repeats(NamedTuple):
    """For how many nodes each row stands, and for how many all do."""

    counts: Tensor
    total: int


class BatchNorm(nn.BatchNorm1d):
    """Gives the results, gradients and running statistics of rows that are really repeated."""

    def forward(self, input: Tensor, repeats: Repeats | None = None) -> Tensor:
        if repeats is None or not self.training:
            return super().forward(input)
        shares = repeats.counts.to(input.dtype) / repeats.total
        apply: Callable[..., tuple[Tensor, ...]] = _Normalize.apply
        output, mean, variance = apply(input, self.weight, self.bias, shares, self.eps)
        self._track(mean, variance * (repeats.total / (repeats.total - 1)))
        return output

    def _track(self, mean: Tensor, variance: Tensor) -> None:
        n_batches = self.get_buffer("num_batches_tracked").add_(1)
        step = 1 / int(n_batches) if self.momentum is None else self.momentum
        self.get_buffer("running_mean").lerp_(mean, step)
        self.get_buffer("running_var").lerp_(variance, step)


class _Normalize(torch.autograd.Function):
    """Written out, since autograd would pass over the rows twice as often."""

    @staticmethod
    def forward(
        ctx: Any, rows: Tensor, weight: Tensor, bias: Tensor, shares: Tensor, eps: float
    ) -> tuple[Tensor, ...]:
        mean = shares @ rows
        centred = rows - mean
        output = centred * centred
        variance = shares @ output
        inverse_spread = (variance + eps).rsqrt_()
        scale = weight * inverse_spread
        ctx.save_for_backward(centred, shares, inverse_spread, scale)
        ctx.mark_non_differentiable(mean, variance)
        return torch.addcmul(bias, centred, scale, out=output), mean, variance

    @staticmethod
    def backward(ctx: Any, gradient: Tensor, *_: Tensor) -> tuple[Tensor | None, ...]:
        centred, shares, inverse_spread, scale = ctx.saved_tensors
        of_rows = gradient * centred
        of_weight, of_bias = of_rows.sum(dim=0) * inverse_spread, gradient.sum(dim=0)
        # A row moves the mean and the variance by its share.
        torch.addcmul(of_bias, centred, of_weight * inverse_spread, out=of_rows)
        torch.addcmul(gradient, of_rows, shares[:, None], value=-1, out=of_rows)
        return of_rows.mul_(scale), of_weight, of_bias, None, None
