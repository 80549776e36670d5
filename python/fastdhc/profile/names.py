"""Names the columns. A neighbourhood is written like a SMILES: its centre, then its branches."""

from collections import Counter
from collections.abc import Sequence

from fastdhc._util.arrays import offsets_of
from fastdhc.profile import views
from fastdhc.profile.neighbourhoods import FAMILIES, row_of
from fastdhc.profile.types import Types

_MAX_BRANCHES, _MAX_LENGTH = 12, 400  # a tree with more is of no use to a reader


def column_names(types: Types, labels: Sequence[str]) -> list[str]:
    """Say what each type counts. A name depends on nothing but its type."""
    trees = _Trees(types)
    names = []
    for key in types.keys.tolist():
        if row_of(key) < 0:
            names.append(views.describe(key, labels))
        else:
            radius, family = divmod(row_of(key), len(FAMILIES))
            tree = trees.write(key) or f"{trees.seed_of[key]} and more #{key % 2**56:014x}"
            names.append(f"{FAMILIES[family]} of radius {radius}: {tree}")
    return names


class _Trees:
    """Unfolds colours into the walks from their centre that never turn straight back."""

    def __init__(self, types: Types) -> None:
        self.seed_of = dict(types.seeds)
        self._centre: dict[int, int] = {}
        self._neighbours: dict[int, Counter[int]] = {}
        self._written: dict[tuple[int, int | None], str | None] = {}
        parts, starts = types.parts.tolist(), offsets_of(types.n_parts).tolist()
        for key, start, stop in zip(types.keys.tolist(), starts, starts[1:], strict=False):
            if stop > start:
                self._centre[key] = parts[start]
                self._neighbours[key] = Counter(parts[start + 1 : stop])
                self.seed_of[key] = self.seed_of[parts[start]]

    def write(self, key: int, parent: int | None = None) -> str | None:
        """Write a colour without the neighbour that leads to it, or return None if it is long."""
        if key not in self._centre:
            return self.seed_of[key]
        if (key, parent) not in self._written:
            self._written[key, parent] = self._write_branches(key, parent)
        return self._written[key, parent]

    def _write_branches(self, key: int, parent: int | None) -> str | None:
        if len(self._neighbours[key]) > _MAX_BRANCHES:
            return None
        as_parent = self._centre.get(self._centre[key])  # as the neighbours' colours know this node
        branches = []
        for neighbour, count in self._neighbours[key].items():
            if repeats := count - (neighbour == parent):
                if (branch := self.write(neighbour, as_parent)) is None:
                    return None
                branches.append(f"({branch}){repeats}" if repeats > 1 else f"({branch})")
        text = self.seed_of[key]
        if branches and " " in text:
            text += " "
        text += "".join(sorted(branches, key=lambda branch: (len(branch), branch)))
        return text if len(text) <= _MAX_LENGTH else None
