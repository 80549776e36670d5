"""The kernel that turns SMILES into graphs of heavy atoms."""

from typing import NamedTuple, Protocol

from fastdhc._backends.interface.common import Csr
from fastdhc._backends.interface.parse import Text
from fastdhc._util.types import Array


class AtomKind(NamedTuple):
    symbol: str
    hydrogens: int
    charge: int


class SmilesFault(NamedTuple):
    row: int
    position: int | None  # in the row's bytes, from 0; RDKit tells none
    reason: str  # what the character at that position does wrong, or else the whole string


class Molecules(NamedTuple):
    """The rows without a fault. Atoms keep the order in which they are written."""

    csr: Csr
    codes: Array  # uint16, each atom's position in `kinds`
    kinds: list[AtomKind]  # by atomic number, then hydrogens, then charge
    faults: list[SmilesFault]  # by row


class SmilesKernels(Protocol):
    def parse_smiles(self, text: Text, spans: Array, n_threads: int, /) -> Molecules:
        """Parse the first word of each span: an int64 row of its first and past-last byte."""
