"""The types that a node has by all that lies within a radius of it: Weisfeiler-Lehman colours.

They come in two families. A neighbourhood tells nodes apart by label, degree and ring edges. A
skeleton does so by the element alone, or for labels that are no atoms by the label. Both start from
a hash of the label's text, so a type has one key whatever a model was fitted on.
"""

import hashlib
import re
from collections.abc import Iterable
from typing import TypeVar

import numpy as np

from fastdhc._backends.type_keys import PREFIX_SHIFT
from fastdhc._util.types import Array
from fastdhc.graphs.labels import Labels, element_of
from fastdhc.profile.bins import bin_in_words

MAX_RADIUS = 20

# Saved models hold keys, so a change to these or to the seeds needs a new format version.
FAMILIES = ("neighbourhood", "skeleton")
_FIRST_PREFIX = 16  # those below are for views
_RING_BITS = 8

_UNLABELLED = "node"
_PLAIN_LABEL = re.compile(r"[\w*/.+-]+")
_Keys = TypeVar("_Keys", int, Array)


def seeds(labels: Labels, degrees: Array, ring_degrees: Array) -> Array:
    """Return what each family tells nodes apart by, given the bins of their degrees."""
    hashes = np.array([_hashes(labels.texts), _hashes(map(element_of, labels.texts))], np.uint64)
    found: Array = hashes.take(labels.positions, axis=1)
    found[0] += (degrees << _RING_BITS | ring_degrees).view(np.uint32)
    return found


def describe_seed(family: int, label: str, degree: int, ring_degree: int) -> str:
    """Write one node of a type, such as "CH2 D2 ring2", or in a skeleton "C"."""
    if FAMILIES[family] == "skeleton":
        return _quoted(element_of(label)) if label else _UNLABELLED
    words = f"D{bin_in_words(degree, '-')}"
    if ring_degree:
        words += f" ring{bin_in_words(ring_degree, '-')}"
    return f"{_quoted(label)} {words}" if label else words


def prefixes(n_rows: int) -> Array:
    """Return the prefix of each row of colours. Rows go by radius, and then by family."""
    return (_FIRST_PREFIX + np.arange(n_rows)) << PREFIX_SHIFT


def row_of(keys: _Keys) -> _Keys:
    """Return the row of colours that keys come from. Those of views give a negative row."""
    return (keys >> PREFIX_SHIFT) - _FIRST_PREFIX


def _hashes(texts: Iterable[str]) -> list[int]:
    encoded = (text.encode(errors="surrogatepass") for text in texts)
    return [int.from_bytes(hashlib.blake2b(text, digest_size=8).digest()) for text in encoded]


def _quoted(label: str) -> str:
    """Quote a label that could be taken for another part of a name."""
    return label if _PLAIN_LABEL.fullmatch(label) and label != _UNLABELLED else repr(label)
