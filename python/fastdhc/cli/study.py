"""The options that join a table about the subjects to their graphs."""

from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import click

import fastdhc
from fastdhc._util.errors import InputError
from fastdhc.cli.options import FILE, bundle, listed

_NEEDS_A_TABLE = (
    "--column, --groups, --split and --covariates name columns of a file of molecules, or else "
    "of a table that --targets gives."
)


def _columns(flag: str, help: str) -> Any:
    return click.option(flag, multiple=True, metavar="A[,B...]", callback=listed, help=help)


targets = bundle(
    click.option("--targets", type=FILE, help="A table with the id and target of each graph."),
    click.option("--column", help="The targets' column, there or in a file of molecules."),
    click.option("--id-column", help="The ids' column. By default, the one that names the graphs."),
)

design = bundle(
    targets,
    click.option("--groups", metavar="COLUMN", help="Graphs that belong together, such as a site."),
    _columns("--covariates", "Columns to account for, such as age,sex,site."),
    _columns("--categorical", "Covariates whose numbers name categories."),
    _columns("--numeric", "Covariates whose few whole numbers are amounts."),
)


@dataclass
class Table:
    """Where the targets are, and which columns a command was told to use."""

    targets: Path | None = None
    column: str | None = None
    id_column: str | None = None
    groups: str | None = None
    split: str | None = None
    covariates: list[str] | None = None
    categorical: list[str] | None = None
    numeric: list[str] | None = None

    @staticmethod
    def take_from(options: dict[str, Any]) -> "Table":
        """Remove these options from a command's, and check that they agree."""
        table = Table(**{field.name: options.pop(field.name, None) for field in fields(Table)})
        if table.id_column is not None and table.targets is None:
            raise click.UsageError("--id-column is a column of --targets: give that table")
        declared = [*(table.categorical or ()), *(table.numeric or ())]
        for name in declared:
            if name not in (table.covariates or ()) or declared.count(name) > 1:
                raise click.UsageError(
                    f"name {name} in --covariates, and in only one of --categorical and --numeric"
                )
        return table

    def read(
        self, paths: tuple[Path, ...], reading: dict[str, Any], *, independent: bool = True
    ) -> tuple[Any, dict[str, Any]]:
        """Return the graphs, and what is known of them as keywords of `evaluate`'s functions.

        If the graphs are to count as `independent`, they may not share a subject in silence.
        """
        _refuse_repeated_files(paths, reading)
        wanted = dict.fromkeys(self.covariates or (), "covariates")
        wanted |= {c: name for name in ("groups", "split") if (c := getattr(self, name))}
        if self.targets is None:
            graphs = self._read_with_columns(paths, reading, list(wanted))
            return graphs, self._keywords(graphs.targets, graphs.properties)

        from fastdhc.evaluate.targets import Participants

        graphs = fastdhc.read(paths, **reading)
        rows = Participants(self.targets, graphs.names, self.id_column)
        if independent and not (self.groups and rows.identifies(self.groups)):
            rows.refuse_shared_rows()
        cells = {column: rows.text(column, option) for column, option in wanted.items()}
        return graphs, self._keywords(rows.text(self.column), cells)

    def _read_with_columns(
        self, paths: tuple[Path, ...], reading: dict[str, Any], columns: list[str]
    ) -> Any:
        """Read a data set that has its own targets, as a file of molecules does."""
        asked = {"column": self.column, "properties": columns}
        asked = {keyword: value for keyword, value in asked.items() if value}
        try:
            graphs = fastdhc.read(paths, **reading, **asked)
        except InputError:
            # If they are sound graphs, and no molecules, it is the table that was forgotten.
            if asked and next(fastdhc.iter_read(paths, **reading)).node_labels is None:
                raise click.UsageError(_NEEDS_A_TABLE) from None
            raise
        if lacking := [column for column in columns if column not in graphs.properties]:
            raise click.UsageError(f"the data set has no column {lacking[0]!r}. {_NEEDS_A_TABLE}")
        return graphs

    def _keywords(self, targets: Any, cells: Any) -> dict[str, Any]:
        from fastdhc.evaluate.values import read_values

        keywords = {"targets": targets}
        keywords |= {name: cells[c] for name in ("groups", "split") if (c := getattr(self, name))}
        if self.covariates:
            covariates = {name: cells[name] for name in self.covariates}
            for name in self.numeric or ():
                what = f"the values of {name!r}"
                covariates[name] = read_values(cells[name], what).as_floats(what)
            keywords |= {"covariates": covariates, "categorical": self.categorical or ()}
        return keywords


def _refuse_repeated_files(paths: tuple[Path, ...], reading: dict[str, Any]) -> None:
    from fastdhc.graphs.options import InputOptions
    from fastdhc.io.discovery import find_sources

    if len(paths) < 2:
        return
    seen = set()
    for source in find_sources(paths, InputOptions.from_keywords(reading)):
        if (file := source.path.resolve()) in seen:
            raise click.UsageError(
                f"the paths give {source.label} twice, so its graphs would count twice: give each "
                "file once, by itself or through its folder"
            )
        seen.add(file)
