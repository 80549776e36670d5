"""Reads GML: keys, each with a number, a string or a list of more keys in square brackets.

NetworkX's parser takes `1e-05` for the number 1 and a key `e`, and refuses repeated edges.
"""

import re
from collections.abc import Hashable, Iterator
from typing import Any

from fastdhc._util.errors import InputError
from fastdhc.graphs.drafts import Draft, Meaning
from fastdhc.graphs.options import InputOptions
from fastdhc.io.formats.keyed import KeyedGraph, Values, unescape, with_origins
from fastdhc.io.source import Source, parsed_as

SIGNATURE = rb'(?:\s|#[^\r\n]*|(?:Creator|Version)\s+(?:"[^"]*"|\S+))*+graph\s*\[\s'
# A key with its value or opening bracket, a closing bracket, or a character that is out of place.
_TOKEN = re.compile(
    r'(?:\s+|#[^\r\n]*)*+(?:([A-Za-z_][\w.-]*+)\s*+(\[|"[^"]*"|[^\s\[\]"]+)|(.)|\Z)'
)
# Edges without strings, comments or lists inside, so that blanks alone separate their parts.
_PLAIN_EDGES = re.compile(r'(?:\s*+edge\s++\[\s[^\[\]"#]*+\]){1,4096}+')
_KEY = re.compile(r"[A-Za-z_][\w.-]*")
_INTEGER = re.compile(r"[+-]?\d{1,100}")
_LIST_MARK = '"_networkx_list_start"'


def read_gml(source: Source, options: InputOptions) -> Iterator[Draft]:
    with parsed_as(source, "GML"):
        text = str(source.read(), "utf-8-sig")
    graphs = list(_Parser(source.label, text).graphs())
    if not graphs:
        raise InputError(
            f"{source.label}: has no 'graph ['; if it is a plain edge list, give it the extension "
            ".edges"
        )
    for graph, origin in with_origins(source.label, graphs):
        yield graph.draft(origin, options, ("label", "name"), _value)


class _Parser:
    def __init__(self, where: str, text: str) -> None:
        self._where, self._text, self._tokens = where, text, _TOKEN.finditer(text)
        self._tried_until = 0  # the end of the last edges that were tried in bulk

    def graphs(self) -> Iterator[KeyedGraph]:
        while token := next(self._tokens, None):
            key, value, other = token.groups()
            if other:
                raise self._fault(token)
            if key == "graph" and value == "[":
                yield self._graph()
            elif value == "[":
                self._record()

    def _graph(self) -> KeyedGraph:
        graph = KeyedGraph(Meaning.EDGES)
        ids: list[Hashable] = []
        while token := next(self._tokens, None):
            key, value, other = token.groups()
            if key == "edge" and self._take_edges_in_bulk(graph, token.start(1)):
                continue
            if value == "[":
                record = self._record()
                try:
                    if key == "edge":
                        ends = record.pop("source"), record.pop("target")
                        _keep(graph.edges, graph.add_edge(*ends), record)
                    elif key == "node":
                        ids.append(record.pop("id"))
                        _keep(graph.nodes, graph.position[ids[-1]], record)
                except (KeyError, TypeError):
                    needs = "one id" if key == "node" else "one source and one target"
                    raise self._fault(token, f"the {key} needs {needs}") from None
            elif key == "directed":
                graph.meaning = Meaning.ARCS if _value(value) in (1, "true") else Meaning.EDGES
            elif other == "]":
                graph.check_declared(self._where, ids)
                return graph
            elif key is None:
                raise self._fault(token)
        raise AssertionError("the end of the text is a token")

    def _take_edges_in_bulk(self, graph: KeyedGraph, start: int) -> bool:
        """Take the edges from here on by slices, if all have the same keys in the same order."""
        run = _PLAIN_EDGES.match(self._text, start) if start >= self._tried_until else None
        if run is None:
            return False
        self._tried_until = run.end()
        columns = _columns_of(run[0])
        if not {"source", "target"} <= columns.keys():
            return False
        first = graph.add_edges(columns.pop("source"), columns.pop("target"))
        for key, written in columns.items():
            graph.edges.set_from(key, first, map(_value, written))
        self._tokens = _TOKEN.finditer(self._text, run.end())
        return True

    def _record(self) -> dict[str, Any]:
        """Return the values up to the closing bracket, as written, without lists inside."""
        record: dict[str, Any] = {}
        depth = 0
        for token in self._tokens:
            key, value, other = token.groups()
            if key is None:
                if other != "]":
                    raise self._fault(token)
                if depth == 0:
                    break
                depth -= 1
            elif value == "[":
                depth += 1
            elif depth == 0 and key not in record:
                record[key] = value
            elif depth == 0 and isinstance(record[key], list):
                record[key].append(value)
            elif depth == 0:
                record[key] = [record[key], value]
        return record

    def _fault(self, token: re.Match[str], cause: str = "") -> InputError:
        if token.lastindex is None:
            return InputError(f"{self._where}: ends inside a '['; get it again if it was cut short")
        start = token.start(token.lastindex)
        line = self._text.count("\n", 0, start) + 1
        cause = cause or f"{self._text[start : start + 20]!r} is not a key with a value"
        return InputError(f"{self._where}: line {line}: {cause}; mend it")


def _columns_of(records: str) -> dict[str, list[str]]:
    """Return each key's values as written, or nothing unless the records are all of one form."""
    words, n_records = records.split(), records.count("]")
    width = len(words) // n_records
    keys = words[2 : width - 1 : 2]
    if width % 2 == 0 or len(set(keys)) < len(keys) or not all(map(_KEY.fullmatch, keys)):
        return {}
    places = {0: "edge", width - 1: "]"} | {2 + 2 * at: key for at, key in enumerate(keys)}
    if any(words[place::width] != [word] * n_records for place, word in places.items()):
        return {}
    return {key: words[3 + 2 * at :: width] for at, key in enumerate(keys)}


def _keep(values: Values, index: int, record: dict[str, Any]) -> None:
    for key, written in record.items():
        if isinstance(written, list):
            values.set(key, index, [_value(item) for item in written if item != _LIST_MARK])
        else:
            values.set(key, index, _value(written))


def _value(written: str) -> Any:
    if written[0] == '"':
        return unescape(written[1:-1])
    if _INTEGER.fullmatch(written):
        return int(written)
    try:
        return float(written)
    except ValueError:
        return written
