"""A progress bar that appears on a terminal, once work has lasted a second."""

import sys
import time
from typing import Any, Self

_QUIET_SECONDS = 1.0


class Progress:
    """Costs next to nothing until it is shown. Call it with the amount of work done so far."""

    __slots__ = ("_bar", "_description", "_due", "_total", "_unit")

    def __init__(
        self, description: str, total: int | None, unit: str, *, enabled: bool = True
    ) -> None:
        self._description, self._total, self._unit = description, total, unit
        self._due = time.monotonic() + _QUIET_SECONDS if enabled else float("inf")
        self._bar: Any = None

    def __call__(self, done: int, note: str = "") -> None:
        if self._bar is None:
            if time.monotonic() < self._due or not (sys.stderr and sys.stderr.isatty()):
                return
            from tqdm import tqdm

            self._bar = tqdm(
                desc=self._description,
                total=self._total,
                unit=self._unit,
                initial=done,
                leave=False,
                miniters=0,
            )
        self._bar.set_postfix_str(note, refresh=False)
        self._bar.update(done - self._bar.n)

    def of_kernel(self, graphs_done: int, round_reached: int) -> None:
        """Take a kernel's report."""
        self(graphs_done, f"round {round_reached}" if round_reached else "")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            self._bar.close()
