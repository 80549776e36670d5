"""The settings of the paper's Tables 5 and 6, as parameters of GraPHmax."""

from typing import Any

_IN_ALL = {
    "dim": 128,
    "n_levels": 3,
    "n_layers": 1,
    "n_clusters": None,
    "readout": "top",
    "batch_norm": False,
    "n_sampled_nodes": 0,
    "hierarchy_loss": "sum",
    "batch_size": None,
    "learning_rate": 0.001,
    "max_epochs": 3000,
    "max_steps": None,
    "encoder_epochs": 2000,
    "pairs_a_node": 512,  # all pairs, in graphs of up to 1,025 nodes
    "max_degree": 10,  # as the authors' code has it; the paper does not say
}
_COLUMNS = (
    "encoder_hidden",
    "encoder_patience",
    "pool_ratio",
    "n_periphery_negatives",
    "n_hierarchy_negatives",
    "patience",
)
_ROWS = {
    "MUTAG": ((128,), 30, 0.5, 4, 4, 1000),
    "PTC_MR": ((128, 128), 30, 0.75, 4, 5, 1000),
    "PROTEINS": ((128, 128), 40, 0.01, 4, 4, 950),
    "NCI1": ((128,), 30, 0.5, 8, 5, 650),
    "NCI109": ((128,), 30, 0.5, 8, 5, 650),
    "IMDB-BINARY": ((128, 128), 30, 0.25, 4, 4, 850),
    "IMDB-MULTI": ((128, 64), 30, 0.25, 5, 5, 1000),
}

PRESETS: dict[str, dict[str, Any]] = {
    name: _IN_ALL | dict(zip(_COLUMNS, row, strict=True)) for name, row in _ROWS.items()
}
