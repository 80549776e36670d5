"""The options that choose an embedding method, or a saved model."""

from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import fastdhc
from fastdhc._util.errors import InputError
from fastdhc.cli import messages, options
from fastdhc.cli.options import FILE, POSITIVE, bundle

if TYPE_CHECKING:
    from fastdhc.io.models import SavedModel

_CLASSES = {"dhce": "DHCE", "profile": "DHCProfile", "nodes": "NodeProfile", "graphmax": "GraPHmax"}
_OWNERS = {
    "width": ["dhce"],
    "mode": ["dhce", "nodes"],
    "radius": ["profile"],
    "max_columns": ["profile"],
    **{name: ["graphmax"] for name in ("preset", "dim", "max_epochs", "variant", "device")},
}
_OF_THE_MACHINE = ("device", "n_threads", "backend")

method = bundle(
    click.option("--method", type=click.Choice(list(_CLASSES)), help="By default dhce."),
    click.option("--model", type=FILE, help="A saved model to use. `embed` makes a missing one."),
    options.mode,
    click.option("--width", type=POSITIVE, help="dhce: the number of columns."),
    click.option(
        "--radius", type=click.IntRange(min=0), help="profile: how far neighbourhoods reach."
    ),
    click.option("--max-columns", type=POSITIVE, help="profile: the most columns to keep."),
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
    mode: str | None
    width: int | None
    radius: int | None
    max_columns: int | None
    preset: str | None
    dim: int | None
    max_epochs: int | None
    variant: str | None
    device: str | None
    random_state: int
    n_threads: int | None
    backend: str | None

    @staticmethod
    def take_from(given: dict[str, Any]) -> "Method":
        """Take the options of `method` out of a command's, and add the input options they imply."""
        chosen = Method(**{field.name: given.pop(field.name) for field in fields(Method)})
        given.update(n_threads=chosen.n_threads, backend=chosen.backend)
        chosen._check()
        if chosen.mode is not None:
            given["directed"] = True
        if chosen.saved is not None:
            given.update(_inherited(chosen.model, chosen.saved, options.for_reading(given)))
        return chosen

    @cached_property
    def saved(self) -> "SavedModel | None":
        """What the file of --model holds, if it exists."""
        if self.model is None or not self.model.exists():
            return None
        from fastdhc.io.models import read_model

        return read_model(self.model)

    @property
    def name(self) -> str:
        """The method that runs: the saved model's, or else the one asked for."""
        if self.saved is None:
            return self.method or "dhce"
        for name, class_name in _CLASSES.items():
            if class_name == self.saved.estimator and self.method in (None, name):
                return name
        raise click.UsageError(
            f"{self.model} holds a {self.saved.estimator}: name another file, or method"
        )

    @property
    def is_plain_dhce(self) -> bool:
        return self.saved is None and self.name == "dhce"

    @property
    def parameters(self) -> dict[str, Any]:
        """The method's own options that were given."""
        return {name: value for name in _OWNERS if (value := getattr(self, name)) is not None}

    def estimator(self) -> Any:
        """Return the saved model, or else a new estimator."""
        if self.saved is not None:
            return self._load()
        cls = getattr(fastdhc, _CLASSES[self.name])
        new = cls.from_preset(self.preset) if self.preset else cls()
        return self._configure(new, [*_OWNERS, "random_state"])

    def for_analysis(self, graphs: Any) -> Any:
        """Return a saved model's vectors, or else a new estimator."""
        return self.estimator() if self.model is None else self._load().transform(graphs)

    def _check(self) -> None:
        method = self.name
        for name, value in self.parameters.items():
            owners, flag = _OWNERS[name], f"--{name.replace('_', '-')}"
            if self.saved and name != "device" and self.saved.parameters.get(name) != value:
                raise click.UsageError(f"{self.model} is fitted already: leave {flag} out")
            if method not in owners:
                raise click.UsageError(f"{flag} needs --method {' or '.join(owners)}")

    def _load(self) -> Any:
        return self._configure(fastdhc.load(str(self.model)), [])

    def _configure(self, estimator: Any, names: list[str]) -> Any:
        given = {name: getattr(self, name) for name in [*names, *_OF_THE_MACHINE]}
        own = estimator.get_params()
        return estimator.set_params(
            **{k: v for k, v in given.items() if k in own and v is not None}
        )


def _inherited(path: Path | None, saved: "SavedModel", keywords: dict[str, Any]) -> dict[str, Any]:
    """Return the input options that a saved model adds to the user's, and say that it does."""
    from fastdhc.graphs.recipe import apply_recipe, spelt

    try:
        applied = apply_recipe(saved.input_options, keywords)
    except InputError as error:
        raise click.UsageError(messages.respelt(f"{path}: {error}")) from error
    inherited = {name: value for name, value in applied.items() if name not in keywords}
    if inherited:
        messages.advise(f"Reading with {spelt(inherited)}, as when {path} was fitted.")
    for name in inherited:
        messages.explain(name, f"{name}= comes from {path}. To do without it, fit a new model.")
    return inherited
