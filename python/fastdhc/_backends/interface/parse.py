"""The kernels that turn text into arrays. They decide nothing: a dialect and roles say it all.

Lines end in LF, CRLF or CR. Cells are trimmed of blanks: spaces, tabs, no-break spaces, byte-order
marks and Ctrl-Z. A cell in double quotes may hold delimiters, doubled quotes and line ends. One
that goes on after its closing quote, as in `"Dizzy" Gillespie`, is taken as written.

A comment is a line whose first non-blank character is a comment mark, or the rest of a line from a
mark that follows a number and a blank. Where blanks part the cells, that mark needs a blank after
it too, so that `12 #python` is two cells.
"""

from collections.abc import Callable, Sequence
from enum import IntEnum
from mmap import mmap
from typing import NamedTuple, Protocol, TypeAlias

from fastdhc._backends.interface.common import Csr
from fastdhc._util.types import Array

Text: TypeAlias = bytes | bytearray | memoryview | mmap | Array  # contiguous bytes


class Rest(IntEnum):
    """What becomes of the cells past the last role."""

    FAULT = 0  # unless they are empty, or start with a comment mark
    SKIP = 1
    JOIN = 2  # the last role takes the rest of the line, as written


class Dialect(NamedTuple):
    """How lines are cut into cells."""

    delimiter: str = ","  # one ASCII character; " " means runs of spaces and tabs
    decimal: str = "."  # "," also takes decimal commas
    comments: str = "#%"
    min_cells: int | None = None  # shorter rows are a fault; None is the number of roles
    rest: Rest = Rest.FAULT


class Role(IntEnum):
    """What a column's cells become. The cells that a short row lacks are empty."""

    SKIP = 0
    NUMBER = 1  # also inf, true and false; NaN for empty, NA, N/A, #N/A, NaN and null, in any case
    INTEGER = 2  # also a whole number below 2**53 that is written as 3.0 or 3e0
    NODE = 3  # numbered together with the other NODE columns
    KEY = 4  # numbered by itself
    TEXT = 5


class FaultKind(IntEnum):
    RAGGED = 0
    NOT_A_NUMBER = 1
    NOT_AN_INTEGER = 2
    OPEN_QUOTE = 3
    NOT_UTF8 = 4  # or holds a NUL; only NODE, KEY and TEXT cells are looked at


class Fault(NamedTuple):
    """The first row that cannot be used. An open quote is told first, then a wrong length."""

    kind: FaultKind
    line: int  # where the row starts
    column: int  # from 0; 0 for RAGGED
    text: str  # the start of the cell; empty for RAGGED and OPEN_QUOTE
    n_cells: int  # of a RAGGED row, else 0


FAULT_TEXT_BYTES = 60


class Coded(NamedTuple):
    """Cells as positions in a list of names.

    The names are ascending int64 if every cell is a plainly written integer, with no leading zero,
    plus or point. Otherwise they are an object array of str, in the order of first mention.
    """

    codes: Array  # int32, (n_columns, n_rows)
    names: Array


class ParsedTable(NamedTuple):
    """The rows that have a filled cell. With a fault, there are none."""

    n_rows: int
    numbers: Array  # float64, (n_rows, NUMBER columns)
    integers: Array  # int64, (n_rows, INTEGER columns)
    nodes: Coded
    keys: list[Coded]
    texts: Array  # int64, (TEXT columns, n_rows, 2): byte spans inside any quotes; empty is 0, 0
    lines: tuple[Array, Array]  # int64 rows, and their lines; a row not listed is on the next line
    rowlike_comment: int  # the first comment line with no blank after its mark and a row's length
    fault: Fault | None


class ParsedLists(NamedTuple):
    """The filled cells of each line that is no comment. With a fault, there are no rows."""

    cells: Coded  # of one column
    offsets: Array  # int64; row i is cells.codes[0, offsets[i] : offsets[i + 1]]
    lines: Array  # int64, the line of each row
    fault: Fault | None


class DecodedGraphs(NamedTuple):
    """Simple graphs with sorted rows, and what was left out. With a fault, there are none."""

    csr: Csr
    self_loops: int
    repeated_edges: int
    fault: tuple[int, int] | None  # the first graph that is damaged, and the byte where it starts


class ParseKernels(Protocol):
    """`text` starts at a line, whose number is `first_line`. No method trusts it."""

    def parse_table(
        self,
        text: Text,
        dialect: Dialect,
        roles: Sequence[Role],
        first_line: int,
        n_threads: int,
        /,
    ) -> ParsedTable:
        """Parse rows whose columns have the given roles."""

    def parse_lists(
        self, text: Text, dialect: Dialect, first_line: int, n_threads: int, /
    ) -> ParsedLists:
        """Parse rows of any length. A blank line is a row of no cells."""

    def decode_graph6(
        self, text: Text, directed: bool, admit: Callable[[int, int], None], n_threads: int, /
    ) -> DecodedGraphs:
        """Decode graph6 and sparse6, or if `directed`, digraph6.

        `admit(n_nodes, n_edges)` may raise, before the nodes take any memory.
        """
