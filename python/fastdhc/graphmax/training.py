"""The loop that both stages share: Adam, mini-batches, and early stopping on the loss."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, pairwise

import numpy as np
import torch
from torch import Tensor, nn

from fastdhc._util.progress import Progress
from fastdhc._util.types import Array
from fastdhc.graphmax.adam import Adam
from fastdhc.graphmax.features import EncodedGraphs
from fastdhc.graphmax.minibatch import MiniBatch
from fastdhc.graphmax.normalization import without_running_statistics

_NODES_AT_ONCE = 1 << 13
_CALIBRATION_BATCHES = 64


@dataclass(frozen=True)
class Loader:
    """Makes mini-batches of some graphs, on one device."""

    graphs: EncodedGraphs
    device: torch.device
    aggregation: str

    def load(self, positions: Array) -> MiniBatch:
        return MiniBatch(self.graphs[positions], self.device, self.aggregation, share_rows=True)

    def apply(self, function: Callable[[MiniBatch], Tensor]) -> Tensor:
        """Return a function's row for each graph, in order, without gradients."""
        n_graphs = len(self.graphs)
        cost = self.graphs.csr.graph_offsets + 8 * np.arange(n_graphs + 1)  # pooled nodes count too
        bounds = np.union1d(np.searchsorted(cost, np.arange(0, cost[-1], _NODES_AT_ONCE)), n_graphs)
        rows = []
        with torch.no_grad(), Progress("embedding", n_graphs, "graph") as progress:
            for begin, end in pairwise(bounds.tolist()):
                rows.append(function(self.load(np.arange(begin, end))).cpu())
                progress(end)
        return torch.cat(rows)


@dataclass(frozen=True)
class Trainer:
    """The settings that both stages have in common."""

    loader: Loader
    batch_size: int | None
    learning_rate: float
    max_steps: int | None
    rng: np.random.Generator

    def train(
        self,
        stage: str,
        module: nn.Module,
        loss_of: Callable[[MiniBatch, Array], Tensor],
        max_epochs: int,
        patience: int,
    ) -> list[float]:
        """Leave the module in eval mode, as after its best epoch. Return each epoch's loss."""
        module.to(self.loader.device).train()
        optimizer = Adam(module.parameters(), self.learning_rate)
        parameters = optimizer.parameters
        history: list[float] = []
        best_epoch, best_weights = 0, None
        steps_left = self.max_steps
        progress = Progress(stage, max_epochs, "epoch")
        with torch.enable_grad(), without_running_statistics(module), progress:
            for epoch in range(max_epochs):
                losses = []
                for batch, positions in islice(self.batches(), steps_left):
                    loss = loss_of(batch, positions)
                    losses.append(self._finite(loss.item(), stage, epoch))
                    optimizer.descend(loss)
                    progress(epoch, f"loss {losses[-1]:.4f}")
                history.append(float(np.mean(losses)))
                if epoch == 0 or history[-1] < history[best_epoch]:
                    best_epoch, best_weights = epoch, [p.detach().clone() for p in parameters]
                steps_left = steps_left and steps_left - len(losses)
                if epoch - best_epoch >= patience or steps_left == 0:
                    break
        if best_weights is not None:
            for parameter, best in zip(parameters, best_weights, strict=True):
                parameter.detach().copy_(best)
        # Running statistics would lag behind the weights, so they are taken only now.
        batches = (batch for batch, _ in islice(self.batches(), _CALIBRATION_BATCHES))
        torch.optim.swa_utils.update_bn(batches, module)
        module.eval()
        return history

    def batches(self) -> Iterator[tuple[MiniBatch, Array]]:
        """Yield one epoch's batches, of two or more graphs each, with their positions."""
        n_graphs = len(self._positions)
        n_batches = min(math.ceil(n_graphs / (self.batch_size or n_graphs)), n_graphs // 2)
        if n_batches == 1:
            yield self._whole, self._positions
            return
        for positions in np.array_split(self.rng.permutation(self._positions), n_batches):
            yield self.loader.load(positions), positions

    @cached_property
    def _positions(self) -> Array:
        """Empty graphs teach nothing."""
        return np.flatnonzero(np.diff(self.loader.graphs.csr.graph_offsets))

    @cached_property
    def _whole(self) -> MiniBatch:
        return self.loader.load(self._positions)

    def _finite(self, loss: float, stage: str, epoch: int) -> float:
        if not math.isfinite(loss):
            raise FloatingPointError(
                f"the {stage} loss became {loss} in epoch {epoch + 1}, since the network's values "
                f"overflowed; lower learning_rate={self.learning_rate:g}, or keep batch_norm=True"
            )
        return loss
