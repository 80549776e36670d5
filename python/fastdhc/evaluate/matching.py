"""Finds the id that names each graph, as its whole name or as a part of it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property, reduce
from operator import and_

from fastdhc.io.formats.registry import graph_stem

_WORD = re.compile(r"\d+|[^\W\d_]+")
_POSITION = re.compile(r":\d+\Z")  # in a stack; to take it for an id would be a guess

Words = tuple[str, ...]


class GraphNames:
    """Both searches give, for each name, the ids that fit it."""

    def __init__(self, names: Sequence[str]) -> None:
        self._names = names
        self._stems = list(map(graph_stem, names))

    def find_whole(self, ids: Iterable[str]) -> list[list[str]]:
        """An id is a name, with or without its extension."""
        known = set(ids)
        found = []
        for name, stem in zip(self._names, self._stems, strict=True):
            # The quote is what `embed` puts before a name that a spreadsheet would run.
            found.append([each for each in (name, f"'{name}", stem) if each in known][:1])
        return found

    def find_within(self, ids: Iterable[str]) -> list[list[str]]:
        """An id is a run of a name's words and numbers, whatever their case and leading zeros."""
        ids_of = defaultdict(list)
        for each in dict.fromkeys(ids):
            ids_of[tuple(map(_plain, _WORD.findall(each)))].append(each)
        return [[each for run in runs for each in ids_of.get(run, ())] for runs in self._runs]

    @cached_property
    def _runs(self) -> list[Counter[Words]]:
        runs = [_runs_of(_POSITION.sub("", stem)) for stem in self._stems]
        if len(runs) < 2:
            return runs
        # What all names have, such as the 1 of "ses-1", names none of them.
        shared = reduce(and_, runs)
        return [own - shared for own in runs]


def _runs_of(name: str) -> Counter[Words]:
    """A run ends before a separator, so that "s1" is not found in "s1b"."""
    found = list(_WORD.finditer(name))
    words = tuple(_plain(word[0]) for word in found)
    ends = [n + 1 for n, word in enumerate(found) if not _WORD.match(name, word.end())]
    return Counter(words[start:end] for end in ends for start in range(end))


def _plain(word: str) -> str:
    return word.lstrip("0") if word.isdecimal() else word.casefold()
