"""A table as the schema sees it, whether it is text, a sheet, an array or a DataFrame."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from functools import cached_property
from operator import itemgetter

from fastdhc._backends.interface.parse import ParsedTable, Role
from fastdhc._util.errors import InputError
from fastdhc.graphs.drafts import Lines
from fastdhc.tables.cells import Kind, is_word, kind_of_column

HEAD_ROWS = 16
_MAX_LISTED = 30


class Table(ABC):
    """Rows of equal width below a header, if there is one. Only the first rows have been read."""

    where: str  # what messages call it
    header: list[str] | None
    head: list[list[str]]  # the first rows of data, as text
    width: int
    n_added = 0  # columns in front that are not the user's, so that positions do not count them
    has_edge_data = False  # the last column holds NetworkX's dicts
    may_lack_weights = False  # its format lets a row end after its two nodes

    @abstractmethod
    def take(self, roles: Sequence[Role]) -> ParsedTable:
        """Read all rows, with a role for each column."""

    @abstractmethod
    def sample(self, roles: Sequence[Role]) -> ParsedTable:
        """Read some thousand rows from all over the table."""

    @abstractmethod
    def has_rows(self, n_rows: int) -> bool:
        """Whether it has exactly so many rows of data. This may have to count them."""

    @abstractmethod
    def name_head_cell(self, row: int, column: int) -> str:
        """Return what messages call a cell of the head."""

    def lines_of(self, parsed: ParsedTable) -> Lines | None:
        """Return where rows stand in the file, if there is one with lines."""
        return None

    def missing_marks(self, marks: Collection[str]) -> Collection[str]:
        """Return those of marks such as NA that may stand for a missing value here."""
        return ()

    def refuse_rowlike_comment(self, parsed: ParsedTable, names_are_words: bool) -> None:  # noqa: B027 (only text has comments)
        """Refuse a skipped line that could as well be a row."""

    def name_row(self, parsed: ParsedTable, row: int) -> str:
        lines = self.lines_of(parsed)
        return f"row {row}" if lines is None else f"line {lines.line_of(row)}"

    def column(self, position: int) -> list[str]:
        """Return a column's cells in the head."""
        return list(map(itemgetter(position), self.head))

    def kind(self, position: int) -> Kind:
        if position not in self._kinds:
            self._kinds[position] = kind_of_column(self.column(position))
        return self._kinds[position]

    @cached_property
    def column_names(self) -> list[str] | None:
        """The header, unless it only numbers the columns."""
        return self.header if any(map(is_word, self.header or ())) else None

    def spell(self, position: int) -> str:
        """Return how an option names a column."""
        if self.column_names and self.column_names[position]:
            return f'"{self.column_names[position]}"'
        return str(position - self.n_added)

    def position(self, wanted: str | int, option: str) -> int:
        """Return the column that an option names, by its header or by its position from 0."""
        if isinstance(wanted, str):
            for fold in (str, str.casefold):
                found = [
                    c for c, name in enumerate(self.header or ()) if fold(name) == fold(wanted)
                ]
                if len(found) == 1:
                    return found[0]
        if str(wanted).isdecimal() and int(wanted) < self.width - self.n_added:
            return int(wanted) + self.n_added
        choices = f"a position from 0 to {self.width - self.n_added - 1}"
        if self.column_names:
            choices = f"one of {self.column_names[self.n_added : _MAX_LISTED]}, or {choices}"
        raise InputError(
            f"{self.where}: has no column, or several, called {wanted!r}; for {option}=, give "
            f"{choices}"
        )

    def roles(self, chosen: dict[int, Role], others: Role = Role.SKIP) -> list[Role]:
        """Return a role for each column."""
        roles = [others] * self.width
        for position, role in chosen.items():
            roles[position] = role
        return roles

    @cached_property
    def _kinds(self) -> dict[int, Kind]:
        return {}
