"""What a user should hear about the graphs of one call: gathered part by part, and said once."""

import warnings
from dataclasses import dataclass, field

import numpy as np

from fastdhc._util.errors import InputWarning
from fastdhc._util.types import Array
from fastdhc.graphs.batch import GraphBatch
from fastdhc.graphs.drafts import Draft, Entries, Meaning
from fastdhc.graphs.messages import Messages
from fastdhc.graphs.options import InputOptions

_DENSITY_TOLERANCE = 0.1
_ROUNDING = 0.51  # edges, by which any density may be missed
_MAX_SHOWN = 20


@dataclass
class _Range:
    """The least and the greatest of some values, and how many there were."""

    count: int = 0
    low: float = np.inf
    high: float = -np.inf

    @staticmethod
    def of(values: Array) -> "_Range":
        return _Range(len(values), values.min(), values.max()) if len(values) else _Range()

    def add(self, other: "_Range") -> None:
        self.count += other.count
        self.low, self.high = min(self.low, other.low), max(self.high, other.high)


@dataclass
class Notices:
    """Plain data, so that tasks on other machines can each fill one and send it back."""

    missed_densities: dict[float, _Range] = field(default_factory=dict)
    edge_list_sizes: _Range = field(default_factory=_Range)
    look_alike_names: str = ""
    skipped: Messages = field(default_factory=lambda: Messages(_MAX_SHOWN))

    def note(self, draft: Draft, batch: GraphBatch, options: InputOptions) -> None:
        """Look at the graphs that were built from a draft."""
        if draft.skipped:
            self.skipped.extend(draft.skipped)
        if options.densities:
            self._note_densities(batch, options.densities)
        if isinstance(draft, Entries) and draft.meaning is Meaning.LISTED:
            if options.densities:
                self.edge_list_sizes.add(_Range.of(batch.n_nodes))
            self.look_alike_names = self.look_alike_names or _find_look_alikes(draft)

    def add(self, other: "Notices") -> None:
        """Take in what was noted of a later part of the same call."""
        for density, achieved in other.missed_densities.items():
            self.missed_densities.setdefault(density, _Range()).add(achieved)
        self.skipped.add(other.skipped)
        self.edge_list_sizes.add(other.edge_list_sizes)
        self.look_alike_names = self.look_alike_names or other.look_alike_names

    def warn(self, stacklevel: int = 2) -> None:
        """Give one warning for each kind of notice."""
        messages = [self.look_alike_names] if self.look_alike_names else []
        if self.skipped.count:
            messages.append(f"skipped {self.skipped.count:,} of the records:{self.skipped}")
        if self.missed_densities:
            missed = "; ".join(
                f"density={density:g} gave {achieved.low:.3g} to {achieved.high:.3g} in "
                f"{achieved.count:,} graph{'s' * (achieved.count != 1)}"
                for density, achieved in sorted(self.missed_densities.items())
            )
            messages.append(
                f"a density could not be reached within a tenth: {missed}. Ties at the cutoff are "
                "all kept, and only positive values are edges; graphs.density has each graph's"
            )
        sizes = self.edge_list_sizes
        if sizes.low < sizes.high:
            messages.append(
                f"the edge lists have from {sizes.low:,} to {sizes.high:,} nodes, so density= "
                "keeps unequal numbers of edges; if they share their nodes, count them in n_nodes="
            )
        for message in messages:
            warnings.warn(message, InputWarning, stacklevel=stacklevel + 1)

    def _note_densities(self, batch: GraphBatch, densities: tuple[float, ...]) -> None:
        n_pairs = batch.n_nodes * (batch.n_nodes - 1) // (1 if batch.directed else 2)
        wanted = n_pairs * np.array(densities * (len(batch) // len(densities)))
        missed = abs(batch.n_edges - wanted) > np.maximum(_DENSITY_TOLERANCE * wanted, _ROUNDING)
        if not missed.any():
            return
        for position, density in enumerate(densities):
            own = slice(position, None, len(densities))
            if missed[own].any():
                achieved = _Range.of(batch.density[own][missed[own]])
                self.missed_densities.setdefault(density, _Range()).add(achieved)


def _may_look_alike(names: list[str]) -> bool:
    text = "".join(names)
    if text.islower() or text.isupper():
        return False
    # Sorting hashes takes half the time of filling a set.
    hashes = np.fromiter(map(hash, map(str.lower, names)), np.int64, len(names))
    hashes.sort()
    return bool((hashes[1:] == hashes[:-1]).any())


def _find_look_alikes(draft: Entries) -> str:
    """Return a message about two names in one graph that differ only in letter case, or ""."""
    names = draft.columns.nodes.get("names")
    if names is None or names.dtype != object:
        return ""
    offsets = draft.graph_offsets.tolist()
    for graph in range(draft.n_graphs):
        own = list(map(str, names[offsets[graph] : offsets[graph + 1]].tolist()))
        if not _may_look_alike(own):
            continue
        spelling: dict[str, str] = {}
        for name in own:
            if (other := spelling.setdefault(name.lower(), name)) != name:
                return (
                    f"{draft.name_graph(graph)}: {other!r} and {name!r} differ only in letter "
                    "case, and are two nodes; if they are one, spell them alike"
                )
    return ""
