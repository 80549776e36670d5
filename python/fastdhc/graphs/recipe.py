"""The input options that shaped a batch's graphs, which a model fitted on them must see again.

A recipe maps options to their values. An option that it lacks is unknown, and agrees with any
value: graphs without weights, for example, had their edges chosen somewhere else. Options that only
say where the data lie in a file, such as `ends` or `variable`, are no part of it.
"""

from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

import numpy as np

from fastdhc._util.errors import InputError
from fastdhc.graphs.options import InputOptions

Recipe: TypeAlias = Mapping[str, Any]

_SELECTION = ("density", "threshold", "absolute")
OF_WEIGHTS = (*_SELECTION, "weight", "repeated")
_KIND = ("directed", "weighted")
# Some input needs these and other input does not, so they count only where they were given.
_WHERE_GIVEN = (
    "symmetrize",
    "repeated",
    "nan",
    "weight",
    "node_label",
    "node_attributes",
    "n_nodes",
)


def recipe_of(options: InputOptions, has_weights: bool) -> Recipe:
    """Return the recipe of graphs that are built under these options."""
    names = [*_KIND, *(name for name in _WHERE_GIVEN if name in options.given)]
    if has_weights or options.selects:
        names += _SELECTION
    return {name: _plain(name, getattr(options, name)) for name in names}


def merge_recipes(recipes: Iterable[Recipe]) -> Recipe:
    """Return the recipe of joined batches, with their densities. What else differs is unknown."""
    merged: dict[str, Any] = {}
    mixed = set()
    for recipe in recipes:
        if recipe != merged:
            densities: list[Any] = [merged.get("density"), recipe.get("density")]
            if None not in densities and densities[0] != densities[1]:
                merged["density"] = sorted({*np.hstack(densities).tolist()})
                recipe = {**recipe, "density": merged["density"]}
            mixed |= {name for name in recipe if merged.get(name, recipe[name]) != recipe[name]}
            merged.update(recipe)
    return {name: value for name, value in merged.items() if name not in mixed}


def fitted_recipe(estimator: object) -> Recipe:
    """Return the recipe of the graphs that an estimator was fitted on, if it keeps one."""
    return getattr(estimator, "input_options_", {})


def check_recipe(fitted: Recipe, given: Recipe, remedy: str) -> None:
    """Refuse graphs that are made in another way than those that a model was fitted on."""
    differing = [name for name in given if name in fitted and not _agree(name, fitted, given)]
    if set(differing) & set(_SELECTION):
        differing = list(dict.fromkeys([*_SELECTION, *differing]))
    if differing:
        raise InputError(
            f"the model was fitted on graphs made {_in_words(fitted, differing)}, so its columns "
            f"do not suit graphs made {_in_words(given, differing)}; {remedy}"
        )


def apply_recipe(fitted: Recipe, keywords: Mapping[str, Any]) -> dict[str, Any]:
    """Return a caller's input options with a model's added, and refuse any that conflict."""
    names = [
        name for name in (*_SELECTION, *_KIND, *_WHERE_GIVEN) if keywords.get(name) is not None
    ]
    given = {name: _plain(name, keywords[name]) for name in names}
    check_recipe(fitted, given, "leave that out, and the model's options apply, or fit a new model")
    inherited = {name: value for name, value in as_keywords(fitted).items() if name not in given}
    return {**keywords, **inherited}


def as_keywords(recipe: Recipe) -> dict[str, Any]:
    """Return the options of a recipe that are not at their defaults."""
    return {n: value for n, value in recipe.items() if value is not None and value is not False}


def spelt(keywords: Mapping[str, Any]) -> str:
    """Write options as a caller does."""
    return ", ".join(f"{name}={value!r}" for name, value in keywords.items())


def _plain(name: str, value: Any) -> Any:
    """Return an option as JSON holds it, with one spelling for each meaning."""
    if name == "density" and value is not None:
        value = [float(str(density)) for density in np.ravel(value)]
    if isinstance(value, np.generic):
        value = value.item()
    if name == "symmetrize" and value is True:
        return "max"
    if isinstance(value, list | tuple):
        return value[0] if len(value) == 1 else list(value)
    return value


def _agree(name: str, fitted: Recipe, given: Recipe) -> bool:
    if name == "density":  # a model that has seen several suits each of them
        return set(np.ravel(given[name])) <= set(np.ravel(fitted[name]))
    return bool(fitted[name] == given[name])


def _in_words(recipe: Recipe, names: list[str]) -> str:
    if used := as_keywords({name: recipe.get(name) for name in names}):
        return f"with {spelt(used)}"
    return f"without {' or '.join(f'{name}=' for name in names if name != 'absolute')}"
