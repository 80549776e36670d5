"""Takes the values of torch tensors, without importing torch."""

from typing import Any

import numpy as np

from fastdhc._util.types import Array

_IN_NUMPY = ("torch.float16", "torch.float32", "torch.float64")


def to_numpy(value: Any) -> Array:
    """Return an array, or the values of a dense tensor on any device and of any precision."""
    if not hasattr(value, "detach"):
        return np.asarray(value)
    if value.is_floating_point() and str(value.dtype) not in _IN_NUMPY:
        value = value.float()
    return np.asarray(value.numpy(force=True))


def to_dense_numpy(value: Any) -> Array:
    """As `to_numpy`, but also for sparse tensors and SciPy's sparse arrays."""
    if hasattr(value, "to_dense"):
        return to_numpy(value.to_dense())
    return to_numpy(value.toarray() if hasattr(value, "toarray") else value)
