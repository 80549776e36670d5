"""Where torch runs: the device, and the number of threads."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch

from fastdhc._backends import thread_count
from fastdhc._util.errors import InputError


def usable_device(name: str | torch.device) -> torch.device:
    try:
        return torch.empty(0, device=name).device
    except (AssertionError, ImportError, RuntimeError, TypeError) as error:
        cause = str(error).partition("\n")[0][:200]
        raise InputError(f'device={name!r} is not usable ({cause}); try device="cpu"') from error


@contextmanager
def torch_threads(n_threads: int | None) -> Iterator[None]:
    before = torch.get_num_threads()
    if n_threads is None or thread_count(n_threads) == before:
        yield
        return
    torch.set_num_threads(thread_count(n_threads))
    try:
        yield
    finally:
        torch.set_num_threads(before)
