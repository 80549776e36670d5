"""Reads the matrices of AFNI's 3dNetCorr (.netcc) and 3dTrackID (.grid).

Two comments give the numbers of regions and of matrices. A line of the regions' labels may follow,
and a line of their numbers does. Each matrix then stands below a comment with its name.
"""

import re
from collections.abc import Iterator

from fastdhc._util.arrays import from_objects
from fastdhc._util.errors import InputError
from fastdhc.graphs.drafts import Columns, Draft, Lines, Matrices
from fastdhc.graphs.options import InputOptions
from fastdhc.io.delimited.blocks import TextBlock
from fastdhc.io.formats.arrays import choose_variable
from fastdhc.io.formats.numbered import count_error
from fastdhc.io.parsing import Dialect, Role, parse_table
from fastdhc.io.source import Source, parsed_as

SIGNATURE = (
    rb"(?:\xef\xbb\xbf)?# *(\d{1,9}) *# *Number of network ROIs\s+"
    rb"# *(\d{1,9}) *# *Number of (?:\w+ )?matrices"
)


def read_afni(source: Source, options: InputOptions) -> Iterator[Draft]:
    where, text = source.label, bytes(source.read())
    declared = re.match(SIGNATURE, text)
    if declared is None:
        raise InputError(
            f"{where}: does not start with '# N  # Number of network ROIs', as AFNI's matrices "
            "do; if it is a plain matrix, give it the extension .txt"
        )
    n_regions, n_matrices = int(declared[1]), int(declared[2])
    sections = list(_sections(text))
    if len(sections) - 1 < max(n_matrices, 1):  # under -part_corr, AFNI counts one too few
        raise count_error(where, 2, n_matrices, max(len(sections) - 1, 0), "matrices")

    with parsed_as(source, "AFNI"):
        labels = bytes(sections[0][1].text).decode().strip().splitlines()[0]
    names = [name.strip() for name in labels.split("\t" if "\t" in labels else None)]
    names = list(filter(None, names))
    if len(names) != n_regions:
        raise count_error(where, 1, n_regions, len(names), "regions")

    matrices = dict(sections[1:])
    shapes: dict[str, list[tuple[int, ...]]] = {name: [(n_regions,) * 2] for name in matrices}
    name = choose_variable(where, shapes, InputOptions(variable=options.variable))
    body, line = matrices[name]
    table = parse_table(where, body, Dialect(" "), [Role.NUMBER] * n_regions, options, line)
    if table.n_rows != n_regions:
        raise count_error(where, 1, n_regions, table.n_rows, f"rows of {name}")
    columns = Columns(nodes={"names": from_objects(names)})
    yield Matrices(table.numbers[None], where=where, columns=columns, lines=Lines(*table.lines))


def _sections(text: bytes) -> Iterator[tuple[str, TextBlock]]:
    """Yield each comment that has lines below it, with those lines."""
    lines = text.splitlines()
    comments = [0, *(at for at, line in enumerate(lines) if at and line.startswith(b"#"))]
    for at, end in zip(comments, [*comments[1:], len(lines)], strict=True):
        body = b"\n".join(lines[at + 1 : end])
        if body.strip():
            yield lines[at].lstrip(b"#").strip().decode(errors="replace"), TextBlock(body, at + 2)
