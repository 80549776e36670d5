"""Respells the keywords in a message, such as `ends=("a", "b")`, as a shell takes them."""

import ast
import re
import shlex
from collections.abc import Sequence
from typing import Any

import click

from fastdhc.cli.options import BLANKS

_TEXT = r""" "(?:[^"\\\n]|\\.)*" | '(?:[^'\\\n]|\\.)*' """
_SINGLE = rf"{_TEXT} | True | False | -?\d+(?:\.\d+)?(?:e[+-]?\d+)?"
_SEVERAL = rf"[(\[] (?: (?:{_SINGLE} | \w+) ,? [ ]? )+ [)\]]"
_KEYWORD = re.compile(
    rf"""(?<![^\s(`]) (?P<name>[a-z_]+) = (?P<value>{_SINGLE} | {_SEVERAL} | [A-Z_]+ | \.\.\.)?
    (?= [.,:;?)`]* (?:\s|\Z) )""",
    re.VERBOSE,
)


def for_the_shell(message: str, command: click.Command, arguments: Sequence[str]) -> str:
    """Turn each keyword that is an option of the command into that option.

    What the user typed stays as it is, since a folder may well be called `density=0.1`.
    """
    options = {option.name: option for option in command.params if isinstance(option, click.Option)}
    flags = {flag for option in options.values() for flag in option.opts + option.secondary_opts}
    typed = [argument for argument in arguments if not argument.startswith("-")]

    def respell(found: re.Match[str]) -> str:
        option = options.get(found["name"])
        if option is None or any(
            found[0] in word and word in message for word in typed if found["value"]
        ):
            return found[0]
        flag = max(option.opts, key=len)
        if found["value"] is None:
            return " or ".join([flag, *option.secondary_opts])
        if found["value"] == "True":
            return flag
        if found["value"] == "False":
            return f"--no-{flag[2:]}" if f"--no-{flag[2:]}" in flags else f"no {flag}"
        return f"{flag} {_as_word(found['value'], option)}"

    return _KEYWORD.sub(respell, message)


def _as_word(source: str, option: click.Option) -> str:
    try:
        value = ast.literal_eval(source)
    except (SyntaxError, ValueError):  # it stands for a value, as in ends=(a, b)
        return source.strip("()[]").replace(", ", ",")
    if value is Ellipsis:
        return source
    if isinstance(value, list | tuple):
        return shlex.quote(",".join(map(_as_item, value)))
    if option.name == "delimiter":
        value = next((word for word, blank in BLANKS.items() if blank == value), value)
    return shlex.quote(str(value))


def _as_item(value: Any) -> str:
    text = str(value)
    if "," in text or text.startswith(('"', " ")):
        return '"{}"'.format(text.replace('"', '""'))
    return text
