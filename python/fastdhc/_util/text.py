"""Makes users' text, such as a file's name, safe to show and to store."""

import re

# Control codes, and the marks that break a line or reverse the direction of writing.
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_CONTROL_CODE = re.compile(r"(?![\t\n\r])[\x00-\x1f\x7f-\x9f]")
_SURROGATE = re.compile(r"[\ud800-\udfff]")
_RAW_BYTES = range(0xDC80, 0xDD00)  # how Python holds the bytes of a name that is not UTF-8


def encodable(text: str) -> str:
    r"""Spell out what UTF-8 cannot hold: a Latin-1 é in a file's name becomes `\xe9`."""
    return text if text.isascii() else _SURROGATE.sub(_escape, text)


def without_control_codes(text: str) -> str:
    """Spell out control codes, but for the tabs and line breaks that a table's cell may hold."""
    return text if text.isprintable() else _CONTROL_CODE.sub(_escape, encodable(text))


def printable(text: str) -> str:
    r"""Spell out all that a terminal would act on, such as `\x1b`. The result is one line."""
    return text if text.isprintable() else _UNPRINTABLE.sub(_escape, encodable(text))


def printable_lines(text: str) -> str:
    """As `printable`, for a message that has line breaks of its own."""
    return "\n".join(map(printable, text.split("\n")))


def _escape(found: re.Match[str]) -> str:
    if ord(found[0]) in _RAW_BYTES:
        return f"\\x{ord(found[0]) % 256:02x}"
    return found[0].encode("unicode_escape").decode()
