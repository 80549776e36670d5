"""Reads the connectograms of DSI Studio: a matrix with two rows above it and two columns before.

The first of each holds the regions' sizes in a Circos plot, and the second their names.
"""

import re
from collections.abc import Iterator

from fastdhc._util.errors import InputError
from fastdhc.graphs.drafts import Columns, Draft, Lines, Matrices
from fastdhc.graphs.options import InputOptions
from fastdhc.io.parsing import Dialect, Role, parse_table, split_row
from fastdhc.io.source import Source

SIGNATURE = rb"(?:\xef\xbb\xbf)?data\tdata(?:\t[-+.\de]+)+\s+data\tdata\t([^\r\n]*)"
_DIALECT = Dialect("\t", comments="")


def read_connectogram(source: Source, options: InputOptions) -> Iterator[Draft]:
    where, text = source.label, source.read()
    top = re.match(SIGNATURE, text)
    assert top is not None, "only its signature leads here"
    above = split_row(top[1].decode(errors="replace").rstrip(), _DIALECT)
    roles = [Role.SKIP, Role.KEY] + [Role.NUMBER] * len(above)
    table = parse_table(where, text[top.end() :], _DIALECT, roles, options, first_line=2)
    codes, distinct = table.keys[0]
    names = distinct[codes[0]]
    if list(map(str, names.tolist())) != above:
        raise InputError(
            f"{where}: its {len(names):,} rows are not the {len(above):,} regions that line 2 "
            "names, in that order; save it again from DSI Studio"
        )
    yield Matrices(
        table.numbers[None],
        first_column=3,
        where=where,
        columns=Columns(nodes={"names": names}),
        lines=Lines(*table.lines),
    )
