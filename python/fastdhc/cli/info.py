"""fastdhc info"""

import platform
from collections import Counter
from itertools import islice
from pathlib import Path
from typing import Any

import click

import fastdhc
from fastdhc.cli import options

_LISTED_GRAPHS = 10
_LISTED_CLASSES = 12


@click.command()
@options.paths(required=False)
@click.option("--all", "list_all", is_flag=True, help="List every graph, not the first ten.")
@options.reading
def info(paths: tuple[Path, ...], list_all: bool, **given: Any) -> None:
    """Say what PATHS hold, as it is read. Without them, describe the backend and the build."""
    if not paths:
        from fastdhc._backends import describe

        _print({"fastdhc": fastdhc.__version__, "python": platform.python_version(), **describe()})
        return
    totals: Counter[str] = Counter()
    classes: Counter[str] = Counter()
    annotations: dict[str, object] = {}
    listed: list[str] = []
    for batch in fastdhc.iter_read(paths, **options.for_reading(given)):
        totals.update(_counts(batch))
        if batch.targets is not None and batch.targets.dtype.kind != "f":
            classes.update(map(str, batch.targets.tolist()))
        for name, column in ("labels", batch.node_labels), ("attributes", batch.node_attributes):
            if column is not None and len(column):
                annotations[f"node {name}"] = f"{column.size // len(column)} a node"
        rows = zip(batch.n_nodes, batch.n_edges, batch.density, batch.names, strict=True)
        room = None if list_all else _LISTED_GRAPHS - len(listed)
        listed += ["{:>11,} {:>13,} {:>11.6g}  {}".format(*row) for row in islice(rows, room)]
    if classes:
        shown = ", ".join(f"{name} ({n:,})" for name, n in classes.most_common(_LISTED_CLASSES))
        annotations["classes"] = shown + ", ..." * (len(classes) > _LISTED_CLASSES)
    _print({name: f"{count:,}" for name, count in totals.items()} | annotations)
    click.echo("\n".join([f"\n{'nodes':>11} {'edges':>13} {'density':>11}  name", *listed]))
    if totals["graphs"] > len(listed):
        click.echo(f"and {totals['graphs'] - len(listed):,} more, which --all lists")


def _counts(batch: Any) -> dict[str, int]:
    return {
        "graphs": len(batch),
        "nodes": int(batch.n_nodes.sum()),
        "edges": int(batch.n_edges.sum()),
        "isolated nodes": int((batch.indptr[1:] == batch.indptr[:-1]).sum()),
        "graphs without edges": int((batch.n_edges == 0).sum()),
        "self-loops dropped": batch.cleaning.self_loops,
        "repeated edges merged": batch.cleaning.repeated_edges,
        "stored zeros ignored": batch.cleaning.stored_zeros,
    }


def _print(facts: dict[str, Any]) -> None:
    for name, value in facts.items():
        click.echo(f"{name + ':':<23}{value}")
