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
    (?P<other_choices> (?: (?:,|,?[ ]or) [ ] "\w+" )* )
    (?= [.,:;?)`]* (?:\s|\Z) )""",
    re.VERBOSE,
)


def for_the_shell(message: str, command: click.Command, arguments: Sequence[str]) -> str:
    """Turn each keyword that is an option of the command into that option.

    What the user typed stays as it is, since a folder may well be called `density=0.1`.
    """
    options = {option.name: option for option in command.params if isinstance(option, click.Option)}
    flags = {flag for option in options.values() for flag in option.opts + option.secondary_opts}
    typed = [word for word in arguments if word in message and not word.startswith("-")]

    def respell(found: re.Match[str]) -> str:
        option, value = options.get(found["name"]), found["value"]
        if option is None or (value and any(found[0] in word for word in typed)):
            return found[0]
        return _as_option(option, value, flags) + found["other_choices"].replace('"', "")

    return _KEYWORD.sub(respell, message)


def _as_option(option: click.Option, value: str | None, flags: set[str]) -> str:
    flag = max(option.opts, key=len)
    negated = f"--no-{flag.removeprefix('--')}"
    if value is None:
        return " or ".join([flag, *option.secondary_opts])
    if value == "True":
        return flag
    if value == "False":
        return negated if negated in flags else f"no {flag}"
    return f"{flag} {_as_word(value, option)}"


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
