"""What GraphML and GEXF share: XML as a stream of events, and the types of its values."""

from collections.abc import Callable
from typing import Any, Protocol
from xml.parsers import expat

from fastdhc._util.errors import InputError
from fastdhc.graphs.drafts import Origin
from fastdhc.io.formats.keyed import KeyedGraph, with_origins
from fastdhc.io.source import Source, parsed_as

PROLOG = rb"(?s)(?:\s|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^>]*>)*+"
_BLOCK = 1 << 20
_FLAGS = {"true": True, "false": False, "1": True, "0": False}
_TYPES: dict[str, Callable[[str], Any]] = {
    **dict.fromkeys(("int", "integer", "long", "short", "byte"), int),
    **dict.fromkeys(("float", "double", "bigdecimal"), float),
    "boolean": lambda text: _FLAGS[text.strip().lower()],
}


class Listener(Protocol):
    """Is told of each tag as it is written, so that a namespace may be there or not."""

    graphs: list[KeyedGraph]
    text: list[str]  # receives the text between tags, and is cleared by the listener

    def start(self, tag: str, attributes: dict[str, str], /) -> None: ...

    def end(self, tag: str, /) -> None: ...


class UnusableElementError(Exception):
    """A listener's complaint, with the remedy. The file and the line are added to it."""


def parse_xml(source: Source, kind: str, listener: Listener) -> list[tuple[KeyedGraph, Origin]]:
    """Return the graphs that a listener finds. No tree is built, and no other file is opened."""
    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = listener.start, listener.end
    parser.CharacterDataHandler = listener.text.append
    with source.open() as file, parsed_as(source, kind):
        try:
            while block := file.read(_BLOCK):
                parser.Parse(block)
            parser.Parse(b"", True)
        except UnusableElementError as error:
            raise InputError(f"{source.label}: line {parser.CurrentLineNumber}: {error}") from None
        except KeyError as error:
            raise InputError(
                f"{source.label}: line {parser.CurrentLineNumber}: an element lacks its attribute "
                f"{error}; add it"
            ) from None
    if not listener.graphs:
        raise InputError(f"{source.label}: has no <graph>; export it again")
    return with_origins(source.label, listener.graphs)


def typed(text: str, declared_type: str) -> Any:
    """Return a value as its declared type, None if it is empty, and as text if it is neither."""
    convert = _TYPES.get(declared_type)
    if convert is None:
        return text or None
    try:
        return convert(text)
    except (KeyError, ValueError):
        return text.strip() or None
