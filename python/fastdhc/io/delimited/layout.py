"""Judges the head of a text: how its lines are cut, what its header is, and where data starts."""

from typing import NamedTuple

from fastdhc.graphs.options import InputOptions
from fastdhc.io.delimited.dialect import find_decimal_mark, find_delimiter
from fastdhc.io.delimited.head import Head, Line
from fastdhc.io.delimited.text import LazyText
from fastdhc.io.parsing import Dialect, Rest, Role, parse_table, split_row, split_rows
from fastdhc.tables.edge_data import EDGE_DATA
from fastdhc.tables.header import Row, find_heading

_COMMENT_MARKS = "#%"


class Layout(NamedTuple):
    dialect: Dialect
    header: list[str] | None
    width: int
    head: list[Row]  # the first rows of data, each of `width` cells
    n_above: int  # lines of the text's head that are titles or the header
    start: Line  # of the data
    has_edge_data: bool


class TextLookahead(NamedTuple):
    """Answers what the head of a text cannot. `below` is a position among the head's lines."""

    text: LazyText
    dialect: Dialect
    options: InputOptions

    def mentions(self, cell: str, below: int) -> bool:
        start = self.text.head.line_at(below + 1)
        return self.text.has_cell(cell, start, self.dialect.delimiter + '"')

    def has_rows_below(self, n_rows: int, below: int) -> bool:
        head = self.text.head
        n_in_head = len(head.lines) - below - 1
        if head.has_all_rows or n_in_head > n_rows:
            return n_in_head == n_rows
        dialect = self.dialect._replace(min_cells=0, rest=Rest.SKIP)
        body, line = self.text.starting_at(head.line_at(below + 1))
        counted = parse_table(self.text.where, body, dialect, [Role.SKIP], self.options, line)
        return counted.n_rows == n_rows


def comment_marks(options: InputOptions) -> str:
    return "" if options.comments is False else _COMMENT_MARKS


def find_layout(text: LazyText, options: InputOptions, *, may_lack_weights: bool) -> Layout:
    """With `may_lack_weights`, a row may end after its two nodes."""
    dialect, rows = _split_head(text, options)
    has_edge_data = dialect.rest is Rest.JOIN
    if may_lack_weights:
        rows = [Row(line, cells + [""] * (len(cells) == 2)) for line, cells in rows]

    comment, lookahead = _comment_above(text.head, dialect), TextLookahead(text, dialect, options)
    n_above, header, width = find_heading(text.where, rows, comment, lookahead, options)
    if has_edge_data and header and len(header) < width:
        header.append("")
    head = [_fitted(row, width) for row in rows[n_above:] if len(row.cells) >= min(width, 2)]
    cells = [row.cells for row in head]
    dialect = dialect._replace(
        decimal=options.decimal or find_decimal_mark(text.where, cells, dialect.delimiter),
        min_cells=2 if may_lack_weights else None,
    )
    start = _start_of_data(text.head, n_above, has_header=header is not None)
    return Layout(dialect, header, width, head, n_above, start, has_edge_data)


def _split_head(text: LazyText, options: InputOptions) -> tuple[Dialect, list[Row]]:
    """Find the delimiter, and cut the first lines. NetworkX's dict is one cell, the last."""
    lines = text.head.lines
    texts = [line.text for line in lines]
    ends_in_dicts = bool(texts) and all(map(EDGE_DATA.search, texts[-2:]))
    plain = [EDGE_DATA.sub("data", line) for line in texts] if ends_in_dicts else texts
    delimiter = options.delimiter or find_delimiter(text.where, plain)
    dialect = Dialect(delimiter, ",", comment_marks(options))
    has_edge_data = ends_in_dicts and len(split_row(plain[-1], dialect)) > 2
    cells = split_rows(plain if has_edge_data else texts, dialect)
    if has_edge_data:
        dialect = dialect._replace(rest=Rest.JOIN)
    return dialect, list(map(Row, [line.number for line in lines], cells))


def _comment_above(head: Head, dialect: Dialect) -> list[str] | None:
    """Return the cells of the last comment above the table, without its mark."""
    if not head.lines:
        return None
    above = [line for line in head.comments if line.number < head.lines[0].number]
    if not above:
        return None
    dialect = dialect._replace(comments="")
    cells = split_row(above[-1].text, dialect)
    if len(cells) > 1 and all(cell.startswith("#") for cell in cells):
        return cells  # AFNI marks each name
    return split_row(above[-1].text.lstrip(_COMMENT_MARKS + " "), dialect)


def _fitted(row: Row, width: int) -> Row:
    if len(row.cells) == width:
        return row
    return Row(row.line, (row.cells + [""] * width)[:width])


def _start_of_data(head: Head, n_above: int, *, has_header: bool) -> Line:
    """Comments below the header, or above a table without one, could be rows, so they count."""
    first_row = head.line_at(n_above)
    if n_above == 0:
        return first_row if has_header else Line(1, 0, "")
    between = range(head.lines[n_above - 1].number + 1, first_row.number)
    return next((line for line in head.comments if line.number in between), first_row)
