"""Turns errors and warnings into messages on standard error, and into exit codes."""

import re
import signal
import warnings
from typing import Any

import click

from fastdhc._util.errors import InputError, InputWarning

_INTERRUPTED = 130
_KEYWORD = re.compile(r'\b([a-z_]+)=(?:"(\w+)"|(True|False))?')


class ReportingGroup(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        signal.signal(signal.SIGTERM, _exit_cleanly)
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("always", InputWarning)
                warnings.showwarning = lambda message, *_: note(f"Warning: {message}")
                return super().invoke(ctx)
        except KeyboardInterrupt:
            note("Interrupted.")
            ctx.exit(_INTERRUPTED)
        except InputError as error:
            command = self.get_command(ctx, ctx.invoked_subcommand or "")
            raise click.ClickException(f"{error}{_as_options(str(error), command)}") from error
        except MemoryError as error:
            raise click.ClickException(f"out of memory ({error}); work in parts") from error
        except BrokenPipeError:
            raise  # click ends quietly
        except (FloatingPointError, ImportError, OSError) as error:
            raise click.ClickException(str(error)) from error


def note(text: str) -> None:
    click.echo(text, err=True)


def _exit_cleanly(number: int, _: object) -> None:
    """Unwind, so that partial and temporary files are removed."""
    raise SystemExit(128 + number)


def _as_options(message: str, command: click.Command | None) -> str:
    """Say how the keywords that a message names are written on the command line."""
    options = {option.name: option for option in command.params} if command else {}
    spelled = {}
    for found in _KEYWORD.finditer(message):
        if option := options.get(found[1]):
            flags = option.secondary_opts if found[3] == "False" else option.opts
            spelled[found[0]] = f"{(flags or option.opts)[-1]} {found[2] or ''}".strip()
    hints = [f"{keyword} is {flag}" for keyword, flag in spelled.items()]
    return f"\nOn the command line: {'; '.join(hints)}" if hints else ""
