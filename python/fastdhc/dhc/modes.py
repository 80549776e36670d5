"""Which of a node's arcs count in the rounds of a directed graph."""

from typing import Any

from fastdhc._backends.interface.rounds import Mode, Network
from fastdhc._util.errors import InputError
from fastdhc.graphs.batch import GraphBatch

MODES = ("in", "out", "all")


def _check_mode(mode: object) -> None:
    if mode is not None and mode not in MODES:
        raise InputError(f'mode={mode!r} is not usable: choose "in", "out" or "all"')


def with_mode(options: dict[str, Any], mode: str | None) -> dict[str, Any]:
    """Return the input options that a mode calls for: it implies `directed=True`."""
    _check_mode(mode)
    if mode is None:
        return options
    if not options.get("directed", True):
        raise InputError(f"mode={mode!r} needs direction: leave out either it or directed=False")
    return {**options, "directed": True}


def check_direction(batch: GraphBatch, mode: str | None) -> None:
    """Refuse a directed batch without a mode, and a mode for any other."""
    _check_mode(mode)
    if batch.directed and mode is None:
        raise InputError(
            'the graphs are directed, so say which arcs count for a node: mode="in" for those that '
            'point to it, mode="out" for those that leave it, or mode="all" for both'
        )
    if mode is not None and not batch.directed and len(batch):
        raise InputError(
            f"mode={mode!r} needs direction, and these graphs have none: make them with "
            "directed=True and without symmetrize=, or leave out mode="
        )


def network_of(batch: GraphBatch, mode: str | None) -> Network:
    """Return what the kernels take. It is their one way in, so none can miss weights or arcs."""
    check_direction(batch, mode)
    return Network(batch.csr, Mode[mode.upper()] if mode else Mode.UNDIRECTED, batch.weights)
