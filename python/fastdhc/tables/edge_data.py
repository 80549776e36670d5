"""Reads the dicts that NetworkX writes after the two nodes of an edge, as in {'weight': 2}."""

import math
import re

import numpy as np

from fastdhc._backends.interface.parse import ParsedTable
from fastdhc._util.errors import InputError
from fastdhc._util.types import Array
from fastdhc.graphs.options import InputOptions
from fastdhc.graphs.weights import choose_weight
from fastdhc.tables.cells import value_of
from fastdhc.tables.table import Table

EDGE_DATA = re.compile(r"(?<=[\s,;|])\{(?:'.*': .*)?\}\s*$")

_TEXT = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ITEM = re.compile(rf"({_TEXT}): (?:np\.\w+\()?({_TEXT}|\{{[^}}]*\}}|[^,)}}]*)")
MULTILINE_ADVICE = (
    "is the data of an edge, as in a multiline adjacency list; load it with "
    "networkx.read_multiline_adjlist, and give the graph to fastdhc.as_batch"
)


def is_edge_data(cell: str) -> bool:
    """Whether a cell is such a dict, or its start."""
    return cell == "{}" or cell.startswith("{'")


def weights_in_dicts(table: Table, parsed: ParsedTable, options: InputOptions) -> Array | None:
    """Return each row's weight, or NaN where its dict has none."""
    codes, texts = parsed.keys[-1]
    dicts = [{key[1:-1]: value for key, value in _ITEM.findall(str(text))} for text in texts]
    keys = dict.fromkeys(key for data in dicts for key in data)
    key = choose_weight(table.where, keys, options)
    if key is None:
        return None
    values = [value_of(data[key].strip("'")) if key in data else math.nan for data in dicts]
    if None in values:
        bad = values.index(None)
        raise InputError(
            f"{table.where}: {table.name_row(parsed, int((codes[0] == bad).argmax()))}: the "
            f"{key} {dicts[bad][key][:40]} is not a number; mend it"
        )
    return np.asarray(np.array(values, float)[codes[0]])
