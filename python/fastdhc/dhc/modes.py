"""Which of a node's arcs count in the rounds of a directed graph."""

from typing import Any

from fastdhc._util.errors import InputError

MODES = ("in", "out", "all")


def check_mode(mode: object) -> None:
    """Refuse anything but None or one of MODES."""
    if mode is not None and mode not in MODES:
        raise InputError(f'mode={mode!r} is not usable: choose "in", "out" or "all"')


def with_mode(options: dict[str, Any], mode: str | None) -> dict[str, Any]:
    """Return the input options that a mode calls for: it implies `directed=True`."""
    check_mode(mode)
    if mode is None:
        return options
    if not options.get("directed", True):
        raise InputError(f"mode={mode!r} needs direction: leave out either it or directed=False")
    return {**options, "directed": True}
