"""Turns errors, warnings and signals into messages on standard error, and into exit codes."""

import signal
import sys
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click

from fastdhc._util.errors import InputError, InputWarning
from fastdhc._util.text import printable_lines
from fastdhc.cli import options
from fastdhc.cli.advice import for_the_shell

_INTERRUPTED = 130
_ENDING_SIGNALS = {"SIGTERM", "SIGHUP", "SIGQUIT", "SIGXCPU", "SIGBREAK"}
_COMMAND_LINE, _EXPLANATIONS = "fastdhc.command_line", "fastdhc.explanations"


class ReportingGroup(click.Group):
    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, command, arguments = super().resolve_command(ctx, args)
        ctx.meta[_COMMAND_LINE] = command, arguments
        return name, command, options.spelt_out(arguments)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with _showing_warnings(ctx), _unwinding_at_signals():
                return super().invoke(ctx)
        except KeyboardInterrupt:
            note("Interrupted.")
            ctx.exit(_INTERRUPTED)
        except click.UsageError as error:
            raise click.UsageError(printable_lines(error.format_message()), error.ctx) from error
        except InputError as error:
            explanations = ctx.meta.get(_EXPLANATIONS, {})
            notes = [text for name, text in explanations.items() if f"{name}=" in str(error)]
            raise click.ClickException(respelt("\n".join([str(error), *notes]), ctx)) from error
        except MemoryError as error:
            raise click.ClickException(f"out of memory ({error}); work in parts") from error
        except BrokenPipeError:
            raise  # click ends quietly
        except (FloatingPointError, ImportError, OSError) as error:
            raise click.ClickException(printable_lines(str(error))) from error


def show(text: str) -> None:
    """Print a result for people to read. Names in it can neither steer the terminal nor fail."""
    encoding = sys.stdout.encoding or "utf-8"  # a StringIO has none
    click.echo(printable_lines(text).encode(encoding, "backslashreplace").decode(encoding))


def note(text: str) -> None:
    """Print a message on standard error."""
    click.echo(printable_lines(text), err=True)


def advise(text: str, ctx: click.Context | None = None) -> None:
    """As `note`, for a message that names keywords."""
    note(respelt(text, ctx))


def explain(keyword: str, text: str) -> None:
    """Add a line to any error that names this keyword."""
    click.get_current_context().meta.setdefault(_EXPLANATIONS, {})[keyword] = printable_lines(text)


def respelt(message: str, ctx: click.Context | None = None) -> str:
    """Write a message's keywords as the options of the running command."""
    return for_the_shell(message, *(ctx or click.get_current_context()).meta[_COMMAND_LINE])


@contextmanager
def _showing_warnings(ctx: click.Context) -> Iterator[None]:
    """Show each warning once, though the input may be read twice."""
    shown = set()

    def show_warning(message: Warning | str, *_: object, **__: object) -> None:
        if str(message) not in shown:
            shown.add(str(message))
            advise(f"Warning: {message}", ctx)

    with warnings.catch_warnings():
        warnings.simplefilter("always", InputWarning)
        warnings.showwarning = show_warning
        yield


@contextmanager
def _unwinding_at_signals() -> Iterator[None]:
    """End by an exception, so that partial and temporary files are removed."""
    ours = []
    if threading.current_thread() is threading.main_thread():
        ending = [number for number in signal.Signals if number.name in _ENDING_SIGNALS]
        # One that is ignored, as under nohup, stays ignored.
        ours = [number for number in ending if signal.getsignal(number) == signal.SIG_DFL]

    def handle(handler: Any) -> None:
        for number in ours:
            signal.signal(number, handler)

    def unwind(number: int, _: object) -> None:
        handle(signal.SIG_IGN)  # a closing terminal sends several, which would cut the clean-up
        raise SystemExit(128 + number)

    handle(unwind)
    try:
        yield
    finally:
        handle(signal.SIG_DFL)
