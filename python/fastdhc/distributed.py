"""Embeds files on a Dask cluster."""

import copy
from typing import Any

import numpy as np
from scipy import sparse

from fastdhc._util.errors import InputError
from fastdhc.dhc.modes import with_mode
from fastdhc.graphs.options import InputOptions
from fastdhc.graphs.recipe import apply_recipe, fitted_recipe
from fastdhc.io.reading import Paths
from fastdhc.io.results import SparseRows
from fastdhc.streaming.cluster import connected, iter_cluster_rows
from fastdhc.streaming.methods import Entropies, RowMethod, Transformed
from fastdhc.streaming.spool import spooled

__all__ = ["embed"]


def embed(
    paths: Paths,
    client: Any = None,
    *,
    estimator: Any = None,
    width: int | None = None,
    mode: str | None = None,
    return_names: bool = False,
    **options: Any,
) -> Any:
    """Return what `dhce(read(paths))` or `estimator.transform(read(paths))` would, from a cluster.

    Parameters
    ----------
    paths
        As for `read`. The workers must see the files under the same absolute paths. A large
        file of molecules or of graph6 is split among them.
    client : dask.distributed.Client or str, optional
        Or a scheduler's address. By default, the current client.
    estimator : fitted transformer, optional
        It is sent to the cluster once, and its `input_options_` apply. By default, DHC-E runs.
    width, mode
        As for `dhce`.
    return_names : bool
        Return (names, rows), and not the rows alone.
    **options
        As for `read`. `n_threads` is for each task, and is 1 by default.
    """
    method: RowMethod
    if estimator is None:
        method, options = Entropies(width, mode), with_mode(options, mode)
    elif width is None and mode is None:
        method = Transformed(_for_workers(estimator, options))
        options = apply_recipe(fitted_recipe(estimator), options)
    else:
        raise InputError("a fitted estimator has its own columns; leave width= and mode= out")
    with connected(client) as live:
        chunks = iter_cluster_rows(paths, method, InputOptions.from_keywords(options), live)
        with spooled(chunks, check_width=method.has_automatic_width, on_disk=False) as spool:
            names, blocks = zip(*((rows.keys["name"], rows.values) for rows in spool), strict=True)
    values = _stacked(blocks)
    return (np.concatenate(names), values) if return_names else values


def _for_workers(estimator: Any, options: dict[str, Any]) -> Any:
    """Return a copy that runs with the call's threads and backend, also inside a pipeline."""
    if not hasattr(estimator, "get_params"):
        return estimator
    wanted = {"n_threads": options.get("n_threads") or 1, "backend": options.get("backend")}
    changes = {
        name: value
        for name in estimator.get_params()
        if (value := wanted.get(name.rpartition("__")[2]))
    }
    return copy.deepcopy(estimator).set_params(**changes)


def _stacked(blocks: tuple[Any, ...]) -> Any:
    if not isinstance(blocks[0], SparseRows):
        return np.concatenate(blocks)
    parts = [sparse.csr_array((b.data, b.indices, b.indptr), b.shape, b.dtype) for b in blocks]
    return sparse.vstack(parts, "csr")
