"""The words by which a header says what its columns are."""

import functools
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

Found = TypeVar("Found")

# These name the ends of an edge wherever they stand.
_PAIRS = [
    pair.split()
    for pair in (
        "source target", "source destination", "source dest", "source sink", "src dst", "src dest",
        "src tgt", "src trg", "src target", "from to", "origin destination", "origin dest",
        "child parent", "subject object", "sender receiver", "sender recipient", "ego alter",
        "follower followee", "citing cited", "pre post", "presynaptic postsynaptic", "head tail",
        "row col", "row column", "i j", "u v", "start end",
    )
]  # fmt: skip
# These also name times, bounds and measurements.
_DOUBTFUL = {"i", "u", "start", "pre"}
_NODE_WORD = re.compile(r"node|vertex|neuron|index|idx|name|id$|^id|[\W_]")
_NUMBERED = re.compile(r"(.*?)[\W_]*(\d|(?<=[\W_])[abcABC]|(?<=[a-z])[ABC])(?:[\W_]+(?:id|name))?")
_NODE_STEM = re.compile(
    r"(?:.*[\W_])?(?:node|vertex|id|name|gene|protein|interactor|user|person|actor|author|"
    r"character|word|region|roi|area|neuron|drug|species|entity|end|endpoint|level)s?(?:[\W_]*id)?",
    re.IGNORECASE,
)
_GRAPH_COLUMN = re.compile(
    r"(?:graph|network|subject|subj|sub|participant|patient|session|scan|molecule|mol)"
    r"(?:[\W_]*(?:id|idx|index|name|no|number))?",
    re.IGNORECASE,
)
_NODE_KEY = re.compile(r"id|name|(?:node|vertex)(?:[\W_]*(?:id|name))?", re.IGNORECASE)
_OTHER_NODE = re.compile(r"parent|neighbo|friend|partner|id$", re.IGNORECASE)
_PLAIN_SMILES = re.compile(r"(?:(?:canonical|isomeric|cx)[\W_]*)?smiles", re.IGNORECASE)
# As pandas, readr and Parquet call an index that was saved as a column.
_INDEX_COLUMN = re.compile(r"|Unnamed: 0(?:\.\d+)?|\.\.\.1|__index_level_0__")
_TIME_COLUMN = re.compile(r"time(?:[\W_]*(?:point|stamp|\(?m?s\)?))?|volume|frame", re.I)


class NamedPair(NamedTuple):
    """Two columns that a header calls the ends of an edge, the start of an arc first."""

    source: int
    target: int
    is_plain: bool  # the words hardly mean anything else


def _remembered(look_up: Callable[[Sequence[str]], Found]) -> Callable[[Sequence[str]], Found]:
    """The files of a folder have one header, which may be long, and each asks several times."""
    cached = functools.lru_cache(16)(look_up)
    return functools.wraps(look_up)(lambda header: cached(tuple(header)))


@_remembered
def named_pairs(header: Sequence[str]) -> Sequence[NamedPair]:
    """Return each way in which a header names the ends of an edge."""
    words = [_NODE_WORD.sub("", name.lower()) for name in header]
    pairs = []
    for first, second in _PAIRS:
        if first in words and second in words:
            source, target = words.index(first), words.index(second)
            is_plain = first not in _DOUBTFUL or header[source].lower() != first
            pairs.append(NamedPair(source, target, is_plain))
    return pairs or [pair for pair in numbered_pairs(header) if pair.is_plain][:1]


@_remembered
def numbered_pairs(header: Sequence[str]) -> Sequence[NamedPair]:
    """Return the columns that one word names twice, as in gene1 and gene2, or id_a and id_b."""
    by_stem: dict[str, dict[str, int]] = {}
    for column, name in enumerate(header):
        if (found := _NUMBERED.fullmatch(name)) and len(found[1]) > 1:
            by_stem.setdefault(found[1], {}).setdefault(found[2].lower(), column)
    pairs = []
    for stem, columns in by_stem.items():
        if "".join(sorted(columns)) in ("01", "12", "ab"):
            source, target = (columns[mark] for mark in sorted(columns))
            pairs.append(NamedPair(source, target, bool(_NODE_STEM.fullmatch(stem))))
    return pairs


@_remembered
def smiles_columns(header: Sequence[str]) -> Sequence[int]:
    """Return the columns that are called SMILES, or else those that have the word in their name."""
    named = [column for column, name in enumerate(header) if names_smiles(name)]
    return [column for column in named if _PLAIN_SMILES.fullmatch(header[column])] or named


def names_a_graph(name: str) -> bool:
    return bool(_GRAPH_COLUMN.fullmatch(name))


def names_smiles(name: str) -> bool:
    return "smiles" in name.lower()


def lists_nodes(first: str, second: str) -> bool:
    """Whether two columns are called as those of a table of nodes are, such as Id and Label."""
    return bool(_NODE_KEY.fullmatch(first)) and not _OTHER_NODE.search(second)


def names_edges(header: Sequence[str]) -> bool:
    """Whether a header has words for two nodes, such as source and target, or id and parent."""
    return bool(named_pairs(header) or any(map(_OTHER_NODE.search, header[1:2])))


def names_coordinates(header: Sequence[str]) -> bool:
    return [name.lower() for name in header[:3]] == ["x", "y", "z"]


def names_an_index(name: str) -> bool:
    return bool(_INDEX_COLUMN.fullmatch(name))


def names_time(name: str) -> bool:
    return bool(_TIME_COLUMN.fullmatch(name))
