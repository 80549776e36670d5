"""What computes the sparse sums, the normalisation and the pooling: the C++ core, or torch."""

import torch

from fastdhc import _backends
from fastdhc._util.errors import InputError
from fastdhc.graphmax.engines.aggregation import Scatter, fused
from fastdhc.graphmax.engines.in_torch import TorchEngine
from fastdhc.graphmax.engines.interface import Engine
from fastdhc.graphmax.engines.native import NativeEngine


def select_engine(aggregation: str, device: torch.device, backend: str | None) -> Engine:
    if aggregation == "fused":
        return TorchEngine(device, fused)
    if aggregation == "torch_scatter":
        return TorchEngine(device, Scatter())
    if aggregation not in ("auto", "cpp"):
        raise InputError(
            f"aggregation={aggregation!r} is not usable: "
            'give "auto", "cpp", "fused" or "torch_scatter"'
        )
    if device.type == "cpu" and _backends.resolve(backend) == "cpp":
        return NativeEngine()
    if aggregation == "cpp":
        raise InputError(
            'aggregation="cpp" needs device="cpu" and the C++ backend; '
            'give aggregation="auto" to run on any device and backend'
        )
    return TorchEngine(device, fused)
