"""Reads McKay's graph6, sparse6 and digraph6, which hold one graph a line, in chunks."""

import codecs
import re
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from fastdhc import _backends
from fastdhc._util.errors import InputError
from fastdhc._util.limits import check_node_count
from fastdhc.graphs.drafts import Adjacency, Origin
from fastdhc.graphs.options import InputOptions
from fastdhc.io.source import Source

SIGNATURE = rb">>(?:graph|sparse|digraph)6<<"

_HEADER = re.compile(SIGNATURE)
_STARTS_DIRECTED = re.compile(rb"(?:\s|%s)*+&" % SIGNATURE)
_CHUNK_BYTES = 1 << 20


class Graph6Part(NamedTuple):
    """Whole lines of a file, which any process can decode."""

    where: str
    text: bytes
    first_graph: int

    def parse(self, options: InputOptions) -> Adjacency:
        directed = bool(_STARTS_DIRECTED.match(self.text))
        csr, n_loops, n_repeats, fault = _backends.select(options.backend).decode_graph6(
            self.text,
            directed,
            partial(check_node_count, self.where),
            options.thread_count,
        )
        if fault:
            raise self._damage(*fault, directed)
        return Adjacency(
            csr, n_loops, n_repeats, directed, where=self.where, first_graph=self.first_graph
        )

    def _damage(self, graph: int, position: int, directed: bool) -> InputError:
        place = Origin(self.where, first_graph=self.first_graph).name_graph(graph)
        start = self.text[position : position + 20].split()[0].decode(errors="replace")
        if start.startswith(";"):
            return InputError(f"{place}: is incremental sparse6; convert it with nauty's copyg -s")
        if start.startswith("&") != directed:
            return InputError(
                f"{place}: {start!r} is of another kind than the lines before it; keep digraph6 "
                "in a file of its own"
            )
        return InputError(
            f"{place}: {start!r} is not graph6, sparse6 or digraph6, or is cut short; mend or "
            "remove the line"
        )


def read_graph6(source: Source, options: InputOptions) -> Iterator[Adjacency]:
    n_before = 0
    for text in _chunks(source):
        draft = Graph6Part(source.label, text, n_before).parse(options)
        if draft.n_graphs:
            n_before += draft.n_graphs
            yield draft


def split_graph6(source: Source, options: InputOptions) -> Iterator[Graph6Part]:
    n_before = 0
    for text in _chunks(source):
        yield Graph6Part(source.label, text, n_before)
        n_before += len(_HEADER.sub(b"", text).split())


def _chunks(source: Source) -> Iterator[bytes]:
    with source.open() as file:
        while text := file.read(_CHUNK_BYTES) + file.readline():
            yield text.removeprefix(codecs.BOM_UTF8)
