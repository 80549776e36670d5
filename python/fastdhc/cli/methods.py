"""The options that choose an embedding method, and the estimator that they stand for."""

from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import click

import fastdhc
from fastdhc.cli.options import FILE, POSITIVE, bundle

_CLASSES = {"dhce": "DHCE", "profile": "DHCProfile", "graphmax": "GraPHmax"}
_OWNERS = {"width": "dhce"} | dict.fromkeys(("preset", "dim", "max_epochs", "variant"), "graphmax")

method = bundle(
    click.option("--method", type=click.Choice(list(_CLASSES)), help="By default dhce."),
    click.option("--model", type=FILE, help="A saved model to use. `embed` makes a missing one."),
    click.option("--width", type=POSITIVE, help="dhce: the number of columns."),
    click.option("--preset", metavar="DATA_SET", help="graphmax: the paper's settings for a set."),
    click.option("--dim", type=POSITIVE, help="graphmax: the width of each layer."),
    click.option(
        "--max-epochs", "--epochs", type=click.IntRange(min=0), help="graphmax: train no longer."
    ),
    click.option(
        "--variant",
        type=click.Choice(["full", "+NF", "+EF", "-P", "-H"]),
        help="graphmax: an ablation.",
    ),
    click.option("--device", help="graphmax: such as cuda."),
    click.option(
        "--seed", "random_state", type=click.IntRange(min=0), default=0, help="By default 0."
    ),
)


@dataclass
class Method:
    method: str | None
    model: Path | None
    width: int | None
    preset: str | None
    dim: int | None
    max_epochs: int | None
    variant: str | None
    device: str | None
    random_state: int
    n_threads: int | None
    backend: str | None

    @staticmethod
    def take_from(options: dict[str, Any]) -> "Method":
        """Remove the options of `method` from a command's, and check that they agree."""
        chosen = Method(**{field.name: options.pop(field.name) for field in fields(Method)})
        options.update(n_threads=chosen.n_threads, backend=chosen.backend)
        for name, owner in _OWNERS.items():
            if getattr(chosen, name) is not None:
                flag = f"--{name.replace('_', '-')}"
                if chosen.is_saved:
                    raise click.UsageError(f"{chosen.model} is fitted already: leave {flag} out")
                if owner != (chosen.method or "dhce"):
                    raise click.UsageError(f"{flag} needs --method {owner}")
        return chosen

    @property
    def is_saved(self) -> bool:
        return self.model is not None and self.model.exists()

    @property
    def is_plain_dhce(self) -> bool:
        return not self.is_saved and self.method in (None, "dhce")

    def estimator(self) -> Any:
        """Return the saved model, or else a new estimator."""
        if self.is_saved:
            return self._load()
        cls = getattr(fastdhc, _CLASSES[self.method or "dhce"])
        new = cls.from_preset(self.preset) if self.preset else cls()
        return self._configure(new, [*_OWNERS, "random_state"])

    def for_analysis(self, graphs: Any) -> Any:
        """Return a saved model's vectors, or else a new estimator."""
        return self.estimator() if self.model is None else self._load().transform(graphs)

    def _load(self) -> Any:
        model = fastdhc.load(str(self.model))
        kind = type(model).__name__
        if kind not in ([_CLASSES[self.method]] if self.method else _CLASSES.values()):
            raise click.UsageError(f"{self.model} holds a {kind}: name another file, or method")
        return self._configure(model, [])

    def _configure(self, estimator: Any, names: list[str]) -> Any:
        given = {name: getattr(self, name) for name in [*names, "device", "n_threads", "backend"]}
        own = estimator.get_params()
        return estimator.set_params(
            **{k: v for k, v in given.items() if k in own and v is not None}
        )
