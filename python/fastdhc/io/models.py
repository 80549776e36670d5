"""A saved estimator: safetensors, with a versioned JSON header. Loading runs no code."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import safetensors
import safetensors.numpy

from fastdhc._util.errors import InputError
from fastdhc._util.types import Array, PathLike
from fastdhc.graphs.recipe import Recipe
from fastdhc.io.atomic import replacing

FORMAT_VERSION = 2
_HEADER_KEY, _DIGEST_KEY = "fastdhc", "sha256"


class SavedModel(NamedTuple):
    estimator: str
    parameters: dict[str, Any]
    state: dict[str, Any]
    arrays: dict[str, Array]
    input_options: Recipe


def write_model(path: PathLike, model: SavedModel) -> None:
    fields = {key: value for key, value in model._asdict().items() if key != "arrays"}
    header = json.dumps({"format_version": FORMAT_VERSION, **fields}, default=lambda v: v.tolist())
    arrays = {name: np.require(array, requirements="C") for name, array in model.arrays.items()}
    metadata = {_HEADER_KEY: header, _DIGEST_KEY: _digest(header, arrays)}
    with replacing(path) as file:
        file.write(safetensors.numpy.save(arrays, metadata))


def read_model(path: PathLike) -> SavedModel:
    if not Path(path).expanduser().is_file():
        raise InputError(f"{path}: is not a file; check the path")
    try:
        with safetensors.safe_open(Path(path).expanduser(), "np") as file:  # type: ignore[no-untyped-call,unused-ignore]
            metadata = file.metadata() or {}
            if _HEADER_KEY not in metadata:
                raise InputError(f"{path}: is another program's file; give one made by save()")
            header = json.loads(metadata[_HEADER_KEY])
            if header["format_version"] > FORMAT_VERSION:
                raise InputError(
                    f"{path}: has format version {header['format_version']}, and this fastdhc "
                    f"reads up to {FORMAT_VERSION}; upgrade fastdhc"
                )
            arrays = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118 (no dict)
        if metadata[_DIGEST_KEY] != _digest(metadata[_HEADER_KEY], arrays):
            raise ValueError("its checksum does not match")
        # Format 1 does not say how its graphs were made, so it takes any.
        recipe = header["input_options"] if header["format_version"] > 1 else {}
        return SavedModel(
            header["estimator"], header["parameters"], header["state"], arrays, dict(recipe)
        )
    except InputError:
        raise
    except (safetensors.SafetensorError, AttributeError, KeyError, TypeError, ValueError) as error:
        raise _damaged(path, error) from error


@contextmanager
def restoring(path: PathLike) -> Iterator[None]:
    """Report a state that makes no model as damage to its file."""
    try:
        yield
    except (AttributeError, LookupError, RuntimeError, TypeError, ValueError) as error:
        raise _damaged(path, error) from error


def _damaged(path: PathLike, cause: Exception) -> InputError:
    return InputError(
        f"{path}: is damaged, or is not a fastdhc model ({cause}); restore it from a copy, or fit "
        "and save again"
    )


def _digest(header: str, arrays: dict[str, Array]) -> str:
    digest = hashlib.sha256(header.encode())
    for name, array in sorted(arrays.items()):
        digest.update(f"{name} {array.dtype.str} {array.shape}".encode())
        digest.update(array.tobytes())
    return digest.hexdigest()
