"""The table that a delimited text holds. Its body is read only when it is asked for."""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from fastdhc._util.errors import InputError
from fastdhc.graphs.drafts import Lines
from fastdhc.graphs.options import InputOptions
from fastdhc.io.delimited.blocks import TextBlock
from fastdhc.io.delimited.head import cut_head, read_head
from fastdhc.io.delimited.layout import TextLookahead, comment_marks, find_layout
from fastdhc.io.delimited.text import LazyText
from fastdhc.io.parsing import (
    Fault,
    FaultKind,
    ParsedTable,
    ParseError,
    Role,
    parse_table,
    split_row,
    split_rows,
)
from fastdhc.io.source import Source
from fastdhc.tables.cells import Kind, kind_of
from fastdhc.tables.table import Table

_SPREADSHEET_ERROR = re.compile(r"#(?:N/A|[A-Z/0]+[!?])")


def open_table(
    source: Source,
    options: InputOptions,
    window: int | None = None,
    *,
    may_lack_weights: bool = False,
) -> "TextTable":
    """Decide a file's dialect and header.

    With a `window`, no decision looks past that many bytes, and the body comes from `blocks`.
    """
    text = LazyText(source.label, read_head(source, comment_marks(options)), source, window)
    return TextTable(text, options, may_lack_weights=may_lack_weights)


def table_in_text(where: str, text: bytes, options: InputOptions, delimiter: str) -> "TextTable":
    """As `open_table`, for a text in memory."""
    head = cut_head(where, text, comment_marks(options), is_whole=True)
    assert head is not None
    return TextTable(LazyText(where, head), replace(options, delimiter=delimiter))


class TextTable(Table):
    """Parses the rows of a text, as its layout says."""

    def __init__(
        self, text: LazyText, options: InputOptions, *, may_lack_weights: bool = False
    ) -> None:
        layout = find_layout(text, options, may_lack_weights=may_lack_weights)
        self._text, self._layout, self._options = text, layout, options
        self.where, self.dialect = text.where, layout.dialect
        self.header, self.width = layout.header, layout.width
        self.head = [row.cells for row in layout.head]
        self.has_edge_data, self.may_lack_weights = layout.has_edge_data, may_lack_weights

    def take(self, roles: Sequence[Role]) -> ParsedTable:
        return self.parse(self._text.starting_at(self._layout.start), roles)

    def parse(self, block: TextBlock, roles: Sequence[Role]) -> ParsedTable:
        """Read the rows of one block."""
        try:
            return parse_table(
                self.where, block.text, self.dialect, roles, self._options, block.first_line
            )
        except ParseError as error:
            if error.fault.kind != FaultKind.RAGGED or self.header:
                raise
            raise InputError(f"{error}{self._advice_on_ragged_rows(error.fault)}") from error

    def blocks(self, n_bytes: int) -> Iterator[TextBlock]:
        """Yield the body in blocks of about that size, without ever holding all of it."""
        return self._text.blocks(self._layout.start, n_bytes)

    def sample(self, roles: Sequence[Role]) -> ParsedTable:
        if (block := self._text.sample(self._layout.start)) is not None:
            with suppress(InputError):  # the whole text then tells the right line, if any
                sample = self.parse(block, roles)
                if sample.n_rows:
                    return sample
        return self.take(roles)

    def has_rows(self, n_rows: int) -> bool:
        lookahead = TextLookahead(self._text, self.dialect, self._options)
        return lookahead.has_rows_below(n_rows, self._layout.n_above - 1)

    def missing_marks(self, marks: Collection[str]) -> Collection[str]:
        """R puts a name in quotes, and NA in none."""
        start, delimiter = self._layout.start, self.dialect.delimiter
        return [mark for mark in marks if self._text.has_cell(mark, start, delimiter)]

    def refuse_rowlike_comment(self, parsed: ParsedTable, names_are_words: bool) -> None:
        number = parsed.rowlike_comment
        if not number or self._options.comments is not None:
            return
        cell = split_row(self._text.line(number), self.dialect)[:1]
        if names_are_words or (cell and _SPREADSHEET_ERROR.fullmatch(cell[0])):
            raise InputError(
                f"{self.where}: line {number} could be a comment, or start with a node called "
                f"{''.join(cell)[:40]!r}; pass comments=False if such lines are rows, or "
                "comments=True if they are comments"
            )

    def lines_of(self, parsed: ParsedTable) -> Lines:
        return Lines(*parsed.lines)

    def name_head_cell(self, row: int, column: int) -> str:
        return f"line {self._layout.head[row].line}, column {column + 1}"

    def _advice_on_ragged_rows(self, fault: Fault) -> str:
        """Name the format whose rows are of unequal length as these are, if there is one."""
        first, *lines = self._text.head.lines  # of which the first may be a header, or hold counts
        rows = split_rows([line.text for line in lines], self.dialect)
        lengths = set(map(len, rows))
        if fault.line > first.number:
            lengths |= {fault.n_cells, self.width}
        # A list of neighbours names each once, unlike the rows of a damaged or a triangular matrix.
        are_lists = all(len(set(row[1:])) == len(row[1:]) for row in rows)
        are_lists &= Kind.FRACTION not in {kind_of(cell) for row in rows for cell in row}
        advice = ""
        if lengths == {2, 3} and len(split_row(first.text, self.dialect)) <= 3:
            advice += ". If only some edges have a weight, give the file the extension .ncol"
        if are_lists and len(lengths) > 1 and max(lengths) > 2:
            advice += (
                ". If each line lists a node and its neighbours, give the file the extension "
                ".adjlist, or .graph if it is in the format of METIS"
            )
        return advice
