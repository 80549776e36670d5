"""What fastdhc raises, and warns of, when its input is at fault."""

from numbers import Integral

from fastdhc._util.text import printable_lines


class _QuotesInput(Exception):  # noqa: N818 (a base of warnings too)
    """Messages quote names and cells, whose control codes must not reach a terminal."""

    def __str__(self) -> str:
        return printable_lines(super().__str__())


class InputError(_QuotesInput, ValueError):
    """Input that cannot be used. The message names the place, the cause and the remedy."""


class NoWeightsError(InputError):
    """An option needs weights, and the graphs have none."""


class InputWarning(_QuotesInput, UserWarning):
    """Input that was passed over, or used in a way that may surprise."""


def require_integer(name: str, value: object, minimum: int) -> int:
    """Return an argument as an int, or refuse it by name."""
    if not isinstance(value, int | Integral) or isinstance(value, bool) or int(value) < minimum:
        raise InputError(f"{name}={value!r} is not usable: give a whole number from {minimum} up")
    return int(value)
