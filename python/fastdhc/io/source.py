"""What every reader is given, and the errors that they share."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from fastdhc._util.errors import InputError


@dataclass(frozen=True)
class Source:
    """One file or folder to read."""

    path: Path  # where the bytes are, perhaps in a temporary copy
    label: str  # what messages call it
    name: str  # what its graph is called
    in_folder: bool = False  # found there, and not asked for by name

    def name_graph(self, graph: int, n_before: int = 0) -> str:
        """The place of one of several graphs, counted from 1."""
        return f"{self.label}, graph {n_before + graph + 1}"


class NotAGraphError(InputError):
    """A file that is plainly something else. In a folder, it is named and passed over."""


@contextmanager
def parsed_as(source: Source, kind: str) -> Iterator[None]:
    """Report whatever another library's parser raises as a fault of the file."""
    try:
        yield
    except (InputError, MemoryError):
        raise
    except Exception as error:
        raise InputError(
            f"{source.label}: is not a readable {kind} file ({type(error).__name__}: "
            f"{str(error)[:200]}); check that it is whole, and that its extension is right"
        ) from error
