"""Where torch runs: the device, and the number of threads."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import torch

from fastdhc._backends import thread_count
from fastdhc._util.errors import InputError

_IMPORTING_PROCESS = os.getpid()
_LINUX_STATUS = Path("/proc/self/stat")
_FORKED_WITHOUT_EXEC = 0x40  # among a Linux process's flags


def usable_device(name: str | torch.device) -> torch.device:
    try:
        return torch.empty(0, device=name).device
    except (AssertionError, ImportError, RuntimeError, TypeError) as error:
        cause = str(error).partition("\n")[0][:200]
        raise InputError(f'device={name!r} is not usable ({cause}); try device="cpu"') from error


@contextmanager
def torch_threads(n_threads: int | None) -> Iterator[None]:
    """Run torch on so many threads, by default its own number, but on one in a forked child.

    A fork copies OpenMP's record of its threads without the threads, and torch would wait for them.
    """
    before = torch.get_num_threads()
    wanted = before if n_threads is None else thread_count(n_threads)
    if _is_forked():
        wanted = 1
    if wanted == before:
        yield
        return
    torch.set_num_threads(wanted)
    try:
        yield
    finally:
        torch.set_num_threads(before)


def _is_forked() -> bool:
    if os.getpid() != _IMPORTING_PROCESS:
        return True
    # The parent may have used torch, and left it to the child to import this module.
    if not _LINUX_STATUS.exists():
        return False
    flags = _LINUX_STATUS.read_bytes().rpartition(b")")[2].split()[6]
    return bool(int(flags) & _FORKED_WITHOUT_EXEC)
