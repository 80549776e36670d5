"""Readers for tables: delimited text and spreadsheets."""

import warnings
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from fastdhc._util.errors import InputError
from fastdhc.graphs.drafts import Draft, Entries
from fastdhc.graphs.options import InputOptions
from fastdhc.io.archives import check_zip
from fastdhc.io.headers import HEAD_ROWS, Row, find_preamble, to_table
from fastdhc.io.source import Source, parsed_as
from fastdhc.io.text import read_table
from fastdhc.tables.layout import interpret
from fastdhc.tables.table import Table


def read_text(source: Source, rules: InputOptions) -> Iterator[Draft]:
    yield _build(source, read_table(source, rules.header), rules)


def read_edge_list(source: Source, rules: InputOptions) -> Iterator[Draft]:
    return read_text(source, replace(rules, format=rules.format or "edgelist"))


def read_xlsx(source: Source, rules: InputOptions) -> Iterator[Draft]:
    import openpyxl

    check_zip(source, "Excel")
    sheets = {}
    with parsed_as(source, "Excel"), source.path.open("rb") as file, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # of styles and extensions that play no part here
        for sheet in openpyxl.load_workbook(file, read_only=True, data_only=True).worksheets:
            sheet.reset_dimensions()  # a declared size may be wrong, or huge
            rows = [
                Row(line, ["" if value is None else str(value).strip() for value in values])
                for line, values in enumerate(sheet.iter_rows(values_only=True), 1)
            ]
            if rows := [
                row for row in rows if any(row.cells) and not row.cells[0].startswith("# ")
            ]:
                sheets[sheet.title] = rows
    rows = sheets[choose_variable(source, list(sheets), rules, "sheet with data")]
    used = [column for row in rows for column, cell in enumerate(row.cells) if cell]
    start, stop = min(used), max(used) + 1
    rows = [Row(line, (cells + [""] * stop)[start:stop]) for line, cells in rows]
    preamble = find_preamble(source, rows[:HEAD_ROWS], rules.header)
    yield _build(source, to_table(source, rows, preamble), rules)


def choose_variable(source: Source, candidates: list[str], rules: InputOptions, kind: str) -> str:
    """Return the one part of a file that holds the graph."""
    if rules.variable in candidates:
        return rules.variable
    if not candidates:
        raise InputError(f"{source.label}: has no {kind}; leave the file out if it is not a graph")
    if len(candidates) > 1 or rules.variable:
        raise InputError(f"{source.label}: choose among {candidates} with variable=")
    return candidates[0]


def _build(source: Source, table: Table, rules: InputOptions) -> Draft:
    if len(table.cells) == 0 and table.header is None and rules.format != "edgelist":
        raise InputError(
            f'{source.label}: holds no data; remove it, or pass format="edgelist" if it is a '
            "graph without edges"
        )
    draft = interpret(table, rules)
    if isinstance(draft, Entries) and rules.format is None and source.in_folder:
        _refuse_prose(source, draft)
    return draft


def _refuse_prose(source: Source, draft: Entries) -> None:
    """Any lines of two words form an edge list, but one in which no two edges make a path."""
    of_words = draft.columns.nodes["names"].dtype == object
    all_start_anew = of_words and len(set(draft.rows.tolist())) == len(draft.rows) > 0
    if all_start_anew and not np.isin(draft.cols, draft.rows).any():
        raise InputError(
            f"{source.label}: no word that starts a line comes again, so it looks like a note "
            'or a list and not a graph; move it away, or pass format="edgelist"'
        )
