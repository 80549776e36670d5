"""fastdhc info"""

from dataclasses import replace
from pathlib import Path
from typing import Any

import click

import fastdhc
from fastdhc.cli import options
from fastdhc.cli.messages import show

_LISTED = 10


@click.command()
@options.paths(required=False)
@click.option("--all", "list_all", is_flag=True, help="List every graph, not the first ten.")
@options.reading
def info(paths: tuple[Path, ...], list_all: bool, **given: Any) -> None:
    """Say what PATHS hold, as it is read. Without them, describe the backend and the build."""
    keywords = options.for_reading(given)
    if not paths:
        if keywords.keys() - {"backend"} or list_all:
            raise click.UsageError("these options are for reading: give a file or a folder too")
        _show_facts(_build(keywords.get("backend")))
        return
    from fastdhc.cli.survey import EmptyRegions, Survey
    from fastdhc.graphs.options import InputOptions
    from fastdhc.streaming.processes import read_on_all_cores

    reading = InputOptions.from_keywords(keywords)
    n_listed = None if list_all else _LISTED
    survey = Survey(n_listed)
    for batch in read_on_all_cores(paths, reading):
        survey.add(batch)
    facts = survey.facts()

    empty = survey.isolated
    if survey.usual_size is not None and empty.n_graphs:
        if reading.selects:
            # A region that only lost its weak edges is not empty, so look at all of them.
            empty = EmptyRegions(n_listed)
            every_edge = replace(reading, density=None, threshold=0, absolute=True)
            for batch in read_on_all_cores(paths, every_edge):
                empty.add(batch)
        facts |= empty.facts()
    _show_facts(facts)
    show(f"\n{survey.listing()}")


def _build(backend: str | None) -> dict[str, str]:
    import platform

    from fastdhc._backends import describe

    return {
        "fastdhc": fastdhc.__version__,
        "python": platform.python_version(),
        **describe(backend),
    }


def _show_facts(facts: dict[str, str]) -> None:
    for name, value in facts.items():
        show(f"{name + ':':<23}" + value.replace("\n", "\n" + " " * 23))
