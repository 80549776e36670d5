"""Finds the id that names each graph, as its whole name or as a part of it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, reduce
from operator import and_
from typing import NamedTuple

from fastdhc.io.formats.registry import graph_stem

_WORD = re.compile(r"\d+|[^\W\d_]+")
_POSITION = re.compile(r":\d+\Z")  # in a stack; to take it for an id would be a guess

# The number behind one of these counts a subject's scans.
_COUNTERS = frozenset(["run", "ses", "session", "visit", "wave", "echo", "rep"])

Words = tuple[str, ...]
Part = tuple[str | int, ...]


class _Name(NamedTuple):
    written: list[str]
    words: Words
    spans: list[tuple[int, int]]  # of the runs of words that an id may be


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
        """An id is a run of a name's words and numbers, whatever their case and leading zeros.

        It is the same part of every name: a subject's number in one, and a run's in another, do not
        both count.
        """
        ids_of = defaultdict(list)
        for each in dict.fromkeys(ids):
            ids_of[tuple(map(_plain, _WORD.findall(each)))].append(each)
        found, parts = [], []
        for name, runs in zip(self._parsed, self._runs, strict=True):
            fitting = [run for run in runs if run in ids_of]
            found.append([each for run in fitting for each in ids_of[run]])
            parts.append([part for run in fitting for part in self._parts(name, run)])
        n_names = Counter(part for own in parts for part in dict.fromkeys(own))
        usual = max(n_names, key=n_names.__getitem__, default=None)
        return [fits if usual in own else [] for fits, own in zip(found, parts, strict=True)]

    def _parts(self, name: _Name, run: Words) -> Iterator[Part]:
        """Say where a run stands: at a key such as "sub", or else how far from either end."""
        for start, end in name.spans:
            if name.words[start:end] != run:
                continue
            if keys := [w for w in name.words[max(start - 1, 0) : start + 1] if w in self._keys]:
                yield (keys[-1],)
            else:
                yield "from the start", start
                # Behind a site of one word or two, as in ABIDE. Such ids are equally long.
                yield "from the end", len(name.words) - end, len(name.written[end - 1])

    @cached_property
    def _parsed(self) -> list[_Name]:
        return [_parse(_POSITION.sub("", stem)) for stem in self._stems]

    @cached_property
    def _keys(self) -> frozenset[str]:
        shared = reduce(and_, (set(name.words) for name in self._parsed))
        return _COUNTERS.union(filter(str.isalpha, shared))

    @cached_property
    def _runs(self) -> list[Counter[Words]]:
        runs = [Counter(name.words[a:b] for a, b in name.spans) for name in self._parsed]
        if len(runs) < 2:
            return runs
        # What all names have, such as the 1 of "ses-1", names none of them.
        shared = reduce(and_, runs)
        return [own - shared for own in runs]


def _parse(name: str) -> _Name:
    """A run ends before a separator, so that "s1" is not found in "s1b"."""
    found = list(_WORD.finditer(name))
    written = [word[0] for word in found]
    ends = [n + 1 for n, word in enumerate(found) if not _WORD.match(name, word.end())]
    spans = [(start, end) for end in ends for start in range(end)]
    return _Name(written, tuple(map(_plain, written)), spans)


def is_of_a_file(name: str) -> bool:
    """Whether a graph is called after the file that it was read from."""
    file_name = _POSITION.sub("", name)
    return graph_stem(file_name) != file_name


def _plain(word: str) -> str:
    return word.lstrip("0") if word.isdecimal() else word.casefold()
