"""Where a command's picture goes."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from fastdhc._util.extras import require
from fastdhc.cli.outputs import check_output

_SUFFIXES = (".png", ".svg", ".pdf", ".jpg", ".jpeg")
_DOTS_AN_INCH = 300
_TRUETYPE = 42  # journals refuse matplotlib's default, Type 3 fonts


def check(output: Path, inputs: Iterable[Path | None]) -> None:
    """Refuse, before the work begins, a picture that could not be written."""
    check_output(output, _SUFFIXES, inputs)
    require("matplotlib.figure", "plot")


@contextmanager
def drawing(output: Path, size: tuple[float, float]) -> Iterator[Any]:
    """Give axes to draw on, and then write the file whole."""
    import matplotlib
    from matplotlib.figure import Figure

    from fastdhc.io.atomic import replacing

    figure = Figure(size, dpi=_DOTS_AN_INCH, layout="constrained")
    yield figure.subplots()
    with replacing(output) as file, matplotlib.rc_context({"pdf.fonttype": _TRUETYPE}):
        figure.savefig(file, format=output.suffix[1:].lower())
