"""A list of messages that stays short, however many are added."""

from collections.abc import Sequence
from dataclasses import dataclass, field


@dataclass
class Messages:
    """Keeps the first `limit` messages, and counts all. It prints each on a line of its own."""

    limit: int
    first: list[str] = field(default_factory=list)
    count: int = 0

    def extend(self, messages: Sequence[str]) -> None:
        self.first += messages[: self.limit - len(self.first)]
        self.count += len(messages)

    def add(self, later: "Messages") -> None:
        """Take in another list, with the messages that it only counted."""
        self.extend(later.first)
        self.count += later.count - len(later.first)

    def __str__(self) -> str:
        lines = list(self.first)
        if self.count > len(lines):
            lines.append(f"and {self.count - len(lines):,} more")
        return "".join(f"\n  {line}" for line in lines)
