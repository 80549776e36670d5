"""What went wrong in one call's reading, and what was left out. It is all told at the end."""

import warnings
from collections import Counter
from dataclasses import dataclass, field

from fastdhc._util.errors import InputError, InputWarning
from fastdhc.graphs.messages import Messages
from fastdhc.graphs.notices import Notices
from fastdhc.graphs.options import InputOptions
from fastdhc.io.formats.registry import FORMAT_OPTIONS, Format
from fastdhc.io.source import NotAGraphError, Source

_MAX_LISTED = 100


@dataclass
class Findings:
    """Plain data, so that threads and tasks on other machines can each fill one."""

    options: InputOptions
    n_graphs: int = 0
    notices: Notices = field(default_factory=Notices)
    errors: Messages = field(default_factory=lambda: Messages(_MAX_LISTED))
    passed_over: Messages = field(default_factory=lambda: Messages(_MAX_LISTED))
    first_error: InputError | None = None
    formats: dict[str, frozenset[str]] = field(default_factory=dict)  # with their options
    good_extensions: Counter[str] = field(default_factory=Counter)
    bad_extensions: set[str] = field(default_factory=set)

    @property
    def failed(self) -> bool:
        return self.errors.count > 0 and not self.options.skip_bad

    def note_success(self, source: Source, found: Format) -> None:
        self.formats[found.name] = self.formats.get(found.name, frozenset()) | found.options
        if source.in_folder:
            self.good_extensions[source.extension] += 1

    def note_error(self, source: Source, error: InputError) -> None:
        if isinstance(error, NotAGraphError) and source.in_folder:
            self.passed_over.extend([str(error)])
            return
        self.errors.extend([str(error)])
        self.bad_extensions.add(source.extension)
        self.first_error = self.first_error or error.with_traceback(None)

    def add(self, other: "Findings") -> None:
        """Take in the findings of a later part of the same call."""
        self.n_graphs += other.n_graphs
        self.notices.add(other.notices)
        self.errors.add(other.errors)
        self.passed_over.add(other.passed_over)
        self.first_error = self.first_error or other.first_error
        for name, honoured in other.formats.items():
            self.formats[name] = self.formats.get(name, frozenset()) | honoured
        self.good_extensions += other.good_extensions
        self.bad_extensions |= other.bad_extensions

    def conclude(self) -> None:
        """Raise or warn, once for all files."""
        if self.first_error and (self.failed or not self.n_graphs):
            if self.errors.count == 1 and not self.n_graphs:
                raise self.first_error
            raise InputError(
                f"{self.errors.count} of the files cannot be read{self._advice()}:{self.errors}"
            )
        if not self.n_graphs:
            if bad := self.notices.skipped.first:
                raise InputError(f"found no graph, since every record is bad, such as {bad[0]}")
            raise InputError(
                f"found no graph; give the paths of graph files, or their folder{self.passed_over}"
            )
        self._refuse_unused_options()
        for what, messages in (
            ("passed over, since they are not graphs", self.passed_over),
            ("skipped", self.errors),
        ):
            if messages.count:
                warnings.warn(f"{what}:{messages}", InputWarning, stacklevel=4)
        self.notices.warn(stacklevel=4)

    def _advice(self) -> str:
        if self.options.skip_bad:
            return ""
        for extension, n_files in self.good_extensions.most_common(1):
            is_usual = n_files > self.errors.count and extension not in self.bad_extensions
            if is_usual and self.options.pattern is None:
                return (
                    f'; mend them, choose the graph files with pattern="*{extension}*", or pass '
                    "skip_bad=True to go on without"
                )
        return "; mend them, or pass skip_bad=True to go on without"

    def _refuse_unused_options(self) -> None:
        unused = self.options.given & FORMAT_OPTIONS.difference(*self.formats.values())
        if unused:
            raise InputError(
                f"{min(unused)}= has no meaning for what was read ({', '.join(self.formats)}); "
                "drop it"
            )
