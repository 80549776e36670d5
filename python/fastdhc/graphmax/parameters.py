"""Checks the parameters of GraPHmax, before any work is done."""

import math
from collections.abc import Mapping
from numbers import Real
from typing import Any

from fastdhc._util.errors import InputError, require_integer

VARIANTS = ("full", "+NF", "+EF", "-P", "-H")
_CHOICES = {"variant": VARIANTS, "readout": ("all", "top"), "hierarchy_loss": ("mean", "sum")}
_MINIMA = {
    "dim": 1,
    "n_levels": 2,
    "n_layers": 1,
    "n_clusters": 1,
    "n_periphery_negatives": 1,
    "n_hierarchy_negatives": 1,
    "n_sampled_nodes": 0,
    "n_sampled_layers": 1,
    "batch_size": 2,
    "max_epochs": 0,
    "max_steps": 1,
    "patience": 1,
    "encoder_epochs": 0,
    "encoder_patience": 1,
    "pairs_a_node": 1,
    "max_degree": 0,
    "h_rounds": 0,
}
_OPTIONAL = ("n_clusters", "batch_size", "max_steps")


def check_parameters(given: Mapping[str, Any]) -> None:
    for name, minimum in _MINIMA.items():
        if given[name] is not None or name not in _OPTIONAL:
            require_integer(name, given[name], minimum)
    for name, choices in _CHOICES.items():
        if given[name] not in choices:
            raise InputError(f"{name}={given[name]!r} is not usable: choose from {choices}")
    for name, highest in ("pool_ratio", 1), ("learning_rate", math.inf):
        if not isinstance(given[name], Real) or not 0 < given[name] <= highest:
            raise InputError(
                f"{name}={given[name]!r} is not usable: give a number in (0, {highest}]"
            )
    if not isinstance(given["encoder_hidden"], list | tuple):
        raise InputError("encoder_hidden must list the width of each hidden layer, as in (128,)")
    for width in given["encoder_hidden"]:
        require_integer("encoder_hidden", width, 1)
    if given["variant"] == "-P" and given["n_levels"] == 2 and not given["n_sampled_nodes"]:
        raise InputError('variant="-P" with n_levels=2 has no discriminator left; add a level')
