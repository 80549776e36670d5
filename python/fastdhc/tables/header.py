"""The one place that finds a table's header, below any titles."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from fastdhc._util.errors import InputError
from fastdhc.graphs.options import InputOptions
from fastdhc.tables import vocabulary
from fastdhc.tables.cells import (
    NUMBERS,
    Kind,
    counts,
    is_symmetric,
    is_word,
    kind_of,
    kind_of_column,
    rises,
)

_COLUMNS_JUDGED = 12  # further columns of a wide table add cost, and no evidence
_FEWEST_OF_A_PATTERN = 10
_LAST_ROWS = 5  # of the head, which are data even below many titles


class UnsureHeaderError(InputError):
    """The first row could be a header as well as data."""


class Row(NamedTuple):
    line: int
    cells: list[str]


class Heading(NamedTuple):
    n_above: int  # rows above the data
    names: list[str] | None
    width: int


class Lookahead(Protocol):
    """Answers the two questions that the head of a table cannot."""

    def mentions(self, cell: str, below: int) -> bool:
        """Whether a cell comes again, below that row of the head."""

    def has_rows_below(self, n_rows: int, below: int) -> bool:
        """Whether exactly so many rows follow that row of the head."""


def find_heading(
    where: str,
    rows: Sequence[Row],
    comment: list[str] | None,
    lookahead: Lookahead,
    options: InputOptions,
) -> Heading:
    """Judge a table by its first rows, and by the cells of the comment line just above them."""
    if not rows:
        return Heading(0, None, 2)
    judge = _Judge(where, rows, lookahead, options)
    if options.header is not False and (named := judge.find_named_row()) is not None:
        return judge.heading_at(named)
    first = judge.skip_titles()
    width = judge.width
    if options.header is False:
        return Heading(first, None, width)
    if judge.lacks_corner(first):
        return judge.heading_at(first)
    if comment and first == 0 and judge.is_commented_header(comment):
        return Heading(0, comment, width)

    verdict = judge.is_header(first)
    if verdict is None and options.header is None:
        cells = ", ".join(repr(cell[:30]) for cell in rows[first].cells[:3])
        raise UnsureHeaderError(
            f"{where}: line {rows[first].line} ({cells}) could be a header or data; say which, "
            "with header=True or header=False, or leave the file out if it is not a graph"
        )
    if options.header and verdict is False and first > 0:
        raise InputError(
            f"{where}: header=True could mean line {rows[first - 1].line}, which does not have "
            f"{width} names, or line {rows[first].line}, which looks like data; drop header=True, "
            "or remove the lines above the header"
        )
    return judge.heading_at(first) if verdict or options.header else Heading(first, None, width)


class _Judge:
    """Weighs single rows of the head against the data below them."""

    def __init__(
        self, where: str, rows: Sequence[Row], lookahead: Lookahead, options: InputOptions
    ) -> None:
        self._where, self._rows, self._lookahead, self._options = where, rows, lookahead, options
        self._cells = [row.cells for row in rows]
        self._kinds: dict[int, list[Kind]] = {}
        widths = list(map(len, self._cells[: -_LAST_ROWS - 1 : -1]))
        self.width = max(widths, key=widths.count)

    def heading_at(self, at: int) -> Heading:
        cells = self._cells[at]
        if self.lacks_corner(at):
            return Heading(at + 1, ["", *cells], self.width)
        if not self._fits(at):
            raise InputError(
                f"{self._where}: line {self._rows[at].line} has {len(cells)} names for "
                f"{self.width} columns; give each column a name, even that of the row names"
            )
        width = min(len(cells), self.width)
        return Heading(at + 1, cells[:width], width)

    def find_named_row(self) -> int | None:
        """Return the row that says in known words what the columns are."""
        for at, cells in enumerate(self._cells):
            if len(cells) >= min(self.width - 1, 2) and self._has_known_words(at):
                return at
            if not self._is_wordy(at) or self._comes_again(at):
                return None
        return None

    def skip_titles(self) -> int:
        """Return the first row that is no title."""
        at = 0
        while at < len(self._cells) - 1 and not self.lacks_corner(at) and self._is_title(at):
            at += 1
        return at

    def lacks_corner(self, at: int) -> bool:
        """Whether it is a header as R writes it, with no cell above the row names."""
        cells = self._cells[at]
        if self.width < 3 or len(cells) != self.width - 1 or self._fits(at):
            return False
        labels = [row[0] for row in self._below(at)]
        if len(labels) < 2 or len(set(labels)) < len(labels):
            return False
        if labels == cells[: len(labels)] and (self.width > 3 or is_word(cells[0])):
            return True
        if not all(map(is_word, cells)):
            return False
        # The rows of a subset keep their numbers, which then stand before two columns of names.
        is_subset = self._kinds_below(at)[:3] == [Kind.INTEGER, Kind.WORD, Kind.WORD]
        return counts(labels) or is_subset or self._is_square_below(at, 1)

    def is_commented_header(self, comment: list[str]) -> bool:
        """Whether a comment names the columns, and the row below it does not."""
        if len(comment) != self.width or self.is_header(0):
            return False
        is_marked = len(comment) > 1 and all(cell.startswith("#") for cell in comment)
        is_asked_for = bool(self._options.header) and not any(map(is_word, self._cells[0]))
        return is_marked or is_asked_for or self._names_columns(comment)

    def is_header(self, at: int) -> bool | None:
        """Return None if the row could be a header as well as data."""
        cells = self._cells[at][: self.width]
        if self.width == 2 and cells[0].isdecimal() and cells != ["0", "1"]:
            return False  # the commonest case, decided without a look at the rest
        kinds = self._kinds_below(at)
        if not kinds or not self._fits(at):
            return False
        on_numbers = [kind_of(c) for c, k in zip(cells, kinds, strict=False) if k in NUMBERS and c]
        if on_numbers and all(kind is Kind.WORD for kind in on_numbers):
            return len(on_numbers) > 2 or not self._comes_again(at)
        if on_numbers[:2] == [Kind.WORD, Kind.WORD] and kinds[0] in NUMBERS:
            return None
        if all(map(is_word, filter(None, cells))):
            return cells[0] == "" or self._is_header_of_words(at)
        return self._numbers_the_columns(at)

    def _is_header_of_words(self, at: int) -> bool | None:
        """Above words, a header shows only in that its words do not come again."""
        if self._comes_again(at):
            return False
        return True if self._is_numbered_pair(at) else None

    def _numbers_the_columns(self, at: int) -> bool | None:
        """Judge a row of numbers, which may start with a corner cell above the row labels."""
        cells, below, kinds = self._cells[at][: self.width], self._below(at), self._kinds_below(at)
        if cells == ["", "0"] or any(map(vocabulary.names_an_index, filter(None, cells[:2]))):
            return True  # a Series of pandas, or a frame that it has saved twice
        if self.width > 2 and (cells[0] == "" or is_word(cells[0])):
            return self._has_corner(at)
        if self.width > 2 and rises(cells) and self._is_square_below(at, 0):
            return self.width > 3 or is_symmetric(below)
        are_ids = counts(cells[1:]) or (self.width > _FEWEST_OF_A_PATTERN and rises(cells[1:]))
        if self.width > 3 and are_ids and self._labels_repeat(at):
            return None  # a corner of 0 or NaN, or the first row and column of a matrix
        if rises(cells) and self._options.timeseries and Kind.FRACTION in kinds:
            return True
        if cells != list(map(str, range(self.width))):  # as pandas calls unnamed columns
            return False
        if Kind.WORD in kinds or (self._options.timeseries and self.width > 3):
            return True
        return None if self.width > 3 or self._is_unlike_the_rest(at) else False

    def _is_unlike_the_rest(self, at: int) -> bool:
        """Whether the row 0, 1 or 0, 1, 2 stands out in the head. All rows are judged later."""
        columns = list(zip(*self._below(at), strict=True))
        if any(Kind.INTEGER not in map(kind_of, column) for column in columns):
            return True
        return self.width == 3 and len(columns[2]) > _FEWEST_OF_A_PATTERN and "2" not in columns[2]

    def _has_corner(self, at: int) -> bool | None:
        """Whether numbers name the columns, as the cells below the corner name the rows."""
        cells, below = self._cells[at][: self.width], self._below(at)
        labels = [row[0] for row in below]
        diagonal = [row[i] for i, row in enumerate([cells, *below][: self.width])]
        if not any(diagonal) or len(set(labels)) < len(labels):
            return False
        if self._labels_repeat(at):
            return True
        if not rises(cells[1:]):
            return False
        if (cells[0] == "" and counts(cells[1:])) or self._is_square_below(at, 1):
            return True
        if cells[0] and self._kinds_below(at)[0] is Kind.WORD:
            return self._options.format == "crosstab"  # else it is like any row below it
        return True if self._options.format == "crosstab" or self._options.timeseries else None

    def _labels_repeat(self, at: int) -> bool:
        """Whether the first column starts as this row goes on."""
        labels = [row[0] for row in self._below(at)]
        return labels == self._cells[at][1 : len(labels) + 1]

    def _has_known_words(self, at: int) -> bool:
        cells = self._cells[at]
        is_row_of_matrix = len(cells) > _COLUMNS_JUDGED and not any(
            map(is_word, cells[1:_COLUMNS_JUDGED])
        )
        if is_row_of_matrix or not self._is_wordy(at) or not self._names_columns(cells):
            return False
        has_place = self._fits(at) or self.lacks_corner(at)
        pairs = vocabulary.named_pairs(cells)
        # Nodes may well be called node1 and node2, or u and v.
        if pairs and vocabulary.numbered_pairs(cells):
            return has_place and self._is_numbered_pair(at) and not self._comes_again(at)
        if pairs and not pairs[0].is_plain:
            return has_place and not self._comes_again(at)
        # A longer row is a title, such as "Links from pages to pages". A shorter one is a fault.
        return has_place or len(cells) < self.width

    def _names_columns(self, cells: list[str]) -> bool:
        options = self._options
        given = [*(options.ends or ()), options.by, options.weight, options.smiles]
        asked_for = [name for name in given if isinstance(name, str) and is_word(name)]
        if asked_for and set(asked_for) <= set(cells):
            return True
        return bool(vocabulary.named_pairs(cells) or vocabulary.smiles_columns(cells))

    def _is_numbered_pair(self, at: int) -> bool:
        """Whether it has words such as gene1 and gene2, unlike the names below them."""
        cells, below = self._cells[at], self._below(at)
        pairs = vocabulary.numbered_pairs(cells)
        if not pairs:
            return False
        column = pairs[0].source
        stem = cells[column][:-1]
        return not any(row[column].startswith(stem) for row in below)

    def _is_title(self, at: int) -> bool:
        cells = self._cells[at]
        if cells == ["", "", "0"]:  # above a stacked frame of pandas, unless it starts a triangle
            return not self._lookahead.has_rows_below(2, at)
        if not self._is_wordy(at) or self._comes_again(at):
            return False
        n_filled = sum(map(bool, cells))
        if n_filled < min(self.width, 2):
            return True
        kinds = self._kinds_below(at)
        if self._fits(at):  # a title as wide as the header below it
            return Kind.WORD not in kinds and all(map(is_word, filter(None, self._cells[at + 1])))
        touches_data = self._rows[at + 1].line == self._rows[at].line + 1
        lacks_a_weight = len(cells) < self.width and kinds[:2] == [Kind.WORD, Kind.WORD]
        return not (lacks_a_weight and touches_data and self.is_header(at + 1) is False)

    def _is_wordy(self, at: int) -> bool:
        filled = [cell for cell in self._cells[at][:_COLUMNS_JUDGED] if cell]
        return not filled or is_word(filled[0]) or 2 * sum(map(is_word, filled)) > len(filled)

    def _comes_again(self, at: int) -> bool:
        """Whether one of its words is also a cell of the data, and so a node's name."""
        cells = self._cells[at]
        if self._kinds_below(at)[1:2] != [Kind.WORD] and (self.width > 2 or len(cells) != 2):
            return False
        words = filter(is_word, cells[:_COLUMNS_JUDGED])
        return any(self._lookahead.mentions(word, at) for word in words)

    def _fits(self, at: int) -> bool:
        """Whether it is as wide as the data, apart from delimiters at the end of a line."""
        cells = self._cells[at]
        if len(cells) >= self.width:
            return not any(cells[self.width :])
        return not any(any(row[len(cells) :]) for row in self._below(at))

    def _is_square_below(self, at: int, n_labels: int) -> bool:
        is_numeric = Kind.WORD not in self._kinds_below(at)[n_labels:]
        return is_numeric and self._lookahead.has_rows_below(self.width - n_labels, at)

    def _below(self, at: int) -> list[list[str]]:
        return [cells for cells in self._cells[at + 1 :] if len(cells) == self.width]

    def _kinds_below(self, at: int) -> list[Kind]:
        if at not in self._kinds:
            last = [row[:_COLUMNS_JUDGED] for row in self._below(at)[-_LAST_ROWS:]]
            self._kinds[at] = list(map(kind_of_column, zip(*last, strict=True)))
        return self._kinds[at]
